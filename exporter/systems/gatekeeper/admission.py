"""Whether a webhook gets requests at all, and which pods get them."""

from dataclasses import dataclass

from exporter.model import Verdict, View, failed
from exporter.systems.gatekeeper.hooks import read_registration
from exporter.systems.gatekeeper.probe import probe_for
from exporter.systems.gatekeeper.reachability import read_reachability
from exporter.systems.gatekeeper.replicas import AUDIT, read_replicas
from exporter.systems.gatekeeper.resources import AUDIT_ONLY, Webhook


@dataclass(frozen=True)
class Admission:
    role: str
    # Each pod that is expected in that role -> why it answers no request, or "".
    replicas: dict[str, str]
    # The verdict on every policy that depends on the role, if no request gets to it.
    outage: Verdict | None
    remarks: tuple[str, ...] = ()


def read_admission(view: View, webhook: Webhook) -> Admission:
    """One shared value, so that thousands of policies each record a single read."""
    replicas = view.shared(read_replicas)
    role = AUDIT if view.settings[AUDIT_ONLY] else webhook.role
    if not replicas or not replicas.expected[role]:
        return Admission(role, {}, failed("NoReadyReplicas", f"no {role} replica is Ready", 0))
    if role == AUDIT:
        return Admission(role, dict.fromkeys(replicas.expected[role], ""), None)
    reach = view.shared(read_reachability, webhook)
    remarks = [
        f"the namespaceSelector of {hook.name} cannot be read, so it was not checked: {why}"
        for hook in reach.hooks
        if (why := hook.namespace_selector.fault)
    ]
    if (probe := view.shared(probe_for, webhook)).arrived is None and probe.cause:
        remarks.append(f"delivery was not tested, since {probe.cause}")
    return Admission(role, reach.endpoints, _outage(view, webhook), (*reach.remarks, *remarks))


def _outage(view: View, webhook: Webhook) -> Verdict | None:
    registration = view.shared(read_registration, webhook)
    if registration.registered is False:
        fix = f"restore the hook with the path {webhook.path}"
        if registration.undecided:
            fix += (
                f"; if {registration.undecided[0]} is Gatekeeper's, let the exporter read "
                "Services or set --gatekeeper.webhook-selector"
            )
        detail = f"the API server does not call the {webhook.role}: {fix}"
        return failed("WebhookUnregistered", detail, 0)
    reach = view.shared(read_reachability, webhook)
    cause = reach.fault
    if not cause and (probe := view.shared(probe_for, webhook)).arrived is False:
        cause = probe.cause
    if not cause:
        return None
    effect = "so it refuses even compliant objects"
    if all(hook.failure_policy == "Ignore" for hook in reach.hooks):
        effect = "so it admits everything unchecked"
    detail = f"the API server cannot reach the {webhook.role}, {effect}; {cause}"
    return failed("WebhookUnreachable", detail, 0)

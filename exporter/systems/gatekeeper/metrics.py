"""Gatekeeper's gauges, for each policy and for the cluster."""

from collections.abc import Iterator

from exporter.model import (
    Family,
    Judgement,
    Need,
    Problem,
    Sample,
    Summary,
    View,
    qualified,
    seconds,
)
from exporter.systems.gatekeeper.actions import read_actions
from exporter.systems.gatekeeper.deleted import deleted_constraints
from exporter.systems.gatekeeper.hooks import read_registration
from exporter.systems.gatekeeper.placement import own_namespace
from exporter.systems.gatekeeper.policy_shapes import Constraint, Policy
from exporter.systems.gatekeeper.probe import read_probe
from exporter.systems.gatekeeper.reachability import read_reachability
from exporter.systems.gatekeeper.replicas import AUDIT, ROLES, Replicas, read_replicas
from exporter.systems.gatekeeper.resources import (
    AUDIT_ONLY,
    PODS,
    SERVICES,
    TEMPLATES,
    WEBHOOKS,
    Category,
    Webhook,
)
from exporter.systems.gatekeeper.verdict import decide

EXPECTED = Family(
    "gatekeeper_expected_replicas", "Ready replicas that should enforce the policy.", ("role",)
)
ENFORCING = Family(
    "gatekeeper_enforcing_replicas", "Ready replicas that enforce the current policy.", ("role",)
)
REPLICA = Family(
    "gatekeeper_replica_enforcing",
    "Whether one expected replica enforces the current policy; 0 also if it reports nothing.",
    ("role", "gatekeeper_pod"),
)
INFO = Family(
    "gatekeeper_constraint_info",
    "1, with the constraint's action and what the webhook does once scoped is resolved.",
    ("enforcement_action", "admission_action"),
)
VIOLATIONS = Family("gatekeeper_constraint_violations", "Violations that the last audit found.")
READY = Family("gatekeeper_ready_replicas", "Ready pods in each role.", ("role",), per_object=False)
REGISTERED = Family(
    "gatekeeper_webhook_registered",
    "Whether the API server is configured to call the webhook.",
    ("role",),
    per_object=False,
)
AUDIT_TIME = Family(
    "gatekeeper_audit_timestamp_seconds",
    "The newest audit time on any constraint.",
    per_object=False,
    merge=max,
)
TEMPLATE_REJECTED = Family(
    "gatekeeper_template_rejected",
    "1 while a constraint falls short because this template of its was rejected.",
    ("template",),
)
REACHABLE = Family(
    "gatekeeper_webhook_reachable",
    "Whether the API server can reach the webhook, as far as objects tell.",
    ("role",),
    per_object=False,
)
CA_EXPIRY = Family(
    "gatekeeper_webhook_ca_expiry_timestamp_seconds",
    "When the certificate in the hook's caBundle that lasts longest expires.",
    ("role",),
    per_object=False,
)
PROBE_SUCCESS = Family(
    "gatekeeper_probe_success",
    "Whether the last probe reached the webhook. Left out when that is not known.",
    per_object=False,
)
DELETED = Family(
    "gatekeeper_replica_deleted_policies",
    "Deleted constraints that a Ready pod still holds.",
    ("gatekeeper_pod",),
    per_object=False,
)
FAMILIES = (
    *(EXPECTED, ENFORCING, REPLICA, INFO, VIOLATIONS, TEMPLATE_REJECTED),
    *(READY, REGISTERED, REACHABLE, CA_EXPIRY, PROBE_SUCCESS, DELETED, AUDIT_TIME),
)

_NAMES_SHOWN = 5


def judge(category: Category, policy: Policy, view: View) -> Judgement:
    judged = decide(policy, category, view)
    verdict, enforcement, _, rejected_template = judged
    samples = list(_constraint_samples(policy)) if isinstance(policy, Constraint) else []
    if enforcement is None:
        return Judgement(verdict, samples)
    if rejected_template:
        samples.append(TEMPLATE_REJECTED(1, rejected_template))
    replicas: dict[str, bool] = {}
    for role, shortfalls in enforcement.shortfalls.items():
        active = judged.acts_in(role)
        enforces = {pod: active and not why for pod, why in shortfalls.items()}
        samples += (EXPECTED(len(enforces), role), ENFORCING(sum(enforces.values()), role))
        samples += [REPLICA(holds, role, pod) for pod, holds in enforces.items()]
        replicas |= {pod: holds and replicas.get(pod, True) for pod, holds in enforces.items()}
    template = Need("ConstraintTemplate", TEMPLATES.policies.group, "", rejected_template)
    needs = (template,) if rejected_template else ()
    only_warns = isinstance(policy, Constraint) and read_actions(policy.spec).webhook != "deny"
    return Judgement(verdict, samples, replicas=replicas, needs=needs, only_warns=only_warns)


def _constraint_samples(constraint: Constraint) -> Iterator[Sample]:
    actions = read_actions(constraint.spec)
    yield INFO(1, actions.declared, actions.webhook)
    yield VIOLATIONS(constraint.status.total_violations)
    if constraint.status.audit_timestamp:
        yield AUDIT_TIME(seconds(constraint.status.audit_timestamp))


def summarize(view: View) -> Summary:
    webhooks = () if view.settings[AUDIT_ONLY] else WEBHOOKS
    unused_roles = {webhook.role for webhook in WEBHOOKS if webhook not in webhooks}
    samples, warnings = [], []
    if replicas := view.shared(read_replicas):
        samples += [READY(len(replicas.expected[r]), r) for r in ROLES if r not in unused_roles]
    else:
        warnings.append("Gatekeeper's Pods are not known, so no policy can be judged")
    if not view.readable(TEMPLATES.policies):
        warnings.append("the ConstraintTemplates are not known, so no constraint can be judged")
    for webhook in webhooks:
        samples += _webhook_samples(view, webhook)
        if view.shared(read_registration, webhook).registered is None:
            resource = webhook.configurations
            names = (qualified(plural, resource.group) for plural in resource.kinds.values())
            warnings.append(
                f"whether Gatekeeper's {webhook.role} is registered is not known "
                f"without {', '.join(names)}"
            )
    probe = view.shared(read_probe)
    samples.append(PROBE_SUCCESS(probe.arrived))
    if probe.arrived is None and probe.cause:
        warnings.append(f"gatekeeper: delivery was not tested, since {probe.cause}")
    deleted = view.shared(deleted_constraints)
    samples += [DELETED(len(names), pod) for pod, names in deleted.items()]
    return Summary(
        samples,
        warnings,
        problems=[_stale_replica(pod, names) for pod, names in deleted.items() if names],
        own_namespaces={PODS: {view.shared(own_namespace)}},
        roles=_roles(replicas) if replicas else {},
    )


def _roles(replicas: Replicas) -> dict[str, str]:
    """Of each pod, the first of its roles that enforces or audits."""
    acting = (*(webhook.role for webhook in WEBHOOKS), AUDIT)
    return {pod: role for role in reversed(acting) for pod in replicas.expected[role]}


def _webhook_samples(view: View, webhook: Webhook) -> Iterator[Sample]:
    registered = view.shared(read_registration, webhook).registered
    yield REGISTERED(registered, webhook.role)
    replicas = view.shared(read_replicas)
    if replicas and registered is not None:
        reach = view.shared(read_reachability, webhook)
        is_served = registered and bool(replicas.expected[webhook.role])
        is_reachable = is_served and not reach.fault
        yield REACHABLE(
            None if is_reachable and view.is_unread(SERVICES) else is_reachable, webhook.role
        )
        yield CA_EXPIRY(reach.ca_expiry, webhook.role)


def _stale_replica(pod: str, names: list[str]) -> Problem:
    more = f" and {len(names) - _NAMES_SHOWN} more" if names[_NAMES_SHOWN:] else ""
    detail = (
        f"the Gatekeeper pod {pod} still enforces the deleted {', '.join(names[:_NAMES_SHOWN])}"
        f"{more}: restore its link to the API server, or delete the pod"
    )
    return Problem("ReplicaStale", detail, "GatekeeperReplicaStale", subject=pod)

"""Whether the API server enforces a policy by itself, through a ValidatingAdmissionPolicy."""

from collections.abc import Iterable

from exporter.model import Object, Verdict, View, by_name, failed, progressing, quoting
from exporter.systems.gatekeeper.actions import ADMISSION_POLICY_POINT
from exporter.systems.gatekeeper.cluster_shapes import Binding
from exporter.systems.gatekeeper.policy_shapes import (
    Constraint,
    Entry,
    GenerationStatus,
    Policy,
    Template,
)
from exporter.systems.gatekeeper.replicas import GENERATE, Replicas
from exporter.systems.gatekeeper.resources import ADMISSION_POLICIES, BINDINGS, is_known


def _by_owner(owned: Object) -> list[str]:
    # Bindings carry no label, and their names differ between releases.
    return [owner.uid for owner in owned.metadata.owner_references]


def _by_policy(binding: Binding) -> tuple[str]:
    return (binding.spec.policy_name,)


def _bindings_are_known(view: View) -> bool:
    return is_known(view, BINDINGS) and is_known(view, ADMISSION_POLICIES)


def is_bound(policy: Policy, entries: dict[str, Entry], view: View) -> bool:
    """A template counts as bound while a binding uses the policy that was generated from it."""
    if not isinstance(policy, Constraint | Template):
        return False
    if not _bindings_are_known(view):
        return any(each.state == "generated" for each in _statuses(policy, entries.values()))
    uid = policy.metadata.uid
    if isinstance(policy, Template):
        generated = view.find(ADMISSION_POLICIES, _by_owner, uid)
        return any(view.find(BINDINGS, _by_policy, each.metadata.name) for each in generated)
    return any(
        view.find(ADMISSION_POLICIES, by_name, binding.spec.policy_name)
        for binding in view.find(BINDINGS, _by_owner, uid)
    )


def unbound_verdict(
    constraint: Policy, entries: dict[str, Entry], replicas: Replicas, view: View
) -> Verdict | None:
    """For a constraint that needs a binding and is not bound. None if nothing can tell."""
    generators = replicas.expected[GENERATE]
    if not generators and not _bindings_are_known(view):
        return None
    generation = constraint.metadata.generation
    reports = [entries[pod] for pod in generators if pod in entries]
    reports = [entry for entry in reports if entry.observed_generation == generation]
    statuses = _statuses(constraint, reports)
    subject = f"it acts only through {ADMISSION_POLICY_POINT}"
    if not reports or any(status.state == "waiting" for status in statuses):
        cause = "has not made its binding yet" if generators else "is not Ready to make its binding"
        return progressing("BindingPending", f"{subject}, and the generate pod {cause}", 0)
    said = [status.message for status in statuses]
    said += [error.message for entry in reports for error in entry.errors]
    fix = "scope it to validation.gatekeeper.sh too, or use a CEL template with generateVAP"
    if not any(said):
        fix = "restart the generate pod, or rename it if a constraint of another kind has its name"
    return failed("NoBinding", quoting(f"{subject}, and has no binding; {fix}", *said), 0)


def _statuses(policy: Policy, entries: Iterable[Entry]) -> list[GenerationStatus]:
    return [
        status
        for entry in entries
        for status in (*entry.enforcement_points_status, entry.vap_generation_status)
        if status
        and status.enforcement_point == ADMISSION_POLICY_POINT
        and status.observed_generation == policy.metadata.generation
    ]

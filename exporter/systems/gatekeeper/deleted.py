"""Replicas that go on enforcing a deleted constraint, as one that is cut off does."""

from exporter.model import View, by_uid
from exporter.systems.gatekeeper.entries import by_policy_uid
from exporter.systems.gatekeeper.replicas import AUDIT, read_replicas
from exporter.systems.gatekeeper.resources import CONSTRAINTS, VALIDATING


def deleted_constraints(view: View) -> dict[str, list[str]]:
    """For each Ready pod that loads constraints, the deleted ones that it holds, as KIND/NAME."""
    replicas, statuses = view.shared(read_replicas), CONSTRAINTS.pod_statuses
    if not replicas or not view.readable(statuses, replicas.namespace):
        return {}
    pods = sorted({*replicas.expected[VALIDATING.role], *replicas.expected[AUDIT]})
    held: dict[str, list[str]] = {pod: [] for pod in pods}
    reported = view.keys(statuses, by_policy_uid)
    # Only the two sets of UIDs are read, so an ordinary change of status costs nothing here.
    existing = view.keys(CONSTRAINTS.policies, by_uid) if reported else ()
    for uid in set(reported).difference(existing):
        for each in view.find(statuses, by_policy_uid, uid):
            if (
                each.status.id in held
                and each.status.enforced
                and each.metadata.namespace == replicas.namespace
                and view.readable_kind(CONSTRAINTS.policies, each.policy_kind)
            ):
                held[each.status.id].append(f"{each.policy_kind}/{each.policy_name}")
    return {pod: sorted(names) for pod, names in held.items()}

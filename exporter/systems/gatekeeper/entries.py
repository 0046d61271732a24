"""What each pod says of a policy, and what that proves."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from exporter.model import View, seconds
from exporter.systems.gatekeeper.policy_shapes import DatedPodStatus, Entry, PodStatus, Policy
from exporter.systems.gatekeeper.replicas import Replicas
from exporter.systems.gatekeeper.resources import Category


def by_policy_uid(status: PodStatus) -> tuple[str]:
    return (status.status.uid,)


def _by_policy_name(status: PodStatus) -> tuple[str]:
    return (status.policy_name,)


def read_entries(
    policy: Policy, category: Category, replicas: Replicas | None, view: View
) -> dict[str, Entry]:
    """Each pod's entry. Its PodStatus object wins, since `byPod` is a copy that can freeze."""
    uid = policy.metadata.uid
    entries = {entry.id: entry for entry in policy.status.by_pod if entry.uid == uid}
    if category.status_came_later:
        entries = _entries_with_old_uid(policy, category, replicas, view) | entries
    for status in _own(view.find(category.pod_statuses, by_policy_uid, uid), replicas):
        entries[status.status.id] = status.status
    return entries


def _own(statuses: Iterable[DatedPodStatus], replicas: Replicas | None) -> list[DatedPodStatus]:
    own = (
        each for each in statuses if not replicas or each.metadata.namespace == replicas.namespace
    )
    return sorted(own, key=lambda status: status.metadata.name)


def _entries_with_old_uid(
    policy: Policy, category: Category, replicas: Replicas | None, view: View
) -> dict[str, Entry]:
    """A pod can enforce a re-created object and go on writing the earlier one's UID."""
    metadata, created = policy.metadata, policy.metadata.creation_timestamp
    entries = {entry.id: entry for entry in policy.status.by_pod}
    for status in _own(view.find(category.pod_statuses, _by_policy_name, metadata.name), replicas):
        entry, writes = status.status, [w.time for w in status.metadata.managed_fields if w.time]
        # Times are whole seconds, and a pod usually writes within the second of the creation.
        if created and any(seconds(write) >= seconds(created) for write in writes):
            entry = replace(entry, constraint_uid="", template_uid=metadata.uid)
        entries[entry.id] = entry
    return entries


def load_errors(entry: Entry) -> list[str]:
    """Errors about generating a ValidatingAdmissionPolicy come after the policy has loaded."""
    return [
        error.message
        for error in entry.errors
        if not re.match("[^:]*(ValidatingAdmissionPolicy|VAP)", error.message)
    ]


def current_errors(policy: Policy, entry: Entry | None) -> list[str]:
    """The errors with which a pod rejected this very version of the policy."""
    metadata = policy.metadata
    if entry and (entry.uid, entry.observed_generation) == (metadata.uid, metadata.generation):
        return load_errors(entry)
    return []


def shortfall(policy: Policy, category: Category, entry: Entry | None) -> str:
    """Why a pod does not enforce the policy, to follow the pod's name; "" if it does."""
    if entry is None:
        return "has not reported it"
    if entry.uid != policy.metadata.uid:
        return "reports an earlier object of this name, which a restart of the pod settles"
    if entry.observed_generation != policy.metadata.generation:
        return f"is at generation {entry.observed_generation} of {policy.metadata.generation}"
    if entry.errors and (errors := load_errors(entry)):
        return f"rejected it: {'; '.join(errors)}"
    if category.proof and not getattr(entry, category.proof):
        return f"does not report it as {category.proof}"
    return ""


def lacks_identity(policy: Policy) -> bool:
    """Without a UID and a generation, no entry can be matched to the policy."""
    return not (policy.metadata.uid and policy.metadata.generation)


def has_any_report(view: View, category: Category) -> bool:
    policies = view.all(category.policies)
    return bool(view.all(category.pod_statuses)) or any(each.status.by_pod for each in policies)

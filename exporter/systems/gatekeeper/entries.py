"""What each pod says of a policy, and what that proves."""

import re
from collections.abc import Iterator

from exporter.model import View
from exporter.systems.gatekeeper.fleet import Fleet, read_fleet
from exporter.systems.gatekeeper.resources import (
    MUTATORS,
    TEMPLATES,
    Category,
    Entry,
    PodStatus,
    Policy,
    Template,
)

_NAMED_MUTATOR = re.compile(r"[\[,]\s*(\w+)\.mutations\.gatekeeper\.sh /([^\s,\]]+)")


def _by_subject(status: PodStatus) -> tuple[str]:
    return (status.status.uid,)


def read_entries(
    policy: Policy, category: Category, fleet: Fleet | None, view: View
) -> dict[str, Entry]:
    """Each pod's entry. Its PodStatus object wins, since `byPod` is a copy that can freeze."""
    uid = policy.metadata.uid
    entries = {entry.id: entry for entry in policy.status.by_pod if entry.uid == uid}
    statuses = view.find(category.pod_statuses, _by_subject, uid)
    for status in sorted(statuses, key=lambda status: status.metadata.name):
        if not fleet or status.metadata.namespace in fleet.namespaces:
            entries[status.status.id] = status.status
    return entries


def load_errors(entry: Entry) -> list[str]:
    """Errors about generating a ValidatingAdmissionPolicy come after the policy has loaded."""
    return [
        error.message
        for error in entry.errors
        if not re.match("[^:]*(ValidatingAdmissionPolicy|VAP)", error.message)
    ]


def shortfall(policy: Policy, category: Category, entry: Entry | None) -> str:
    """Why a pod does not enforce the policy, to follow the pod's name; "" if it does."""
    if entry is None:
        return "has not reported it"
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


def _by_constraint_kind(template: Template) -> tuple[str]:
    # Gatekeeper requires a template's name to be its kind in lower case.
    return (template.spec.crd.spec.names.kind or template.metadata.name,)


def pods_with_template(view: View, kind: str) -> frozenset[str] | None:
    """The pods that run the current template of a constraint kind; None if that is not known."""
    if not view.readable(TEMPLATES.policies):
        return None
    found = view.find(TEMPLATES.policies, _by_constraint_kind, kind) or view.find(
        TEMPLATES.policies, _by_constraint_kind, kind.lower()
    )
    if not found:
        return frozenset()
    template = min(found, key=lambda t: (t.metadata.name != kind.lower(), t.metadata.name))
    if template.fault or lacks_identity(template):
        return None
    entries = read_entries(template, TEMPLATES, view.shared(read_fleet), view)
    return frozenset(pod for pod in entries if not shortfall(template, TEMPLATES, entries[pod]))


def _conflicts(entry: Entry) -> Iterator[tuple[tuple[str, str], str]]:
    for error in entry.errors:
        if error.type == "ErrConflictingSchema":
            for kind, name in _NAMED_MUTATOR.findall(error.message):
                yield (kind, name), error.message


def _status_by_conflict(status: PodStatus) -> set[tuple[str, str]]:
    return {named for named, _ in _conflicts(status.status)}


def _mutator_by_conflict(mutator: Policy) -> set[tuple[str, str]]:
    return {named for entry in mutator.status.by_pod for named, _ in _conflicts(entry)}


def _by_uid(mutator: Policy) -> tuple[str]:
    return (mutator.metadata.uid,)


def conflict_of(mutator: Policy, replicas: tuple[str, ...], fleet: Fleet, view: View) -> str:
    """The message that names the mutator in a conflict, or "".

    The older of two conflicting mutators reports no error, so the other's entries are read too.
    """
    identity = (mutator.kind, mutator.metadata.name)
    reporters = list(view.find(MUTATORS.policies, _mutator_by_conflict, identity))
    for status in view.find(MUTATORS.pod_statuses, _status_by_conflict, identity):
        reporters += view.find(MUTATORS.policies, _by_uid, status.status.uid)
    messages = [
        message
        for reporter in reporters
        for pod, entry in read_entries(reporter, MUTATORS, fleet, view).items()
        if pod in replicas and entry.observed_generation == reporter.metadata.generation
        for named, message in _conflicts(entry)
        if named == identity
    ]
    return min(messages, default="")

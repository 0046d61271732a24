"""Mutators whose schemas conflict. Gatekeeper applies neither."""

import re
from collections.abc import Collection, Iterator

from exporter.model import View, by_uid
from exporter.systems.gatekeeper.entries import read_entries
from exporter.systems.gatekeeper.policy_shapes import Entry, PodStatus, Policy
from exporter.systems.gatekeeper.replicas import Replicas
from exporter.systems.gatekeeper.resources import MUTATORS

_NAMED_MUTATOR = re.compile(r"[\[,]\s*(\w+)\.mutations\.gatekeeper\.sh /([^\s,\]]+)")


def _conflicts(entry: Entry) -> Iterator[tuple[tuple[str, str], str]]:
    for error in entry.errors:
        if error.type == "ErrConflictingSchema":
            for kind, name in _NAMED_MUTATOR.findall(error.message):
                yield (kind, name), error.message


def _status_by_conflict(status: PodStatus) -> set[tuple[str, str]]:
    return {named for named, _ in _conflicts(status.status)}


def _mutator_by_conflict(mutator: Policy) -> set[tuple[str, str]]:
    return {named for entry in mutator.status.by_pod for named, _ in _conflicts(entry)}


def conflict_of(mutator: Policy, pods: Collection[str], replicas: Replicas, view: View) -> str:
    """The message that names the mutator in a conflict, or "".

    The older of two conflicting mutators reports no error, so the other's entries are read too.
    """
    identity = (mutator.kind, mutator.metadata.name)
    reporters = list(view.find(MUTATORS.policies, _mutator_by_conflict, identity))
    for status in view.find(MUTATORS.pod_statuses, _status_by_conflict, identity):
        reporters += view.find(MUTATORS.policies, by_uid, status.status.uid)
    messages = [
        message
        for reporter in reporters
        for pod, entry in read_entries(reporter, MUTATORS, replicas, view).items()
        if pod in pods and entry.observed_generation == reporter.metadata.generation
        for named, message in _conflicts(entry)
        if named == identity
    ]
    return min(messages, default="")

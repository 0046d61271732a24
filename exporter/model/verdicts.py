"""What a system says of an object."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

import msgspec

from exporter.model.families import Sample
from exporter.model.shapes import Object


class State(StrEnum):
    """Worst first. Not knowing ranks above work in progress, since it may hide anything."""

    FAILED = "failed"
    DEGRADED = "degraded"
    UNKNOWN = "unknown"
    PROGRESSING = "progressing"
    CONVERGED = "converged"


class Verdict(msgspec.Struct, frozen=True, gc=False):
    state: State
    # A word from the system's table. It becomes a label, so it is never the cluster's own text.
    reason: str
    # A sentence for a person, with the operator's error text.
    detail: str
    progress: float | None = None


class Judgement(msgspec.Struct, frozen=True, gc=False):
    verdict: Verdict
    samples: Sequence[Sample] = ()
    # A superseded object is history: it has no series of its own and fails no check.
    superseded: bool = False
    # For the page's matrix: each replica that should hold the object, and whether it does.
    replicas: dict[str, bool] | None = None
    # The store sets this from the object's ignore annotation.
    ignored: bool = False


class Summary(msgspec.Struct, frozen=True):
    """What a system says of the cluster as a whole."""

    samples: Sequence[Sample] = ()
    warnings: Sequence[str] = ()
    # Faults that belong to no object. They fail a check of the whole cluster.
    problems: Sequence[str] = ()
    # Namespace -> the dead workload that should write the statuses there. "" is any namespace.
    dead_controller: Mapping[str, str] = {}
    # The roles of each replica that judgements name.
    roles: Mapping[str, str] = {}


def converged(reason: str, detail: str, progress: float | None = 1.0) -> Verdict:
    return Verdict(State.CONVERGED, reason, detail, progress)


def progressing(reason: str, detail: str, progress: float | None = None) -> Verdict:
    return Verdict(State.PROGRESSING, reason, detail, progress)


def degraded(reason: str, detail: str, progress: float | None = None) -> Verdict:
    return Verdict(State.DEGRADED, reason, detail, progress)


def failed(reason: str, detail: str, progress: float | None = None) -> Verdict:
    return Verdict(State.FAILED, reason, detail, progress)


def unknown(reason: str, detail: str) -> Verdict:
    return Verdict(State.UNKNOWN, reason, detail)


def unreadable(subject: Object, reason: str = "Unreadable") -> Verdict:
    """The verdict on an object that has a `fault`."""
    return unknown(reason, quoting("it cannot be read", subject.fault))


def quoting(sentence: str, *texts: str) -> str:
    """The sentence, followed by whatever the operator itself said."""
    said = "; ".join(dict.fromkeys(filter(None, texts)))
    return f"{sentence}: {said}" if said else sentence

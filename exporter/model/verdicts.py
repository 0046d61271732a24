"""What a system says of an object."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

from exporter.model.families import Sample
from exporter.model.resources import Resource
from exporter.model.shapes import Object


class State(StrEnum):
    """Worst first. Not knowing ranks above work in progress, since it may hide anything."""

    FAILED = "failed"
    DEGRADED = "degraded"
    UNKNOWN = "unknown"
    PROGRESSING = "progressing"
    CONVERGED = "converged"


STATE_RANK = {state: rank for rank, state in enumerate(State)}


class Verdict(msgspec.Struct, frozen=True, gc=False):
    state: State
    # A word from the system's table. It becomes a label, so it is never the cluster's own text.
    reason: str
    # A sentence for a person, with the operator's error text.
    detail: str
    progress: float | None = None


class Problem(msgspec.Struct, frozen=True, gc=False):
    """A fault that is no object's verdict, such as an operator that was deleted."""

    # A fixed word, as in a verdict.
    reason: str
    detail: str
    # The alert that reports it, and so its runbook.
    alert: str = "ConvergenceProblem"
    # "" for the whole cluster.
    namespace: str = ""
    # What it is about, where one reason can hold for several things. It is a name, and no text.
    subject: str = ""
    # The store sets this for the problems that a system reports.
    system: str = ""
    # The kubeconfig's context, where `check` was given one.
    context: str | None = None
    # The words with which the status page finds what it is about.
    search: str = ""

    def of(self, system: str) -> "Problem":
        return msgspec.structs.replace(self, system=system)


class Need(NamedTuple):
    """Another object, of any system, without which this one cannot be well."""

    kind: str
    group: str
    namespace: str
    name: str
    # Whether this one is only a step of the other, whose alert it then makes no worse.
    as_step: bool = False

    @classmethod
    def of(cls, subject: Object, group: str) -> "Need":
        return cls(subject.kind, group, subject.metadata.namespace, subject.metadata.name)


class Outage(NamedTuple):
    """A fault of an operator, under which its objects' statuses cannot be believed."""

    # A clause, such as "Deployment a/b is down".
    cause: str
    # The reason of the problem that it is to a gate, and that problem's alert.
    reason: str = "StatusFrozen"
    alert: str = "ConvergenceControllerDown"
    # What it means for one object, whose name takes the place of the braces.
    effect: str = "the status of {} may be frozen"
    workload: Need | None = None

    def describe(self, subject: str) -> str:
        return f"{self.effect.format(subject)}: {self.cause}"


class Judgement(msgspec.Struct, frozen=True, gc=False):
    verdict: Verdict
    samples: Sequence[Sample] = ()
    # A superseded object is history: it has no series of its own and fails no check.
    superseded: bool = False
    # For the page's matrix: each replica that should hold the object, and whether it does.
    replicas: dict[str, bool] | None = None
    # Whether the ignore annotation accepts the verdict. The store decides where this is None.
    ignored: bool | None = None
    # Those of something that the object stands for, as a run does for its backup target.
    problems: Sequence[Problem] = ()
    # Whether only an edit can mend it. Where this is None, the system's `Reasons` decide.
    final: bool | None = None
    # What someone who asks about it should know, though it fails nothing.
    warning: str = ""
    # What may explain a verdict that is not converged. The first that is not well counts.
    needs: Sequence[Need] = ()
    # The alert whose runbook is about it, where the system's `Reasons` cannot tell.
    runbook: str = ""
    # The objects, of any system, that need this one and do not know it.
    explains: Sequence[Need] = ()
    # Where the system's summary cannot tell, since its objects have different operators.
    outage: Outage | None = None
    # When it came to be so, if the row that decided it has a time.
    since: int | None = None
    # Whether its alert is only a warning, where the system's `Reasons` say that it is critical.
    only_warns: bool = False
    # The labels of --object-label that it has from its namespace. The store sets these.
    inherited_labels: Mapping[str, str] | None = None


class Summary(msgspec.Struct, frozen=True):
    """What a system says of the cluster as a whole."""

    samples: Sequence[Sample] = ()
    warnings: Sequence[str] = ()
    problems: Sequence[Problem] = ()
    # By namespace, with "" for any other. None is for one that has a running operator of its own.
    outages: Mapping[str, Outage | None] = {}
    # For a resource that anyone can label as the operator's: the namespaces in which it counts.
    own_namespaces: Mapping[Resource[Any], Collection[str]] = {}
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

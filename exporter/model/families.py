"""Metric families. Each is declared once; the scrape, the docs and the tests read that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

PREFIX = "convergence_"
OBJECT_LABELS = ("kind", "namespace", "name")


@dataclass(frozen=True, eq=False)
class Family:
    short_name: str
    help: str
    labels: tuple[str, ...] = ()
    # Whether the judged object's kind, namespace and name are added to `labels`.
    per_object: bool = True
    # Makes one value of what many objects give for the same labels: value -> how many gave it.
    merge: Callable[[Mapping[float, int]], float] | None = None
    # Whether it gets the labels chosen by --object-label. Without any, it is not exported.
    carries_object_labels: bool = False

    @property
    def name(self) -> str:
        return PREFIX + self.short_name

    @property
    def label_names(self) -> tuple[str, ...]:
        return (OBJECT_LABELS if self.per_object else ()) + self.labels

    def __call__(self, value: float | None, *labels: str) -> "Sample":
        """A sample. A value of None is not known, and is left out of the scrape."""
        return self, value, labels


Sample: TypeAlias = tuple[Family, float | None, tuple[str, ...]]


def total(values: Mapping[float, int]) -> float:
    return sum(value * times for value, times in values.items())


STATE = Family(
    "state",
    "1 for the object's state: converged, progressing, degraded, failed or unknown.",
    ("system", "state", "reason"),
)
PROGRESS = Family(
    "progress_ratio", "How much of what was declared is in effect, from 0 to 1.", ("system",)
)
OBJECTS = Family(
    "objects", "Objects in each state.", ("system", "kind", "state"), per_object=False, merge=total
)
IGNORED = Family(
    "ignored", "1 while the object's ignore annotation keeps it from alerting.", ("system",)
)
LABELS = Family(
    "labels",
    "1, with the Kubernetes labels chosen by --object-label.",
    ("system",),
    carries_object_labels=True,
)
PROBLEM = Family(
    "problem",
    "1 for each problem that belongs to no object, such as an operator that was deleted.",
    ("system", "reason", "namespace", "subject"),
    per_object=False,
)
FOLDED = Family(
    "folded",
    "1 while the object raises no alert of its own, since the object that causes its state does.",
    (*OBJECT_LABELS, "system", "cause_kind", "cause_namespace", "cause_name"),
    per_object=False,
)
DEPENDANTS = Family(
    "dependants",
    "Objects in each state that are folded under this one. Its own steps are left out.",
    (*OBJECT_LABELS, "system", "state"),
    per_object=False,
)
COMMON_FAMILIES = (STATE, PROGRESS, OBJECTS, IGNORED, LABELS, PROBLEM, FOLDED, DEPENDANTS)

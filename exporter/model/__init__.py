"""The words that every other part shares, and all that a system's module needs to import."""

from exporter.model.families import Family, Sample
from exporter.model.shapes import Condition, Conditions, Count, Metadata, Object, Shape, seconds
from exporter.model.system import NAMESPACES, Option, Resource, Settings, System, View, judges
from exporter.model.verdicts import (
    Judgement,
    State,
    Summary,
    Verdict,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
)

__all__ = [
    "NAMESPACES",
    "Condition",
    "Conditions",
    "Count",
    "Family",
    "Judgement",
    "Metadata",
    "Object",
    "Option",
    "Resource",
    "Sample",
    "Settings",
    "Shape",
    "State",
    "Summary",
    "System",
    "Verdict",
    "View",
    "converged",
    "degraded",
    "failed",
    "judges",
    "progressing",
    "quoting",
    "seconds",
    "unknown",
]

"""The types that every other package shares, and all that a system's module needs to import."""

from exporter.model.families import Family, Sample
from exporter.model.lenient import Lenient
from exporter.model.selectors import LabelSelector
from exporter.model.shapes import (
    Condition,
    Conditions,
    Count,
    DryRunReply,
    Keep,
    Metadata,
    Object,
    Shape,
    seconds,
)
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
    unreadable,
)

__all__ = [
    "NAMESPACES",
    "Condition",
    "Conditions",
    "Count",
    "DryRunReply",
    "Family",
    "Judgement",
    "Keep",
    "LabelSelector",
    "Lenient",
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
    "unreadable",
]

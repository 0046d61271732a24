"""The types that every other package shares, and all that a system's module needs to import."""

from exporter.model.families import Family, Sample
from exporter.model.lenient import Lenient
from exporter.model.shapes import (
    Count,
    DryRunReply,
    Keep,
    Metadata,
    Object,
    Shape,
    seconds,
)
from exporter.model.system import NAMESPACES, Option, Resource, Settings, System, View, judges
from exporter.model.troubleshooting import (
    Command,
    Explanation,
    Part,
    Section,
    Troubleshooting,
    kubectl,
)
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
    "Command",
    "Count",
    "DryRunReply",
    "Explanation",
    "Family",
    "Judgement",
    "Keep",
    "Lenient",
    "Metadata",
    "Object",
    "Option",
    "Part",
    "Resource",
    "Sample",
    "Section",
    "Settings",
    "Shape",
    "State",
    "Summary",
    "System",
    "Troubleshooting",
    "Verdict",
    "View",
    "converged",
    "degraded",
    "failed",
    "judges",
    "kubectl",
    "progressing",
    "quoting",
    "seconds",
    "unknown",
    "unreadable",
]

"""The types that every other package shares, and all that a system needs to import of them."""

from exporter.model.families import Family, Sample
from exporter.model.lenient import Lenient
from exporter.model.reasons import Reasons
from exporter.model.resources import (
    Check,
    DryRunPlan,
    DryRunReply,
    NeededBy,
    Resource,
    Scope,
    qualified,
)
from exporter.model.settings import NAMESPACES, Option, Settings
from exporter.model.shapes import Count, Keep, Metadata, Object, Shape, seconds
from exporter.model.system import DryRun, Reads, System, judges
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
    Problem,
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
from exporter.model.view import View, by_name, by_namespace, by_owner, by_path, by_uid

__all__ = [
    "NAMESPACES",
    "Check",
    "Command",
    "Count",
    "DryRun",
    "DryRunPlan",
    "DryRunReply",
    "Explanation",
    "Family",
    "Judgement",
    "Keep",
    "Lenient",
    "Metadata",
    "NeededBy",
    "Object",
    "Option",
    "Part",
    "Problem",
    "Reads",
    "Reasons",
    "Resource",
    "Sample",
    "Scope",
    "Section",
    "Settings",
    "Shape",
    "State",
    "Summary",
    "System",
    "Troubleshooting",
    "Verdict",
    "View",
    "by_name",
    "by_namespace",
    "by_owner",
    "by_path",
    "by_uid",
    "converged",
    "degraded",
    "failed",
    "judges",
    "kubectl",
    "progressing",
    "qualified",
    "quoting",
    "seconds",
    "unknown",
    "unreadable",
]

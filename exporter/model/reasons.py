"""What a system's reasons mean to the rest of the program: which are final, and their runbooks."""

import re
from dataclasses import dataclass

from exporter.model.verdicts import Verdict

# Any object is unknown for this reason while a check that it needs cannot run.
NOT_CHECKED = "NotChecked"
FALLBACK_RUNBOOK = "ConvergenceObjectNotConverged"
# These come before a system's own.
COMMON_RUNBOOKS = (
    (f".*/unknown/{NOT_CHECKED}", "ConvergenceWatchDown"),
    (".*/unknown/.*", "ConvergenceStatusUnknown"),
)


@dataclass(frozen=True)
class Reasons:
    # Patterns for all of `kind/state/reason`, each with the alert whose runbook is about such a
    # verdict. The first that matches wins. PromQL reads these too.
    runbooks: tuple[tuple[str, str], ...] = ()
    # Those that only an edit can mend, at which `check --fail-fast` stops waiting.
    final: frozenset[str] = frozenset()
    # The one for an object that cannot be read.
    unreadable: str = "Unreadable"

    def runbook(self, kind: str, verdict: Verdict) -> str:
        text = f"{kind}/{verdict.state}/{verdict.reason}"
        patterns = (*COMMON_RUNBOOKS, *self.runbooks)
        return next((a for pattern, a in patterns if re.fullmatch(pattern, text)), FALLBACK_RUNBOOK)

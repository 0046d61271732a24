"""What a system's reasons mean to the rest of the program: which are final, and their runbooks."""

import re
from dataclasses import dataclass
from functools import lru_cache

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
    # A pattern for `alert/state`: the verdicts whose alert is critical, which are listed first.
    critical: str = f"{FALLBACK_RUNBOOK}/failed"
    # Those that only an edit can mend, at which `check --fail-fast` stops waiting.
    final: frozenset[str] = frozenset()
    # The one for an object that cannot be read.
    unreadable: str = "Unreadable"

    def runbook(self, kind: str, verdict: Verdict) -> str:
        return _runbook(self.runbooks, f"{kind}/{verdict.state}/{verdict.reason}")

    def is_critical(self, kind: str, verdict: Verdict) -> bool:
        return bool(re.fullmatch(self.critical, f"{self.runbook(kind, verdict)}/{verdict.state}"))


@lru_cache(maxsize=256)
def _runbook(own: tuple[tuple[str, str], ...], text: str) -> str:
    patterns = (*COMMON_RUNBOOKS, *own)
    return next((a for pattern, a in patterns if re.fullmatch(pattern, text)), FALLBACK_RUNBOOK)

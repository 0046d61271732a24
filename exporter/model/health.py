"""Whether discovery and the watches are up, and so whether the store is current."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from exporter.model.resources import Stream, Unread, is_refusal
from exporter.model.verdicts import Problem

WATCH_DOWN, DISCOVERY_DOWN = "WatchDown", "DiscoveryDown"
_ALERT = "ConvergenceWatchDown"


@dataclass(frozen=True)
class WatchHealth:
    system: str
    stream: Stream
    up: bool = True
    # Why it is down, or the flag that waived it. It is "" before the first list has ended.
    fault: str = ""
    events: int = 0
    errors: Mapping[str, int] = field(default_factory=dict)
    unread: Unread | None = None
    # Whether verdicts stand without it, so that it is no problem while it is down.
    skipped: bool = False
    # Whether its objects are judged, and not only joined with.
    judged: bool = False

    @property
    def why_down(self) -> str:
        stream, check = self.stream, self.stream.resource.check
        if check and self.unread is Unread.WAIVED:
            return f"it is waived with {self.fault}"
        cause = f"cannot read {stream.description}: {self.fault or 'its first list has not ended'}"
        if check and not self.skipped:
            return f"{cause}; or waive it with {check.way_out(self.resource_name)}"
        return cause

    @property
    def is_forbidden(self) -> bool:
        return is_refusal(self.fault)

    @property
    def resource_name(self) -> str:
        return self.stream.resource_name

    @property
    def problem(self) -> Problem:
        place = self.stream.namespace
        return Problem(WATCH_DOWN, self.why_down, _ALERT, place, self.resource_name, self.system)


@dataclass(frozen=True)
class Health:
    ready: bool = True
    # Why discovery is down, or "".
    discovery_fault: str = ""
    # A system is left out while discovery cannot tell.
    installed: Mapping[str, bool] = field(default_factory=dict)
    watches: Sequence[WatchHealth] = ()

    @property
    def problems(self) -> list[Problem]:
        problems = [watch.problem for watch in self.watches if not (watch.up or watch.skipped)]
        if self.discovery_fault:
            detail = f"discovery is down: {self.discovery_fault}"
            problems.insert(0, Problem(DISCOVERY_DOWN, detail, _ALERT))
        return problems

    @property
    def skipped(self) -> list[str]:
        """A line for each check that is waived, or optional and forbidden."""
        lines: dict[tuple[str, str], str] = {}
        for watch in self.watches:
            if watch.skipped and (check := watch.stream.resource.check):
                line = f"{watch.system}: {check.subject} was not tested; {watch.why_down}"
                lines.setdefault((watch.system, check.subject), line)
        return list(lines.values())

    @property
    def being_listed(self) -> list[WatchHealth]:
        """Those whose first list has neither ended nor failed."""
        return [each for each in self.watches if not (each.up or each.fault or each.skipped)]

    @property
    def not_covered(self) -> list[str]:
        """The kinds that get no verdicts, since their check is skipped."""
        return sorted({w.resource_name for w in self.watches if w.skipped and w.judged})

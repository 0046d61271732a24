"""Whether discovery and the watches are up, and so whether the store is current."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from exporter.model.system import qualified


@dataclass(frozen=True)
class WatchHealth:
    system: str
    group: str
    resource: str
    namespace: str = ""
    up: bool = True
    # Why it is down. It is "" before the first list has ended.
    fault: str = ""
    events: int = 0
    errors: Mapping[str, int] = field(default_factory=dict)
    # For an optional read: the checks that need it.
    optional_for: str = ""

    @property
    def problem(self) -> str:
        name = qualified(self.resource, self.group, self.namespace)
        return f"cannot read {name}: {self.fault or 'its first list has not ended'}"


@dataclass(frozen=True)
class Health:
    ready: bool = True
    # Why discovery is down, or "".
    discovery_fault: str = ""
    # A system is left out while discovery cannot tell.
    installed: Mapping[str, bool] = field(default_factory=dict)
    watches: Sequence[WatchHealth] = ()
    # One for each kind that was asked for and cannot be judged.
    warnings: Sequence[str] = ()

    @property
    def problems(self) -> list[str]:
        discovery = [f"discovery is down: {self.discovery_fault}"] if self.discovery_fault else []
        return discovery + [w.problem for w in self.watches if not w.up and not w.optional_for]

    @property
    def skipped(self) -> list[str]:
        """The warnings, and a line for each check that lacks an optional read."""
        lines: dict[tuple[str, str], str] = {}
        for watch in self.watches:
            if watch.optional_for and not watch.up:
                line = f"{watch.system}: skipped the check of {watch.optional_for}; {watch.problem}"
                lines.setdefault((watch.system, watch.optional_for), line)
        return [*self.warnings, *lines.values()]

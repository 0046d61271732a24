"""All systems behind one lock, so that no reader sees half of a change."""

import threading
import time
from collections.abc import Collection, Sequence
from typing import Any

from exporter.exposition.blocks import Block, compress
from exporter.exposition.lines import header
from exporter.model import Resource, Settings, System
from exporter.model.discovery import ServedResources
from exporter.model.families import IGNORED, LABELS, OBJECTS, PROGRESS, STATE
from exporter.store.answer import Answer, Row
from exporter.store.feed import Feed, Stream
from exporter.store.judging import as_exported
from exporter.store.system_store import SystemStore


class Store:
    def __init__(
        self, systems: Sequence[System], settings: Settings, object_labels: tuple[str, ...] = ()
    ) -> None:
        self.systems = systems
        self.settings = settings
        self._lock = threading.Lock()
        self._stores = {
            system: SystemStore(system, settings, object_labels, self._lock) for system in systems
        }
        common = (STATE, PROGRESS, OBJECTS, IGNORED, LABELS)
        families = (*common, *(family for system in systems for family in system.families))
        exported = (as_exported(family, object_labels) for family in families)
        self._headers = {family: compress(header(family)) for family in exported}
        self._cached_answer: tuple[int, Answer] | None = None
        self._discovery: ServedResources | None = None
        self._fixed_time: float | None = None

    def arrange(
        self, system: System, streams: Collection[Stream], unserved: Collection[Resource[Any]] = ()
    ) -> dict[Stream, Feed]:
        """Have exactly these streams feed the system. The objects of any other are dropped."""
        with self._lock:
            self._stores[system].arrange(streams, unserved)
            return dict(self._stores[system].feeds)

    def set_discovery(self, served: ServedResources | None) -> None:
        with self._lock:
            if served != self._discovery:
                self._discovery = served
                for store in self._stores.values():
                    store.set_discovery(served)

    def set_time(self, seconds: float) -> None:
        """Judge as of this time and not by the clock, as for a dump."""
        self._fixed_time = seconds

    @property
    def settled(self) -> bool:
        """Whether no system is waiting for a first list."""
        return all(store.published or not store.feeds for store in self._stores.values())

    @property
    def revision(self) -> int:
        return sum(store.revision for store in self._stores.values())

    def scrape(self) -> list[Block]:
        with self._lock:
            parts = [store.exposition.blocks() for store in self._refreshed()]
        blocks = []
        for family, heading in self._headers.items():
            if lines := [block for part in parts for block in part.get(family, ())]:
                blocks += [heading, *lines]
        return blocks

    def answer(self) -> Answer:
        """The same object is returned until the next change, so callers must not alter it."""
        with self._lock:
            stores, revision = self._refreshed(), self.revision
            if (cached := self._cached_answer) and cached[0] == revision:
                return cached[1]
            rows = [row for store in stores for row in store.rows()]
            warnings = [warning for store in stores for warning in store.summary.warnings]
            problems = [problem for store in stores for problem in store.summary.problems]
        answer = Answer(sorted(rows, key=Row.worst_first), warnings, problems)
        self._cached_answer = (revision, answer)
        return answer

    def _refreshed(self) -> list[SystemStore]:
        stores = [store for store in self._stores.values() if store.published]
        now = time.time() if self._fixed_time is None else self._fixed_time
        for store in stores:
            store.refresh(now)
        return stores

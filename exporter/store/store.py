"""All systems behind one lock, so that no reader sees half of a change."""

import threading
from collections.abc import Collection, Sequence
from typing import Any

from exporter.model import Resource, Settings, System
from exporter.model.families import OBJECTS, PROGRESS, STATE
from exporter.store.answer import Answer, Row
from exporter.store.blocks import Block, compress
from exporter.store.feed import Feed, Feeds, Stream
from exporter.store.judging import SystemStore, labels_family
from exporter.store.lines import header


class Store:
    def __init__(
        self, systems: Sequence[System], settings: Settings, object_labels: tuple[str, ...] = ()
    ) -> None:
        self.systems = systems
        self.settings = settings
        self._lock = threading.Lock()
        self._feeds = {
            system: Feeds(SystemStore(system, settings, object_labels), self._lock)
            for system in systems
        }
        common = (STATE, PROGRESS, OBJECTS, labels_family(object_labels))
        families = (*common, *(family for system in systems for family in system.families))
        self._headers = {family: compress(header(family)) for family in families}

    def arrange(
        self, system: System, streams: Collection[Stream], unserved: Collection[Resource[Any]] = ()
    ) -> dict[Stream, Feed]:
        """Have exactly these streams feed the system. The objects of any other are dropped."""
        with self._lock:
            self._feeds[system].arrange(streams, unserved)
            return dict(self._feeds[system].open)

    @property
    def settled(self) -> bool:
        """Whether no system is waiting for a first list."""
        return all(feeds.shown or not feeds.open for feeds in self._feeds.values())

    @property
    def revision(self) -> int:
        return sum(feeds.store.revision for feeds in self._feeds.values())

    def scrape(self) -> list[Block]:
        with self._lock:
            parts = [store.exposition.blocks() for store in self._judged()]
        blocks = []
        for family, heading in self._headers.items():
            if lines := [block for part in parts for block in part.get(family, ())]:
                blocks += [heading, *lines]
        return blocks

    def answer(self) -> Answer:
        with self._lock:
            stores = self._judged()
            rows = [row for store in stores for row in store.rows()]
            warnings = [warning for store in stores for warning in store.warnings]
        return Answer(sorted(rows, key=Row.worst_first), warnings)

    def _judged(self) -> list[SystemStore]:
        stores = [feeds.store for feeds in self._feeds.values() if feeds.shown]
        for store in stores:
            store.refresh()
        return stores

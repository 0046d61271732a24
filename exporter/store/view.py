"""Records what each verdict read, so that an event invalidates only what depends on it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

from exporter.model import Object, Resource, Settings
from exporter.model.discovery import ServedResources
from exporter.store.multimap import MultiMap
from exporter.store.table import Indexer, Key, Table

T = TypeVar("T")

# An object's Key, or a shared value's function and arguments. The latter is also a topic.
Reader: TypeAlias = tuple[Any, ...]


class TrackingView:
    """The `View` that systems are given. A resource is the topic for whether it can be read."""

    def __init__(self, tables: Mapping[Resource[Any], Table], settings: Settings) -> None:
        self.settings = settings
        self.dirty: set[Key] = set()
        self._tables = tables
        self._discovery: ServedResources | None = None
        self._now = 0.0
        # Times that some reader waits for. Each is also a topic.
        self._moments: set[int] = set()
        self._readers: MultiMap[Hashable, Reader] = MultiMap()
        self._reads: dict[Reader, tuple[Hashable, ...]] = {}
        self._reading: set[Hashable] = set()
        self._shared: dict[Reader, Any] = {}
        self._dirty_shared: set[Reader] = set()
        self._memo: dict[tuple[object, int], Any] = {}

    def served(self, resource: Resource[Any]) -> bool:
        self._reading.add(resource)
        return self._tables[resource].served

    def readable(self, resource: Resource[Any], namespace: str = "") -> bool:
        self._reading.add(resource)
        listed = self._tables[resource].listed
        return bool(listed[""] or listed[namespace])

    def readable_kind(self, resource: Resource[Any], kind: str) -> bool:
        self._reading.add(resource)
        return bool(self._tables[resource].listed_kinds[kind])

    def discovery(self) -> ServedResources | None:
        self._reading.add(ServedResources)
        return self._discovery

    def has_passed(self, moment: int) -> bool:
        if moment > self._now:
            self._reading.add(moment)
            self._moments.add(moment)
        return moment <= self._now

    def all(self, resource: Resource[Any]) -> Collection[Any]:
        table = self._tables[resource]
        self._reading.add(table)
        return table.objects.values()

    def find(self, resource: Resource[Any], index: Indexer, key: Hashable) -> Collection[Any]:
        table = self._tables[resource]
        built = table.index(index)
        self._reading.add((built, key))
        return [table.objects[found] for found in built.get(key)]

    def keys(self, resource: Resource[Any], index: Indexer) -> Collection[Any]:
        built = self._tables[resource].index(index)
        self._reading.add(built)
        return built.keys()

    def shared(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        call = (derive, *arguments)
        self._reading.add(call)
        if call not in self._shared or call in self._dirty_shared:
            self._derive(call)
        value: T = self._shared[call]
        if isinstance(value, Exception):
            raise value.with_traceback(None)
        return value

    def once(self, function: Callable[[Any], T], subject: Object) -> T:
        # No object is replaced during a refresh, so its id is a sound key until that ends.
        key = (function, id(subject))
        if key not in self._memo:
            self._memo[key] = function(subject)
        value: T = self._memo[key]
        return value

    def set_discovery(self, served: ServedResources | None) -> None:
        self._discovery = served
        self.invalidate([ServedResources])

    def set_time(self, now: float) -> bool:
        """Returns whether a time has come that some reader waited for."""
        self._now = now
        due = [moment for moment in self._moments if moment <= now]
        self.invalidate(due)
        self._moments = {moment for moment in self._moments if moment in self._readers}
        return bool(due)

    def invalidate(self, topics: Iterable[Hashable]) -> None:
        for topic in filter(self._readers.keys().__contains__, topics):
            # A reader records its dependencies again when it next runs, so many events in a row
            # pay for this loop only once.
            for reader in self._readers.pop(topic):
                (self._dirty_shared if reader in self._shared else self.dirty).add(reader)

    def drain_dirty(self, judge: Callable[[Key], None]) -> None:
        """Derive the dirty shared values, then judge the objects that are dirty after that.

        Nothing is marked clean before its work has returned. So if anything raises, the next
        read takes up the rest, and no reader is ever given an old verdict.
        """
        try:
            while self._dirty_shared:
                for call in list(self._dirty_shared):
                    if call in self._dirty_shared:
                        self._derive(call)
            for key in sorted(self.dirty):
                judge(key)
                self.dirty.discard(key)
            self.dirty.clear()  # An emptied set keeps its largest size until it is cleared.
        finally:
            self.clear_memo()

    def clear_memo(self) -> None:
        self._memo = {}

    def track(self, reader: Reader, function: Callable[..., T], *arguments: Any) -> T:
        outer, self._reading = self._reading, set()
        try:
            return function(*arguments)
        finally:
            topics, self._reading = self._reading, outer
            self._record_dependencies(reader, topics)

    def forget(self, reader: Reader) -> None:
        self._record_dependencies(reader, set())

    def _derive(self, call: Reader) -> None:
        try:
            value = self.track(call, call[0], self, *call[1:])
        except Exception as error:  # kept, and raised in each reader
            value = error
        if call in self._shared and self._shared[call] != value:
            self.invalidate([call])
        self._shared[call] = value
        self._dirty_shared.discard(call)

    def _record_dependencies(self, reader: Reader, topics: set[Hashable]) -> None:
        earlier = self._reads.pop(reader, ())
        for topic in topics:
            self._readers.add(topic, reader)
        if topics:
            self._reads[reader] = tuple(topics)
        for topic in earlier:
            if topic not in topics:
                self._readers.discard(topic, reader)
                if isinstance(topic, tuple) and topic not in self._readers:
                    self._drop_if_shared(topic)

    def _drop_if_shared(self, call: Reader) -> None:
        if call in self._shared:
            del self._shared[call]
            self._dirty_shared.discard(call)
            self.forget(call)

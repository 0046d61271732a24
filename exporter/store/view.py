"""Records what each verdict read, so that an event invalidates only what depends on it."""

import heapq
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from exporter.model import Object, Resource, Settings
from exporter.model.discovery import ServedResources
from exporter.model.resources import Demand, Reference, Stream, Unread
from exporter.store.table import Indexer, Key, Table
from exporter.util.multimap import MultiMap

T = TypeVar("T")

# An object's Key, or a shared value's function and arguments. The latter is also a topic.
Reader: TypeAlias = tuple[Any, ...]
MissedReads: TypeAlias = frozenset[tuple[Stream, Unread]]

_NO_MISSED_READS: MissedReads = frozenset()
# The topic of the readers that saw a time pass, which stops being so if the clock is set back.
_CLOCK = "clock"


class _Derived(NamedTuple):
    value: Any
    missed_reads: MissedReads


class TrackingView:
    """The `View` that systems are given. A resource is the topic for whether it can be read.

    A read is recorded as it is made. So a shared value that changes while one of its readers is
    still running marks that reader too.
    """

    def __init__(self, tables: Mapping[Resource[Any], Table], settings: Settings) -> None:
        self.settings = settings
        self.is_dated = True
        # False for saved files, of which no more can be read.
        self.is_live = True
        self.dirty: set[Key] = set()
        # What the running reader asked for and its checks lack, also through shared values.
        self.missed_reads = _NO_MISSED_READS
        self.demands: set[Demand] = set()
        self._references: set[Reference] = set()
        self._tables = tables
        self._discovery: ServedResources | None = None
        self._now = 0.0
        # A heap of the times that some reader waits for. Each is also a topic.
        self._moments: list[int] = []
        self._waited_for: set[int] = set()
        self._readers: MultiMap[Hashable, Reader] = MultiMap()
        self._reads: dict[Reader, tuple[Hashable, ...]] = {}
        self._running: Reader = ()
        self._reading: set[Hashable] = set()
        self._shared: dict[Reader, _Derived] = {}
        self._dirty_shared: set[Reader] = set()
        # Shared values that have lost a reader, and may have no other.
        self._abandoned: list[Reader] = []
        self._memo: dict[tuple[object, int], Any] = {}

    def served(self, resource: Resource[Any]) -> bool:
        return self._state_of(resource).served

    @property
    def references(self) -> frozenset[Reference]:
        """Those of the verdicts as they are now. Each is a topic for as long as it has readers."""
        self._references = set(filter(self._readers.__contains__, self._references))
        return frozenset(self._references)

    def readable(self, resource: Resource[Any], namespace: str = "", name: str = "") -> bool:
        if resource.by_reference:
            return self._refer(Reference(resource, namespace, name))
        table = self._state_of(resource)
        if resource.on_demand:
            self.demands.update(Demand(resource.group, kind, namespace) for kind in resource.kinds)
        if table.unread:
            self.missed_reads |= {
                (stream, why)
                for stream, why in table.unread.items()
                if not namespace or stream.namespace in ("", namespace)
            }
        return bool(table.listed[""] or table.listed[namespace])

    def was_listed(self, resource: Resource[Any], namespace: str = "") -> bool:
        listed = self._state_of(resource).really_listed
        return bool(listed[""] or listed[namespace])

    def is_unread(self, resource: Resource[Any]) -> bool:
        unread = self._state_of(resource).unread.items()
        return any(not stream.is_skipped(why, self.settings) for stream, why in unread)

    def readable_kind(self, resource: Resource[Any], kind: str) -> bool:
        return bool(self._state_of(resource).listed_kinds[kind])

    def discovery(self) -> ServedResources | None:
        self._read(ServedResources)
        return self._discovery

    def has_passed(self, moment: int) -> bool:
        if moment <= self._now:
            self._read(_CLOCK)
            return True
        self._read(moment)
        if moment not in self._waited_for:
            self._waited_for.add(moment)
            heapq.heappush(self._moments, moment)
        return False

    def all(self, resource: Resource[Any]) -> Collection[Any]:
        table = self._tables[resource]
        self._read(table)
        return table.objects.values()

    def find(self, resource: Resource[Any], index: Indexer, key: Hashable) -> Collection[Any]:
        table = self._tables[resource]
        built = table.index(index)
        self._read((built, key))
        return [table.objects[found] for found in built.get(key)]

    def has_one(self, resource: Resource[Any], index: Indexer, key: Hashable) -> bool:
        built = self._tables[resource].index(index)
        is_alone = len(built.get(key)) == 1
        if is_alone:
            self._read((built, key))
        return is_alone

    def keys(self, resource: Resource[Any], index: Indexer) -> Collection[Any]:
        built = self._tables[resource].index(index)
        self._read(built)
        return built.keys()

    def shared(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        call = (derive, *arguments)
        derived = self._shared.get(call)
        if derived is None or (self._dirty_shared and call in self._dirty_shared):
            derived = self._derive(call)
        self._read(call)
        if derived.missed_reads:
            self.missed_reads |= derived.missed_reads
        value: T = derived.value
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
        """Returns whether that matters to some reader."""
        due: list[Hashable] = [_CLOCK] if now < self._now else []
        self._now = now
        while self._moments and self._moments[0] <= now:
            due.append(heapq.heappop(self._moments))
        self._waited_for.difference_update(due)
        matters = any(topic in self._readers for topic in due)
        self.invalidate(due)
        return matters

    def invalidate(self, topics: Iterable[Hashable]) -> None:
        for topic in filter(self._readers.keys().__contains__, topics):
            # A reader records its dependencies again when it next runs, so many events in a row
            # pay for this loop only once.
            for reader in self._readers.pop(topic):
                (self._dirty_shared if callable(reader[0]) else self.dirty).add(reader)

    def drain_dirty(self, judge: Callable[[Key], None]) -> None:
        """Derive the dirty shared values, then judge the objects that are dirty after that.

        Nothing stays clean unless its work has returned. So if anything raises, the next read
        takes up the rest, and no reader is ever given an old verdict.
        """
        try:
            self.derive_dirty()
            for key in sorted(self.dirty):
                judge(key)
                self.dirty.discard(key)
            self.dirty.clear()  # An emptied set keeps its largest size until it is cleared.
        finally:
            self.tidy()

    def derive_dirty(self) -> None:
        while self._dirty_shared:
            for call in list(self._dirty_shared):
                if call in self._dirty_shared:
                    self._derive(call)

    def tidy(self) -> None:
        """Call this only while no reader runs, since one may be about to use what it drops."""
        self._memo = {}
        while self._abandoned:
            call = self._abandoned.pop()
            if call in self._shared and call not in self._readers:
                del self._shared[call]
                self._dirty_shared.discard(call)
                self.forget(call)

    def track(self, reader: Reader, function: Callable[..., T], *arguments: Any) -> T:
        self.forget(reader)
        outer = self._running, self._reading, self.missed_reads
        self._running, self._reading, self.missed_reads = reader, set(), _NO_MISSED_READS
        try:
            return function(*arguments)
        finally:
            if self._reading:
                self._reads[reader] = tuple(self._reading)
            self._running, self._reading, self.missed_reads = outer

    def forget(self, reader: Reader) -> None:
        for topic in self._reads.pop(reader, ()):
            self._readers.discard(topic, reader)
            if isinstance(topic, tuple) and topic not in self._readers:
                self._abandoned.append(topic)

    def _refer(self, reference: Reference) -> bool:
        resource, places = reference.resource, reference.covering_places
        table = self._state_of(resource)
        self._read(reference)
        self._references.add(reference)
        missed = {(s, why) for s, why in table.unread.items() if (s.namespace, s.name) in places}
        is_listed = any(table.listed_places[place] for place in places)
        if self.is_live and table.served and not (is_listed or missed):
            ((kind, plural),) = resource.kinds.items()
            missed = {(Stream(resource, kind, plural, *reference[1:]), Unread.NEVER_LISTED)}
        self.missed_reads |= missed
        return is_listed

    def _state_of(self, resource: Resource[Any]) -> Table:
        self._read(resource)
        return self._tables[resource]

    def _read(self, topic: Hashable) -> None:
        self._reading.add(topic)
        self._readers.add(topic, self._running)

    def _derive(self, call: Reader) -> _Derived:
        self._dirty_shared.discard(call)
        try:
            derived = self.track(call, self._evaluate, call)
        except BaseException:
            self._dirty_shared.add(call)
            raise
        if self._shared.get(call, derived) != derived:
            self.invalidate([call])
        self._shared[call] = derived
        return derived

    def _evaluate(self, call: Reader) -> _Derived:
        try:
            value = call[0](self, *call[1:])
        except Exception as error:  # kept, and raised in each reader
            value = error
        return _Derived(value, self.missed_reads)

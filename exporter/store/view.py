"""Notes what each verdict read, so that an event marks only what depends on it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar

from exporter.model import Object, Resource, Settings
from exporter.store.multimap import MultiMap
from exporter.store.table import Indexer, Key, Table

T = TypeVar("T")

# An object's Key, or a shared value's function and arguments. The latter is also a topic.
Reader: TypeAlias = tuple[Any, ...]


class TrackingView:
    """The `View` that systems are given. A resource is the topic for whether it can be read."""

    def __init__(self, tables: Mapping[Resource[Any], Table], settings: Settings) -> None:
        self.settings = settings
        self.stale: set[Key] = set()
        self._tables = tables
        self._readers: MultiMap[Hashable, Reader] = MultiMap()
        self._reads: dict[Reader, tuple[Hashable, ...]] = {}
        self._reading: set[Hashable] = set()
        self._shared: dict[Reader, Any] = {}
        self._stale_shared: set[Reader] = set()
        self._this_round: dict[tuple[object, int], Any] = {}

    def served(self, resource: Resource[Any]) -> bool:
        self._reading.add(resource)
        return self._tables[resource].served

    def readable(self, resource: Resource[Any], namespace: str = "") -> bool:
        self._reading.add(resource)
        listed = self._tables[resource].listed
        return "" in listed or namespace in listed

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
        if call not in self._shared or call in self._stale_shared:
            self._derive(call)
        value: T = self._shared[call]
        if isinstance(value, Exception):
            raise value.with_traceback(None)
        return value

    def once(self, function: Callable[[Any], T], subject: Object) -> T:
        # No object is replaced during a round, so its id is a sound key until the round ends.
        key = (function, id(subject))
        if key not in self._this_round:
            self._this_round[key] = function(subject)
        value: T = self._this_round[key]
        return value

    def touch(self, topics: Iterable[Hashable]) -> None:
        for topic in topics:
            # Readers sign up again when they next run, so a storm of events pays this once.
            for reader in self._readers.pop(topic):
                (self._stale_shared if reader in self._shared else self.stale).add(reader)

    def round(self) -> Iterator[Key]:
        """The objects to judge again, once shared values have shown whether they changed."""
        try:
            while self._stale_shared:
                self._derive(self._stale_shared.pop())
            stale, self.stale = self.stale, set()
            yield from sorted(stale)
        finally:
            self._this_round = {}

    def track(self, reader: Reader, function: Callable[..., T], *arguments: Any) -> T:
        outer, self._reading = self._reading, set()
        try:
            return function(*arguments)
        finally:
            topics, self._reading = self._reading, outer
            self._sign_up(reader, topics)

    def forget(self, reader: Reader) -> None:
        self._sign_up(reader, set())

    def _derive(self, call: Reader) -> None:
        self._stale_shared.discard(call)
        try:
            value = self.track(call, call[0], self, *call[1:])
        except Exception as error:  # kept, and raised in each reader
            value = error
        if call in self._shared and self._shared[call] != value:
            self.touch([call])
        self._shared[call] = value

    def _sign_up(self, reader: Reader, topics: set[Hashable]) -> None:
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
            self._stale_shared.discard(call)
            self.forget(call)

"""The objects of one resource, with the indexes that joins have asked for."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeAlias

from exporter.model import Object
from exporter.model.resources import Stream, Unread
from exporter.util.multimap import MultiMap

# Kind, API group, namespace and name. Objects are exposed in this order.
Key: TypeAlias = tuple[str, str, str, str]
Indexer: TypeAlias = Callable[[Any], Iterable[Hashable]]
Index: TypeAlias = MultiMap[Hashable, Key]


class Table:
    """A change is reported as topics, which are what a verdict can depend on.

    The table stands for all its objects, an index for its set of keys, and `(index, key)` for
    the objects under one key.
    """

    def __init__(self) -> None:
        self.objects: dict[Key, Any] = {}
        # How many feeds have listed each namespace; "" is the whole cluster.
        self.listed: Counter[str] = Counter()
        self.listed_kinds: Counter[str] = Counter()
        # As `listed`, less what was only inferred from a file.
        self.really_listed: Counter[str] = Counter()
        # As `listed`, by namespace and name.
        self.listed_places: Counter[tuple[str, str]] = Counter()
        self.served = True
        # The streams that the resource's check lacks.
        self.unread: dict[Stream, Unread] = {}
        self._indexes: dict[Indexer, Index] = {}

    def count_list(self, stream: Stream, step: int) -> None:
        self.listed_kinds[stream.kind] += step
        self.listed[stream.namespace] += step
        self.listed_places[stream.namespace, stream.name] += step
        self.really_listed[stream.namespace] += 0 if stream.is_inferred else step

    def index(self, indexer: Indexer) -> Index:
        if indexer not in self._indexes:
            index: Index = MultiMap()
            for key, held in self.objects.items():
                for entry in indexer(held):
                    index.add(entry, key)
            self._indexes[indexer] = index
        return self._indexes[indexer]

    def change(self, key: Key, new: Object | None) -> list[Hashable]:
        """Store or, given None, remove an object. Returns no topic if nothing read differs."""
        old = self.objects.get(key)
        if old == new:
            return []
        # Every indexer runs before anything is written, so one that raises leaves no half change.
        moves = [
            (index, set(indexer(old) if old else ()), set(indexer(new) if new else ()))
            for indexer, index in self._indexes.items()
        ]
        if new is None:
            del self.objects[key]
        else:
            self.objects[key] = new
        return [self, *(topic for move in moves for topic in _reindex(key, *move))]


def _reindex(key: Key, index: Index, old: set[Hashable], new: set[Hashable]) -> Iterator[Hashable]:
    for entry in old | new:
        was_there = entry in index
        (index.add if entry in new else index.discard)(entry, key)
        yield (index, entry)
        if was_there != (entry in index):
            yield index

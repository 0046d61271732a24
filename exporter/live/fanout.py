"""Hands the objects of one request to every read that it serves."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import msgspec

from exporter.live.plan import Read
from exporter.model import Object
from exporter.model.decoding import decode_object
from exporter.model.resources import Unread


class Consumer(Protocol):
    def decode(self, item: msgspec.Raw) -> Any: ...
    def replace(self, objects: Iterable[Any]) -> None: ...
    def apply(self, decoded: Any, *, deleted: bool) -> None: ...
    def fail(self, why: Unread = ...) -> None: ...


class Fanout:
    """A watcher's sink. It filters for the reads that are narrower than the request."""

    def __init__(self, request: Read, consumers: Sequence[tuple[Read, Consumer]]) -> None:
        asked = (request.selector, request.stream.name)
        self._consumers = [
            (None if (read.selector, read.stream.name) == asked else read, consumer)
            for read, consumer in consumers
        ]
        self._filters = any(narrower for narrower, _ in self._consumers)

    def close(self) -> None:
        """Its watcher may still be running, and must not write over its successor."""
        self._consumers = []

    def replace(self, items: Iterable[msgspec.Raw]) -> None:
        batches: list[list[Any]] = [[] for _ in self._consumers]
        for item in items:
            for (consumer, takes), batch in zip(self._takers(item), batches, strict=False):
                if takes:
                    batch.append(consumer.decode(item))
        for (_, consumer), batch in zip(self._consumers, batches, strict=False):
            consumer.replace(batch)

    def apply(self, item: msgspec.Raw, *, deleted: bool) -> None:
        for consumer, takes in self._takers(item):
            # An object that no longer matches is gone, as it would be from a watch of its own.
            consumer.apply(consumer.decode(item), deleted=deleted or not takes)

    def fail(self, *, forbidden: bool) -> None:
        for _, consumer in self._consumers:
            consumer.fail(Unread.FORBIDDEN if forbidden else Unread.NEVER_LISTED)

    def _takers(self, item: msgspec.Raw) -> list[tuple[Consumer, bool]]:
        if not self._filters:
            return [(consumer, True) for _, consumer in self._consumers]
        metadata = decode_object(item, Object).metadata
        return [
            (consumer, not narrower or narrower.takes(metadata.name, metadata.labels or {}))
            for narrower, consumer in self._consumers
        ]

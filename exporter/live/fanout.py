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
        self._consumers = [consumer for _, consumer in consumers]
        # With "" for those that take the request's every namespace.
        self._by_namespace: dict[str, list[tuple[Read | None, Consumer]]] = {}
        self._filters = False
        for read, consumer in consumers:
            namespace = "" if request.stream.namespace else read.stream.namespace
            is_same = (read.selector, read.stream.name) == (request.selector, request.stream.name)
            self._by_namespace.setdefault(namespace, []).append(
                (None if is_same else read, consumer)
            )
            self._filters |= bool(namespace) or not is_same

    def close(self) -> None:
        """Its watcher may still be running, and must not write over its successor."""
        self._consumers, self._by_namespace = [], {}

    def replace(self, items: Iterable[msgspec.Raw]) -> None:
        batches: dict[Consumer, list[Any]] = {consumer: [] for consumer in self._consumers}
        for item in items:
            for consumer, takes in self._takers(item):
                if takes:
                    batches[consumer].append(consumer.decode(item))
        for consumer in self._consumers:
            consumer.replace(batches[consumer])

    def apply(self, item: msgspec.Raw, *, deleted: bool) -> None:
        for consumer, takes in self._takers(item):
            # An object that no longer matches is gone, as it would be from a watch of its own.
            consumer.apply(consumer.decode(item), deleted=deleted or not takes)

    def fail(self, *, forbidden: bool) -> None:
        for consumer in self._consumers:
            consumer.fail(Unread.FORBIDDEN if forbidden else Unread.NEVER_LISTED)

    def _takers(self, item: msgspec.Raw) -> list[tuple[Consumer, bool]]:
        if not self._filters:
            return [(consumer, True) for consumer in self._consumers]
        metadata = decode_object(item, Object).metadata
        return [
            (consumer, not narrower or narrower.takes(metadata.name, metadata.labels or {}))
            for namespace in {"", metadata.namespace}
            for narrower, consumer in self._by_namespace.get(namespace, ())
        ]

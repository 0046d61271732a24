"""The way into the store for one stream of objects: a watch, a list or a kind in a dump."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from exporter.model import Object, Resource
from exporter.model.decoding import decode_object, decode_whole
from exporter.model.shapes import IGNORE_ANNOTATION
from exporter.model.system import qualified
from exporter.store.table import Key

if TYPE_CHECKING:
    from exporter.store.system_store import SystemStore


@dataclass(frozen=True)
class Stream:
    resource: Resource[Any]
    kind: str
    plural: str
    # "" for the whole cluster.
    namespace: str = ""
    # "" for objects of any name.
    name: str = ""

    @property
    def description(self) -> str:
        return qualified(self.plural, self.resource.group, self.namespace)


class Feed:
    """`Store.set_streams` makes these. `feeds` is the store that holds all feeds of the system."""

    def __init__(self, feeds: "SystemStore", stream: Stream) -> None:
        self.stream = stream
        # Whether a list has succeeded, and whether one has succeeded or failed.
        self.listed = False
        self.settled = False
        # The value of the `kind` label.
        self.kind = feeds.system.kind_label(stream.resource, stream.kind)
        self._store = feeds
        self._objects = feeds.tables[stream.resource].objects
        # Its own keys, so that a list need not search a table that hundreds of feeds share.
        self._keys: set[Key] = set()
        self._keep = stream.resource.shape.keep.adding(feeds.kept_labels, (IGNORE_ANNOTATION,))

    def relist(self, items: Iterable[msgspec.Raw]) -> None:
        self.load(map(self._decode, items))

    def load(self, objects: Iterable[Object]) -> None:
        """Replace everything at once. If `objects` raises, the store is as it was."""
        replacement = {}
        for key, new in map(self._trimmed, objects):
            old = self._objects.get(key)
            # Equal objects are reused, so that a relist does not double the memory.
            replacement[key] = old if old == new else new
        with self._store.lock:
            if self._is_open():
                self.swap(replacement)
                self._store.update_sync_state(self, listed=True)

    def apply(self, item: msgspec.Raw, *, deleted: bool) -> None:
        key, new = self._trimmed(self._decode(item))
        with self._store.lock:
            if self._is_open():
                self._change(key, None if deleted else new)

    def fail(self, *, relisting: bool = False) -> None:
        """A list or watch failed, and the system no longer waits for it.

        Its objects stay, since a watch that is down alerts by itself. An optional read does not,
        so its objects are dropped unless the watch is simply resumed.
        """
        drop = relisting and self.stream.resource.optional
        with self._store.lock:
            if self._is_open():
                if drop:
                    self.swap({})
                self._store.update_sync_state(self, listed=self.listed and not drop)

    def swap(self, objects: dict[Key, Any]) -> None:
        """Replace this feed's objects. The caller holds the lock."""
        for key in self._keys - objects.keys():
            self._change(key, None)
        for key, new in objects.items():
            self._change(key, new)

    def _decode(self, item: msgspec.Raw) -> Object:
        resource: Resource[Object] = self.stream.resource
        if resource.reduce:
            return resource.reduce(decode_object(item, Object), decode_whole(item))
        return decode_object(item, resource.shape)

    def _change(self, key: Key, new: Object | None) -> None:
        self._store.change(self.stream.resource, key, new)
        (self._keys.add if new else self._keys.discard)(key)

    def _is_open(self) -> bool:
        return self._store.feeds.get(self.stream) is self

    def _trimmed(self, decoded: Object) -> tuple[Key, Object]:
        stream, metadata, keep = self.stream, decoded.metadata, self._keep
        metadata = replace(
            metadata,
            namespace=sys.intern(metadata.namespace),
            labels=metadata.labels and _select(metadata.labels, keep.labels),
            annotations=metadata.annotations and _select(metadata.annotations, keep.annotations),
            owner_references=metadata.owner_references if keep.owners else (),
        )
        # Items of a list may come without their kind.
        trimmed = replace(decoded, kind=stream.kind, metadata=metadata)
        return (stream.kind, stream.resource.group, metadata.namespace, metadata.name), trimmed


def _select(found: dict[str, str], keys: bool | tuple[str, ...]) -> dict[str, str] | None:
    if keys is True:
        return found
    return {key: found[key] for key in keys or () if key in found} or None

"""The way into the store for one stream of objects: a watch, a list or a kind in a dump."""

import sys
import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from exporter.model import Object, Resource
from exporter.model.decoding import decode_object
from exporter.model.system import qualified
from exporter.store.judging import SystemStore
from exporter.store.table import Key


@dataclass(frozen=True)
class Stream:
    resource: Resource[Any]
    kind: str
    plural: str
    # "" for the whole cluster.
    namespace: str = ""


class Feeds:
    """The feeds of one system."""

    def __init__(self, store: SystemStore, lock: threading.Lock) -> None:
        self.store = store
        self.lock = lock
        self.open: dict[Stream, Feed] = {}
        # Verdicts are held back until every first list has ended, as a join on half of them
        # would be wrong. A kind that appears later does not hide the rest again.
        self.shown = False
        self._unserved: Collection[Resource[Any]] = ()

    def arrange(self, streams: Collection[Stream], unserved: Collection[Resource[Any]]) -> None:
        for stream in self.open.keys() - streams:
            self.open.pop(stream).swap({})
        for stream in streams:
            if stream not in self.open:
                self.open[stream] = Feed(self, stream)
        self._unserved = unserved
        self.take_stock()

    def take_stock(self) -> None:
        feeds = self.open.values()
        shown = bool(feeds) and (self.shown or all(feed.settled for feed in feeds))
        self.store.revision += shown != self.shown
        self.shown = shown
        listed = [feed for feed in feeds if feed.listed]
        for resource in self.store.tables:
            places = frozenset(f.stream.namespace for f in listed if f.stream.resource is resource)
            self.store.set_access(resource, places, served=resource not in self._unserved)
        self.store.set_kinds(
            {
                feed.kind: (resource, qualified(feed.stream.plural, resource.group))
                for feed in listed
                if (resource := feed.stream.resource) in self.store.system.judged
            }
        )


class Feed:
    def __init__(self, feeds: Feeds, stream: Stream) -> None:
        self.stream = stream
        self.listed = False
        self.settled = False
        self._feeds = feeds
        self._store = feeds.store
        self._objects = feeds.store.tables[stream.resource].objects
        # Users name their own kinds, and may pick a name that the system already has.
        taken = not stream.resource.kinds and any(
            stream.kind in resource.kinds for resource in self._store.system.judged
        )
        self.kind = f"{stream.kind}.{stream.resource.group}" if taken else stream.kind

    def relist(self, items: Iterable[msgspec.Raw]) -> None:
        self.load(decode_object(item, self.stream.resource.shape) for item in items)

    def load(self, objects: Iterable[Object]) -> None:
        """Replace everything at once. If `objects` raises, the store is as it was."""
        aside = {}
        for key, new in map(self._trimmed, objects):
            held = self._objects.get(key)
            aside[key] = held if held == new else new  # so a relist does not double the memory
        with self._feeds.lock:
            if self._is_open():
                self.swap(aside)
                self.listed = self.settled = True
                self._feeds.take_stock()

    def apply(self, item: msgspec.Raw, *, deleted: bool) -> None:
        key, new = self._trimmed(decode_object(item, self.stream.resource.shape))
        with self._feeds.lock:
            if self._is_open():
                self._store.change(self.stream.resource, key, None if deleted else new)

    def fail(self) -> None:
        """A list or watch failed. What is held stays, and the system no longer waits for it."""
        with self._feeds.lock:
            if not self.settled:
                self.settled = True
                self._feeds.take_stock()

    def swap(self, objects: dict[Key, Any]) -> None:
        """Needs the lock."""
        namespace = self.stream.namespace
        own = (key for key in self._objects if key[0] == self.kind and namespace in ("", key[1]))
        for key in [key for key in own if key not in objects]:
            self._store.change(self.stream.resource, key, None)
        for key, new in objects.items():
            self._store.change(self.stream.resource, key, new)

    def _is_open(self) -> bool:
        return self._feeds.open.get(self.stream) is self

    def _trimmed(self, decoded: Object) -> tuple[Key, Object]:
        metadata, labels = decoded.metadata, decoded.metadata.labels or {}
        chosen = {key: labels[key] for key in self._store.object_labels if key in labels}
        metadata = replace(
            metadata, namespace=sys.intern(metadata.namespace), labels=chosen or None
        )
        # Items of a list may come without their kind.
        trimmed = replace(decoded, kind=self.kind, metadata=metadata)
        return (self.kind, metadata.namespace, metadata.name), trimmed

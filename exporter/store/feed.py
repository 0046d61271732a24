"""The way into the store for one stream of objects: a watch, a list or a kind in a dump."""

import threading
from collections.abc import Iterable
from typing import Any, Protocol

import msgspec

from exporter.model import Object, Resource
from exporter.model.resources import Stream, Unread
from exporter.store.table import Key, Table
from exporter.store.trimming import Trimmer


class Owner(Protocol):
    """The store that holds all feeds of one system."""

    lock: threading.Lock
    feeds: "dict[Stream, Feed]"
    tables: dict[Resource[Any], Table]
    kept_labels: tuple[str, ...]

    def change(self, resource: Resource[Any], key: Key, new: Object | None) -> None: ...
    def end_list(self, feed: "Feed", *, listed: bool, unread: Unread | None) -> None: ...


class Feed:
    """`Store.set_streams` makes these."""

    def __init__(self, owner: Owner, stream: Stream, kind_label: str) -> None:
        self.stream = stream
        self.kind_label = kind_label
        # Whether a list has ever succeeded.
        self.listed = False
        # Why its check lacks it, if it has a check.
        self.unread: Unread | None = None
        self.trimmer = Trimmer(stream, owner.kept_labels)
        self._owner = owner
        self._objects = owner.tables[stream.resource].objects
        # Its own keys, so that a list need not search a table that hundreds of feeds share.
        self._keys: set[Key] = set()

    def decode(self, item: msgspec.Raw) -> Object:
        """An equal object that is held is reused, so that a relist does not double the memory."""
        new = self.trimmer.decode(item)
        old = self._objects.get(self._key(new)) if self._keys else None
        return old if old is not None and old == new else new

    def replace(self, objects: Iterable[Object]) -> None:
        """Replace everything at once. If `objects` raises, the store is as it was."""
        replacement = {self._key(each): each for each in objects}
        with self._owner.lock:
            if self._is_open():
                self.swap(replacement)
                self._owner.end_list(self, listed=True, unread=None)

    def apply(self, decoded: Object, *, deleted: bool) -> None:
        with self._owner.lock:
            if self._is_open():
                self._change(self._key(decoded), None if deleted else decoded)

    def fail(self, why: Unread = Unread.NEVER_LISTED) -> None:
        """A list failed or is not made, and the system no longer waits for it.

        The last objects stay in use, so that a fault which was seen stays one.
        """
        with self._owner.lock:
            if self._is_open():
                is_lost = self.listed and why is Unread.NEVER_LISTED
                self._owner.end_list(
                    self, listed=self.listed, unread=self.unread if is_lost else why
                )

    def swap(self, objects: dict[Key, Any]) -> None:
        """Replace this feed's objects. The caller holds the lock."""
        for key in self._keys - objects.keys():
            self._change(key, None)
        for key, new in objects.items():
            self._change(key, new)

    def _key(self, subject: Object) -> Key:
        stream, metadata = self.stream, subject.metadata
        return stream.kind, stream.resource.group, metadata.namespace, metadata.name

    def _change(self, key: Key, new: Object | None) -> None:
        self._owner.change(self.stream.resource, key, new)
        (self._keys.add if new else self._keys.discard)(key)

    def _is_open(self) -> bool:
        return self._owner.feeds.get(self.stream) is self

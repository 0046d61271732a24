"""The saved objects of one resource, and where they show that nothing else exists."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from exporter.dumps.index import Listed
from exporter.kube.selectors import Selector
from exporter.model import Object, Resource, Settings
from exporter.model.discovery import ServedResources
from exporter.store import Stream


class _Copy(NamedTuple):
    version: int
    source: str
    decoded: Object


class SavedObjects:
    def __init__(self, resource: Resource[Any], settings: Settings) -> None:
        self._resource = resource
        self._namespaces = resource.namespaces(settings)
        self._names = resource.object_names(settings)
        self._selector_text = resource.label_selector(settings)
        self._selector = Selector(self._selector_text)
        # Kind -> namespace -> name. A namespace is here even if the selector left none in it.
        self._copies: dict[str, dict[str, dict[str, _Copy]]] = {}
        # Why these objects cannot all be of one cluster, or "".
        self.conflict = ""

    def add(self, source: str, kind: str, decoded: Object, raw_metadata: dict[str, Any]) -> None:
        metadata, labels = decoded.metadata, raw_metadata.get("labels")
        # An adopted kind may be cluster-scoped, and --namespace then leaves it alone.
        is_cluster_scoped = self._resource.reduce and not metadata.namespace
        if not (is_cluster_scoped or {"", metadata.namespace} & {*self._namespaces}):
            return
        copies = self._copies.setdefault(kind, {}).setdefault(metadata.namespace, {})
        if self._names and metadata.name not in self._names:
            return
        if not self._selector.matches(labels if isinstance(labels, dict) else {}):
            return
        written = str(raw_metadata.get("resourceVersion"))
        new = _Copy(int(written) if re.fullmatch("[0-9]{1,20}", written) else 0, source, decoded)
        old = copies.get(metadata.name, new)
        uids = {old.decoded.metadata.uid, metadata.uid} - {""}
        if len(uids) > 1 and old.source != source:
            self.conflict = (
                f"{old.source} and {source} hold {kind}/{metadata.name} with different UIDs, so "
                "they are of different clusters or times: check them one at a time"
            )
        if new.version >= old.version:  # Of two copies the newer counts, whichever came first.
            copies[metadata.name] = new

    def objects(self, stream: Stream) -> Iterator[Object]:
        by_namespace = self._copies.get(stream.kind, {})
        for namespace in (stream.namespace,) if stream.namespace else by_namespace:
            yield from (copy.decoded for copy in by_namespace.get(namespace, {}).values())

    def streams(self, listed: Iterable[Listed], served: ServedResources | None) -> list[Stream]:
        """One for each kind and namespace that is known: it was listed, or has some object."""
        entries = [entry for entry in listed if entry.group == self._resource.group]
        indexed = {entry.kind for entry in entries}
        # An index that names a kind says all that is known of it.
        known = {kind: set(found) for kind, found in self._copies.items() if kind not in indexed}
        for entry in entries:
            for kind in self._kinds(entry, served):
                known.setdefault(kind, set()).update(self.namespaces_of(entry))
        return [
            Stream(self._resource, kind, self.plural(kind, served), namespace)
            for kind, namespaces in known.items()
            for namespace in ([""] if "" in namespaces else namespaces)
        ]

    def namespaces_of(self, entry: Listed) -> tuple[str, ...]:
        """Where the entry's request covers what this resource reads."""
        if entry.selector not in ("", self._selector_text) or entry.name not in ("", *self._names):
            return ()
        if not entry.namespace:
            return self._namespaces
        return (entry.namespace,) if {"", entry.namespace} & {*self._namespaces} else ()

    def plural(self, kind: str, served: ServedResources | None) -> str:
        found = served.of_kind(kind) if served else ()
        names = (r.name for r in found if r.group == self._resource.group and not r.is_subresource)
        return next(names, self._resource.kinds.get(kind, kind.lower()))

    def _kinds(self, entry: Listed, served: ServedResources | None) -> set[str]:
        if entry.kind:
            kinds = {entry.kind}
        elif served:
            kinds = {r.kind for r in served.resources if r.group == entry.group}
        else:
            kinds = {*self._resource.kinds, *self._copies}
        return {kind for kind in kinds if self._resource.covers(entry.group, kind)}

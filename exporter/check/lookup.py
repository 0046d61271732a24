"""Finds the objects that a target names. The cost grows with the targets and the objects alone."""

from collections.abc import Iterable

from exporter.check.targets import Target
from exporter.model.discovery import ApiResource
from exporter.model.health import WatchHealth
from exporter.store import JudgedObject, Store


class Lookup:
    def __init__(
        self, rows: Iterable[JudgedObject], watches: Iterable[WatchHealth], store: Store
    ) -> None:
        served = store.discovery.listable if store.discovery else {}
        # By group and kind, for those that are judged: its names, and its reads by namespace.
        self._kinds: dict[tuple[str, str], ApiResource] = {}
        self._watches: dict[tuple[str, str], dict[str, list[WatchHealth]]] = {}
        for watch in (each for each in watches if each.judged):
            resource, key = watch.stream.resource, (watch.stream.resource.group, watch.stream.kind)
            kind = served.get(key) or ApiResource.assumed(*key, watch.stream.plural)
            self._kinds[key] = kind._replace(short_names=kind.short_names + resource.aliases)
            self._watches.setdefault(key, {}).setdefault(watch.stream.namespace, []).append(watch)
        # By group and kind, then name, then namespace.
        self._rows: dict[tuple[str, str], dict[str, dict[str, JudgedObject]]] = {}
        for row in rows:
            namesakes = self._rows.setdefault((row.group, row.api_kind), {}).setdefault(
                row.name, {}
            )
            # An operator's workload is its system's, even if its whole kind is judged too.
            if row.namespace not in namesakes or row.kind == row.api_kind:
                namesakes[row.namespace] = row
        self._called: dict[str, list[ApiResource]] = {}

    def kinds(self, target: Target) -> list[ApiResource]:
        if target.kind not in self._called:
            self._called[target.kind] = [
                k for k in self._kinds.values() if k.is_called(target.kind)
            ]
        return self._called[target.kind]

    def watches(self, target: Target) -> list[WatchHealth]:
        """Those of its kinds that cover its namespace."""
        found: list[WatchHealth] = []
        for kind in self.kinds(target):
            by_namespace = self._watches[kind.group, kind.kind]
            for namespace in {"", target.namespace} if target.namespace else by_namespace:
                found += by_namespace.get(namespace, ())
        return found

    def rows(self, target: Target) -> list[JudgedObject]:
        found: list[JudgedObject] = []
        for kind in self.kinds(target):
            by_name = self._rows.get((kind.group, kind.kind), {})
            for namesakes in [by_name.get(target.name, {})] if target.name else by_name.values():
                places = {"", target.namespace} if target.namespace else namesakes
                found += [namesakes[place] for place in places if place in namesakes]
        return found

"""Gathers saved objects as a cluster would have served them, and hands them to the store."""

import re
from collections.abc import Iterable
from itertools import combinations
from typing import Any

import msgspec

from exporter.dumps import index
from exporter.dumps.documents import DumpError, Found
from exporter.dumps.index import DumpIndex, check_one_cluster
from exporter.dumps.saved import SavedObjects
from exporter.dumps.yaml_documents import with_literals
from exporter.model import Object, Resource, System, seconds
from exporter.model.decoding import convert_object, normalize_json
from exporter.model.discovery import ApiResource, ApiResourceList, ServedResources
from exporter.model.health import Health, WatchHealth
from exporter.model.system import qualified
from exporter.store import Store, Stream

_GROUP_LIKE = re.compile(r"(?<![-a-z0-9])[-a-z0-9]++(?:(?:\.[-a-z0-9]++)++|(?=/v[0-9]))")


class Dump:
    def __init__(self, store: Store) -> None:
        # Parts that could not be read and may have mattered. They fail a check.
        self.gaps: list[str] = []
        self.warnings: list[str] = []
        # The reads that failed when the dump was made. `load` fills it in.
        self.health = Health()
        self._store = store
        self._saved = {
            resource: SavedObjects(resource, store.settings)
            for system in store.systems
            for resource in system.resources(store.settings)
        }
        self._adopters = [system.adopter for system in store.systems if system.adopter]
        # Objects whose kind may be adopted, which can be told only once everything is read.
        self._undecided: list[tuple[str, Found]] = []
        self._indexes: list[tuple[str, DumpIndex]] = []
        self._api_resources: list[ApiResource] = []
        self._absent: dict[System, list[Resource[Any]]] = {}

    def add(self, source: str, objects: Iterable[Found]) -> None:
        """Raises DumpError for an index that cannot be read."""
        for found in objects:
            if not found.kind:
                self.gaps.append(f"{source}: an object has no readable apiVersion and kind")
            elif (found.group, found.kind) == (index.GROUP, index.KIND):
                self._indexes.append((source, _read_index(found)))
            elif (found.group, found.kind) == ("", "APIResourceList"):
                self._add_discovery(source, found)
            for resource in self._saved:
                if resource.covers(found.group, found.kind):
                    self._add_object(source, resource, found)
            if found.kind and any(each.reads_group(found.group) for each in self._adopters):
                self._undecided.append((source, found))

    def concerns_us(self, text: str) -> bool:
        """Whether a file that cannot be parsed may have held something that we must read.

        A group with no dot, such as `apps`, is a common word, so it needs its version after it.
        """
        groups = {r.group for r in self._saved if not r.optional}
        return index.KIND in text or any(
            group in groups or any(each.needs_group(group) for each in self._adopters)
            for word in set(_GROUP_LIKE.findall(text))
            for group in _groups_in(word)
        )

    def load(self) -> dict[System, list[Stream]]:
        """Raises DumpError if the files are not of one cluster."""
        check_one_cluster(self._indexes)
        warnings = self._adopt_kinds()
        for saved in self._saved.values():
            if saved.conflict:
                raise DumpError(saved.conflict)
        indexes, served = [each for _, each in self._indexes], self._served()
        if indexes:
            self._store.set_time(max(seconds(each.time) for each in indexes))
        self._store.set_discovery(served)
        loaded, failures = {}, []
        for system in self._store.systems:
            failed = self._failures(system, indexes, served)
            loaded[system] = self._load_system(system, indexes, served, set(failed))
            failures += [watch for watches in failed.values() for watch in watches]
        errors = dict.fromkeys(filter(None, (each.discovery_error for each in indexes)))
        self.health = Health(discovery_fault="; ".join(errors), watches=failures, warnings=warnings)
        return loaded

    @property
    def listed_kinds(self) -> list[tuple[str, str]]:
        """The groups and kinds that were listed when the dump was made."""
        return list({(e.group, e.kind): None for _, each in self._indexes for e in each.listed})

    def advice(self) -> list[str]:
        """For each system, what the dump does not show, and the checks that were skipped."""
        lines = []
        for system, resources in self._absent.items():
            names = ", ".join(qualified(p, r.group) for r in resources for p in r.kinds.values())
            checks = "; ".join(dict.fromkeys(r.optional_for for r in resources if r.optional))
            lines.append(
                f"{system.title}: the dump does not show {names}"
                + (f", so these checks were skipped: {checks}" if checks else "")
                + ". `convergence-exporter dump` saves everything"
            )
        return lines

    def _adopt_kinds(self) -> list[str]:
        if not self._adopters:
            return []
        served = self._served() or _assumed_discovery(found for _, found in self._undecided)
        warnings = [line for each in self._adopters for line in each.adopt(served, lambda _: True)]
        adopted = {
            (resource.group, kind): resource
            for system in self._store.systems
            if system.adopter
            for resource in system.judged
            for kind in resource.kinds
        }
        self._saved |= {each: SavedObjects(each, self._store.settings) for each in adopted.values()}
        for source, found in self._undecided:
            if resource := adopted.get((found.group, found.kind)):
                self._add_object(source, resource, found)
        self._undecided.clear()
        return warnings

    def _load_system(
        self,
        system: System,
        indexes: list[DumpIndex],
        served: ServedResources | None,
        failed: set[Resource[Any]],
    ) -> list[Stream]:
        listed = [entry for each in indexes for entry in each.listed]
        found = {
            resource: self._saved[resource].streams(listed, served)
            for resource in system.resources(self._store.settings)
        }
        if not any(found.get(resource) for resource in system.defining):
            found = {}
        unknown = [resource for resource, streams in found.items() if not streams]
        unserved = [resource for resource in unknown if served and _is_unserved(resource, served)]
        absent = [
            resource
            for resource in unknown
            if resource not in (*system.defining, *unserved, *failed)
        ]
        if absent:
            self._absent[system] = absent
        streams = [stream for each in found.values() for stream in each]
        for stream, feed in self._store.set_streams(system, streams, unserved).items():
            feed.load(self._saved[stream.resource].objects(stream))
        return streams

    def _failures(
        self, system: System, indexes: list[DumpIndex], served: ServedResources | None
    ) -> dict[Resource[Any], list[WatchHealth]]:
        failures: dict[Resource[Any], list[WatchHealth]] = {}
        for resource in system.resources(self._store.settings):
            saved = self._saved[resource]
            for entry in (entry for each in indexes for entry in each.failed):
                if resource.covers(entry.group, entry.kind) and saved.namespaces_of(entry):
                    watch = WatchHealth(
                        system.name,
                        entry.group,
                        saved.plural(entry.kind, served),
                        entry.namespace,
                        up=False,
                        fault=entry.error,
                        optional_for=resource.optional_for,
                    )
                    failures.setdefault(resource, []).append(watch)
        return failures

    def _served(self) -> ServedResources | None:
        """Without an index, nothing says that the documents are all of discovery."""
        complete = [each for _, each in self._indexes if each.discovery]
        if not complete:
            return None
        failed = set.intersection(*(set(each.failed_groups) for each in complete))
        return ServedResources(dict.fromkeys(self._api_resources), failed)

    def _add_discovery(self, source: str, found: Found) -> None:
        try:
            document = msgspec.convert(normalize_json(found.body), ApiResourceList, strict=False)
        except msgspec.ValidationError as error:
            self.gaps.append(f"{source}: an APIResourceList cannot be read: {error}")
        else:
            self._api_resources += document.api_resources()

    def _add_object(self, source: str, resource: Resource[Any], found: Found) -> None:
        body, kind = normalize_json(found.body), normalize_json(found.kind)
        decoded = convert_object(
            body, Object if resource.reduce else resource.shape, typed=found.typed
        )
        if resource.reduce:
            decoded = resource.reduce(decoded, body if found.typed else with_literals(found.body))
        if decoded.metadata.name:
            self._saved[resource].add(source, kind, decoded, body["metadata"])
        else:
            problems = self.warnings if resource.optional else self.gaps
            problems.append(f"{source}: a {kind} has no readable name")


def _groups_in(word: str) -> list[str]:
    """A path may spell a group within more, as in `models.mlops.seldon.io.json`."""
    parts = word.split(".")[:12]
    spans = combinations(range(len(parts) + 1), 2)
    return [".".join(parts[a:b]) for a, b in spans if b - a > 1 or len(parts) == 1]


def _assumed_discovery(objects: Iterable[Found]) -> ServedResources:
    """What hand-made files show: each kind, with a status if any of its objects has one."""
    resources: dict[ApiResource, None] = {}
    for found in objects:
        kind = ApiResource.assumed(found.group, normalize_json(found.kind))
        resources[kind] = None
        if "status" in found.body:
            resources[kind._replace(name=f"{kind.name}/status")] = None
    return ServedResources(resources)


def _is_unserved(resource: Resource[Any], served: ServedResources) -> bool:
    if resource.kinds:
        return all(served.lacks(resource.group, kind) for kind in resource.kinds)
    return resource.group not in served.groups | served.failed_groups


def _read_index(found: Found) -> DumpIndex:
    if (version := found.body.get("apiVersion")) != index.API_VERSION:
        raise DumpError(f"its index is {version}, which only a later release can read")
    try:
        return msgspec.convert(normalize_json(found.body), DumpIndex, strict=False)
    except msgspec.ValidationError as error:
        raise DumpError(f"its {index.KIND} cannot be read: {error}") from None

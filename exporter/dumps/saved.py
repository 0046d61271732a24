"""Gathers the objects of saved files, as they are read."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from exporter.dumps import index
from exporter.dumps.documents import Found
from exporter.dumps.errors import DumpError
from exporter.dumps.index import DumpIndex
from exporter.dumps.yaml_documents import with_literals
from exporter.model import Object, Problem, Resource, System
from exporter.model.decoding import convert_object, normalize_json
from exporter.model.discovery import ApiResource, ApiResourceList, ServedResources
from exporter.model.system import DynamicSystem, kind_selectors

UNREADABLE_FILE = "UnreadableFile"


class Copy(NamedTuple):
    version: int
    source: str
    decoded: Object
    labels: dict[str, object]


class Undecoded(NamedTuple):
    source: str
    found: Found
    # The system for which a dump saved it, or "" for a whole object.
    system: str


class SavedObjects:
    """The newest copy of each object of one resource."""

    def __init__(self, resource: Resource[Any]) -> None:
        self.resource = resource
        # Kind -> namespace -> name.
        self.copies: dict[str, dict[str, dict[str, Copy]]] = {}
        # Why these objects cannot all be of one cluster, or "".
        self.conflict = ""

    def add(self, source: str, found: Found, kind: str) -> bool:
        """Returns whether it has a name."""
        resource, body = self.resource, normalize_json(found.body)
        decoded = convert_object(
            body, Object if resource.reducer else resource.shape, typed=found.typed
        )
        metadata = decoded.metadata
        if not metadata.name:
            return False
        if resource.reducer:
            whole = found.body if found.typed else with_literals(found.body)
            decoded = resource.reducer.reduce(msgspec.structs.replace(decoded, kind=kind), whole)
        written, labels = (
            str(body["metadata"].get("resourceVersion")),
            body["metadata"].get("labels"),
        )
        version = int(written) if re.fullmatch("[0-9]{1,20}", written) else 0
        new = Copy(version, source, decoded, labels if isinstance(labels, dict) else {})
        copies = self.copies.setdefault(kind, {}).setdefault(metadata.namespace, {})
        old = copies.get(metadata.name, new)
        if len({old.decoded.metadata.uid, metadata.uid} - {""}) > 1 and old.source != source:
            self.conflict = (
                f"{old.source} and {source} hold {kind}/{metadata.name} with different UIDs, so "
                "they are of different clusters or times: check them one at a time"
            )
        if new.version >= old.version:  # Of two copies the newer counts, whichever came first.
            copies[metadata.name] = new
        return True


class SavedFiles:
    def __init__(self, systems: Sequence[System]) -> None:
        # What could not be read, and may have mattered.
        self.problems: list[Problem] = []
        self.warnings: list[str] = []
        self.indexes: list[tuple[str, DumpIndex]] = []
        self.objects = {
            (system.name, resource): SavedObjects(resource)
            for system in systems
            if not isinstance(system, DynamicSystem)
            for resource in system.reads.resources
        }
        # Those of kinds that may be selected, which can be told only once everything is read.
        self.undecoded: list[Undecoded] = []
        self._selectors = kind_selectors(systems)
        self._api_resources: list[ApiResource] = []

    def add(self, source: str, objects: Iterable[Found]) -> None:
        """Raises DumpError for an index that cannot be read."""
        own_index: DumpIndex | None = None
        for found in objects:
            if not found.kind:
                self.fail(source, f"{source}: an object has no readable apiVersion and kind")
            elif (found.group, found.kind) == (index.GROUP, index.KIND):
                own_index = _read_index(found)
                self.indexes.append((source, own_index))
            elif (found.group, found.kind) == ("", "APIResourceList"):
                self._add_discovery(source, found)
            else:
                is_partial = own_index and own_index.flags is not None
                system = str(found.body.get(index.SYSTEM_FIELD, "")) if is_partial else ""
                self._add_object(Undecoded(source, found, system), is_dumped=bool(own_index))

    def fail(self, source: str, detail: str) -> None:
        self.problems.append(Problem(UNREADABLE_FILE, detail, subject=source))

    def decode_into(self, saved: SavedObjects, source: str, found: Found, kind: str) -> None:
        if not saved.add(source, found, kind):
            self.fail(source, f"{source}: a {kind} has no readable name")

    def referred_to(self, system: str, resource: Resource[Any]) -> SavedObjects:
        """The objects of a kind that is known only from what other objects say."""
        saved = SavedObjects(resource)
        for source, found, its_system in self.undecoded:
            if its_system in ("", system) and resource.covers(found.group, found.kind):
                self.decode_into(saved, source, found, found.kind)
        return saved

    def served(self) -> ServedResources | None:
        """Without an index, nothing says that the documents are all of discovery."""
        complete = [each for _, each in self.indexes if each.discovery]
        if not complete:
            return None
        failed = set.intersection(*(set(each.failed_groups) for each in complete))
        return ServedResources(dict.fromkeys(self._api_resources), failed)

    def names_a_group(self, path: str) -> bool:
        groups = {resource.group for _, resource in self.objects if "." in resource.group}
        return any(group in path for group in groups)

    def _add_object(self, item: Undecoded, *, is_dumped: bool) -> None:
        source, found, system = item
        kind = normalize_json(found.kind)
        is_claimed = False
        for (name, resource), saved in self.objects.items():
            if found.group in (resource.group, index.GROUP) and system in ("", name):
                for each in resource.kinds or (kind,):
                    if index.saved_kind(resource, each) == (found.group, kind):
                        self.decode_into(saved, source, found, each)
                        is_claimed = bool(system)
        # A dump's index may select more kinds than the flags do, and its objects may refer to more.
        assumed = ApiResource.assumed(found.group, kind)
        if not is_claimed and (
            is_dumped or any(each.may_read(assumed) for each in self._selectors)
        ):
            self.undecoded.append(item)

    def _add_discovery(self, source: str, found: Found) -> None:
        try:
            document = msgspec.convert(normalize_json(found.body), ApiResourceList, strict=False)
        except msgspec.ValidationError as error:
            self.fail(source, f"{source}: an APIResourceList cannot be read: {error}")
        else:
            self._api_resources += document.api_resources()


def _read_index(found: Found) -> DumpIndex:
    if (version := found.body.get("apiVersion")) != index.API_VERSION:
        raise DumpError(f"its index is {version}, which only a later release can read")
    try:
        body = found.body if found.typed else with_literals(found.body)
        return msgspec.convert(normalize_json(body), DumpIndex, strict=False)
    except msgspec.ValidationError as error:
        raise DumpError(f"its {index.KIND} cannot be read: {error}") from None

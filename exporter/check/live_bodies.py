"""Keeps the whole body of each declared object, in its manifest's version, for the comparison."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from exporter.check.targets import Target
from exporter.dumps.manifests import Manifest
from exporter.model import Object, Reads, Resource, Settings
from exporter.model.discovery import ApiResource, ServedResources
from exporter.model.resources import FieldPath, scopes_of
from exporter.model.settings import DECLARED, EXCLUDED
from exporter.model.system import DynamicSystem, UnmetKinds
from exporter.store import JudgedObject, Store
from exporter.systems.custom.kind_selection import SECRETS


class LiveBody(Object, frozen=True):
    # None for an object that no manifest declares.
    plain: dict[str, Any] | None = None


class _Reducer(NamedTuple):
    names: Collection[str]
    fields: Collection[FieldPath] = ()
    needs_all_fields: bool = False

    def project(self, plain: dict[str, Any]) -> dict[str, Any]:
        return {}  # No dump has manifests.

    def reduce(self, subject: Object, plain: dict[str, Any]) -> LiveBody:
        is_declared = subject.metadata.name in self.names
        return LiveBody(subject.kind, subject.metadata, plain=plain if is_declared else None)


class LiveBodies:
    """It is a system that judges nothing, so its reads share the requests of those that do."""

    def __init__(self, declared: Mapping[Target, Manifest], settings: Settings) -> None:
        self._settings = settings
        self._scopes = scopes_of(settings[DECLARED], settings)
        self._names: dict[tuple[str, str, str], set[str]] = {}
        for target, each in declared.items():
            if (each.group, each.kind) in self._scopes and not target.is_of(SECRETS):
                self._names.setdefault((each.group, each.kind, each.version), set()).add(each.name)
        self._resources: dict[tuple[str, str, str], Resource[LiveBody]] = {}
        self._supporting: list[Resource[Any]] = []
        self.rules: list[dict[str, Any]] = []
        self.system = DynamicSystem(
            "manifests", "Manifests", Reads({}, self._supporting), kinds=self
        )

    def of(self, row: JudgedObject, version: str, store: Store) -> LiveBody | None:
        resource = self._resources.get((row.group, row.api_kind, version))
        key = (row.api_kind, row.group, row.namespace, row.name)
        return store.held(self.system, resource, key) if resource else None

    def reads_group(self, group: str) -> bool:
        return any(group == each for each, _ in self._scopes)

    def needs_group(self, group: str) -> bool:
        return False

    def may_read(self, kind: ApiResource) -> bool:
        return False

    def known_kinds(self, group: str) -> list[ApiResource]:
        return []

    def select(self, served: ServedResources, wanted: Callable[[ApiResource], bool]) -> UnmetKinds:
        for key, names in self._names.items():
            group, kind, version = key
            found = served.listable.get((group, kind))
            if not found or key in self._resources or served.lacks(*key):
                continue
            if not found.is_among(self._settings[EXCLUDED]):
                self._resources[key] = Resource(
                    group,
                    {kind: found.name},
                    LiveBody,
                    self._scopes[group, kind],
                    reducer=_Reducer(names),
                    version=version,
                )
                self._supporting.append(self._resources[key])
        return UnmetKinds()

"""Asks which resources the cluster serves, and under what names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from urllib.parse import quote

import msgspec

from exporter.cluster.connection import Connection
from exporter.cluster.errors import Cause, ClusterError

_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v={};as=APIGroupDiscoveryList"
_ACCEPT = ",".join([_AGGREGATED.format("v2"), _AGGREGATED.format("v2beta1"), "application/json"])


@dataclass(frozen=True)
class Served:
    group: str
    version: str
    kind: str
    plural: str
    namespaced: bool

    def path(self, namespace: str) -> str:
        scope = f"/namespaces/{quote(namespace, safe='')}" if namespace else ""
        return f"{_version_path(self.group, self.version)}{scope}/{quote(self.plural, safe='')}"


@dataclass
class Catalog:
    # By group and kind, each at its most preferred version.
    resources: dict[tuple[str, str], Served] = field(default_factory=dict)
    # Why each of these groups could not be read. Such a group is not known to be absent.
    failed: dict[str, str] = field(default_factory=dict)

    def add(self, resources: Iterable[Served]) -> None:
        for served in resources:
            self.resources.setdefault((served.group, served.kind), served)


class _Kind(msgspec.Struct):
    kind: str = ""


class _Resource(msgspec.Struct, rename="camel"):
    resource: str
    scope: str = ""
    response_kind: _Kind | None = None
    verbs: tuple[str, ...] = ()


class _Version(msgspec.Struct):
    version: str
    resources: tuple[_Resource, ...] = ()
    freshness: str = ""


class _Name(msgspec.Struct):
    name: str = ""


class _Group(msgspec.Struct, rename="camel"):
    """In either form of the index: aggregated, with `metadata`, or plain, with `name`."""

    name: str = ""
    metadata: _Name | None = None
    versions: tuple[_Version, ...] = ()
    preferred_version: _Version | None = None


class _Index(msgspec.Struct):
    kind: str
    items: tuple[_Group, ...] = ()
    groups: tuple[_Group, ...] = ()


class _PlainResource(msgspec.Struct):
    name: str
    kind: str
    namespaced: bool
    verbs: tuple[str, ...] = ()


class _PlainResources(msgspec.Struct):
    resources: tuple[_PlainResource, ...]


class Discovery:
    def __init__(self, connection: Connection, groups: Collection[str], timeout: float) -> None:
        self._connection = connection
        self._groups = groups
        self._timeout = timeout
        self._unchanged: tuple[str, _Index] | None = None
        self._core: list[Served] = []

    def read(self) -> Catalog:
        """Only the groups asked for count: a broken metrics API is no fault of ours."""
        catalog, index = Catalog(), self._index()
        if "" in self._groups:
            self._core = self._core or self._read_version("", "v1")
            catalog.add(self._core)
        for group in index.items:
            if group.metadata and group.metadata.name in self._groups:
                _add_aggregated(catalog, group.metadata.name, group.versions)
        for group in index.groups:
            if group.name in self._groups:
                self._add_plain(catalog, group)
        return catalog

    def _index(self) -> _Index:
        headers = {"Accept": _ACCEPT}
        if self._unchanged:
            headers["If-None-Match"] = self._unchanged[0]
        with self._connection.get("/apis", self._timeout, headers=headers) as reply:
            if reply.status == 304 and self._unchanged:
                reply.read(0)  # to its end, so that the connection is used again
                return self._unchanged[1]
            index = reply.decode(_Index)
        if index.kind not in ("APIGroupDiscoveryList", "APIGroupList"):
            raise ClusterError(Cause.PROTOCOL, "the answer was no list of API groups")
        tag = reply.headers.get("ETag")
        self._unchanged = (tag, index) if tag else None
        return index

    def _add_plain(self, catalog: Catalog, group: _Group) -> None:
        versions = (group.preferred_version, *group.versions)
        for version in dict.fromkeys(each.version for each in versions if each):
            try:
                catalog.add(self._read_version(group.name, version))
            except ClusterError as error:
                catalog.failed[group.name] = str(error)

    def _read_version(self, group: str, version: str) -> list[Served]:
        with self._connection.get(_version_path(group, version), self._timeout) as reply:
            resources = reply.decode(_PlainResources).resources
        return [
            Served(group, version, each.kind, each.name, each.namespaced)
            for each in resources
            if "/" not in each.name and "list" in each.verbs
        ]


def _add_aggregated(catalog: Catalog, group: str, versions: Iterable[_Version]) -> None:
    for version in versions:
        if version.freshness == "Stale":
            catalog.failed[group] = f"the API server cannot reach its version {version.version}"
        catalog.add(
            Served(group, version.version, kind.kind, each.resource, each.scope == "Namespaced")
            for each in version.resources
            if (kind := each.response_kind) and "list" in each.verbs
        )


def _version_path(group: str, version: str) -> str:
    version = quote(version, safe="")
    return f"/apis/{group}/{version}" if group else f"/api/{version}"

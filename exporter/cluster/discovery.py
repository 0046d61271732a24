"""Asks which resources the cluster serves, and under what names."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote

import msgspec

from exporter.cluster.connection import Connection
from exporter.cluster.errors import Cause, ClusterError
from exporter.model.discovery import ApiResource, ApiResourceList, ServedResources
from exporter.model.shapes import interned

_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v={};as=APIGroupDiscoveryList"
_ACCEPT = ",".join([_AGGREGATED.format("v2"), _AGGREGATED.format("v2beta1"), "application/json"])


@dataclass
class Discovered:
    # What can be listed of the groups asked for, by group and kind, at the preferred version.
    resources: dict[tuple[str, str], ApiResource]
    # Why each of these groups could not be read. Such a group is not known to be absent.
    failed: dict[str, str]
    # Everything, also of the other groups.
    served: ServedResources


def collection_path(resource: ApiResource, namespace: str) -> str:
    scope = f"/namespaces/{quote(namespace, safe='')}" if namespace else ""
    prefix = version_path(resource.group, resource.version)
    return f"{prefix}{scope}/{quote(resource.name, safe='')}"


class _Kind(msgspec.Struct):
    kind: str = ""
    group: str = ""


class _Subresource(msgspec.Struct, rename="camel"):
    subresource: str
    response_kind: _Kind | None = None
    verbs: tuple[str, ...] = ()


class _Resource(msgspec.Struct, rename="camel"):
    resource: str
    scope: str = ""
    response_kind: _Kind | None = None
    verbs: tuple[str, ...] = ()
    subresources: tuple[_Subresource, ...] = ()
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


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


class Discovery:
    def __init__(
        self, connection: Connection, wants: Callable[[str], bool], timeout: float
    ) -> None:
        """`wants` tells which API groups to read."""
        self._connection = connection
        self._wants = wants
        self._timeout = timeout
        self._unchanged: tuple[str, _Index] | None = None
        self._core: list[ApiResource] = []
        self._last: tuple[_Index, Discovered] | None = None

    def read(self) -> Discovered:
        """Only the groups asked for can fail: a broken metrics API is no fault of ours."""
        index = self._index()
        if not self._last or self._last[0] is not index or index.groups:
            self._last = (index, self._discovered(index))
        return replace(self._last[1], resources=dict(self._last[1].resources))

    def _discovered(self, index: _Index) -> Discovered:
        failed: dict[str, str] = {}
        # Where a group costs a request of its own, only those asked for are read.
        names = ("", *(group.name for group in index.groups))
        unread = {name for name in names if not self._wants(name)}
        if self._wants(""):
            self._core = self._core or self._read_version("", "v1")
        found = list(self._core)
        for group in index.items:
            found += _aggregated(group, failed)
        for group in index.groups:
            if self._wants(group.name):
                found += self._plain(group, failed)
        served = ServedResources(found, unread | failed.keys())
        listable = {key: each for key, each in served.listable.items() if self._wants(each.group)}
        return Discovered(listable, {g: why for g, why in failed.items() if self._wants(g)}, served)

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

    def _plain(self, group: _Group, failed: dict[str, str]) -> Iterator[ApiResource]:
        versions = (group.preferred_version, *group.versions)
        for version in dict.fromkeys(each.version for each in versions if each):
            try:
                yield from self._read_version(group.name, version)
            except ClusterError as error:
                failed[group.name] = str(error)

    def _read_version(self, group: str, version: str) -> list[ApiResource]:
        with self._connection.get(version_path(group, version), self._timeout) as reply:
            document = reply.decode(ApiResourceList)
        if not document.group_version:
            raise ClusterError(Cause.PROTOCOL, "the answer was no list of API resources")
        return document.api_resources()


def _aggregated(listed: _Group, failed: dict[str, str]) -> Iterator[ApiResource]:
    group = listed.metadata.name if listed.metadata else ""
    for version in listed.versions:
        if version.freshness == "Stale":
            failed[group] = f"the API server cannot reach its version {version.version}"
        for each in version.resources:
            parts: dict[str, _Resource | _Subresource] = {each.resource: each}
            parts |= {f"{each.resource}/{sub.subresource}": sub for sub in each.subresources}
            for name, part in parts.items():
                if kind := part.response_kind:
                    yield ApiResource(
                        group,
                        version.version,
                        name,
                        kind.kind,
                        kind.group or group,
                        each.scope == "Namespaced",
                        interned(part.verbs),
                        *((each.short_names, each.categories) if part is each else ()),
                    )


def version_path(group: str, version: str) -> str:
    version = quote(version, safe="")
    return f"/apis/{group}/{version}" if group else f"/api/{version}"

"""The rules of hooks and admission policies, and the requests that they stand for."""

from collections.abc import Iterator
from typing import NamedTuple

from exporter.kube.spelling import is_built_in
from exporter.model import Shape
from exporter.model.discovery import ApiResource, ServedResources

ANY = "*"
_CONNECTING = ("exec", "attach", "portforward", "proxy")
_VERBS = {"CREATE": {"create"}, "UPDATE": {"update", "patch"}, "DELETE": {"delete"}}


class Request(NamedTuple):
    resource: ApiResource
    operation: str


class Rule(Shape, frozen=True):
    operations: tuple[str, ...] = ()
    api_groups: tuple[str, ...] = ()
    api_versions: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    resource_names: tuple[str, ...] = ()
    scope: str = ANY

    def has_group(self, group: str) -> bool:
        return ANY in self.api_groups or group in self.api_groups

    def has_operation(self, operation: str) -> bool:
        return ANY in self.operations or operation in self.operations

    def names(self, group: str, name: str) -> bool:
        return self.has_group(group) and any(fits(each, name) for each in self.resources)

    def takes(self, resource: ApiResource, served: ServedResources, *, is_exact: bool) -> bool:
        """Whether it takes the resource in that version, for some operation of its own."""
        return self.names(resource.group, resource.name) and self._allows(
            resource, served, is_exact
        )

    def requests(self, entry: str, served: ServedResources, *, is_exact: bool) -> Iterator[Request]:
        """Those that one of its `resources` stands for."""
        for resource in self.named(entry, served):
            if self._allows(resource, served, is_exact):
                own = filter(self.has_operation, operations_of(resource))
                yield from (Request(resource, operation) for operation in own)

    def named(self, entry: str, served: ServedResources) -> list[ApiResource]:
        plural = entry.partition("/")[0]
        candidates = served.resources if plural == ANY else served.by_name.get(plural, ())
        return [r for r in candidates if self.has_group(r.group) and fits(entry, r.name)]

    def _allows(self, resource: ApiResource, served: ServedResources, is_exact: bool) -> bool:
        if self.scope not in (ANY, "Namespaced" if resource.namespaced else "Cluster"):
            return False
        if ANY in self.api_versions or resource.version in self.api_versions:
            return True
        # One version stands for all. So does one that a CRD has and does not serve, which
        # discovery hides.
        return not is_exact and (
            not is_built_in(resource.group)
            or any(each.version in self.api_versions for each in served.versions(resource))
        )


def fits(entry: str, name: str) -> bool:
    """`*` is every resource but no subresource, and `pods/*` is Pods with theirs."""
    wanted, _, wanted_sub = entry.partition("/")
    resource, _, subresource = name.partition("/")
    return wanted in (ANY, resource) and wanted_sub in (ANY, subresource)


def operations_of(resource: ApiResource) -> list[str]:
    if resource.name.partition("/")[2] in _CONNECTING:
        return ["CONNECT"]
    return [
        operation for operation, verbs in _VERBS.items() if not verbs.isdisjoint(resource.verbs)
    ]

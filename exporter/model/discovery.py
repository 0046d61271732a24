"""Every resource that a cluster serves, for verdicts that ask whether a kind exists."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec


class ApiResource(NamedTuple):
    group: str
    version: str
    # A plural, or a subresource such as `pods/exec`.
    name: str
    kind: str
    # A subresource's kind may be of another group: that of `deployments/scale` is `autoscaling`.
    kind_group: str
    namespaced: bool
    verbs: tuple[str, ...]

    @property
    def is_subresource(self) -> bool:
        return "/" in self.name

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version


class ServedResources:
    def __init__(self, resources: Iterable[ApiResource], failed_groups: Iterable[str] = ()) -> None:
        # In the server's order, which has each group's preferred version first.
        self.resources = tuple(resources)
        # Nothing is known of these groups, not even that a kind is absent.
        self.failed_groups = frozenset(failed_groups)
        self.groups = frozenset(each.kind_group for each in self.resources)
        self._by_kind: dict[str, list[ApiResource]] = {}
        for each in self.resources:
            self._by_kind.setdefault(each.kind, []).append(each)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ServedResources) and (
            (self.resources, self.failed_groups) == (other.resources, other.failed_groups)
        )

    def of_kind(self, kind: str) -> Sequence[ApiResource]:
        return self._by_kind.get(kind, ())

    def lacks(self, group: str, kind: str, version: str | None = None) -> bool:
        """Whether it is certain that the kind is not served, in that version if one is given."""
        return group not in self.failed_groups and not any(
            each.kind_group == group and version in (None, each.version)
            for each in self.of_kind(kind)
        )


class _Listed(msgspec.Struct, omit_defaults=True):
    name: str
    kind: str
    namespaced: bool
    verbs: tuple[str, ...] = ()
    group: str = ""


class ApiResourceList(msgspec.Struct, rename="camel"):
    """Discovery of one group and version, as an API server sends it and a dump stores it."""

    api_version: str = "v1"
    kind: str = "APIResourceList"
    group_version: str = ""
    resources: tuple[_Listed, ...] = ()

    def api_resources(self) -> list[ApiResource]:
        group, _, version = self.group_version.rpartition("/")
        return [
            ApiResource(group, version, r.name, r.kind, r.group or group, r.namespaced, r.verbs)
            for r in self.resources
        ]


def as_documents(served: ServedResources) -> list[ApiResourceList]:
    by_version: dict[str, list[_Listed]] = {}
    for each in served.resources:
        group = "" if each.kind_group == each.group else each.kind_group
        listed = _Listed(each.name, each.kind, each.namespaced, each.verbs, group)
        by_version.setdefault(each.api_version, []).append(listed)
    return [ApiResourceList(group_version=v, resources=tuple(r)) for v, r in by_version.items()]

"""Every resource that a cluster serves, for verdicts that ask whether a kind exists."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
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
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    @classmethod
    def assumed(cls, group: str, kind: str, plural: str = "") -> "ApiResource":
        """For a kind that is known from a declaration or a file, and not from discovery."""
        return cls(group, "", plural or kind.lower(), kind, group, True, ("list", "watch"))

    def is_named(self, word: str) -> bool:
        """Whether a word means this kind alone, which a category does not."""
        singular = self.kind.lower()
        guesses = (f"{singular}s", f"{singular}es", f"{singular[:-1]}ies")
        return word.lower() in (singular, self.name, *guesses, *self.short_names)

    def is_called(self, text: str) -> bool:
        """As kubectl reads `models`, `Model`, `mlm` or `models.v1alpha1.mlops.seldon.io`."""
        word, dot, rest = text.lower().partition(".")
        if dot and rest != self.group and not re.fullmatch(_versioned(self.group), rest):
            return False
        return self.is_named(word) or word in self.categories

    def is_among(self, patterns: Iterable[str]) -> bool:
        """Each is a kind as kubectl spells it, or `*.GROUP` for all under that group."""
        return any(
            f".{self.group}".endswith(each[1:].lower())
            if each[:2] == "*."
            else self.is_called(each)
            for each in patterns
        )

    @property
    def is_subresource(self) -> bool:
        return "/" in self.name

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version


def nearest(text: str, kinds: Iterable[ApiResource]) -> str:
    """A question to end a message with, if some kind's name is close to the text."""
    word, dot, group = text.lower().partition(".")

    def likeness(kind: ApiResource) -> float:
        """Each part on its own, or a long group would make all of its kinds look alike."""
        pairs = [(word, kind.name), *([(group, kind.group)] if dot else ())]
        return min(difflib.SequenceMatcher(None, *pair).ratio() for pair in pairs)

    best = max(kinds, key=likeness, default=None)
    if best is None or likeness(best) < 0.7:
        return ""
    return f"; did you mean {f'{best.name}.{best.group}'.removesuffix('.')}?"


def _versioned(group: str) -> str:
    return rf"v[0-9]+((alpha|beta)[0-9]+)?\.{re.escape(group)}"


class ServedResources:
    def __init__(
        self,
        resources: Iterable[ApiResource],
        failed_groups: Iterable[str] = (),
        *,
        is_complete: bool = True,
    ) -> None:
        # False for the kinds that saved files happen to hold.
        self.is_complete = is_complete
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

    @cached_property
    def listable(self) -> dict[tuple[str, str], ApiResource]:
        """By group and kind, at the preferred version."""
        found: dict[tuple[str, str], ApiResource] = {}
        for each in self.resources:
            if not each.is_subresource and "list" in each.verbs:
                found.setdefault((each.group, each.kind), each)
        return found

    @cached_property
    def by_name(self) -> dict[str, list[ApiResource]]:
        """By plural, each with its subresources."""
        found: dict[str, list[ApiResource]] = {}
        for each in self.resources:
            found.setdefault(each.name.partition("/")[0], []).append(each)
        return found

    def versions(self, resource: ApiResource) -> list[ApiResource]:
        """The resource in every version that is served."""
        namesakes = self.by_name[resource.name.partition("/")[0]]
        return [r for r in namesakes if (r.group, r.name) == (resource.group, resource.name)]

    def called(self, text: str) -> list[ApiResource]:
        """What kubectl takes the text for: a whole category, or else the first kind that fits."""
        word = text.lower().partition(".")[0]
        fitting = [each for each in self.listable.values() if each.is_called(text)]
        in_full = [each for each in fitting if word in (each.name, each.kind.lower())]
        return [each for each in fitting if word in each.categories] or (in_full or fitting)[:1]

    def has_status(self, kind: ApiResource) -> bool:
        status = (kind.group, f"{kind.name}/status")
        return any((each.group, each.name) == status for each in self.of_kind(kind.kind))

    def of_kind(self, kind: str) -> Sequence[ApiResource]:
        return self._by_kind.get(kind, ())

    def lacks(self, group: str, kind: str, version: str | None = None) -> bool:
        """Whether it is certain that the kind is not served, in that version if one is given."""
        return group not in self.failed_groups and not any(
            each.kind_group == group and version in (None, each.version)
            for each in self.of_kind(kind)
        )


class _Listed(msgspec.Struct, omit_defaults=True, rename="camel"):
    name: str
    kind: str
    namespaced: bool
    verbs: tuple[str, ...] = ()
    group: str = ""
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


class ApiResourceList(msgspec.Struct, rename="camel"):
    """Discovery of one group and version, as an API server sends it and a dump stores it."""

    api_version: str = "v1"
    kind: str = "APIResourceList"
    group_version: str = ""
    resources: tuple[_Listed, ...] = ()

    def api_resources(self) -> list[ApiResource]:
        group, _, version = self.group_version.rpartition("/")
        return [
            ApiResource(
                group,
                version,
                r.name,
                r.kind,
                r.group or group,
                r.namespaced,
                r.verbs,
                r.short_names,
                r.categories,
            )
            for r in self.resources
        ]


def as_documents(served: ServedResources) -> list[ApiResourceList]:
    by_version: dict[str, list[_Listed]] = {}
    for each in served.resources:
        group = "" if each.kind_group == each.group else each.kind_group
        listed = _Listed(
            each.name,
            each.kind,
            each.namespaced,
            each.verbs,
            group,
            each.short_names,
            each.categories,
        )
        by_version.setdefault(each.api_version, []).append(listed)
    return [ApiResourceList(group_version=v, resources=tuple(r)) for v, r in by_version.items()]

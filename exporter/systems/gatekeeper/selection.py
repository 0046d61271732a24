"""What a policy selects by name, and Gatekeeper's rules for matching those names."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exporter.model.discovery import ApiResource, ServedResources
from exporter.systems.gatekeeper.policy_shapes import KindSelector, KindSet, Match

ANY = "*"


class Gap(NamedTuple):
    """What one check says of a policy. Each text names the cause and the fix, or is empty."""

    # Why none of the policy is in effect.
    whole: str = ""
    # Why a part of it is not.
    part: str = ""


class NamedKind(NamedTuple):
    # Empty for any group.
    groups: tuple[str, ...]
    # `ANY` for any kind.
    kind: str

    def __str__(self) -> str:
        kind = "any kind" if self.kind == ANY else self.kind
        groups = " or ".join(f'"{group}"' for group in self.groups)
        return f"{kind} in the group {groups}" if groups else kind

    def allows_group(self, group: str) -> bool:
        return not self.groups or group in self.groups

    def resources(self, served: ServedResources) -> list[ApiResource]:
        """Its resources in every version, or else its subresources, as for Scale."""
        found = [each for each in served.of_kind(self.kind) if self.allows_group(each.kind_group)]
        return [each for each in found if not each.is_subresource] or found


def named_kinds(match: Match) -> list[NamedKind]:
    named = [
        NamedKind(() if ANY in selector.api_groups else selector.api_groups, kind)
        for selector in match.kinds or (KindSelector(),)
        for kind in selector.kinds or (ANY,)
    ]
    return list(dict.fromkeys(named))


def selects_kind(match: Match, group: str, kind: str) -> bool:
    return not match.kinds or any(
        _lists(selector.api_groups, group) and _lists(selector.kinds, kind)
        for selector in match.kinds
    )


def _lists(names: tuple[str, ...], name: str) -> bool:
    return not names or ANY in names or name in names


def applied_kinds(apply_to: Iterable[KindSet], match: Match) -> Iterator[NamedKind]:
    """The kinds of `applyTo` that `match` lets through."""
    for kind_set in apply_to:
        for kind in kind_set.kinds:
            if groups := tuple(g for g in kind_set.groups if selects_kind(match, g, kind)):
                yield NamedKind(groups, kind)


def matches_any(patterns: Iterable[str], name: str) -> bool:
    """A star works at either end. Given a pattern as `name`: whether all its names match."""
    return any(_matches(pattern, name) for pattern in patterns)


def _matches(pattern: str, name: str) -> bool:
    text = pattern.strip(ANY)
    if pattern.startswith(ANY):
        return text in name if pattern.endswith(ANY) else name.endswith(text)
    return name.startswith(text) if pattern.endswith(ANY) else name == text

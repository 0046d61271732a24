"""Namespaces, and finding those that fit a selector or a pattern with a star at either end."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from exporter.kube.selectors import Requirement, label_keys
from exporter.model import Keep, Object, Resource, View, by_name


class Namespace(Object, frozen=True):
    keep = Keep(labels=True, metadata_only=True)

    @property
    def labels(self) -> dict[str, str]:
        """With the one that the API server adds, which a file may lack."""
        return {"kubernetes.io/metadata.name": self.metadata.name, **(self.metadata.labels or {})}


class Selected(NamedTuple):
    """What a selector selects. The cost is that of the namespaces whose labels it names."""

    names: frozenset[str]
    # Whether `names` are those that it leaves out.
    is_inverse: bool
    total: int

    def count_among(self, names: frozenset[str]) -> int:
        shared = len(names & self.names)
        return len(names) - shared if self.is_inverse else shared


def select(view: View, resource: Resource[Namespace], wanted: frozenset[Requirement]) -> Selected:
    having = {each: _having(view, resource, each) for each in wanted}
    left_out = frozenset[str]().union(*(having[each] for each in wanted if each.negated))
    if kept := sorted((having[each] for each in wanted if not each.negated), key=len):
        names = kept[0].intersection(*kept[1:]) - left_out
        return Selected(names, False, len(names))
    return Selected(left_out, True, len(view.keys(resource, by_name)) - len(left_out))


def _having(view: View, resource: Resource[Namespace], requirement: Requirement) -> frozenset[str]:
    values = (None,) if requirement.values is None else requirement.values
    found = [view.shared(_labelled, resource, requirement.key, value) for value in values]
    return found[0] if len(found) == 1 else frozenset[str]().union(*found)


def _labelled(
    view: View, resource: Resource[Namespace], key: str, value: str | None
) -> frozenset[str]:
    return frozenset(each.metadata.name for each in view.find(resource, _by_label, (key, value)))


def _by_label(namespace: Namespace) -> list[tuple[str, str | None]]:
    return label_keys(namespace.labels)


class NameIndex:
    """A pattern with one star costs as much as the names that fit it, and not as all names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._forwards = sorted(names)
        self._backwards = sorted(name[::-1] for name in self._forwards)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NameIndex) and self._forwards == other._forwards

    def fitting(self, pattern: str) -> Iterator[str]:
        text = pattern.strip("*")
        if not pattern.startswith("*"):
            return _starting_with(text, self._forwards)
        if not pattern.endswith("*"):
            return (name[::-1] for name in _starting_with(text[::-1], self._backwards))
        return (name for name in self._forwards if text in name)


def _starting_with(start: str, names: list[str]) -> Iterator[str]:
    later = map(names.__getitem__, range(bisect_left(names, start), len(names)))
    return takewhile(lambda name: name.startswith(start), later)

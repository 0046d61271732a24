"""Namespaces, and finding those whose names fit a pattern with a star at either end."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import takewhile

from exporter.model import Keep, Object


class Namespace(Object, frozen=True):
    keep = Keep(labels=True, metadata_only=True)

    @property
    def labels(self) -> dict[str, str]:
        """With the one that the API server adds, which a file may lack."""
        return {"kubernetes.io/metadata.name": self.metadata.name, **(self.metadata.labels or {})}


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

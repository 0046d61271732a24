"""A map from keys to sets, for when nearly every set has one member."""

from collections.abc import Collection, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Hashable)


class MultiMap(Generic[K, V]):
    """Holds a lone value bare, since an empty set alone takes over 200 bytes."""

    def __init__(self) -> None:
        self._held: dict[K, V | set[V]] = {}

    def __contains__(self, key: K) -> bool:
        return key in self._held

    def keys(self) -> Collection[K]:
        return self._held.keys()

    def get(self, key: K) -> Collection[V]:
        held = self._held.get(key)
        return held if isinstance(held, set) else () if held is None else (held,)

    def pop(self, key: K) -> Collection[V]:
        values = self.get(key)
        self._held.pop(key, None)
        return values

    def add(self, key: K, value: V) -> None:
        held = self._held.setdefault(key, value)
        if isinstance(held, set):
            held.add(value)
        elif held != value:
            self._held[key] = {held, value}

    def discard(self, key: K, value: V) -> None:
        held = self._held.get(key)
        if isinstance(held, set):
            held.discard(value)
        if held == value or not held:
            self._held.pop(key, None)

"""A cache that is bounded by the size of what it holds, which the cluster chooses."""

from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

K = TypeVar("K")
V = TypeVar("V")

# In bytes of the keys as JSON. What is worth caching is small, and repeats often.
_LARGEST_KEY = 8_192
_TOTAL = 524_288
_ENTRY_OVERHEAD = 200
_encode = msgspec.json.Encoder(enc_hook=lambda _: None).encode


class SizedCache(dict[K, V], Generic[K, V]):
    """`cache[key]` is `function(key)`, whose result must not be much larger than its key.

    When it is full it starts again empty, so that a hit costs no more than a dict's.
    """

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function
        self._size = 0

    def __missing__(self, key: K) -> V:
        value, size = self._function(key), len(_encode(key))
        if size <= _LARGEST_KEY:
            if self._size > _TOTAL:
                self.clear()
                self._size = 0
            self._size += size + _ENTRY_OVERHEAD
            self[key] = value
        return value

"""How much memory CEL expressions may take on an object, told before they run.

The library counts steps itself. It does not count bytes, and text can double at every step.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from exporter.model import limits
from exporter.systems.custom.rules.syntax import Node

# Bytes of the result for each byte of the arguments. Any other function gives a small value.
_GROWTH = {
    **dict.fromkeys(("_+_", "string", "bytes", "lowerAscii", "upperAscii", "reverse", "trim"), 1),
    **dict.fromkeys(("substring", "decode", "join", "replace", "ref"), 1),
    "encode": 2,
    "quote": 2,
    "format": 2,
    "split": 8,
}
_CHOOSING = ("_?_:_", "orValue", "or", "value", "dyn", "of", "ofNonZeroValue", "first", "last")
_SMALL = 8
# What a lookup gives of another object, and the longest name.
_LOOKED_UP = 256


def bytes_needed(
    variables: Mapping[str, Node], expressions: Iterable[Node], size: int, longest: int
) -> float:
    """For an object of `size` bytes, none of whose lists or maps is longer than `longest`."""
    estimate, scope = _Estimate(size, longest), dict[str, float]()
    for name, tree in variables.items():
        scope[name] = estimate.size_of(tree, scope, 1)
    for tree in expressions:
        estimate.size_of(tree, scope, 1)
    return estimate.allocated


def longest_collection(plain: Any) -> int:
    if not isinstance(plain, dict | list):
        return 0
    members = plain.values() if isinstance(plain, dict) else plain
    return max(len(plain), *map(longest_collection, members), 0)


class _Estimate:
    def __init__(self, size: int, longest: int) -> None:
        self.allocated = 0.0
        self._size = size
        self._longest = longest

    def size_of(self, node: Node, scope: Mapping[str, float], times: float) -> float:
        """The mean size of its value, over the `times` that loops around it evaluate it."""
        name, parts = node.name, node.parts
        if node.form == "constant":
            return len(name) + 1
        if node.form == "name":
            return scope.get(name, self._size)
        if node.form == "bind":
            inner = {**scope, name: self.size_of(parts[0], scope, times)}
            return self.size_of(parts[1], inner, times)
        if node.form == "loop":
            return self._loop(node, scope, times)
        sizes = [self.size_of(each, scope, times) for each in parts]
        if node.form in ("list", "map"):
            return sum(sizes) + _SMALL
        if node.form == "field" or node.is_index:
            is_name = parts[0] == Node("name", "metadata") and name in ("name", "namespace")
            return _LOOKED_UP if is_name else sizes[0]
        if name in _CHOOSING:
            return max(sizes, default=_SMALL)
        if name not in _GROWTH:
            return _LOOKED_UP
        size = sum(sizes) * _GROWTH[name]
        if name == "replace" and len(sizes) > 2:
            size += sizes[0] * sizes[2]
        elif name == "join" and len(sizes) > 1:
            size += min(sizes[0], limits.RULE_STEPS) * sizes[1]
        self.allocated += size * times
        return size

    def _loop(self, node: Node, scope: Mapping[str, float], times: float) -> float:
        listed, step, _ = node.parts
        size = self.size_of(listed, scope, times)
        # Only the object's own lists are known to be short. `split` makes one of any length.
        is_made = any(each.name == "split" for each in listed.walk())
        length = len(listed.parts) if listed.form == "list" else size if is_made else self._longest
        rounds = max(min(length, limits.RULE_STEPS / times), 1)
        inner = {**scope, node.name: size / rounds, node.accumulator: 0}
        return self.size_of(step, inner, times * rounds) * rounds

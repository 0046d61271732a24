"""The fields of an object that CEL expressions name, so that the rest need not be kept."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from exporter.model.projection import EXISTS, KEYS
from exporter.model.resources import FieldPath
from exporter.systems.custom.rules.syntax import Node

# The fields that a value may be, or whose elements it may hold.
_Origins: TypeAlias = frozenset[FieldPath]
_NONE: _Origins = frozenset()
_PASSING_ON = ("orValue", "or", "value", "dyn", "_+_")


def named_fields(variables: Mapping[str, Node], expressions: Iterable[Node]) -> set[FieldPath]:
    """Where a path cannot be followed further, it stands for everything under it."""
    reader, scope = _Reader(), dict[str, _Origins]()
    for name, tree in variables.items():
        scope[name] = reader.follow(tree, scope)
    for tree in expressions:
        reader.read(reader.follow(tree, scope))
    prefixes = {path[:length] for path in reader.paths for length in range(len(path) - 1)}
    implied = prefixes | reader.paths | {p[:-1] for p in reader.paths if p[-1] != EXISTS}
    return {path for path in reader.paths if path[-1] != EXISTS or path[:-1] not in implied}


class _Reader:
    def __init__(self) -> None:
        self.paths: set[FieldPath] = set()

    def read(self, origins: _Origins, *ending: str) -> _Origins:
        self.paths.update((*path, *ending) for path in origins)
        return _NONE

    def follow(self, node: Node, scope: Mapping[str, _Origins]) -> _Origins:
        name, parts = node.name, node.parts
        if node.form == "name":
            return scope[name] if name in scope else self._step(frozenset([()]), name)
        if node.form == "bind":
            return self.follow(parts[1], {**scope, name: self.follow(parts[0], scope)})
        if node.form == "loop":
            return self._loop(node, scope)
        origins = [self.follow(each, scope) for each in parts]
        if node.form in ("field", "has"):
            found = self._step(origins[0], name)
            return found if node.form == "field" else _NONE
        if node.is_index and parts[1].form == "constant":
            return self._step(origins[0], parts[1].name) if parts[1].name else origins[0]
        if node.form == "list" or name in _PASSING_ON:
            return _NONE.union(*origins)
        if name == "_?_:_":
            return self.read(origins[0]) | origins[1] | origins[2]
        if name in ("size", "hasValue"):
            return self.read(_NONE.union(*origins), KEYS if name == "size" else EXISTS)
        return self.read(_NONE.union(*origins))

    def _step(self, origins: _Origins, field: str) -> _Origins:
        found = frozenset((*path, field) for path in origins)
        self.read(found, EXISTS)
        return found

    def _loop(self, node: Node, scope: Mapping[str, _Origins]) -> _Origins:
        listed, step, _ = node.parts
        elements = self.follow(listed, scope)
        variable = (Node("name", node.name),)
        if not any(each.parts[:1] == variable for each in step.walk() if each.form != "list"):
            self.read(elements, KEYS)  # Nothing shows that it is a list, and not a map.
        return self.follow(step, {**scope, node.name: elements, node.accumulator: _NONE})

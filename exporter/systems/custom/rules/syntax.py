"""The tree of a CEL expression, which the library gives only as a protocol buffer."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

_INDEXING = ("_[_]", "_[?_]", "_?._")
_GIVING_OPTIONALS = ("_[?_]", "_?._", "of", "ofNonZeroValue", "none", "or", "first", "last")
_ONLY_BINDS = "#unused"


class Node(NamedTuple):
    """The parts of each form:

    `field`, `has`: the operand. `call`: the target, if any, and the arguments. `bind`: the
    variable's value and the body. `loop`: the range, the step and the result. `map`: the keys, and
    the values, with an optional entry's as a call of `value`.
    """

    form: Literal["constant", "name", "field", "has", "call", "list", "map", "bind", "loop"]
    # The field, function or variable. For a constant, its value if that is text.
    name: str = ""
    parts: tuple["Node", ...] = ()
    # The variable in which a loop gathers its result.
    accumulator: str = ""

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def is_index(self) -> bool:
        return self.form == "call" and self.name in _INDEXING

    def is_optional(self, optional_names: set[str]) -> bool:
        if self.form == "name":
            return self.name in optional_names
        if self.form == "call" and self.name in _GIVING_OPTIONALS:
            return True
        if self.form == "bind" or (self.form, self.name) == ("call", "_?_:_"):
            return any(each.is_optional(optional_names) for each in self.parts[1:])
        is_step = self.form == "field" or self.is_index
        return is_step and self.parts[0].is_optional(optional_names)


def tree_of(serialized: bytes) -> Node:
    """Of a `cel.expr.ParsedExpr` in a `google.protobuf.Any`."""
    return _node(_fields(_fields(serialized)[2][0])[2][0])


def _node(data: bytes) -> Node:
    number, (content,) = max(_fields(data).items())
    fields = _fields(content)

    def text(field: int) -> str:
        return str(fields[field][0].decode(errors="replace")) if field in fields else ""

    def nodes(*numbers: int) -> tuple[Node, ...]:
        return tuple(_node(each) for field in numbers for each in fields.get(field, ()))

    match number:
        case 3:
            return Node("constant", text(6) or text(7))
        case 4:
            return Node("name", text(1))
        case 5:
            return Node("has" if 3 in fields else "field", text(2), nodes(1))
        case 6:
            return Node("call", text(2), nodes(1, 3))
        case 7:
            return Node("list", "", nodes(1))
        case 8:
            return Node("map", "", tuple(n for e in fields.get(2, ()) for n in _entry(_fields(e))))
    if text(1) == _ONLY_BINDS:
        return Node("bind", text(3), nodes(4, 7))
    return Node("loop", text(1), nodes(2, 6, 7), text(3))


def _entry(fields: dict[int, list[Any]]) -> Iterator[Node]:
    yield from map(_node, fields.get(3, ()))
    value = _node(fields[4][0])
    yield Node("call", "value", (value,)) if 5 in fields else value


def _fields(data: bytes) -> dict[int, list[Any]]:
    """Each field's values by its number: a whole number, or else bytes."""
    fields: dict[int, list[Any]] = {}
    position = 0
    while position < len(data):
        tag, position = _varint(data, position)
        number, position = (8, position) if tag & 7 == 1 else _varint(data, position)
        end = position + number if tag & 7 else position
        fields.setdefault(tag >> 3, []).append(data[position:end] if tag & 7 else number)
        position = end
    return fields


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = shift = 0
    while data[position] & 0x80:
        value, shift, position = value | (data[position] & 0x7F) << shift, shift + 7, position + 1
    return value | data[position] << shift, position + 1

"""YAML as plain data, with bounds on nesting and aliases.

Scalars stay text. YAML would make a date, a number or a boolean of an unquoted name, timestamp
or `True`; here the shape that reads a field decides what it is.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import yaml

from exporter.model import limits
from exporter.model.decoding import TooDeepError

NULLS = ("", "~", "null", "Null", "NULL")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NUMBER_OR_BOOLEAN = re.compile(
    r"true|false|-?(0|[1-9][0-9]{0,18})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?"
)

# Gives the value of a scalar that has no quotes.
Unquoted: TypeAlias = Callable[[str], object]


class _Literal(str):
    """An unquoted scalar that reads as a JSON number or boolean."""


def _unquoted(text: str) -> str | None:
    return None if text in NULLS else _Literal(text) if _NUMBER_OR_BOOLEAN.fullmatch(text) else text


def with_literals(value: Any) -> Any:
    """For a reader with no shape: unquoted numbers and booleans become what they spell."""
    if isinstance(value, dict):
        return {str(key): with_literals(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(with_literals, value))
    return json.loads(value) if isinstance(value, _Literal) else value


def yaml_documents(text: str, unquoted: Unquoted | None = None) -> Iterator[Any]:
    """Raises ValueError or yaml.YAMLError."""
    events = yaml.parse(text, Loader=_LOADER)
    builder = _Builder(events, unquoted or _unquoted)
    for event in events:
        if isinstance(event, yaml.NodeEvent):
            yield builder.build(event, depth=1)


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], unquoted: Unquoted) -> None:
        self._unquoted = unquoted
        self._events = events
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = self._repeated = 0

    def build(self, event: yaml.Event, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._repeat(event.anchor or "")
        before = self._values
        self._values += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = (
                event.value
                if event.style or event.tag in _TEXT_TAGS
                else self._unquoted(event.value)
            )
        elif depth > limits.NESTING:
            raise TooDeepError
        else:
            value = []
            while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
                value.append(self.build(child, depth + 1))
            if isinstance(event, yaml.MappingStartEvent):
                value = _mapping(value)
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            self._anchors[event.anchor] = (value, self._values - before)
        return value

    def _repeat(self, anchor: str) -> Any:
        if anchor not in self._anchors:
            raise ValueError(f"its alias *{anchor} has no anchor before it")
        value, size = self._anchors[anchor]
        self._values += size
        self._repeated += size
        if self._repeated > limits.YAML_ALIAS_VALUES:
            limit = limits.YAML_ALIAS_VALUES
            raise ValueError(f"its aliases repeat more than the limit of {limit:,} values")
        return value


def _mapping(keys_and_values: list[Any]) -> dict[str, Any]:
    mapping = {}
    for key, value in zip(keys_and_values[::2], keys_and_values[1::2], strict=True):
        if key in ("apiVersion", "items") and isinstance(key, str) and key in mapping:
            # The later would silently replace the earlier, and with it whole objects.
            raise ValueError(f"it has {key} twice in one document: put --- between documents")
        if isinstance(key, str | int | float):
            mapping[key if isinstance(key, str) else json.dumps(key)] = value
    merged = mapping.pop("<<", [])
    for source in merged if isinstance(merged, list) else [merged]:
        if isinstance(source, dict):
            mapping = source | mapping
    return mapping

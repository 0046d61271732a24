"""The functions that rules have beside CEL's own. docs/rules.md describes each."""

import math
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from functools import cached_property, partial
from typing import Any

import msgspec

from exporter.model import Object
from exporter.model.shapes import parse_time
from exporter.systems.custom import status_fields
from exporter.systems.custom.objects import Plain
from exporter.systems.custom.rules import hook_coverage
from exporter.systems.custom.rules.lookups import Lookups, as_reference
from exporter.systems.custom.rules.schedules import duration_seconds, next_run


class Evaluation:
    """What the functions know of the object that is being judged."""

    def __init__(self, subject: Object, group: str, plain: Plain, lookups: Lookups | None) -> None:
        self.subject = subject
        self.group = group
        self.plain = plain
        # The condition that last made a test true, which explains the row.
        self.cited: Plain | None = None
        self.state = ""
        # Whether the time or another object was asked for while there was no view.
        self.lacks_view = False
        self._lookups = lookups

    @cached_property
    def conditions(self) -> dict[str, Plain]:
        """Some operators append, so the last of a type counts."""
        status = status_fields.mapping(self.plain, "status")
        return {each["type"]: each for each in status_fields.conditions(status)}

    @property
    def lookups(self) -> Lookups:
        if self._lookups is None:
            self.lacks_view = True
            raise ValueError("the time and other objects cannot be read here")
        return self._lookups


# The library's functions take no context, and each watch judges in a thread of its own.
CURRENT: ContextVar[Evaluation] = ContextVar("evaluation")


def _has_status(status: str, name: str) -> bool:
    evaluation = CURRENT.get()
    found = evaluation.conditions.get(name)
    if not found or found["status"] != status:
        return False
    evaluation.cited = found
    return True


def _text_of(field: str, name: str) -> str:
    text = CURRENT.get().conditions.get(name, {}).get(field)
    return text if isinstance(text, str) else ""


def _stale(*condition: str) -> bool:
    evaluation = CURRENT.get()
    generation = evaluation.subject.metadata.generation
    if not condition:
        return bool(status_fields.why_stale(generation, evaluation.plain))
    return status_fields.is_earlier(evaluation.conditions.get(condition[0], {}), generation)


def _seconds(text: str) -> int:
    return (parse_time(text) or 0) if ":" in text or not text else duration_seconds(text)


def _passed(moment: int) -> bool:
    return moment > 0 and CURRENT.get().lookups.view.has_passed(moment)


def _share(part: float, whole: float) -> float:
    return part / whole if whole > 0 else math.nan


def _ref(kind: str, namespace: str, name: str) -> list[str]:
    return [as_reference(kind, CURRENT.get().group, namespace, name)] if kind and name else []


def _looking_up(function: Callable[..., object]) -> Callable[..., object]:
    return lambda *arguments: function(CURRENT.get().lookups, *arguments)


def _as_set(values: list[Any]) -> set[Hashable]:
    """CEL has 1 equal to 1.0, as Python does, but not to true."""
    return {
        each
        if type(each) in (str, int, float)
        else msgspec.json.encode(each, order="sorted", enc_hook=str)
        for each in values
    }


def _comparing(test: Callable[[set[Hashable], set[Hashable]], object]) -> Callable[..., bool]:
    return lambda one, other: bool(test(_as_set(one), _as_set(other)))


_OBJECT, _HAVING = (str, str, str), (str, str, str, str)
# Each has its implementation, and then the types of the arguments that it takes.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "isTrue": (partial(_has_status, "True"), (str,)),
    "isFalse": (partial(_has_status, "False"), (str,)),
    "isUnknown": (partial(_has_status, "Unknown"), (str,)),
    "reasonOf": (partial(_text_of, "reason"), (str,)),
    "messageOf": (partial(_text_of, "message"), (str,)),
    "stale": (_stale, (), (str,)),
    "state": (lambda: CURRENT.get().state, ()),
    "share": (_share, (float, float)),
    "sum": (sum, (list,)),
    "seconds": (_seconds, (str,)),
    "passed": (_passed, (int,)),
    "nextRun": (next_run, (str, int)),
    "ref": (_ref, _OBJECT),
    "get": (_looking_up(Lookups.get), _OBJECT),
    "missing": (_looking_up(Lookups.missing), _OBJECT),
    "newest": (_looking_up(Lookups.newest), _HAVING),
    "count": (_looking_up(Lookups.count), _HAVING),
    "refs": (_looking_up(Lookups.refs), _HAVING),
    "workload": (_looking_up(Lookups.workload), (str,)),
    "hookFault": (_looking_up(hook_coverage.fault), (str, str)),
    "hookCoverage": (_looking_up(hook_coverage.coverage), (*_HAVING, list)),
    "sets.contains": (_comparing(set.issuperset), (list, list)),
    "sets.equivalent": (_comparing(set.__eq__), (list, list)),
    "sets.intersects": (_comparing(set.intersection), (list, list)),
}

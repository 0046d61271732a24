"""Kubernetes label selectors, as text on a command line and as a field of an object."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from exporter.model.shapes import Shape

_VALUE = r"[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?"
LABEL_KEY = rf"(?:[a-z0-9](?:[-a-z0-9.]*[a-z0-9])?/)?{_VALUE}"
_REQUIREMENT = re.compile(
    rf"""\s*(?:
        !\s*(?P<absent>{LABEL_KEY})
      | (?P<key>{LABEL_KEY})(?:
            \s*(?P<sign>==?|!=)\s*(?P<value>(?:{_VALUE})?)
          | \s+(?P<word>in|notin)\s*\((?P<values>\s*{_VALUE}\s*(?:,\s*{_VALUE}\s*)*)\)
        )?
    )\s*""",
    re.VERBOSE | re.ASCII,
)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")


@dataclass(frozen=True)
class Requirement:
    key: str
    values: tuple[str, ...] | None
    negated: bool

    def holds(self, labels: Mapping[str, object]) -> bool:
        found = self.key in labels and (self.values is None or labels[self.key] in self.values)
        return found != self.negated


class Selector:
    def __init__(self, text: str) -> None:
        """Raises ValueError. The empty selector matches everything."""
        parts = _COMMA_OUTSIDE_BRACKETS.split(text) if text.strip() else []
        self._requirements = [_requirement(part) for part in parts]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(requirement.key for requirement in self._requirements)

    def matches(self, labels: Mapping[str, object]) -> bool:
        return all(requirement.holds(labels) for requirement in self._requirements)


class _Expression(Shape, frozen=True):
    key: str
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"]
    values: tuple[str, ...] = ()

    @property
    def requirement(self) -> Requirement:
        values = self.values if self.operator in ("In", "NotIn") else None
        return Requirement(self.key, values, self.operator in ("NotIn", "DoesNotExist"))


class LabelSelector(Shape, frozen=True):
    match_labels: dict[str, str] | None = None
    match_expressions: tuple[_Expression, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.match_labels or self.match_expressions)

    def matches(self, labels: Mapping[str, str] | None) -> bool:
        return (self.match_labels or {}).items() <= (labels or {}).items() and all(
            expression.requirement.holds(labels or {}) for expression in self.match_expressions
        )

    @property
    def requirements(self) -> frozenset[Requirement]:
        equal = (Requirement(k, (value,), False) for k, value in (self.match_labels or {}).items())
        return frozenset((*equal, *(each.requirement for each in self.match_expressions)))


def label_keys(labels: Mapping[str, str]) -> list[tuple[str, str | None]]:
    """For an index in which a requirement finds its objects. None stands for any value."""
    return [*labels.items(), *((key, None) for key in labels)]


def are_contradictory(requirements: Iterable[Requirement]) -> bool:
    """Whether no labels can meet them all."""
    by_key: dict[str, list[Requirement]] = {}
    for each in requirements:
        by_key.setdefault(each.key, []).append(each)
    return not all(map(_can_all_hold, by_key.values()))


def _can_all_hold(requirements: list[Requirement]) -> bool:
    wanted = [each.values for each in requirements if not each.negated]
    refused = [each.values for each in requirements if each.negated]
    if not wanted or None in refused:
        return not wanted
    choices = [set(values) for values in wanted if values is not None]
    return not choices or bool(set.intersection(*choices).difference(*filter(None, refused)))


def _requirement(text: str) -> Requirement:
    found = _REQUIREMENT.fullmatch(text)
    if not found:
        raise ValueError(f"{text!r} is not a label selector such as key, key=value or key in (a,b)")
    listed = found["values"] or found["value"]
    return Requirement(
        key=found["absent"] or found["key"],
        values=None if listed is None else tuple(value.strip() for value in listed.split(",")),
        negated=bool(found["absent"]) or found["sign"] == "!=" or found["word"] == "notin",
    )

"""A rule's expressions, compiled, with the fields that they read and what they may cost."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from exporter.model import State, limits
from exporter.model.projection import COMPARED, Projection
from exporter.systems.custom import status_fields
from exporter.systems.custom.objects import Plain
from exporter.systems.custom.rules.cost import bytes_needed, longest_collection
from exporter.systems.custom.rules.entries import RowEntry, RuleEntry, Source
from exporter.systems.custom.rules.expressions import Expression
from exporter.systems.custom.rules.named_fields import named_fields
from exporter.systems.custom.rules.schedules import duration_seconds

_READING_CONDITIONS = ("isTrue", "isFalse", "isUnknown", "reasonOf", "messageOf")
# Sizes are rounded up to a power of two, and at least to these, so that few estimates are made.
_LEAST_BYTES, _LEAST_LENGTH = 16_384, 32


class Row(NamedTuple):
    entry: RowEntry
    when: Expression
    message: Expression | None = None


class Program:
    def __init__(self, entry: RuleEntry) -> None:
        """Raises ValueError."""
        self.variables: dict[str, Expression] = {}
        self._expressions: list[Expression] = []
        for name, source in entry.variables.items():
            self.variables[name] = Expression(f"variables.{name}", source, self.variables)
        self.rows = [*self._own_rows(entry), *self._flux_rows(entry)]
        self.suspended = self._compiled("suspended", entry.suspended)
        self.progress = self._compiled("progress", entry.progress)
        self.message = self._compiled("message", entry.message)
        self.normal = self._compiled("normal", _in_seconds(entry.normal))
        self.needs = self._compiled("needs", entry.needs)
        self.step_of = self._compiled("stepOf", entry.step_of)
        self.superseded = self._compiled("superseded", entry.superseded)
        # They use no variable, so that a rule which replaces this one can take them over.
        self.facts = {n: Expression(f"facts.{n}", source, {}) for n, source in entry.facts.items()}
        self._expressions += self.facts.values()

        variables = {name: each.tree for name, each in self.variables.items()}
        trees = [each.tree for each in self._expressions]
        fields = {*named_fields(variables, trees), *status_fields.EARLY_FIELDS}
        nodes = (node for tree in (*variables.values(), *trees) for node in tree.walk())
        if any(node.form == "call" and node.name in _READING_CONDITIONS for node in nodes):
            fields.update(status_fields.CONDITION_FIELDS)
        fields.update((*path.split("."), COMPARED) for path in entry.compared)
        self.projection = Projection(fields, drops_absent=bool(entry.rows))
        # A rule with rows sees an empty map for any of these that an object lacks.
        self.top_level: Plain = {path[0]: {} for path in fields}
        largest = bytes_needed(variables, trees, limits.EVENT_BYTES, limits.RULE_STEPS)
        self._is_always_cheap = largest <= limits.RULE_BYTES
        usual = bytes_needed(variables, trees, _LEAST_BYTES, _LEAST_LENGTH)
        self._fitting = {(_LEAST_BYTES, _LEAST_LENGTH): usual <= limits.RULE_BYTES}

    def check(self) -> None:
        """For a user's rule, whose mistakes should show at the start. Raises ValueError."""
        for each in (*self.variables.values(), *self._expressions):
            each.check_functions()
        if not self._fits(256, 1):
            limit = limits.RULE_BYTES // limits.MIB
            raise ValueError(f"on any object it may take more than the limit of {limit} MiB")

    def can_afford(self, plain: Plain) -> bool:
        if self._is_always_cheap:
            return True
        size, length = len(msgspec.json.encode(plain)), longest_collection(plain)
        return self._fits(_rounded(size, _LEAST_BYTES), _rounded(length, _LEAST_LENGTH)) or (
            self._fits(_rounded(size, 1), _rounded(length, 1))
        )

    def _fits(self, size: int, length: int) -> bool:
        if (size, length) not in self._fitting:
            variables = {name: each.tree for name, each in self.variables.items()}
            needed = bytes_needed(variables, (e.tree for e in self._expressions), size, length)
            self._fitting[size, length] = needed <= limits.RULE_BYTES
        return self._fitting[size, length]

    def _compiled(self, name: str, source: Source | None) -> Expression | None:
        return None if source is None else self._added(name, source)

    def _added(self, name: str, source: Source) -> Expression:
        self._expressions.append(Expression(name, source, self.variables))
        return self._expressions[-1]

    def _own_rows(self, entry: RuleEntry) -> Iterator[Row]:
        for place, row in enumerate(entry.rows):
            when = self._added(f"rows[{place}].when", row.when)
            yield Row(row, when, self._compiled(f"rows[{place}].message", row.message))

    def _flux_rows(self, entry: RuleEntry) -> Iterator[Row]:
        for key, source, state, reason in (
            ("inProgress", entry.in_progress, State.PROGRESSING, "Reconciling"),
            ("failed", entry.failed, State.FAILED, "Failed"),
            ("degraded", entry.degraded, State.DEGRADED, "Degraded"),
            ("current", entry.current, State.CONVERGED, "Ready"),
        ):
            if source is not None:
                says = f"its rule's {key} is true"
                row = RowEntry(state, reason, source, says, final=state is State.FAILED)
                yield Row(row, self._added(key, source))


def _in_seconds(normal: Source | None) -> Source | None:
    """A duration stands for its seconds. Anything else is an expression that gives seconds."""
    try:
        return duration_seconds(normal) if isinstance(normal, str) else normal
    except ValueError:
        return normal


def _rounded(number: int, least: int) -> int:
    return max(1 << number.bit_length(), least)

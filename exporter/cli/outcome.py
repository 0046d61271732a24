"""What `check` was asked about, and whether the answer passes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from exporter.model import State
from exporter.model.health import Health
from exporter.store import Answer, Row, Store


@dataclass(frozen=True)
class Name:
    kind: str
    name: str

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch("([^/]+)/([^/]+)", text)
        if not found:
            raise ValueError(
                f"{text!r} is not KIND/NAME, such as K8sRequiredLabels/must-have-owner"
            )
        return cls(found[1], found[2])

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"

    def matches(self, row: Row) -> bool:
        if row.name != self.name:
            return False
        word, _, group = self.kind.lower().partition(".")
        singular, plural = row.api_kind.lower(), row.resource.partition(".")[0]
        spellings = (singular, plural, f"{singular}s", f"{singular}es", f"{singular[:-1]}ies")
        return word in spellings and group in ("", row.group)


@dataclass(frozen=True)
class Outcome:
    rows: list[Row]
    missing: list[Name]
    # What could not be read, and might have changed the answer.
    unread: list[str]
    notes: list[str]
    # Faults that belong to none of the rows.
    problems: list[str]
    named: bool

    @property
    def answer(self) -> Answer:
        absent = [f"{name} does not exist" for name in self.missing]
        return Answer(self.rows, absent + self.unread + self.notes, self.problems)

    @property
    def is_empty(self) -> bool:
        return not (self.rows or self.missing or self.problems)

    @property
    def failing(self) -> list[Row]:
        """An object that was named is judged as itself, even if it is ignored or superseded."""
        if self.named:
            return [row for row in self.rows if row.verdict.state is not State.CONVERGED]
        return [row for row in self.rows if row.needs_attention and not row.ignored]

    @property
    def passed(self) -> bool:
        return bool(self.rows) and not (
            self.failing or self.missing or self.unread or self.problems
        )


def assess(
    store: Store,
    names: Sequence[Name],
    health: Health,
    unread: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Outcome:
    answer = store.answer()
    rows = [row for row in answer.rows if not names or any(name.matches(row) for name in names)]
    missing = [name for name in names if not any(map(name.matches, rows))]
    # Named objects are not held up by what cannot be read of other systems.
    involved = {row.system for row in rows} if names and not missing else None
    elsewhere = [w for w in health.watches if involved is not None and w.system not in involved]
    relevant = [w for w in health.watches if involved is None or w.system in involved]
    health = replace(health, watches=relevant)
    aside = Health(watches=elsewhere).problems + (answer.problems if names else [])
    return Outcome(
        rows,
        missing,
        unread=[*health.problems, *unread],
        notes=[*aside, *answer.warnings, *health.skipped, *notes],
        problems=_frozen(rows) if names else answer.problems,
        named=bool(names),
    )


def _frozen(rows: list[Row]) -> list[str]:
    """One line for each dead workload, since a frozen "well" looks like a true one."""
    first = {row.frozen_by: row for row in reversed(rows) if row.frozen_by}
    return [
        f"the status of {row.kind}/{row.name} may be frozen: {workload} is down (ControllerDown)"
        for workload, row in first.items()
    ]

"""What `check` was asked about, and whether the answer passes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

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

    @property
    def answer(self) -> Answer:
        absent = [f"{name} does not exist" for name in self.missing]
        return Answer(self.rows, absent + self.unread + self.notes)

    @property
    def is_empty(self) -> bool:
        return not (self.rows or self.missing)

    @property
    def passed(self) -> bool:
        unwell = any(row.needs_attention for row in self.rows)
        return bool(self.rows) and not (unwell or self.missing or self.unread)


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
    aside = Health(watches=elsewhere).problems
    blocking = replace(health, watches=relevant).problems
    return Outcome(rows, missing, [*blocking, *unread], [*aside, *answer.warnings, *notes])

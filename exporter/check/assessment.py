"""The part of the answer that `check` was asked about, and whether it passes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TypeAlias

from exporter.dumps.saved import UNREADABLE_FILE
from exporter.model import Problem, State
from exporter.model.health import DISCOVERY_DOWN, WATCH_DOWN
from exporter.store import Answer, JudgedObject, Store
from exporter.util.text import counted

MISSING = "ObjectMissing"
NO_ANSWER = "NoAnswer"
_UNREAD = (WATCH_DOWN, DISCOVERY_DOWN, UNREADABLE_FILE, NO_ANSWER)

Identity: TypeAlias = tuple[str, str, str, str, str]


@dataclass(frozen=True)
class Assessment:
    store: Store
    # Its problems are those that fail this check. Any other is among its warnings.
    answer: Answer
    # The rows that were named. Each is judged as itself, even if it is ignored or superseded.
    named: frozenset[Identity] = frozenset()
    # For each cluster whose wait ended without a pass, why.
    gave_up: Sequence[str] = ()
    # Whether every first list has ended.
    is_complete: bool = True
    # Whether a kind that has just appeared is being listed.
    is_listing: bool = False
    # Those of the kubeconfig that were asked for by name.
    contexts: Sequence[str] = ()
    # The details of the problems that end any wait.
    refusals: Sequence[str] = ()

    @property
    def unread(self) -> list[Problem]:
        return [problem for problem in self.answer.problems if problem.reason in _UNREAD]

    @property
    def is_empty(self) -> bool:
        return not self.answer.rows and len(self.unread) == len(self.answer.problems)

    def counts(self, row: JudgedObject) -> bool:
        return not row.superseded or identity(row) in self.named

    @cached_property
    def failing(self) -> list[JudgedObject]:
        return [
            row
            for row in self.answer.rows
            if row.verdict.state is not State.CONVERGED
            and (identity(row) in self.named or not (row.superseded or row.ignored))
        ]

    @property
    def beyond_waiting(self) -> list[JudgedObject]:
        """The failing rows that only an edit can mend."""
        return [row for row in self.failing if row.final]

    @property
    def passed(self) -> bool:
        return bool(self.answer.rows) and not (self.failing or self.answer.problems)

    @property
    def summary(self) -> str:
        rows, problems = self.answer.rows, self.answer.problems
        counts = Counter(row.verdict.state for row in rows if self.counts(row))
        missing = sum(problem.reason == MISSING for problem in problems)
        extras = {
            **{state.value: counts[state] for state in State if state is not State.CONVERGED},
            "missing": missing,
            "ignored": counts.total() - counts[State.CONVERGED] - len(self.failing),
            "superseded": len(rows) - counts.total(),
        }
        others = [f"{count} {word}" for word, count in extras.items() if count]
        if other_problems := len(problems) - missing - len(self.unread):
            others.append(counted(other_problems, "other problem"))
        if self.unread:
            others.append(f"{counted(len(self.unread), 'source')} could not be read")
        total = counted(counts.total() + missing, "object")
        return "; ".join([f"{counts[State.CONVERGED]} of {total} converged", *others])

    @property
    def first_blocker(self) -> str:
        unwell = (f"{describe(row)}: {row.verdict.detail}" for row in self.failing)
        problems = (problem.detail for problem in self.answer.problems)
        first = next(chain(unwell, problems, self.answer.warnings), "there is nothing to judge")
        return f"{self.summary}. {first}" if len(self.answer.rows) > 1 else first

    def adding(
        self, problems: Sequence[Problem] = (), warnings: Sequence[str] = ()
    ) -> "Assessment":
        answer = replace(
            self.answer,
            problems=[*self.answer.problems, *problems],
            warnings=[*self.answer.warnings, *warnings],
        )
        return replace(self, answer=answer)


def identity(row: JudgedObject) -> Identity:
    return row.context or "", row.system, row.kind, row.namespace, row.name


def describe(row: JudgedObject) -> str:
    where = f" in {row.namespace}" if row.namespace else ""
    return f"{row.kind}/{row.name}{where}"

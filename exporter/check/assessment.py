"""The part of the answer that `check` was asked about, and whether it passes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from exporter.check.lookup import Lookup
from exporter.check.missing_objects import MissingObjects
from exporter.check.selection import Selection, describe_skipped
from exporter.dumps.saved import UNREADABLE_FILE
from exporter.model import Problem, State
from exporter.model.health import DISCOVERY_DOWN, WATCH_DOWN, Health, WatchHealth
from exporter.model.system import KIND_NOT_SERVED
from exporter.store import Answer, JudgedObject, Store
from exporter.util.text import counted

_MISSING = "ObjectMissing"
_UNREAD = (WATCH_DOWN, DISCOVERY_DOWN, UNREADABLE_FILE)


@dataclass(frozen=True)
class Assessment:
    store: Store
    # Its problems are those that fail this check. Any other is among its warnings.
    answer: Answer
    # The rows that were named. Each is judged as itself, even if it is ignored or superseded.
    named: frozenset[tuple[str, ...]] = frozenset()
    # Why a wait ended without a pass, or "".
    gave_up: str = ""

    @property
    def unread(self) -> list[Problem]:
        return [problem for problem in self.answer.problems if problem.reason in _UNREAD]

    @property
    def is_empty(self) -> bool:
        return not self.answer.rows and len(self.unread) == len(self.answer.problems)

    def counts(self, row: JudgedObject) -> bool:
        return not row.superseded or _identity(row) in self.named

    @cached_property
    def failing(self) -> list[JudgedObject]:
        return [
            row
            for row in self.answer.rows
            if row.verdict.state is not State.CONVERGED
            and (_identity(row) in self.named or not (row.superseded or row.ignored))
        ]

    @property
    def beyond_waiting(self) -> list[JudgedObject]:
        """The failing rows that only an edit can mend."""
        final = {system.name: system.reasons.final for system in self.store.systems}
        return [row for row in self.failing if row.verdict.reason in final[row.system]]

    @property
    def passed(self) -> bool:
        return bool(self.answer.rows) and not (self.failing or self.answer.problems)

    @property
    def summary(self) -> str:
        rows, problems = self.answer.rows, self.answer.problems
        counts = Counter(row.verdict.state for row in rows if self.counts(row))
        missing = sum(problem.reason == _MISSING for problem in problems)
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
        unwell = (f"{row.kind}/{row.name}: {row.verdict.detail}" for row in self.failing)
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


def assess(
    store: Store, selection: Selection, health: Health, *, is_saved: bool = False
) -> Assessment:
    answer = store.answer()
    if selection.is_gate:
        return _assess_gate(store, answer, selection, health, is_saved)
    if selection.selector:
        rows = [row for row in answer.rows if selection.selects(row.subject.metadata.labels)]
        # A flag that could not be followed may have hidden objects with those labels.
        unmet = [each for each in answer.problems if each.reason == KIND_NOT_SERVED]
        answer = _narrowed(answer, rows, [*unmet, *_problems_of(rows), *_frozen(rows)])
    return Assessment(store, answer.given(health))


def _assess_gate(
    store: Store, answer: Answer, selection: Selection, health: Health, is_saved: bool
) -> Assessment:
    targets, skipped = selection.targets(store)
    selected = (row for row in answer.rows if selection.selects(row.subject.metadata.labels))
    lookup = Lookup(answer.rows if selection.manifests else selected, health.watches, store)
    absence = MissingObjects(lookup, store, health, is_saved=is_saved)
    chosen, named, problems = set(), set(), []
    # The reads of the kinds that were asked for whole, and of objects that were not found.
    searched: list[WatchHealth] = []
    for target in targets:
        found = set(map(_identity, lookup.rows(target)))
        chosen |= found
        named |= found if target.name else set()
        if not (target.name and found):
            searched += lookup.watches(target)
            if target.name or not lookup.kinds(target):
                detail = f"{target} {absence.why(target)}"
                problems.append(
                    Problem(_MISSING, detail, namespace=target.namespace, subject=str(target))
                )
    rows = [row for row in answer.rows if _identity(row) in chosen]
    problems += _problems_of([row for row in rows if _identity(row) not in named]) + _frozen(rows)
    answer = _narrowed(answer, rows, problems)

    # What cannot be read of other systems holds nothing up. Nor does the read of a check: the
    # objects that need it are not converged.
    involved = {row.system for row in rows} | {watch.system for watch in searched}
    own = [watch for watch in health.watches if watch.system in involved]
    needed = {(watch.system, watch.stream) for watch in searched}
    binding = [
        w for w in own if w.skipped or not w.stream.resource.check or (w.system, w.stream) in needed
    ]
    answer = answer.given(replace(health, watches=binding))
    aside = [
        problem.detail for problem in Health(watches=own).problems if problem not in answer.problems
    ]
    aside += [describe_skipped(skipped)] if skipped else []
    return Assessment(store, answer, frozenset(named)).adding(warnings=aside)


def _narrowed(answer: Answer, rows: list[JudgedObject], problems: list[Problem]) -> Answer:
    counted_here = {problem.detail for problem in problems}
    aside = [each.detail for each in answer.problems if each.detail not in counted_here]
    return replace(answer, rows=rows, problems=problems, warnings=[*aside, *answer.warnings])


def _identity(row: JudgedObject) -> tuple[str, ...]:
    return row.system, row.kind, row.namespace, row.name


def _problems_of(rows: list[JudgedObject]) -> list[Problem]:
    return [problem.of(row.system) for row in rows for problem in row.problems]


def _frozen(rows: list[JudgedObject]) -> list[Problem]:
    """One for each dead operator, since a frozen "well" looks like a true one."""
    first = {row.dead_controller: row for row in reversed(rows) if row.dead_controller}
    return [
        Problem(
            "StatusFrozen",
            f"the status of {row.kind}/{row.name} may be frozen: {cause}",
            "ConvergenceControllerDown",
            row.namespace,
            f"{row.kind}/{row.name}",
            row.system,
        )
        for cause, row in first.items()
    ]

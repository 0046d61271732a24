"""Takes from the store's answer what `check` was asked about."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from exporter.check.assessment import MISSING, Assessment, Identity, identity
from exporter.check.declared import DeclaredObjects
from exporter.check.lookup import Lookup
from exporter.check.missing_objects import MissingObjects
from exporter.check.selection import Selection
from exporter.check.targets import Target
from exporter.model import Problem, State, kubectl
from exporter.model.health import Health, WatchHealth
from exporter.model.settings import EXCLUDED
from exporter.model.system import KIND_NOT_SERVED, DynamicSystem
from exporter.store import Answer, JudgedObject, Store
from exporter.systems.custom.kind_selection import SECRETS

_NOT_COMPARED = "saved objects are not compared with their manifests: that needs a cluster"


def assess(
    store: Store, selection: Selection, health: Health, declared: DeclaredObjects | None = None
) -> Assessment:
    """`declared` is None for saved files."""
    answer = store.answer()
    if selection.is_gate:
        return _Gate(store, answer, selection, health, declared).assess()
    if selection.selector:
        rows = [row for row in answer.rows if selection.selects(row.subject.metadata.labels)]
        # A flag that could not be followed may have hidden objects with those labels.
        unmet = [each for each in answer.problems if each.reason == KIND_NOT_SERVED]
        answer = _narrowed(answer, rows, [*unmet, *_problems_of(rows), *_frozen(rows)])
    return Assessment(store, answer.given(health), is_complete=health.ready)


class _Gate:
    def __init__(
        self,
        store: Store,
        answer: Answer,
        selection: Selection,
        health: Health,
        declared: DeclaredObjects | None,
    ) -> None:
        self._store, self._answer, self._selection = store, answer, selection
        self._health, self._declared = health, declared
        selected = (row for row in answer.rows if selection.selects(row.subject.metadata.labels))
        rows = answer.rows if selection.manifests else selected
        self._lookup = Lookup(rows, health.watches, store, is_saved=not declared)
        self._absence = MissingObjects(self._lookup, store, health, is_saved=not declared)
        self._rows: dict[Identity, JudgedObject] = {}
        self._named: set[Identity] = set()
        self._problems: list[Problem] = []
        self._warnings: list[str] = []
        self._refusals: list[str] = []
        self._kinds: set[tuple[str, str]] = set()
        # The reads of the kinds that were asked for whole, and of objects that were not found.
        self._searched: list[WatchHealth] = []

    def assess(self) -> Assessment:
        typed, doubts = self._lookup.resolved(self._selection.typed)
        declared, skipped = self._selection.targets(self._store, is_saved=not self._declared)
        self._warnings += [
            *doubts,
            *skipped,
            *[_NOT_COMPARED] * bool(declared and not self._declared),
        ]
        secrets = [each for each in declared if each.is_of(SECRETS)]
        for target in (*typed, *(each for each in declared if not each.is_of(SECRETS))):
            self._add(target)
        self._add_secrets(secrets)

        rows = sorted(self._rows.values(), key=JudgedObject.worst_first)
        unnamed = [row for row in rows if identity(row) not in self._named]
        problems = [*self._problems, *_problems_of(unnamed), *_frozen(rows)]
        answer = self._with_health(_narrowed(self._answer, rows, problems))
        assessment = Assessment(
            self._store,
            answer,
            frozenset(self._named),
            is_complete=self._health.ready,
            is_listing=bool(self._health.being_listed),
            refusals=self._refusals,
        )
        return assessment.adding(warnings=self._warnings)

    def _add(self, target: Target) -> None:
        rows, kinds = self._lookup.rows(target), self._lookup.kinds(target)
        if self._declared and target.group is not None:
            rows = [self._declared.judge(target, row, self._health) for row in rows]
        self._kinds.update((kind.group, kind.kind) for kind in kinds)
        self._keep(target, rows)
        for row in rows if target.name else ():
            self._apply_rules(row, is_declared=target.group is not None)
        if not (target.name and rows):
            self._searched += self._lookup.watches(target)
            if target.name or not kinds:
                self._add_missing(target, self._absence.why(target))

    def _apply_rules(self, row: JudgedObject, *, is_declared: bool) -> None:
        rules = self._store.system_named(row.system).gate
        if is_declared and (refusal := rules.refusal(row.subject)):
            self._problems.append(refusal.of(row.system))
            self._refusals.append(refusal.detail)
        elif row.verdict.state is State.CONVERGED and (remark := rules.remark(row.subject)):
            self._warnings.append(remark)

    def _add_secrets(self, targets: Sequence[Target]) -> None:
        found = self._declared.secrets(targets) if self._declared else {}
        for target, rows in found.items():
            self._keep(target, rows or ())
            if rows == []:
                self._add_missing(
                    target, f"does not exist in {target.namespace or 'those namespaces'}"
                )
        if forbidden := [target.name for target, rows in found.items() if rows is None]:
            names = ", ".join(forbidden)
            self._warnings.append(f"skipped Secrets, since it is forbidden to get them: {names}")

    def _keep(self, target: Target, rows: Sequence[JudgedObject]) -> None:
        self._rows.update((identity(row), row) for row in rows)
        self._named.update(map(identity, rows) if target.name else ())

    def _add_missing(self, target: Target, why: str) -> None:
        problem = Problem(
            MISSING, f"{target} {why}", namespace=target.namespace, subject=str(target)
        )
        self._problems.append(problem)

    def _with_health(self, answer: Answer) -> Answer:
        """What cannot be read of other systems and kinds holds nothing up.

        Nor does the read of a check: the objects that need it are not converged.
        """
        involved = {row.system for row in answer.rows} | {each.system for each in self._searched}
        dynamic = {each.name for each in self._store.systems if isinstance(each, DynamicSystem)}
        own = [
            watch
            for watch in self._health.watches
            if watch.system in involved
            and not (
                watch.judged
                and watch.system in dynamic
                and (watch.stream.resource.group, watch.stream.kind) not in self._kinds
            )
        ]
        needed = {(watch.system, watch.stream) for watch in self._searched}
        binding, aside = list[WatchHealth](), list[WatchHealth]()
        for watch in own:
            is_needed = not watch.stream.resource.check or (watch.system, watch.stream) in needed
            (binding if watch.skipped or is_needed else aside).append(watch)
        self._warnings += dict.fromkeys(each.detail for each in Health(watches=aside).problems)
        answer = answer.given(replace(self._health, watches=binding))
        refused = {w.problem: _with_ways_out(w) for w in binding if w.judged and w.is_forbidden}
        problems = (refused.get(each, each) for each in answer.problems)
        return replace(answer, problems=list(dict.fromkeys(problems)))


def _with_ways_out(watch: WatchHealth) -> Problem:
    resource, namespace = watch.resource_name, watch.stream.namespace
    words = ("create", "role" if namespace else "clusterrole", f"read-{watch.stream.plural}")
    role = kubectl("", *words, "--verb=list,watch", f"--resource={resource}", namespace=namespace)
    ways_out = f"bind the role that `{role.line}` makes, or give {EXCLUDED.flag} {resource}"
    return msgspec.structs.replace(watch.problem, detail=f"{watch.problem.detail}; {ways_out}")


def _narrowed(answer: Answer, rows: list[JudgedObject], problems: list[Problem]) -> Answer:
    counted_here = {problem.detail for problem in problems}
    aside = [each.detail for each in answer.problems if each.detail not in counted_here]
    return replace(answer, rows=rows, problems=problems, warnings=[*aside, *answer.warnings])


def _problems_of(rows: list[JudgedObject]) -> list[Problem]:
    return [problem.of(row.system) for row in rows for problem in row.problems]


def _frozen(rows: list[JudgedObject]) -> list[Problem]:
    """One for each dead operator, since a frozen "well" looks like a true one."""
    first = {row.outage: row for row in reversed(rows) if row.outage}
    return [
        Problem(outage.reason, outage.describe(name), outage.alert, row.namespace, name, row.system)
        for outage, row in first.items()
        for name in [f"{row.kind}/{row.name}"]
    ]

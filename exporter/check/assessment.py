"""The answer to what `check` was asked, and whether it passes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from exporter.check.missing_objects import judged_reads, why_absent
from exporter.check.selection import Selection, describe_skipped
from exporter.check.targets import Target
from exporter.model import State
from exporter.model.discovery import ApiResource
from exporter.model.health import Health
from exporter.store import Answer, JudgedObject, Store


@dataclass(frozen=True)
class Assessment:
    store: Store
    rows: list[JudgedObject]
    # The rows that were named. Each is judged as itself, even if it is ignored or superseded.
    named: frozenset[tuple[str, ...]]
    # A sentence for each target that was not found.
    missing: list[str]
    # What could not be read, and might have changed the answer.
    unread: list[str]
    notes: list[str]
    # Faults that belong to none of the rows.
    problems: list[str]

    @property
    def warnings(self) -> list[str]:
        return self.missing + self.unread + self.notes

    def as_json(self, rows: list[JudgedObject]) -> bytes:
        return Answer(rows, self.warnings, self.problems).as_json()

    @property
    def is_empty(self) -> bool:
        return not (self.rows or self.missing or self.problems)

    def counts(self, row: JudgedObject) -> bool:
        return not row.superseded or _identity(row) in self.named

    @property
    def failing(self) -> list[JudgedObject]:
        return [
            row
            for row in self.rows
            if row.verdict.state is not State.CONVERGED
            and (_identity(row) in self.named or not (row.superseded or row.ignored))
        ]

    @property
    def beyond_waiting(self) -> list[JudgedObject]:
        """The failing rows that only an edit can mend."""
        final = {system.name: system.troubleshooting.final_reasons for system in self.store.systems}
        return [row for row in self.failing if row.verdict.reason in final[row.system]]

    @property
    def passed(self) -> bool:
        return bool(self.rows) and not (
            self.failing or self.missing or self.unread or self.problems
        )


def assess(
    store: Store,
    selection: Selection,
    health: Health,
    unread: Sequence[str] = (),
    notes: Sequence[str] = (),
    *,
    saved: bool = False,
) -> Assessment:
    answer, reads = store.answer(), judged_reads(store)
    targets, skipped = selection.targets(store)
    rows = [row for row in answer.rows if selection.selects(row.subject.metadata.labels)]
    named: set[tuple[str, ...]] = set()
    missing, aside = [], [describe_skipped(skipped)] if skipped else []
    if selection.typed or selection.manifests:
        kinds = {(read.kind.group, read.kind.kind): read.kind for read in reads}
        found = _find(targets, answer.rows if selection.manifests else rows, kinds)
        chosen = {_identity(row) for each in found.values() for row in each}
        named = {_identity(row) for target in found if target.name for row in found[target]}
        rows = [row for row in answer.rows if _identity(row) in chosen]
        # What was asked about is not held up by what cannot be read of other systems.
        involved = {row.system for row in rows}
        for target in (each for each in targets if not (each.name and found[each])):
            its_reads = [read for read in reads if read.kind.is_called(target.kind)]
            involved |= {read.system.name for read in its_reads}
            if target.name or not its_reads:
                missing.append(f"{target} {why_absent(target, its_reads, store, health, saved)}")
        aside += Health(watches=[w for w in health.watches if w.system not in involved]).problems
        health = replace(health, watches=[w for w in health.watches if w.system in involved])
    aside += answer.problems if selection.is_narrow else []
    return Assessment(
        store,
        rows,
        frozenset(named),
        missing,
        unread=[*health.problems, *unread],
        notes=[*aside, *answer.warnings, *health.skipped, *notes],
        problems=_frozen(rows) if selection.is_narrow else answer.problems,
    )


def _identity(row: JudgedObject) -> tuple[str, ...]:
    return row.system, row.kind, row.namespace, row.name


def _find(
    targets: list[Target], rows: list[JudgedObject], kinds: dict[tuple[str, str], ApiResource]
) -> dict[Target, list[JudgedObject]]:
    by_name: dict[str, list[JudgedObject]] = {}
    for row in rows:
        by_name.setdefault(row.name, []).append(row)
    found = {}
    for target in targets:
        matches: dict[tuple[str, ...], JudgedObject] = {}
        for row in by_name.get(target.name, ()) if target.name else rows:
            kind = kinds.get((row.group, row.api_kind))
            if kind and target.matches(kind, row):
                # An operator's workload is its system's, even if its whole kind is judged too.
                key = (row.group, row.api_kind, row.namespace, row.name)
                if key not in matches or row.kind == row.api_kind:
                    matches[key] = row
        found[target] = list(matches.values())
    return found


def _frozen(rows: list[JudgedObject]) -> list[str]:
    """One line for each dead workload, since a frozen "well" looks like a true one."""
    first = {row.dead_controller: row for row in reversed(rows) if row.dead_controller}
    return [
        f"the status of {row.kind}/{row.name} may be frozen: {workload} is down (ControllerDown)"
        for workload, row in first.items()
    ]

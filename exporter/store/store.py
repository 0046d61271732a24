"""All systems behind one lock, so that no reader sees half of a change."""

import threading
import time
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from typing import Any

from exporter.exposition.blocks import Block, compress
from exporter.exposition.lines import header, render_many
from exporter.model import (
    Command,
    DryRun,
    DryRunPlan,
    Explanation,
    Family,
    Need,
    Problem,
    Resource,
    Section,
    Settings,
    Summary,
    System,
    kubectl,
)
from exporter.model.discovery import ServedResources
from exporter.model.families import COMMON_FAMILIES, PROBLEM
from exporter.model.resources import Demand, Reference, Stream
from exporter.model.settings import CONTEXT, KUBECONFIG
from exporter.model.system import UnmetKinds
from exporter.store.answer import Answer, JudgedObject
from exporter.store.causes import Cause, Causes, Standing
from exporter.store.explaining import for_cluster, with_verdicts
from exporter.store.feed import Feed
from exporter.store.history import Change, History, Transition, Unlogged
from exporter.store.judging import as_exported
from exporter.store.system_store import SystemStore
from exporter.store.table import Key


@cache
def _header_block(family: Family) -> Block:
    return compress(header(family))


def _find(stores: list[SystemStore], key: Key) -> Standing | None:
    return next(filter(None, (store.standing(key) for store in stores)), None)


class Store:
    def __init__(
        self,
        systems: Sequence[System],
        settings: Settings,
        object_labels: tuple[str, ...] = (),
        kept_labels: tuple[str, ...] = (),
    ) -> None:
        """`kept_labels` stay on each row's `subject`, for a selector, and are not exported."""
        self.systems = systems
        self.settings = settings
        self.object_labels = object_labels
        self._by_name = {system.name: system for system in systems}
        self._lock = threading.Lock()
        self._stores = {
            system: SystemStore(
                system, settings, object_labels, kept_labels, self._lock, lambda: self.now
            )
            for system in systems
        }
        families = (*COMMON_FAMILIES, *(family for system in systems for family in system.families))
        exported = (as_exported(family, object_labels) for family in families)
        self._headers = {family: _header_block(family) for family in exported}
        self._cached_answer: tuple[int, Answer] | None = None
        self._discovery: ServedResources | None = None
        self._fixed_time: float | None = None
        self._unlogged = Unlogged()
        self._unmet_kinds = UnmetKinds()
        self._own_revision = 0
        self._cached_causes: tuple[int, Causes] | None = None

    def set_streams(
        self,
        system: System,
        streams: Collection[Stream],
        unserved: Collection[Resource[Any]] = (),
        *,
        is_partial: bool = False,
        followed: frozenset[Reference] = frozenset(),
    ) -> dict[Stream, Feed]:
        """Have exactly these streams feed the system. The objects of any other are dropped.

        Of a system that is read only in part, nothing is said as a whole. `followed` are the
        references that the streams cover.
        """
        with self._lock:
            self._stores[system].set_streams(streams, unserved, is_partial, followed)
            return dict(self._stores[system].feeds)

    def set_unmet_kinds(self, unmet: UnmetKinds) -> None:
        with self._lock:
            self._own_revision += unmet != self._unmet_kinds
            self._unmet_kinds = unmet

    def set_discovery(self, served: ServedResources | None) -> None:
        with self._lock:
            if served != self._discovery:
                self._discovery = served
                for store in self._stores.values():
                    store.set_discovery(served)

    def set_time(self, seconds: float) -> None:
        """Judge as of this time and not by the clock, as for a dump."""
        self._fixed_time = seconds

    def mark_saved(self, *, is_dated: bool) -> None:
        """Call it before saved files are loaded. Some do not say when they were made."""
        for store in self._stores.values():
            store.mark_saved(is_dated=is_dated)

    def on_new_references(self, call: Callable[[], None]) -> None:
        for store in self._stores.values():
            store.on_new_references = call

    def references(self, system: System) -> frozenset[Reference]:
        """What its verdicts now ask for, of the resources that are read by reference."""
        with self._lock:
            return self._stores[system].references()

    def keep_history(self) -> None:
        """Remember each object's changes of state from now on."""
        with self._lock:
            for store in self._stores.values():
                store.history = store.history or History(self._unlogged)
                store.revision += 1

    def take_transitions(self) -> tuple[list[Transition], int]:
        """The changes of state since the last call, and how many more did not fit."""
        with self._lock:
            self._refreshed()
            return self._unlogged.take()

    def streams(self, system: System) -> list[Stream]:
        with self._lock:
            return list(self._stores[system].feeds)

    def system_named(self, name: str) -> System:
        return self._by_name[name]

    @property
    def discovery(self) -> ServedResources | None:
        return self._discovery

    @property
    def now(self) -> float:
        return time.time() if self._fixed_time is None else self._fixed_time

    @property
    def has_synced(self) -> bool:
        """Whether no system is waiting for a first list."""
        return all(store.published or not store.feeds for store in self._stores.values())

    @property
    def revision(self) -> int:
        return self._own_revision + sum(store.revision for store in self._stores.values())

    def scrape(self) -> list[Block]:
        with self._lock:
            stores = self._refreshed()
            parts = [store.exposition.blocks() for store in stores]
            problems, causes = self._problems(stores), self._causes(stores)
        samples = [PROBLEM(1, p.system, p.reason, p.namespace, p.subject) for p in problems]
        texts = render_many([*samples, *causes.samples()])
        parts.append({family: [compress(text)] for family, text in texts.items()})
        blocks = []
        for family, heading in self._headers.items():
            if lines := [block for part in parts for block in part.get(family, ())]:
                blocks += [heading, *lines]
        return blocks

    def answer(self) -> Answer:
        """The same object is returned until the next change, so callers must not alter it."""
        with self._lock:
            stores, revision = self._refreshed(), self.revision
            if (cached := self._cached_answer) and cached[0] == revision:
                return cached[1]
            causes = self._causes(stores).farthest
            rows = [row for store in stores for row in store.rows(causes)]
            warnings = [warning for store in stores for warning in store.summary.warnings]
            warnings += self._unmet_kinds.warnings
            problems = self._problems(stores)
            roles = {pod: role for store in stores for pod, role in store.summary.roles.items()}
        answer = Answer(sorted(rows, key=JudgedObject.worst_first), warnings, problems, roles)
        self._cached_answer = (revision, answer)
        return answer

    def explain(self, row: JudgedObject) -> Explanation:
        """The object's parts and the commands to run next, of which the last shows it whole."""
        system = self.system_named(row.system)
        with self._lock:
            stores = self._refreshed()
            own = self._stores[system].consult(
                system.troubleshooting.explain, row.subject, row.verdict
            )
            sections, commands = own or Explanation()
            sections = [with_verdicts(each, partial(_find, stores)) for each in sections]
        commands = [*map(self._for_cluster, commands), self.command(row)]
        return Explanation([each for each in sections if each.parts], commands)

    def command(self, row: JudgedObject) -> Command:
        """The one that shows the object whole."""
        name, place = f"{row.resource}/{row.name}", ["-n", row.namespace] * bool(row.namespace)
        return self._for_cluster(kubectl("See the whole object", "get", name, *place, "-o", "yaml"))

    def overviews(self) -> dict[System, Section]:
        with self._lock:
            found = {
                each.system: each.on_demand(
                    "overview", each.system.troubleshooting.overview, self.now
                )
                for each in self._refreshed()
            }
        return {system: section for system, section in found.items() if section and section.parts}

    def dry_run_plan(self, system: System, dry_run: DryRun) -> DryRunPlan | None:
        """None until the first lists that it rests on have ended."""
        with self._lock:
            store = self._stores[system]
            if not store.has_synced_but_for(dry_run):
                return None
            return store.on_demand("dry run", dry_run.plan, self.now) or DryRunPlan(())

    def summary(self, system: System) -> Summary:
        with self._lock:
            self._refreshed()
            return self._stores[system].summary

    def demands(self) -> frozenset[Demand]:
        """Wherever a verdict has ever asked for a resource that is read on demand."""
        with self._lock:
            return frozenset(each for store in self._refreshed() for each in store.demands)

    def held(self, system: System, resource: Resource[Any], key: Key) -> Any:
        """The object as it was read, or None."""
        with self._lock:
            table = self._stores[system].tables.get(resource)
            return table.objects.get(key) if table else None

    def runbook(self, row: JudgedObject) -> str:
        return row.runbook or self.system_named(row.system).reasons.runbook(row.kind, row.verdict)

    def keywords(self, row: JudgedObject) -> str:
        return self._stores[self.system_named(row.system)].keywords(row.subject)

    def changes(self, row: JudgedObject) -> tuple[Change, ...]:
        with self._lock:
            return self._stores[self.system_named(row.system)].changes(row.key)

    def gone(self, system: System, name: str) -> dict[Key, tuple[Change, ...]]:
        """The changes of the objects of that name that were judged, and no longer are."""
        with self._lock:
            history = self._stores[system].history
            return history.gone(name) if history else {}

    def locate(self, need: Need) -> Cause | None:
        """None unless it has a verdict."""
        with self._lock:
            found = _find(list(self._stores.values()), need[:4])
        return found[0] if found else None

    def _for_cluster(self, command: Command) -> Command:
        return for_cluster(command, self.settings[KUBECONFIG], self.settings[CONTEXT])

    def _causes(self, stores: list[SystemStore]) -> Causes:
        if not self._cached_causes or self._cached_causes[0] != self.revision:
            needing = dict(each for store in stores for each in store.needing())
            self._cached_causes = self.revision, Causes(needing, partial(_find, stores))
        return self._cached_causes[1]

    def _problems(self, stores: list[SystemStore]) -> list[Problem]:
        problems = [*self._unmet_kinds.problems, *(p for each in stores for p in each.problems())]
        return sorted(problems, key=lambda p: (p.system, p.reason, p.namespace, p.subject))

    def _refreshed(self) -> list[SystemStore]:
        stores = [store for store in self._stores.values() if store.published]
        for store in stores:
            store.refresh(self.now)
        return stores

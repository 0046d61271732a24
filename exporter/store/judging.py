"""One system's objects, judged when someone next asks and only where something changed."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec

from exporter import limits
from exporter.model import (
    Family,
    Judgement,
    Object,
    Resource,
    Sample,
    Settings,
    State,
    Summary,
    System,
    unknown,
)
from exporter.model.families import LABELS, OBJECTS, PROGRESS, STATE
from exporter.model.shapes import interned
from exporter.store.answer import Row
from exporter.store.exposition import Exposition
from exporter.store.lines import label_name, render
from exporter.store.table import Key, Table
from exporter.store.view import TrackingView
from exporter.text import clipped

log = logging.getLogger(__name__)

_SUMMARY: Key = ("", "", "")


@cache
def labels_family(object_labels: tuple[str, ...]) -> Family:
    return replace(LABELS, labels=LABELS.labels + tuple(map(label_name, object_labels)))


def _has_too_many(samples: Sequence[Sample]) -> bool:
    limit = limits.SERIES_PER_OBJECT
    return len(samples) > limit and sum(value is not None for _, value, _ in samples) > limit


class SystemStore:
    def __init__(self, system: System, settings: Settings, object_labels: tuple[str, ...]) -> None:
        self.system = system
        self.object_labels = object_labels
        self.tables = {resource: Table() for resource in (*system.judged, *system.supporting)}
        self.exposition = Exposition()
        self.warnings: Sequence[str] = ()
        # Grows with every change, so that readers can keep what they made of the last state.
        self.revision = 0
        self._view = TrackingView(self.tables, settings)
        self._view.stale.add(_SUMMARY)
        # Each judged kind's resource, and how kubectl spells it.
        self._kinds: Mapping[str, tuple[Resource[Any], str]] = {}
        # Of the samples only those that merge are kept, to be taken back later.
        self._judgements: dict[Key, Judgement] = {}
        self._logged: set[type[Exception]] = set()

    def change(self, resource: Resource[Any], key: Key, new: Object | None) -> None:
        topics = self.tables[resource].change(key, new)
        if not topics:
            return
        self.revision += 1
        self._view.touch(topics)
        if resource not in self.system.judged:
            return
        if new:
            self._view.stale.add(key)
        else:
            self._view.stale.discard(key)
            self._view.forget(key)
            self._record(key, None, {})

    def set_access(self, resource: Resource[Any], listed: frozenset[str], served: bool) -> None:
        table = self.tables[resource]
        if (listed, served) != (table.listed, table.served):
            table.listed, table.served = listed, served
            self.revision += 1
            self._view.touch([resource])

    def set_kinds(self, kinds: Mapping[str, tuple[Resource[Any], str]]) -> None:
        """The judged kinds that are known, and so counted in `objects` even at zero."""
        if kinds != self._kinds:
            for times, each in ((-1, self._kinds), (1, kinds)):
                zeros = [OBJECTS(0, self.system.name, k, state) for k in each for state in State]
                self.exposition.count(zeros, times)
            self._kinds = kinds
            self.revision += 1

    def refresh(self) -> None:
        for key in self._view.round():
            if key == _SUMMARY:
                self._summarize()
            else:
                self._judge(key)

    def rows(self) -> Iterator[Row]:
        for key, held in self._judgements.items():
            resource = self._kinds[key[0]][1]
            yield Row(
                self.system.name, *key, resource, held.verdict, held.superseded, held.replicas
            )

    def _judge(self, key: Key) -> None:
        resource = self._kinds[key[0]][0]
        subject = self.tables[resource].objects[key]
        try:
            judgement = self._view.track(key, self.system.judged[resource], subject, self._view)
            if _has_too_many(judgement.samples):
                limit = f"it has more series than the limit of {limits.SERIES_PER_OBJECT}"
                judgement = Judgement(unknown("TooManySeries", limit))
            self._publish(key, subject, judgement)
        except Exception as error:
            self._log_once(error, "/".join(filter(None, key)))
            verdict = unknown("InternalError", f"the exporter failed to judge it: {error!r}")
            self._publish(key, subject, Judgement(verdict))

    def _publish(self, key: Key, subject: Object, judgement: Judgement) -> None:
        system, verdict = self.system.name, judgement.verdict
        merging = [each for each in judgement.samples if each[0].merge and each[1] is not None]
        lines = {}
        if not judgement.superseded:
            merging.append(OBJECTS(1, system, key[0], verdict.state))
            own = [STATE(1, system, verdict.state, verdict.reason)]
            own += [PROGRESS(verdict.progress, system)]
            own += [each for each in judgement.samples if not each[0].merge]
            if self.object_labels:
                labels = subject.metadata.labels or {}
                values = [labels.get(label, "") for label in self.object_labels]
                own.append(labels_family(self.object_labels)(1, system, *values))
            lines = render(key, own)
        if len(verdict.detail) > limits.DETAIL_CHARACTERS:
            detail = clipped(verdict.detail, limits.DETAIL_CHARACTERS)
            verdict = msgspec.structs.replace(verdict, detail=detail)
        samples = interned(tuple(merging))
        self._record(
            key, Judgement(verdict, samples, judgement.superseded, judgement.replicas), lines
        )

    def _record(self, key: Key, judgement: Judgement | None, lines: dict[Family, bytes]) -> None:
        earlier = self._judgements.pop(key, None)
        if judgement:
            self._judgements[key] = judgement
        old, new = earlier.samples if earlier else (), judgement.samples if judgement else ()
        if old != new:
            self.exposition.count(old, -1)
            self.exposition.count(new, 1)
        self.exposition.set_lines(key, lines)

    def _summarize(self) -> None:
        summary = Summary()
        try:
            if self.system.summarize:
                summary = self._view.track(_SUMMARY, self.system.summarize, self._view)
        except Exception as error:
            self._log_once(error, "the summary")
            summary = Summary(warnings=[f"the exporter failed on {self.system.title}: {error!r}"])
        self.warnings = summary.warnings
        self.exposition.set_lines(_SUMMARY, render(_SUMMARY, summary.samples))

    def _log_once(self, error: Exception, subject: str) -> None:
        if type(error) not in self._logged:
            self._logged.add(type(error))
            log.error("failed to judge %s of %s", subject, self.system.name, exc_info=error)

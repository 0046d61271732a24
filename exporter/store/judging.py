"""Calls a system's own functions, so that whatever they do wrong costs only one object."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias, TypeVar

import msgspec

from exporter.exposition.lines import Lines, label_name, render
from exporter.model import (
    Family,
    Judgement,
    NeededBy,
    Object,
    Problem,
    Resource,
    Sample,
    State,
    Summary,
    System,
    limits,
    unknown,
    unreadable,
)
from exporter.model.families import IGNORED, LABELS, OBJECTS, PROGRESS, STATE
from exporter.model.resources import Stream, Unread
from exporter.store.namespace_labels import inherited_labels
from exporter.store.unchecked import without_checks
from exporter.store.view import TrackingView
from exporter.util.caches import SizedCache
from exporter.util.text import clipped

log = logging.getLogger(__name__)

T = TypeVar("T")

# Of the judgement's samples only those that merge are left. The others have become lines.
Rendered: TypeAlias = tuple[Judgement, Lines]


@cache
def as_exported(family: Family, object_labels: tuple[str, ...]) -> Family:
    if not family.carries_object_labels:
        return family
    return replace(family, labels=family.labels + tuple(map(label_name, object_labels)))


def _checked(merging: tuple[Sample, ...]) -> tuple[Sample, ...]:
    render(merging)  # A bad one raises here, and not later in every scrape.
    return merging


# Most objects give the same, which is then checked and kept once.
_MERGING = SizedCache(_checked)


class Judge:
    def __init__(self, system: System, view: TrackingView, object_labels: tuple[str, ...]) -> None:
        # The unread streams that objects need whatever their verdicts ask of the view.
        self.missed_by_all: dict[Stream, Unread] = {}
        self._system = system
        self._view = view
        self._object_labels = object_labels
        self._declared = frozenset(system.families)
        self._logged: set[type[Exception]] = set()

    def judge(self, resource: Resource[Any], kind_label: str, subject: Object) -> Rendered | None:
        try:
            judgement = self._decide(resource, subject)
            return self._render(kind_label, subject, judgement) if judgement else None
        except Exception as error:
            self._log_once(error, f"{kind_label}/{subject.metadata.name}")
            verdict = unknown("InternalError", f"the exporter failed to judge it: {error!r}")
            return self._render(kind_label, subject, Judgement(verdict))

    def summarize(self) -> tuple[Summary, Lines]:
        try:
            summary = self._system.summarize(self._view)
            self._check_declared(summary.samples)
            return summary, render(summary.samples)
        except Exception as error:
            self._log_once(error, "the summary")
            detail = f"the exporter failed on {self._system.title}: {error!r}"
            return Summary(problems=[Problem("InternalError", detail)]), {}

    def guarded(self, function: Callable[..., T], *arguments: object) -> T | None:
        try:
            return function(*arguments)
        except Exception as error:
            self._log_once(error, "the details")
            return None

    def _decide(self, resource: Resource[Any], subject: Object) -> Judgement | None:
        if subject.fault and not subject.judged_when_unreadable:
            return Judgement(unreadable(subject, self._system.reasons.unreadable))
        judgement = self._system.reads.judged[resource](subject, self._view)
        if judgement is None:
            return None
        if _has_too_many(judgement.samples):
            limit = f"it has more series than the limit of {limits.SERIES_PER_OBJECT}"
            return Judgement(unknown("TooManySeries", limit))
        self._check_declared(judgement.samples)
        if self._view.missed_reads or self.missed_by_all:
            return self._with_missed_reads(resource, subject, judgement)
        return judgement

    def _with_missed_reads(
        self, resource: Resource[Any], subject: Object, judgement: Judgement
    ) -> Judgement:
        if judgement.verdict.state is not State.CONVERGED or judgement.superseded:
            return judgement
        missed = set(self._view.missed_reads)
        # An operator's workload is read for such a check, and does not need one itself.
        if not is_needed_by_all(resource):
            missed |= {each for each in self.missed_by_all.items() if _is_for(each[0], subject)}
        verdict = without_checks(judgement.verdict, missed, self._view.settings)
        return msgspec.structs.replace(judgement, verdict=verdict)

    def _check_declared(self, samples: Sequence[Sample]) -> None:
        for family, _, _ in samples:
            if family not in self._declared:
                raise ValueError(f"{family.name} is not among the system's families")

    def _render(self, kind_label: str, subject: Object, judgement: Judgement) -> Rendered:
        system, verdict, metadata = self._system.name, judgement.verdict, subject.metadata
        merging: list[Sample] = []
        plain: list[Sample] = []
        for each in judgement.samples:
            family, value, _ = each
            if value is None or family.carries_object_labels:
                continue
            (merging if family.merge else plain).append(each)
        ignored = (
            subject.ignores(verdict.reason) if judgement.ignored is None else judgement.ignored
        )
        own: list[Sample] = [
            (STATE, 1, (system, verdict.state, verdict.reason)),
            (PROGRESS, verdict.progress, (system,)),
            (IGNORED, 1 if ignored else None, (system,)),
            *plain,
        ]
        inherited = None
        if keys := self._object_labels:
            inherited = inherited_labels(subject, keys, self._view) or None
            chosen = {**(metadata.labels or {}), **(inherited or {})}
            values = [chosen.get(key, "") for key in keys]
            own += [
                as_exported(family, keys)(value, *labels, *values)
                for family, value, labels in (LABELS(1, system), *judgement.samples)
                if family.carries_object_labels
            ]
        if judgement.superseded:  # It may still speak for something else, such as its target.
            own = [each for each in own if not each[0].per_object]
        else:
            merging.append((OBJECTS, 1, (system, kind_label, verdict.state)))
        lines = render(own, (kind_label, metadata.namespace, metadata.name)) if own else {}
        if len(verdict.detail) > limits.DETAIL_CHARACTERS:
            detail = clipped(verdict.detail, limits.DETAIL_CHARACTERS)
            verdict = msgspec.structs.replace(verdict, detail=detail)
        samples = _MERGING[tuple(merging)]
        needs = () if judgement.superseded or verdict.state is State.CONVERGED else judgement.needs
        kept = msgspec.structs.replace(
            judgement,
            verdict=verdict,
            samples=samples,
            ignored=ignored,
            needs=needs,
            inherited_labels=inherited,
        )
        return kept, lines

    def _log_once(self, error: Exception, subject: str) -> None:
        if type(error) not in self._logged:
            self._logged.add(type(error))
            log.error("failed to judge %s of %s", subject, self._system.name, exc_info=error)


def is_needed_by_all(resource: Resource[Any]) -> bool:
    return bool(resource.check and resource.check.needed_by is not NeededBy.READERS)


def _is_for(stream: Stream, subject: Object) -> bool:
    check = stream.resource.check
    is_local = check and check.needed_by is NeededBy.NAMESPACE
    return not is_local or stream.namespace in ("", subject.metadata.namespace)


def _has_too_many(samples: Sequence[Sample]) -> bool:
    limit = limits.SERIES_PER_OBJECT
    return len(samples) > limit and sum(value is not None for _, value, _ in samples) > limit

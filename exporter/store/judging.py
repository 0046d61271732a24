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
    Object,
    Resource,
    Sample,
    Summary,
    System,
    View,
    limits,
    unknown,
    unreadable,
)
from exporter.model.families import IGNORED, LABELS, OBJECTS, PROGRESS, STATE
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
    def __init__(self, system: System, view: View, object_labels: tuple[str, ...]) -> None:
        self._system = system
        self._view = view
        self._object_labels = object_labels
        self._declared = frozenset(system.families)
        self._logged: set[type[Exception]] = set()

    def judge(self, resource: Resource[Any], kind_label: str, subject: Object) -> Rendered:
        try:
            return self._render(kind_label, subject, self._decide(resource, subject))
        except Exception as error:
            self._log_once(error, f"{kind_label}/{subject.metadata.name}")
            verdict = unknown("InternalError", f"the exporter failed to judge it: {error!r}")
            return self._render(kind_label, subject, Judgement(verdict))

    def summarize(self) -> tuple[Summary, Lines]:
        try:
            summary = self._system.summarize(self._view) if self._system.summarize else Summary()
            self._check_declared(summary.samples)
            return summary, render(summary.samples)
        except Exception as error:
            self._log_once(error, "the summary")
            return Summary(warnings=[f"the exporter failed on {self._system.title}: {error!r}"]), {}

    def guarded(self, function: Callable[..., T], *arguments: object) -> T | None:
        try:
            return function(*arguments)
        except Exception as error:
            self._log_once(error, "the details")
            return None

    def _decide(self, resource: Resource[Any], subject: Object) -> Judgement:
        if subject.fault and not resource.judge_unreadable:
            return Judgement(unreadable(subject, self._system.unreadable_reason))
        judgement = self._system.judged[resource](subject, self._view)
        if _has_too_many(judgement.samples):
            limit = f"it has more series than the limit of {limits.SERIES_PER_OBJECT}"
            return Judgement(unknown("TooManySeries", limit))
        self._check_declared(judgement.samples)
        return judgement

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
        lines: Lines = {}
        ignored = subject.ignores(verdict.reason)
        if not judgement.superseded:
            merging.append((OBJECTS, 1, (system, kind_label, verdict.state)))
            own: list[Sample] = [
                (STATE, 1, (system, verdict.state, verdict.reason)),
                (PROGRESS, verdict.progress, (system,)),
                (IGNORED, 1 if ignored else None, (system,)),
                *plain,
            ]
            if keys := self._object_labels:
                values = [(metadata.labels or {}).get(key, "") for key in keys]
                own += [
                    as_exported(family, keys)(value, *labels, *values)
                    for family, value, labels in (LABELS(1, system), *judgement.samples)
                    if family.carries_object_labels
                ]
            lines = render(own, (kind_label, metadata.namespace, metadata.name))
        if len(verdict.detail) > limits.DETAIL_CHARACTERS:
            detail = clipped(verdict.detail, limits.DETAIL_CHARACTERS)
            verdict = msgspec.structs.replace(verdict, detail=detail)
        samples = _MERGING[tuple(merging)]
        kept = msgspec.structs.replace(judgement, verdict=verdict, samples=samples, ignored=ignored)
        return kept, lines

    def _log_once(self, error: Exception, subject: str) -> None:
        if type(error) not in self._logged:
            self._logged.add(type(error))
            log.error("failed to judge %s of %s", subject, self._system.name, exc_info=error)


def _has_too_many(samples: Sequence[Sample]) -> bool:
    limit = limits.SERIES_PER_OBJECT
    return len(samples) > limit and sum(value is not None for _, value, _ in samples) > limit

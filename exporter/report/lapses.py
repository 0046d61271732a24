"""Finds each interval in which an object was not converged, or in which no exporter saw it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from exporter.model.shapes import rfc3339
from exporter.report.errors import ReportError
from exporter.report.prometheus import Prometheus, Slots

LABELS = ("cluster", "system", "kind", "namespace", "name", "state", "reason")
UNSEEN = "unseen"
# What is known of a system in one slot.
_ABSENT, _STALE, _CURRENT = 0, 1, 2
_UNSEEN_REASONS = {_ABSENT: "NoExporter", _STALE: "WatchDown"}
# One of several jobs is missed for as long as ConvergenceExporterAbsent warns of it.
_JOB_MISSED_SECONDS = 86_400


class Lapse(NamedTuple):
    start: int
    end: int
    cluster: str
    system: str
    # These three are "" where a whole system was not seen.
    kind: str
    namespace: str
    name: str
    state: str
    reason: str
    # Whether it lasts to the end of the range.
    ongoing: bool


def find_lapses(prometheus: Prometheus, slots: Slots, wanted: Mapping[str, str]) -> list[Lapse]:
    """`wanted` has values for any of LABELS. Raises ReportError."""
    sightings = _sightings(prometheus, slots, wanted)
    if not sightings:
        since = f"between {rfc3339(slots.start)} and {rfc3339(slots.time_of(slots.number))}"
        raise ReportError(f"Prometheus holds no object of a chosen cluster and system {since}")
    runs = [*_unconverged(prometheus, slots, wanted, sightings), *_unseen(sightings)]
    return sorted(
        Lapse._make((slots.time_of(first), slots.time_of(end), *labels, end == slots.number))
        for labels, first, end in runs
    )


class _Run(NamedTuple):
    labels: tuple[str, ...]
    first: int
    end: int


def _unconverged(
    prometheus: Prometheus,
    slots: Slots,
    wanted: Mapping[str, str],
    sightings: Mapping[tuple[str, str], bytes],
) -> Iterator[_Run]:
    matchers = ['state!="converged"', *_matchers(wanted, {*LABELS} - {"namespace"})]
    places: list[list[str]] = [[]]
    if "namespace" in wanted:  # Where labels are not honoured, an object's own has another name.
        name = _quoted(wanted["namespace"])
        places = [[f"namespace={name}", 'exported_namespace=""'], [f"exported_namespace={name}"]]
    states = " or ".join(_within("max", "state", slots, [*matchers, *each]) for each in places)
    query = f"group by ({', '.join(LABELS)}, exported_namespace) ({states})"
    latest: dict[tuple[str, ...], _Run] = {}
    for metric, values in prometheus.series(query, slots):
        own = metric | {
            "namespace": metric.get("exported_namespace") or metric.get("namespace", "")
        }
        labels = tuple(own.get(each, "") for each in LABELS)
        for slot in values:
            run = latest.get(labels)
            if run and (run.end == slot or _is_between_scrapes(run, slot, sightings)):
                latest[labels] = run._replace(end=slot + 1)
            else:
                yield from filter(None, [run])
                latest[labels] = _Run(labels, slot, slot + 1)
    yield from latest.values()


def _is_between_scrapes(run: _Run, slot: int, sightings: Mapping[tuple[str, str], bytes]) -> bool:
    """Scrapes that are a step apart may just miss one slot."""
    seen = sightings.get((run.labels[0], run.labels[1]))
    return slot == run.end + 1 and bool(seen and seen[run.end] == _ABSENT)


def _unseen(sightings: Mapping[tuple[str, str], bytes]) -> Iterator[_Run]:
    for place, seen in sightings.items():
        for found in re.finditer(rb"\x00+|\x01+", seen):
            what = found[0][0]
            if what == _STALE or len(found[0]) > 1:  # One slot may lie between two scrapes.
                labels = (*place, "", "", "", UNSEEN, _UNSEEN_REASONS[what])
                yield _Run(labels, *found.span())


def _sightings(
    prometheus: Prometheus, slots: Slots, wanted: Mapping[str, str]
) -> dict[tuple[str, str], bytes]:
    """For each cluster and system that ever had an object, what is known in each slot."""
    jobs: dict[tuple[str, str], dict[str, bytearray]] = {}
    occupied = set()
    for metric, values in prometheus.series(_sightings_query(slots, wanted), slots):
        place = (metric.get("cluster", ""), metric.get("system", ""))
        own, job = jobs.setdefault(place, {}), metric.get("job", "")
        if job not in own:
            own[job] = bytearray(slots.number)
        for slot, value in values.items():
            own[job][slot] = _CURRENT if int(value) & 1 else _STALE
        if any(value >= 2 for value in values.values()):
            occupied.add(place)
    missed = _JOB_MISSED_SECONDS // slots.step
    return {place: _of_all(list(jobs[place].values()), missed) for place in occupied}


def _of_all(jobs: Sequence[bytearray], missed: int) -> bytes:
    """Jobs share a system's namespaces, so the worst counts, of those that are in service."""
    spans = [
        range(len(each) - len(each.lstrip(b"\0")), len(each.rstrip(b"\0")) + missed)
        for each in jobs
    ]
    return bytes(
        min((job[slot] for job, span in zip(jobs, spans, strict=True) if slot in span), default=0)
        for slot in range(len(jobs[0]))
    )


def _sightings_query(slots: Slots, wanted: Mapping[str, str]) -> str:
    """1 if some replica was current, plus 2 if the system had an object."""
    place, job = _matchers(wanted, {"cluster", "system"}), "cluster, job, system"
    objects = _within("max", "objects", slots, place)
    not_installed = f"{_within('max', 'system_installed', slots, place)} == 0"
    reporting = f"group by ({job}, instance) ({objects} or {not_installed})"
    discovery = _within("min", "discovery_up", slots, _matchers(wanted, {"cluster"}))
    current = (
        f"{reporting} unless on ({job}, instance) {_within('min', 'watch_up', slots, place)} == 0 "
        f"unless on (cluster, job, instance) {discovery} == 0"
    )
    zero = f"0 * group by ({job}) ({reporting})"
    parts = (f"group by ({job}) ({current})", f"2 * group by ({job}) ({objects} > 0)")
    return " + ".join(f"({each} or {zero})" for each in parts)


def _within(taking: str, family: str, slots: Slots, matchers: Sequence[str]) -> str:
    return f"{taking}_over_time(convergence_{family}{{{', '.join(matchers)}}}[{slots.step}s])"


def _matchers(wanted: Mapping[str, str], names: set[str]) -> list[str]:
    return [f"{name}={_quoted(value)}" for name, value in wanted.items() if name in names]


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)

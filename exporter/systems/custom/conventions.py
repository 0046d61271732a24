"""The table from any object to its verdict. docs/systems/custom.md shows it."""

from collections.abc import Callable

from exporter.model import Object, Verdict, converged, degraded, failed, progressing, unknown
from exporter.model.projection import Projection
from exporter.model.shapes import parse_time
from exporter.systems.custom import hints, status_fields
from exporter.systems.custom.objects import Plain
from exporter.systems.custom.status_fields import GOOD, mapping, says

FIELDS = (
    *status_fields.EARLY_FIELDS,
    *status_fields.CONDITION_FIELDS,
    ("spec", "replicas"),
    *(("status", f"{word}Replicas") for word in ("updated", "available", "ready")),
)


def project(plain: Plain) -> Plain:
    return Projection({*FIELDS, *hints.fields_of(mapping(plain, "status"))})(plain)


def decide(subject: Object, plain: Plain) -> tuple[Verdict, int | None]:
    """The verdict, and since when it holds if the status says so."""
    if subject.metadata.deletion_timestamp:
        return status_fields.TERMINATING, None
    if suspended := status_fields.why_suspended(plain):
        return progressing("Paused", suspended), None
    if stale := status_fields.why_stale(subject.metadata.generation, plain):
        return progressing("StatusStale", stale), None
    spec, status = mapping(plain, "spec"), mapping(plain, "status")
    if not status:
        return status_fields.NO_STATUS, None
    conditions = status_fields.conditions(status)
    good = [each for each in conditions if each["type"] in GOOD]
    desired, updated = _count(spec, "replicas"), _count(status, "updatedReplicas")
    available = _count(status, "availableReplicas")
    available = _count(status, "readyReplicas") if available is None else available
    progress = None
    if desired is not None and available is not None:
        progress = min(available / desired, 1) if desired else 1

    if found := _first(conditions, _is_final):
        is_stalled = found["type"] == "Stalled"  # It may say no more than that retries have ended.
        why = [says(c) for c in good if is_stalled and c["status"] == "False"]
        return failed("Failed", "; ".join([says(found), *why]), progress), _since(found)
    if found := _first(conditions, _is_bad):
        return degraded("Degraded", says(found), progress), _since(found)
    if found := _first(good, lambda each: each["status"] == "False"):
        return degraded("NotReady", says(found), progress), _since(found)
    if found := _first(conditions, _is_under_way):
        return progressing("Reconciling", says(found), progress), _since(found)
    if desired is not None and available is not None:
        count = f"{available} of {desired} replicas available"
        if available < desired:
            return degraded("PartiallyAvailable", count, progress), None
        if updated is not None and updated < desired:
            return progressing("RollingOut", f"{count}, {updated} updated", progress), None
    generation = subject.metadata.generation
    if hinted := hints.decide(status, conditions, generation, has_good_condition=bool(good)):
        return hinted, None
    if good:
        return converged("Ready", says(good[0])), None
    cause = "it has no Ready condition or the like, so its kind needs a rule"
    return unknown("NoConvention", f"{cause}: write `current` for it in a --rules file"), None


def _count(holder: Plain, field: str) -> int | None:
    value = holder.get(field)
    return value if type(value) is int and value >= 0 else None


def _first(conditions: list[Plain], matches: Callable[[Plain], bool]) -> Plain | None:
    return next(filter(matches, conditions), None)


def _is_final(condition: Plain) -> bool:
    said = (condition["type"], condition["status"])
    if said == ("Progressing", "False"):
        return condition.get("reason") == "ProgressDeadlineExceeded"
    return said in (("Stalled", "True"), ("Failed", "True"))


def _is_bad(condition: Plain) -> bool:
    return bool(condition["status"] == "True" and condition["type"].endswith(hints.BAD_ENDINGS))


def _is_under_way(condition: Plain) -> bool:
    name, status = condition["type"], condition["status"]
    return (name, status) == ("Reconciling", "True") or (name in GOOD and status == "Unknown")


def _since(condition: Plain) -> int | None:
    return parse_time(condition.get("lastTransitionTime"))

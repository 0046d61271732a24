"""The table from any object to its verdict. docs/systems/custom.md shows it.

Operators are untidy, so a field of another type is passed over and spoils nothing else.
"""

from collections.abc import Callable
from typing import Any

from exporter.model import (
    Object,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
)
from exporter.model.shapes import parse_time
from exporter.systems.custom.objects import Dated, Plain

_GOOD = frozenset(
    {
        *("Ready", "Available", "Healthy", "Synced", "Succeeded", "Complete", "Completed"),
        *("Established", "Installed", "Accepted", "Programmed", "Reconciled", "ResolvedRefs"),
        "Valid",
    }
)
_BAD_ENDINGS = ("Degraded", "Failure", "Error", "Failed")
# Passing over a `false` that is spelled another way would make a failed object converged.
_STATUSES = {"true": "True", "false": "False"}

NO_STATUS = progressing("NoStatus", "the operator has not reported on it"), None

# What `before_status` reads, and what `decide` does.
_CONDITIONS = ("status", "conditions")
EARLY_FIELDS = (
    *(("spec", name) for name in ("suspend", "paused")),
    ("status", "observedGeneration"),
    *((*_CONDITIONS, name) for name in ("type", "status", "observedGeneration")),
)
FIELDS = (
    *EARLY_FIELDS,
    ("spec", "replicas"),
    *(("status", f"{word}Replicas") for word in ("updated", "available", "ready")),
    *((*_CONDITIONS, name) for name in ("reason", "message", "lastTransitionTime")),
)


def decide(subject: Object, plain: Plain) -> Dated:
    if early := before_status(subject, plain):
        return early
    spec, status = _mapping(plain, "spec"), _mapping(plain, "status")
    if not status:
        return NO_STATUS
    conditions = _conditions(status)
    good = [each for each in conditions if each["type"] in _GOOD]
    desired, updated = _count(spec, "replicas"), _count(status, "updatedReplicas")
    available = _count(status, "availableReplicas")
    available = _count(status, "readyReplicas") if available is None else available
    progress = None
    if desired is not None and available is not None:
        progress = min(available / desired, 1) if desired else 1

    if found := _first(conditions, _is_final):
        return failed("Failed", _says(found), progress), _since(found)
    if found := _first(conditions, _is_bad):
        return degraded("Degraded", _says(found), progress), _since(found)
    if found := _first(good, lambda each: each["status"] == "False"):
        return degraded("NotReady", _says(found), progress), _since(found)
    if found := _first(conditions, _is_under_way):
        return progressing("Reconciling", _says(found), progress), _since(found)
    if desired is not None and available is not None:
        count = f"{available} of {desired} replicas available"
        if available < desired:
            return degraded("PartiallyAvailable", count, progress), None
        if updated is not None and updated < desired:
            return progressing("RollingOut", f"{count}, {updated} updated", progress), None
    if good:
        return converged("Ready", _says(good[0])), None
    cause = "it has no Ready condition or the like, so its kind needs a rule"
    return unknown("NoConvention", f"{cause}: write `current` for it in a --rules file"), None


def before_status(subject: Object, plain: Plain) -> Dated | None:
    """The rows that come before a rule's expressions too."""
    spec = _mapping(plain, "spec")
    if subject.metadata.deletion_timestamp:
        return progressing("Terminating", "it is being deleted"), None
    for field in ("suspend", "paused"):
        if spec.get(field) is True:
            return progressing("Paused", f"spec.{field} is true"), None
    generation = subject.metadata.generation
    if generation < 2:  # No status can be about an earlier one.
        return None
    status = _mapping(plain, "status")
    for holder in (status, *(each for each in _conditions(status) if each["type"] in _GOOD)):
        if 0 < (observed := _observed(holder)) < generation:
            detail = f"the status is about generation {observed} of {generation}"
            return progressing("StatusStale", detail), None
    return None


def _mapping(plain: Plain, field: str) -> Plain:
    value = plain.get(field)
    return value if isinstance(value, dict) else {}


def _count(holder: Plain, field: str) -> int | None:
    value = holder.get(field)
    return value if type(value) is int and value >= 0 else None


def _observed(holder: Plain) -> int:
    """Some operators write the number as text, and some write a hash."""
    text = str(holder.get("observedGeneration"))
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 20 else 0


def _conditions(status: Plain) -> list[Plain]:
    listed: Any = status.get("conditions")
    return [
        each | {"status": _STATUSES.get(str(each["status"]).lower(), "Unknown")}
        for each in (listed if isinstance(listed, list) else ())
        if isinstance(each, dict)
        and isinstance(each.get("type"), str)
        and isinstance(each.get("status"), str | bool)
        and each["status"] != ""
    ]


def _first(conditions: list[Plain], matches: Callable[[Plain], bool]) -> Plain | None:
    return next(filter(matches, conditions), None)


def _is_final(condition: Plain) -> bool:
    said = (condition["type"], condition["status"])
    if said == ("Progressing", "False"):
        return condition.get("reason") == "ProgressDeadlineExceeded"
    return said in (("Stalled", "True"), ("Failed", "True"))


def _is_bad(condition: Plain) -> bool:
    return bool(condition["status"] == "True" and condition["type"].endswith(_BAD_ENDINGS))


def _is_under_way(condition: Plain) -> bool:
    name, status = condition["type"], condition["status"]
    return (name, status) == ("Reconciling", "True") or (name in _GOOD and status == "Unknown")


def _says(condition: Plain) -> str:
    texts = (condition.get(field) for field in ("reason", "message"))
    sentence = f"{condition['type']} is {condition['status']}"
    return quoting(sentence, *(text for text in texts if isinstance(text, str)))


def _since(condition: Plain) -> int | None:
    return parse_time(condition.get("lastTransitionTime"))

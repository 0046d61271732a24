"""Reads what most operators' objects have in common.

Operators are untidy, so a field of another type is passed over and spoils nothing else.
"""

from typing import Any

from exporter.model import progressing, quoting
from exporter.systems.custom.objects import Plain

GOOD = frozenset(
    {
        *("Ready", "Available", "Healthy", "Synced", "Succeeded", "Complete", "Completed"),
        *("Established", "Installed", "Accepted", "Programmed", "Reconciled", "ResolvedRefs"),
        "Valid",
    }
)
# Passing over a `false` that is spelled another way would make a failed object converged.
_STATUSES = {"true": "True", "false": "False"}

TERMINATING = progressing("Terminating", "it is being deleted")
NO_STATUS = progressing("NoStatus", "the operator has not reported on it")

_CONDITIONS = ("status", "conditions")
# What `why_suspended` and `why_stale` read.
EARLY_FIELDS = (
    *(("spec", name) for name in ("suspend", "paused")),
    ("status", "observedGeneration"),
    *((*_CONDITIONS, name) for name in ("type", "status", "observedGeneration")),
)
CONDITION_FIELDS = tuple((*_CONDITIONS, n) for n in ("reason", "message", "lastTransitionTime"))


def why_suspended(plain: Plain) -> str:
    spec = mapping(plain, "spec")
    return next((f"spec.{f} is true" for f in ("suspend", "paused") if spec.get(f) is True), "")


def why_stale(generation: int, plain: Plain, *, as_flux: bool = False) -> str:
    """Flux takes any other number for stale. Some operators leave 0 there for ever."""
    status = mapping(plain, "status")
    observed = status.get("observedGeneration")
    if generation and type(observed) is int and observed != generation and (observed or as_flux):
        return f"the status is about generation {observed} of {generation}"
    if generation < 2:  # No status can be about an earlier one.
        return ""
    for holder in (status, *(each for each in conditions(status) if each["type"] in GOOD)):
        if is_earlier(holder, generation):
            return f"the status is about generation {holder['observedGeneration']} of {generation}"
    return ""


def is_earlier(holder: Plain, generation: int) -> bool:
    """Some operators write the number as text, and some write a hash."""
    text = str(holder.get("observedGeneration"))
    return text.isascii() and text.isdecimal() and len(text) < 20 and 0 < int(text) < generation


def mapping(plain: Plain, field: str) -> Plain:
    value = plain.get(field)
    return value if isinstance(value, dict) else {}


def conditions(holder: Plain) -> list[Plain]:
    listed: Any = holder.get("conditions")
    return [
        each | {"status": _STATUSES.get(str(each["status"]).lower(), "Unknown")}
        for each in (listed if isinstance(listed, list) else ())
        if isinstance(each, dict)
        and isinstance(each.get("type"), str)
        and isinstance(each.get("status"), str | bool)
        and each["status"] != ""
    ]


def texts_of(condition: Plain) -> list[str]:
    texts = (condition.get(field) for field in ("reason", "message"))
    return [text for text in texts if isinstance(text, str)]


def says(condition: Plain) -> str:
    return quoting(f"{condition['type']} is {condition['status']}", *texts_of(condition))

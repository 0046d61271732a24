"""Signs of trouble in a status that follows no convention, or says Ready. None says "well"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from exporter.model import State, Verdict, degraded, progressing, quoting
from exporter.model.resources import FieldPath
from exporter.systems.custom import status_fields
from exporter.systems.custom.objects import Plain
from exporter.systems.custom.status_fields import GOOD, says

BAD_ENDINGS = ("Degraded", "Failure", "Error", "Failed")
_NEGATIVE_ENDINGS = ("NotReady", "Unhealthy", "Invalid", "Conflicted", "ErrorOccurred")
_GOOD_ENDINGS = (*GOOD, "Synchronized", "Applied", "Admitted", "Deployed")
_ERROR_FIELDS = ("error", "errorMessage", "failureMessage", "failureReason")
_OUTDATED = ("last", "previous")
_WORD = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_UNWELL = re.compile(
    r"\b(failed|failure|failing|error|errored|err|invalid|degraded|unhealthy|unavailable|rejected"
    r"|red|yellow|warn)\b"
)
_UNDER_WAY = re.compile(
    r"\b(pending|progressing|provisioning|creating|initializing|deploying|installing|updating"
    r"|upgrading|reconciling|starting|stopping|restarting|waiting|scaling|in progress)\b"
)
# A state is a word or a sentence. Longer text is a log, whose words prove nothing.
_LONGEST_STATE = 1_000


def decide(
    status: Plain, conditions: list[Plain], generation: int, *, has_good_condition: bool
) -> Verdict | None:
    found = [
        *(degraded("Degraded", says(each)) for each in conditions if _is_negative(each)),
        *_from_state_fields(status, "status"),
        *_from_entries(status, generation),
        *(() if has_good_condition else _without_good_condition(status, conditions)),
    ]
    return next((each for each in found if each.state is State.DEGRADED), next(iter(found), None))


def fields_of(status: Plain) -> Iterator[FieldPath]:
    """Those of this status that `decide` reads."""
    for name, value in status.items():
        if isinstance(value, str) and (_is_state_field(name) or name in _ERROR_FIELDS):
            yield "status", name
        elif isinstance(value, dict):
            states = (k for k, v in value.items() if isinstance(v, str) and _is_state_field(k))
            yield from (("status", name, each) for each in states)
        elif isinstance(value, list) and any(_conditions_of(each) for each in value):
            for field in ("type", "status", "reason", "message", "observedGeneration"):
                yield "status", name, "conditions", field


def _without_good_condition(status: Plain, conditions: list[Plain]) -> Iterator[Verdict]:
    for each in conditions:
        name = each["type"]
        is_good = name.endswith(_GOOD_ENDINGS) and not name.endswith("NotReady")
        if is_good and each["status"] == "False":
            if _state_in(str(each.get("reason"))) is State.PROGRESSING:
                yield progressing("Reconciling", says(each))
            else:
                yield degraded("NotReady", says(each))
    for field in _ERROR_FIELDS:
        if isinstance(text := status.get(field), str) and text:
            yield degraded("Degraded", quoting(f"status.{field} is set", text))
    for name, value in status.items():
        if isinstance(value, dict) and not name.startswith(_OUTDATED):
            yield from _from_state_fields(value, f"status.{name}")


def _from_state_fields(holder: Plain, place: str) -> Iterator[Verdict]:
    for name, value in holder.items():
        if isinstance(value, str) and _is_state_field(name):
            state, detail = _state_in(value), f"{place}.{name} is {value}"
            if state is State.DEGRADED:
                yield degraded("Degraded", detail)
            elif state:
                yield progressing("Reconciling", detail)


def _from_entries(status: Plain, generation: int) -> Iterator[Verdict]:
    for name, entries in status.items():
        for place, entry in enumerate(entries if isinstance(entries, list) else ()):
            for each in _conditions_of(entry):
                if status_fields.is_earlier(each, generation):
                    continue
                detail = f"in status.{name}[{place}], {says(each)}"
                is_good = each["type"] in GOOD or each["type"] == "Admitted"
                if _is_negative(each):
                    yield degraded("Degraded", detail)
                elif is_good and each["status"] == "False":
                    yield degraded("NotReady", detail)
                elif is_good and each["status"] == "Unknown":
                    yield progressing("Reconciling", detail)


def _conditions_of(entry: object) -> list[Plain]:
    return status_fields.conditions(entry) if isinstance(entry, dict) else []


def _is_negative(condition: Plain) -> bool:
    name = condition["type"]
    is_bad = name.endswith((*_NEGATIVE_ENDINGS, *BAD_ENDINGS)) or name.startswith("Invalid")
    return bool(is_bad and condition["status"] == "True")


def _is_state_field(name: str) -> bool:
    is_present = not name.startswith((*_OUTDATED, "desired", "target"))
    return is_present and name.lower().endswith(("phase", "state", "status", "health"))


def _state_in(text: str) -> State | None:
    return _state_in_words(text) if len(text) <= _LONGEST_STATE else None


@lru_cache(maxsize=256)
def _state_in_words(text: str) -> State | None:
    words = " ".join(_WORD.findall(text)).lower()
    if "no" in words.split():
        return None
    if _UNWELL.search(words):
        return State.DEGRADED
    if _UNDER_WAY.search(words):
        return State.PROGRESSING
    return State.DEGRADED if re.search(r"\bnot ready\b", words) else None

"""Times as Go's operators write them: durations, and the cron schedules that Velero accepts."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

_UNIT_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = re.compile(rf"([0-9]{{1,12}}(?:\.[0-9]{{0,12}})?)({'|'.join(_UNIT_SECONDS)})")
_NAMED = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
# By the field's place. In Go, a day with a step is no longer "any day", as it is in Debian's cron.
_ALL_DAYS = {2: "1-31", 4: "0-6"}


def duration_seconds(text: str) -> int:
    """Raises ValueError."""
    if text != "0" and (not text or _DURATION_PART.sub("", text)):
        raise ValueError(f"{text[:40]!r} is not a duration such as 90s or 1h30m")
    return int(sum(float(n) * _UNIT_SECONDS[unit] for n, unit in _DURATION_PART.findall(text)))


def next_run(schedule: str, after: int) -> int:
    """The first time of the schedule after that one. Raises ValueError."""
    from cronsim import CronSim, CronSimError  # late, since few clusters have a schedule

    words = schedule.split()
    try:
        has_zone = bool(words) and words[0].startswith(("TZ=", "CRON_TZ="))
        name = words.pop(0).partition("=")[2] if has_zone else ""
        zone = UTC if name in ("", "Local") else ZoneInfo(name)
        if words[:1] == ["@every"]:
            return after + max(duration_seconds("".join(words[1:])), 1)
        fields = _NAMED.get(" ".join(words), " ".join(words)).replace("?", "*").split()
        if len(fields) != 5:
            raise ValueError("it does not have five fields")
        for place, days in _ALL_DAYS.items():
            fields[place] = re.sub(r"\*(?=/(?!1$))", days, fields[place])
        fields[4] = re.sub(r"(?<![-\w])(\w+)/", r"\1-6/", fields[4])  # Go has no day 7.
        return int(next(CronSim(" ".join(fields), datetime.fromtimestamp(after, zone))).timestamp())
    except (CronSimError, KeyError, OSError, StopIteration, ValueError) as error:
        cause = str(error) or "it never comes"
        raise ValueError(f"the schedule {schedule[:100]!r} cannot be followed: {cause}") from None

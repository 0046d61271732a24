"""Lapses as a table, as JSON and as CSV."""

import csv
import io
import re
from collections.abc import Sequence

import msgspec

from exporter.model.shapes import rfc3339
from exporter.report.lapses import LABELS, UNSEEN, Lapse
from exporter.report.prometheus import Slots
from exporter.util.text import counted, duration, json_safe, printable

_FIELDS = ("start", "end", "seconds", "ongoing", *LABELS)
# A spreadsheet would run the first as a formula, and turn the second into a number or a date.
_NOT_TEXT = re.compile(r"[=+\-@\s].*|[0-9][-+0-9.:/eE]*")


def as_json(lapses: Sequence[Lapse], slots: Slots, warnings: Sequence[str]) -> str:
    document = {
        "start": rfc3339(slots.start),
        "end": rfc3339(slots.time_of(slots.number)),
        "stepSeconds": slots.step,
        "lapses": list(map(_fields, lapses)),
        "warnings": warnings,
    }
    return json_safe(msgspec.json.encode(document).decode()) + "\n"


def as_csv(lapses: Sequence[Lapse]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _FIELDS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for lapse in lapses:
        labels = {name: _as_text(printable(getattr(lapse, name))) for name in LABELS}
        writer.writerow(_fields(lapse) | labels | {"ongoing": "yes" if lapse.ongoing else "no"})
    return text.getvalue()


def as_table(lapses: Sequence[Lapse], slots: Slots) -> str:
    labels = LABELS if any(each.cluster for each in lapses) else LABELS[1:]
    rows = [["START", "END", "FOR", *map(str.upper, labels)]] if lapses else []
    for each in lapses:
        end = "ongoing" if each.ongoing else rfc3339(each.end)
        cells = (printable(getattr(each, name) or "-") for name in labels)
        rows.append([rfc3339(each.start), end, duration(each.end - each.start), *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    unseen = sum(each.state == UNSEEN for each in lapses)
    summary = (
        f"{counted(len(lapses) - unseen, 'lapse')}, and {counted(unseen, 'interval')} that no "
        f"exporter saw, from {rfc3339(slots.start)} to {rfc3339(slots.time_of(slots.number))}"
    )
    return "\n".join([*lines, *[""] * bool(lines), summary, ""])


def _fields(lapse: Lapse) -> dict[str, object]:
    times = (rfc3339(lapse.start), rfc3339(lapse.end), lapse.end - lapse.start, lapse.ongoing)
    return dict(zip(_FIELDS, (*times, *(getattr(lapse, name) for name in LABELS)), strict=True))


def _as_text(cell: str) -> str:
    """Some spreadsheets split at a semicolon, whatever the quotes, and so begin a cell there."""
    guarded = re.sub(r"(?<=;)(?=\s*[=+\-@])", "'", cell)
    return f"'{guarded}" if _NOT_TEXT.fullmatch(cell) else guarded

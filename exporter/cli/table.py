"""The answer as a table for a terminal."""

from collections import Counter

import click

from exporter.cli.outcome import Outcome
from exporter.model import State
from exporter.store import Row
from exporter.text import counted, printable

_HEADINGS = ("STATE", "KIND", "NAMESPACE", "NAME", "PROGRESS", "REASON")
_COLOURS = {
    State.FAILED: "red",
    State.DEGRADED: "yellow",
    State.UNKNOWN: "magenta",
    State.PROGRESSING: "blue",
    State.CONVERGED: "green",
}


def table(rows: list[Row]) -> list[str]:
    """A problem's detail goes under its row, where a long error does not break the columns."""
    if not rows:
        return []
    cells = [_cells(row) for row in rows]
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *cells, strict=True)]
    lines = ["  ".join(map(str.ljust, _HEADINGS, widths)).rstrip()]
    for row, texts in zip(rows, cells, strict=True):
        state, *others = map(str.ljust, texts, widths)
        lines.append("  ".join([click.style(state, _COLOURS[row.verdict.state]), *others]).rstrip())
        if row.verdict.state is not State.CONVERGED:
            lines.append(f"  └ {printable(row.verdict.detail)}")
    return [*lines, ""]


def _cells(row: Row) -> tuple[str, ...]:
    verdict = row.verdict
    reason = verdict.reason + " (superseded)" * row.superseded + " (ignored)" * row.ignored
    texts = (verdict.state, row.kind, row.namespace or "-", row.name, row.percent or "-", reason)
    return tuple(map(printable, texts))


def summary(outcome: Outcome) -> str:
    counts = Counter(r.verdict.state for r in outcome.rows if outcome.named or not r.superseded)
    others = [f"{counts[s]} {s}" for s in State if counts[s] and s is not State.CONVERGED]
    extras = {"missing": len(outcome.missing)}
    if not outcome.named:
        extras["ignored"] = sum(row.ignored and row.needs_attention for row in outcome.rows)
        extras["superseded"] = sum(row.superseded for row in outcome.rows)
    others += [f"{count} {word}" for word, count in extras.items() if count]
    if outcome.problems:
        others.append(counted(len(outcome.problems), "other problem"))
    if outcome.unread:
        others.append(f"{counted(len(outcome.unread), 'source')} could not be read")
    total = counted(counts.total() + len(outcome.missing), "object")
    return "; ".join([f"{counts[State.CONVERGED]} of {total} converged", *others])

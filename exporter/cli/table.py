"""The answer as text for a terminal. With no width, as in a pipe, no line is wrapped."""

import textwrap
from typing import NamedTuple

import click

from exporter.model import Section, State
from exporter.model.shapes import rfc3339
from exporter.store import JudgedObject, Store
from exporter.store.folding import Group
from exporter.util.text import duration, printable

_COLOURS = {
    State.FAILED: "red",
    State.DEGRADED: "yellow",
    State.UNKNOWN: "magenta",
    State.PROGRESSING: "blue",
    State.CONVERGED: "green",
}
# Before an object that stands under its cause.
_FOLDED = "↳ "
_STATE_WIDTH = max(map(len, State)) + 1


class Layout(NamedTuple):
    width: int | None
    has_contexts: bool = False
    # The present time for `-o wide`, and otherwise None.
    wide_at: float | None = None


def table(groups: list[Group], layout: Layout) -> list[str]:
    """A problem's detail goes under its row, where a long error does not break the columns."""
    if not groups:
        return []
    rows = [row for head, dependants in groups for row in (head, *dependants)]
    heads = {id(each.head) for each in groups}
    marks = ["" if id(row) in heads else _FOLDED for row in rows]
    width, cells = layout.width, [_cells(*each, layout) for each in zip(rows, marks, strict=True)]
    widths = [max(len(each), *(len(row[each]) for row in cells)) for each in cells[0]]
    if width and sum(widths) + 2 * (len(widths) - 1) > width:
        return [
            *(line for each in zip(rows, marks, strict=True) for line in _stacked(*each, layout)),
            "",
        ]
    lines = ["  ".join(map(str.ljust, cells[0], widths)).rstrip()]
    for row, mark, texts in zip(rows, marks, cells, strict=True):
        state, *others = map(str.ljust, texts.values(), widths)
        lines.append("  ".join([click.style(state, _COLOURS[row.verdict.state]), *others]).rstrip())
        if row.verdict.state is not State.CONVERGED or layout.wide_at is not None:
            lines += wrapped("  └ ", _detail(row, mark), width)
    return [*lines, ""]


def _detail(row: JudgedObject, mark: str) -> str:
    """A cause that is not in the table is named."""
    cause = row.cause if not mark else None
    where = f" in {cause.namespace}" if cause and cause.namespace else ""
    return row.verdict.detail + (
        f"; its cause is {cause.kind}/{cause.name}{where}" if cause else ""
    )


def _cells(row: JudgedObject, mark: str, layout: Layout) -> dict[str, str]:
    cells = {
        "STATE": row.verdict.state,
        **({"CONTEXT": row.context or ""} if layout.has_contexts else {}),
        "KIND": mark + row.kind,
        "NAMESPACE": row.namespace,
        "NAME": row.name,
        "PROGRESS": row.percent,
        "REASON": _reason(row),
    }
    if layout.wide_at is not None:
        cells["SYSTEM"] = row.system
        cells["SINCE"] = f"{duration(layout.wide_at - row.since)} ago" if row.since else ""
    return {heading: printable(text or "-") for heading, text in cells.items()}


def _reason(row: JudgedObject) -> str:
    return row.verdict.reason + " (superseded)" * row.superseded + " (ignored)" * row.ignored


def _stacked(row: JudgedObject, mark: str, layout: Layout) -> list[str]:
    """Where columns do not fit, names stay whole and the rest moves to the next line."""
    state, width = row.verdict.state, layout.width
    name = f"{row.context}: " * layout.has_contexts + f"{mark}{row.kind} {row.path}"
    first, *others = wrapped(" " * _STATE_WIDTH, name, width)
    lines = [click.style(state, _COLOURS[state]) + first[len(state) :], *others]
    if state is not State.CONVERGED or layout.wide_at is not None:
        standing = ", ".join(filter(None, (_reason(row), row.percent)))
        lines += wrapped("  └ ", f"{standing}: {_detail(row, mark)}", width)
    return lines


def wrapped(start: str, text: str, width: int | None) -> list[str]:
    if not width:
        return [start + printable(text)]
    wrapper = textwrap.TextWrapper(width, start, " " * len(start), break_on_hyphens=False)
    return wrapper.wrap(printable(text)) or [start]


def in_depth(row: JudgedObject, store: Store, width: int | None) -> list[str]:
    """What the object's page shows, but for its history. Commands are never wrapped."""
    verdict, explanation = row.verdict, store.explain(row)
    lines = []
    if verdict.state is State.CONVERGED:
        lines += wrapped("Detail:  ", verdict.detail, width)
    if row.since:
        word = "Began:" if row.since_is_start else "Since:"
        lines.append(f"{word}   {rfc3339(row.since)} ({duration(store.now - row.since)} ago)")
    if row.labels:
        lines += wrapped("Labels:  ", " ".join(map("=".join, row.labels.items())), width)
    if verdict.state is not State.CONVERGED:
        lines.append(f"Runbook: {store.runbook(row)}")
    for section in explanation.sections:
        lines += ["", *section_lines(section, store.now, width)]
    if verdict.state is not State.CONVERGED:
        lines += ["", "What to run next"]
        for command in explanation.commands:
            lines += [*wrapped("  # ", command.purpose, width), f"  {command.line}"]
    return [*lines, ""]


def section_lines(section: Section, now: float, width: int | None) -> list[str]:
    rows = [
        [f"{duration(now - c)} ago" if isinstance(c, int) else printable(c) for c in part.cells]
        for part in section.parts
    ]
    rows.insert(0, [heading.upper() for heading in section.headings])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = wrapped("", section.title, width)
    for state, (*cells, last) in zip([None, *(p.state for p in section.parts)], rows, strict=True):
        start = "  " + "".join(f"{c.ljust(w)}  " for c, w in zip(cells, widths, strict=False))
        if width and len(start) > width - 12:
            start, last = "  ", "  ".join([*cells, last])
        texts = map(str.rstrip, wrapped(start, last, width))
        lines += [click.style(text, _COLOURS[state]) if state else text for text in texts]
    return lines

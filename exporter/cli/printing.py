"""Prints what `check` found in the form that was asked for, and its progress while it waits."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

import click

from exporter.check.assessment import Assessment
from exporter.check.waiting import OnProgress
from exporter.cli.table import in_depth, table, wrapped
from exporter.exposition.blocks import as_text
from exporter.model import State
from exporter.util.text import json_safe, printable

_NARROWEST = 40
_CLEAR_LINE = "\r\x1b[K"


@contextlib.contextmanager
def progress_line() -> Iterator[OnProgress]:
    """Shows one line on a terminal, and takes it away again."""
    is_shown = False

    def show(seconds_left: float, assessment: Assessment) -> None:
        nonlocal is_shown
        if sys.stderr.isatty():
            line = printable(f"{seconds_left:.0f}s left: {assessment.first_blocker}")
            sys.stderr.write(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1])
            sys.stderr.flush()
            is_shown = True

    try:
        yield show
    finally:
        if is_shown:
            sys.stderr.write(_CLEAR_LINE)
            sys.stderr.flush()


def print_assessment(assessment: Assessment, form: str, *, problems_only: bool, deep: bool) -> None:
    answer = assessment.answer
    problems = [problem.detail for problem in answer.problems]
    rows = [r for r in answer.rows if not problems_only or r.verdict.state is not State.CONVERGED]
    if assessment.gave_up:
        click.echo(printable(assessment.gave_up), err=True)
    if form == "json":
        rows = [row for row in rows if not problems_only or assessment.counts(row)]
        click.echo(json_safe(replace(answer, rows=rows).as_json().decode()).encode())
        return
    print_lines("warning", answer.warnings)
    if form == "prometheus":
        print_lines("problem", problems)
        click.echo(b"".join(as_text(assessment.store.scrape())), nl=False)
        return
    on_terminal, rows = sys.stdout.isatty(), list(filter(assessment.counts, rows))
    has_width = on_terminal or "COLUMNS" in os.environ
    width = max(shutil.get_terminal_size().columns, _NARROWEST) if has_width else None
    # A terminal keeps the end of the output in view, so there the worst comes last.
    lines = table(rows[::-1] if on_terminal else rows, width)
    if deep and len(rows) == 1:
        lines += in_depth(rows[0], assessment.store, width)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    colour = False if os.environ.get("NO_COLOR") else None
    click.echo("".join(f"{line}\n" for line in lines), nl=False, color=colour)
    print_lines("problem", problems)
    click.echo("\n".join(wrapped("", assessment.summary, width)))


def print_lines(word: str, lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(f"{word}: {printable(line)}", err=True)

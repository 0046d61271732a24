"""Prints the assessment of `check` in the form that was asked for."""

import os
import shutil
import sys

import click

from exporter.check.assessment import Assessment
from exporter.cli.table import in_depth, summary, table, wrapped
from exporter.exposition.blocks import as_text
from exporter.model import State
from exporter.util.text import json_safe, printable

_NARROWEST = 40


def print_assessment(assessment: Assessment, form: str, *, problems_only: bool, deep: bool) -> None:
    rows = [
        r for r in assessment.rows if not problems_only or r.verdict.state is not State.CONVERGED
    ]
    if form == "json":
        rows = [row for row in rows if not problems_only or assessment.counts(row)]
        click.echo(json_safe(assessment.as_json(rows).decode()).encode())
        return
    if form == "prometheus":
        _print_lines("warning", assessment.notes)
        _print_faults(assessment)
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
    _print_lines("warning", assessment.notes)
    click.echo("".join(f"{line}\n" for line in lines), nl=False, color=colour)
    _print_faults(assessment)
    click.echo("\n".join(wrapped("", summary(assessment), width)))


def _print_faults(assessment: Assessment) -> None:
    _print_lines("warning", assessment.unread + assessment.missing)
    _print_lines("problem", assessment.problems)


def _print_lines(word: str, lines: list[str]) -> None:
    for line in lines:
        click.echo(f"{word}: {printable(line)}", err=True)

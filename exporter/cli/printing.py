"""Prints what `check` found in the form that was asked for."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace

import click

from exporter.check.assessment import Assessment, describe
from exporter.cli.table import Layout, in_depth, section_lines, table, wrapped
from exporter.exposition.blocks import as_text
from exporter.model import State, qualified
from exporter.store.folding import folded
from exporter.systems.custom.objects import CustomObject
from exporter.util.text import json_safe, printable

_NARROWEST = 40


def print_assessment(assessment: Assessment, form: str, *, problems_only: bool, deep: bool) -> None:
    answer = assessment.answer
    problems = [problem.detail for problem in answer.problems]
    rows = [r for r in answer.rows if not problems_only or r.verdict.state is not State.CONVERGED]
    for cause in assessment.gave_up:
        click.echo(printable(cause), err=True)
    if assessment.gave_up and form not in ("table", "wide"):
        print_lines("cause", (f"{describe(r)}: {r.verdict.detail}" for r in assessment.failing))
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
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    if form == "name":
        print_lines("problem", problems)
        for row in rows:
            click.echo(printable(f"{qualified(row.api_kind.lower(), row.group)}/{row.name}"))
        return
    width = _width()
    # A terminal keeps the end of the output in view, so there the worst comes last.
    has_contexts = len(assessment.contexts) > 1
    layout = Layout(width, has_contexts, assessment.store.now if form == "wide" else None)
    lines = table(folded(rows[::-1] if on_terminal else rows), layout)
    if deep and len(rows) == len(assessment.named) == 1 and not has_contexts:
        lines += in_depth(rows[0], assessment.store, width)
    colour = False if os.environ.get("NO_COLOR") else None
    click.echo("".join(f"{line}\n" for line in lines), nl=False, color=colour)
    print_lines("problem", problems)
    click.echo("\n".join(wrapped("", assessment.summary, width)))


def print_explanations(assessment: Assessment) -> None:
    store, width = assessment.store, _width()
    for row in assessment.answer.rows:
        verdict, sections = row.verdict, store.explain(row).sections
        lines = wrapped("", f"{describe(row)} is {verdict.state} ({verdict.reason})", width)
        lines += wrapped("  └ ", verdict.detail, width)
        if not (isinstance(row.subject, CustomObject) and row.subject.body):
            lines += wrapped("", "A built-in table judges its kind, and no rule.", width)
        for section in sections:
            lines += ["", *section_lines(section, store.now, width)]
        click.echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)


def _width() -> int | None:
    has_width = sys.stdout.isatty() or "COLUMNS" in os.environ
    return max(shutil.get_terminal_size().columns, _NARROWEST) if has_width else None


def print_lines(word: str, lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(f"{word}: {printable(line)}", err=True)

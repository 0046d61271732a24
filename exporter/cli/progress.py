"""What `check --wait` shows on standard error while it waits."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Self

import click

from exporter.check.assessment import MISSING, Assessment, describe, identity
from exporter.model import State
from exporter.store import JudgedObject
from exporter.util.text import duration, printable

_CLEAR_LINE = "\r\x1b[K"
# Also keeps a CI system from ending a job that has gone silent.
_REMINDER_SECONDS = 30
_NAMES_SHOWN = 3


class Progress:
    """One line in place on a terminal. Elsewhere, a line for each change, and reminders."""

    def __init__(self, *, has_contexts: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self._has_contexts = has_contexts
        self._clock = clock
        self._lock = threading.Lock()
        # By context: how things stand, and the line that was last written for each subject.
        self._latest: dict[str, Assessment] = {}
        self._written: dict[str, dict[object, str]] = {}
        self._last_line = clock()
        self._is_shown = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_shown:
            self._show_in_place("")

    def __call__(self, seconds_left: float, assessment: Assessment) -> None:
        context = "".join(assessment.contexts)
        with self._lock:
            self._latest[context] = assessment
            pending = {name: each for name, each in self._latest.items() if not each.passed}
            if sys.stderr.isatty():
                for name, first in list(pending.items())[:1]:
                    where = f" in {name}" if self._has_contexts else ""
                    self._show_in_place(f"{seconds_left:.0f}s left{where}: {first.first_blocker}")
                return
            # While lists are under way, the objects only seem to be gone.
            is_settled = assessment.is_complete and not assessment.is_listing
            lines = list(self._changes(context, assessment)) if is_settled else []
            if pending and self._clock() - self._last_line >= _REMINDER_SECONDS:
                lines.append(f"{duration(seconds_left)} left, {self._awaited(pending)}")
                self._last_line = self._clock()
            for line in lines:
                click.echo(printable(line), err=True)

    def _changes(self, context: str, assessment: Assessment) -> Iterator[str]:
        """What is converged at the first look was never waited for, and is left out."""
        earlier = self._written.get(context)
        lines: dict[object, str] = {
            p.detail: f"waiting: {p.detail}" for p in assessment.answer.problems
        }
        quiet = set()
        for row in filter(assessment.counts, assessment.answer.rows):
            verdict, is_well = row.verdict, row.verdict.state is State.CONVERGED
            why = "" if is_well else f" ({verdict.reason}): {verdict.detail}"
            lines[identity(row)] = f"{self._name(row)} is {verdict.state}{why}"
            quiet |= {identity(row)} if is_well and earlier is None else set()
        self._written[context] = lines
        for key, line in lines.items():
            if key not in quiet and line != (earlier or {}).get(key):
                yield line

    def _awaited(self, pending: dict[str, Assessment]) -> str:
        names = [self._name(row) for each in pending.values() for row in each.failing]
        names += [
            problem.subject if problem.reason == MISSING else problem.detail
            for each in pending.values()
            for problem in each.answer.problems
        ]
        more = len(names) - _NAMES_SHOWN
        listed = ", ".join(names[:_NAMES_SHOWN]) or "something to judge"
        return f"still waiting for {listed}" + (f" and {more} more" if more > 0 else "")

    def _name(self, row: JudgedObject) -> str:
        return f"{row.context}: " * self._has_contexts + describe(row)

    def _show_in_place(self, line: str) -> None:
        sys.stderr.write(_CLEAR_LINE + printable(line)[: shutil.get_terminal_size().columns - 1])
        sys.stderr.flush()
        self._is_shown = True

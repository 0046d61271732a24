"""`check --wait`: watch until the answer passes or the time is up."""

import contextlib
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import click

from exporter.check.assessment import Assessment, assess
from exporter.check.selection import Selection
from exporter.cli.table import summary
from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.errors import CredentialsError
from exporter.live import Monitor, Timing
from exporter.store import Store
from exporter.util.text import printable

# Someone is waiting, and a new policy's kind may appear at any moment.
_TIMING = Timing(discovery_interval=1, watch_timeout=30, probe_interval=2)
_POLL_SECONDS = 0.2
# The fresh lists that confirm a pass may end this long after the time is up.
_CONFIRMATION_SECONDS = 5
_CLEAR_LINE = "\r\x1b[K"


def wait_for(
    credentials: Credentials,
    make_store: Callable[[], Store],
    selection: Selection,
    limit: float,
    *,
    fail_fast: bool,
) -> Assessment:
    """A watch may have frozen unnoticed, so a pass counts only when it comes from fresh lists.

    When the watches show one, everything is therefore read again from the start.
    """
    if sys.stdin.isatty():
        with contextlib.suppress(
            CredentialsError
        ):  # A person's login comes before the clock starts.
            credentials.current()
    deadline = time.monotonic() + limit
    try:
        assessment, is_fresh = _watch(credentials, make_store(), selection, deadline, fail_fast)
        while assessment.passed and not is_fresh:
            grace = time.monotonic() + _CONFIRMATION_SECONDS
            assessment, is_fresh = _watch(
                credentials, make_store(), selection, deadline, fail_fast, grace
            )
    finally:
        _show_progress("")
    if assessment.passed:
        guides = {
            assessment.store.system_named(row.system).troubleshooting for row in assessment.rows
        }
        return replace(
            assessment, notes=[*assessment.notes, *filter(None, (g.wait_caveat for g in guides))]
        )
    if assessment.store.discovery is None:
        raise click.ClickException(f"no answer in {limit:g}s: {assessment.unread[0]}")
    if fail_fast and (final := assessment.beyond_waiting):
        cause = f"{final[0].kind}/{final[0].name}: {final[0].verdict.detail}"
        click.echo(f"stopped waiting, since only an edit can mend {printable(cause)}", err=True)
    elif not assessment.is_empty:
        click.echo(f"timed out after {limit:g}s: {printable(_first_blocker(assessment))}", err=True)
    return assessment


def _watch(
    credentials: Credentials,
    store: Store,
    selection: Selection,
    deadline: float,
    fail_fast: bool,
    grace: float = 0,
) -> tuple[Assessment, bool]:
    """The last assessment, and whether it is the first that the lists gave."""
    monitor = Monitor(credentials, store, _TIMING, selection.narrowing)
    monitor.start()
    is_fresh, fresh_until = True, time.monotonic() + _TIMING.watch_timeout
    try:
        while True:
            health = monitor.health()
            assessment = assess(store, selection, health)
            left = (deadline if health.ready else max(deadline, grace)) - time.monotonic()
            is_over = left <= 0 or (fail_fast and assessment.beyond_waiting)
            if store.discovery and not health.discovery_fault and selection.is_all_skipped(store):
                return assessment, True
            if is_over or assessment.passed:
                return assessment, is_fresh
            is_fresh = is_fresh and not health.ready and time.monotonic() < fresh_until
            _show_progress(f"{left:.0f}s left: {_first_blocker(assessment)}")
            time.sleep(min(_POLL_SECONDS, left))
    finally:
        monitor.stop()


def _first_blocker(assessment: Assessment) -> str:
    unwell = (f"{r.kind}/{r.name}: {r.verdict.detail}" for r in assessment.failing)
    first = next(
        chain(unwell, assessment.problems, assessment.warnings), "there is nothing to judge"
    )
    return f"{summary(assessment)}. {first}" if len(assessment.rows) > 1 else first


def _show_progress(line: str) -> None:
    if sys.stderr.isatty():
        sys.stderr.write(_CLEAR_LINE + printable(line)[: shutil.get_terminal_size().columns - 1])
        sys.stderr.flush()

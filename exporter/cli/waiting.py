"""`check --wait`: watch until the answer passes or the time is up."""

import shutil
import sys
import time
from collections.abc import Sequence
from itertools import chain

import click

from exporter.cli.outcome import Name, Outcome, assess
from exporter.cli.table import summary
from exporter.cluster.credentials import Credentials
from exporter.live import Monitor, Timing
from exporter.store import Store
from exporter.text import printable

# Someone is waiting, and a new policy's kind may appear at any moment.
_TIMING = Timing(discovery_interval=1, watch_timeout=30, probe_interval=2)
_POLL_SECONDS = 0.2
_CLEAR_LINE = "\r\x1b[K"


def wait_for(
    credentials: Credentials, store: Store, names: Sequence[Name], limit: float
) -> Outcome:
    monitor = Monitor(credentials, store, _TIMING)
    deadline = time.monotonic() + limit
    monitor.start()
    try:
        while True:
            health = monitor.health()
            outcome = assess(store, names, health)
            left = deadline - time.monotonic()
            if (health.ready and outcome.passed) or left <= 0:
                break
            _show_progress(f"{left:.0f}s left: {_first_blocker(outcome)}")
            time.sleep(min(_POLL_SECONDS, left))
    finally:
        monitor.stop()
        _show_progress("")
    if health.discovery_fault and not health.installed:
        raise click.ClickException(f"no answer in {limit:g}s: {health.problems[0]}")
    if not outcome.passed and not outcome.is_empty:
        click.echo(f"timed out after {limit:g}s: {printable(_first_blocker(outcome))}", err=True)
    return outcome


def _first_blocker(outcome: Outcome) -> str:
    unwell = (f"{r.kind}/{r.name}: {r.verdict.detail}" for r in outcome.failing)
    first = next(
        chain(unwell, outcome.problems, outcome.answer.warnings), "there is nothing to judge"
    )
    return f"{summary(outcome)}. {first}" if len(outcome.rows) > 1 else first


def _show_progress(line: str) -> None:
    if sys.stderr.isatty():
        sys.stderr.write(_CLEAR_LINE + printable(line)[: shutil.get_terminal_size().columns - 1])
        sys.stderr.flush()

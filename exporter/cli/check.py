"""The command that judges once, for people with no Prometheus and for pipelines."""

import contextlib
import os
import sys

import click

from exporter.cli import values
from exporter.cli.flags import SharedFlags, flag, shared_flags
from exporter.cli.outcome import Name, Outcome, assess
from exporter.cli.table import summary, table
from exporter.cli.waiting import wait_for
from exporter.dumps import read_dump
from exporter.exposition.blocks import as_text
from exporter.live import Monitor, Timing
from exporter.store import Store
from exporter.text import json_safe, printable


@click.command()
@click.argument("names", metavar="[KIND/NAME]...", nargs=-1, type=values.Parsed("name", Name.parse))
@flag(
    "--file",
    "-f",
    type=click.Path(readable=False),
    multiple=True,
    help="Judge a saved file, a folder or - instead of a cluster; repeatable.",
)
@flag("--output", "-o", type=click.Choice(["table", "json", "prometheus"]), default="table")
@flag("--wait", type=values.DURATION, help="Block this long until all exist and are converged.")
@shared_flags(default_log_level="error")
def check(
    shared: SharedFlags,
    names: tuple[Name, ...],
    file: tuple[str, ...],
    output: str,
    wait: float | None,
) -> int:
    """Judge a cluster or a saved dump once.

    Exits 0 if all is converged, 1 if anything is not, and 2 if there is no answer.

    \b
    Examples:
      convergence-exporter check
      convergence-exporter check --wait 2m K8sRequiredLabels/must-have-owner
      convergence-exporter check -f must-gather/ --system mco
      kubectl get -A -o json actionsets | convergence-exporter check -f - -o json
    """
    if file and wait:
        raise click.UsageError("--wait needs a cluster: a file given with -f does not change")
    if file and (flags := shared.live_only_flags()):
        raise click.UsageError(f"{flags[0]} needs a cluster, so it cannot be used with -f")
    if names and output == "prometheus":
        raise click.UsageError("-o prometheus prints a whole scrape, so it takes no KIND/NAME")
    store = shared.make_store()
    outcome = _judge(shared, store, names, file, wait)
    if outcome.is_empty and (file or not outcome.unread):
        where = ", ".join(file) or "the cluster"
        systems = ", ".join(system.name for system in store.systems)
        causes = "".join(f"; {cause}" for cause in (outcome.unread or outcome.notes)[:3])
        raise click.ClickException(f"nothing to judge: no object of {systems} in {where}{causes}")
    with contextlib.suppress(BrokenPipeError):  # `| head` has seen enough; the exit code stands
        _print(outcome, store, output, show_superseded=bool(names))
    return 0 if outcome.passed else 1


def _judge(
    shared: SharedFlags,
    store: Store,
    names: tuple[Name, ...],
    file: tuple[str, ...],
    wait: float | None,
) -> Outcome:
    if file:
        dump = read_dump(file, store)
        return assess(store, names, dump.health, dump.gaps, dump.warnings)
    credentials = shared.make_credentials()
    if wait:
        return wait_for(credentials, store, names, wait)
    monitor = Monitor(credentials, store, Timing(watch_timeout=60, probe_interval=1))
    monitor.list_once()
    return assess(store, names, monitor.health())


def _print(outcome: Outcome, store: Store, form: str, *, show_superseded: bool) -> None:
    if form == "json":
        _write(json_safe(outcome.answer.as_json().decode()) + "\n")
        return
    for problem in outcome.problems:
        click.echo(f"problem: {printable(problem)}", err=True)
    for warning in outcome.answer.warnings:
        click.echo(f"warning: {printable(warning)}", err=True)
    if form == "prometheus":
        click.echo(b"".join(as_text(store.scrape())), nl=False)
        return
    rows = [row for row in outcome.rows if show_superseded or not row.superseded]
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    colour = False if os.environ.get("NO_COLOR") else None
    click.echo("\n".join([*table(rows), summary(outcome)]), color=colour)


def _write(text: str) -> None:
    click.echo(text.encode(), nl=False)

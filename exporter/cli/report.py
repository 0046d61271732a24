"""The command that tells for how long what was not in effect."""

import time

import click

from exporter.cli import values
from exporter.cli.flags import GroupedCommand, flag
from exporter.model import limits


@click.command(cls=GroupedCommand)
@flag("--prometheus", type=values.URL, required=True, help="The address of Prometheus's API.")
@flag("--prometheus.token-file", metavar="FILE", help="A file with a bearer token to send.")
@flag("--prometheus.ca-file", metavar="FILE", help="The authorities to trust, as PEM.")
@flag(
    "--since",
    type=values.MOMENT,
    default="7d",
    help="The start: so long ago, as in 30d, or a time such as 2026-03-01 or 2026-03-01T09:00Z.",
)
@flag("--until", type=values.MOMENT, help="The end, in the same way. By default, now.")
@flag(
    "--step",
    type=values.DURATION,
    default="1m",
    help="The precision. It must be no shorter than the time between two scrapes.",
)
@flag(
    "--match",
    type=values.MATCH,
    multiple=True,
    help="Only this cluster, system, kind, namespace, name, state or reason; repeatable.",
)
@flag("--output", "-o", type=click.Choice(["table", "json", "csv"], False), default="table")
def report(
    prometheus: str,
    prometheus_token_file: str | None,
    prometheus_ca_file: str | None,
    since: float,
    until: float | None,
    step: float,
    match: tuple[tuple[str, str], ...],
    output: str,
) -> None:
    """List each interval in which an object was not in effect, or no exporter saw it.

    Exits 0 with any answer, and 2 with none.

    \b
    Examples:
      convergence-exporter report --prometheus http://127.0.0.1:9090 --since 30d
      convergence-exporter report --prometheus $URL --match system=gatekeeper -o csv
    """
    # Imported late, so that `serve` starts without them.
    from exporter.cli.printing import print_lines
    from exporter.report import formats
    from exporter.report.lapses import LABELS, find_lapses
    from exporter.report.prometheus import Prometheus, Slots

    wanted, seconds = dict(match), max(int(step), 1)
    if unknown := wanted.keys() - LABELS:
        raise click.UsageError(f"--match: {min(unknown)} is none of {', '.join(LABELS)}")
    if len(wanted) < len({*match}):
        raise click.UsageError("--match: a label is given two values, and no lapse has both")
    first, end = int(since) // seconds, int(min(until or time.time(), time.time())) // seconds
    if end <= first:
        raise click.UsageError("--since must lie at least one --step before --until, and now")
    if end - first > limits.REPORT_STEPS:
        limit = f"the limit of {limits.REPORT_STEPS:,} steps"
        raise click.UsageError(f"the range is longer than {limit}: give a longer --step")

    source = Prometheus(prometheus, prometheus_token_file, prometheus_ca_file)
    slots = Slots(first * seconds, seconds, end - first)
    lapses = find_lapses(source, slots, wanted)
    print_lines("warning", (f"Prometheus says: {each}" for each in source.warnings))
    if output == "json":
        text = formats.as_json(lapses, slots, list(source.warnings))
    else:
        text = formats.as_csv(lapses) if output == "csv" else formats.as_table(lapses, slots)
    click.echo(text.encode(), nl=False)

"""The command that saves all that `check` reads, to be judged elsewhere or later."""

import sys

import click

from exporter.cli.flags import SharedFlags, shared_flags
from exporter.systems import build_systems
from exporter.util.text import printable


@click.command()
@shared_flags(default_log_level="error", judging=False)
def dump(shared: SharedFlags) -> int:
    """Write a complete dump of the cluster to standard output.

    Exits 0 if it is complete, 1 if a resource that is needed could not be read, and 2 if there
    is nothing to write.

    \b
    Example:
      convergence-exporter dump > cluster.json
      convergence-exporter check -f cluster.json
    """
    from exporter.live.snapshot import take_snapshot  # late, so that `serve` starts without it

    systems = build_systems(shared.settings, shared.systems)
    snapshot = take_snapshot(shared.make_credentials(), systems, shared.settings)
    health = snapshot.health
    if not health.watches and not health.problems:
        names = ", ".join(system.name for system in systems)
        causes = "".join(f"; {each}" for each in health.warnings)
        raise click.ClickException(f"nothing to dump: the cluster has none of {names}{causes}")
    sys.stdout.buffer.writelines(snapshot.text)
    sys.stdout.buffer.flush()
    for warning in (*health.problems, *health.skipped):
        click.echo(f"warning: {printable(warning)}", err=True)
    return 1 if health.problems else 0

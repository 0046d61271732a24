"""The command that saves all that `check` reads, to be judged elsewhere or later."""

import sys

import click

from exporter.cli.flags import GroupedCommand, shared_flags
from exporter.live import Config
from exporter.model.system import KIND_NOT_SERVED


@click.command(cls=GroupedCommand)
@shared_flags(default_log_level="error")
def dump(config: Config) -> int:
    """Write the fields that verdicts read, of the whole cluster, to standard output.

    Exits 0 if it is complete, 1 if something that is needed could not be read, and 2 if there
    is nothing to write.

    \b
    Example:
      convergence-exporter dump > cluster.json
      convergence-exporter check -f cluster.json
    """
    # Imported late, so that `serve` starts without them.
    from exporter.cli.printing import print_lines
    from exporter.dumps.snapshot import take_snapshot

    snapshot = take_snapshot(config)
    health = snapshot.health
    unmet = [each for each in snapshot.store.answer().problems if each.reason == KIND_NOT_SERVED]
    problems = [problem.detail for problem in (*health.problems, *unmet)]
    if not health.watches and not health.problems:
        names = ", ".join(system.name for system in snapshot.store.systems)
        causes = "".join(f"; {each}" for each in problems)
        raise click.ClickException(f"nothing to dump: the cluster has none of {names}{causes}")
    sys.stdout.buffer.writelines(snapshot.text)
    sys.stdout.buffer.flush()
    print_lines("warning", health.skipped)
    print_lines("problem", problems)
    return 1 if problems else 0

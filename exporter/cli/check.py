"""The command that judges once, for people with no Prometheus and for pipelines."""

import contextlib
import sys
from functools import partial
from itertools import chain

import click

from exporter.check.targets import Target, parse_targets
from exporter.cli import values
from exporter.cli.flags import GroupedCommand, flag, shared_flags
from exporter.live import Config
from exporter.systems import options

_PATHS = partial(flag, type=click.Path(readable=False), multiple=True)


@click.command(cls=GroupedCommand)
@click.argument(
    "names", metavar="[KIND[/NAME]]...", nargs=-1, type=values.Parsed("name", parse_targets)
)
@_PATHS("--file", "-f", help="Judge a saved file, folder, archive or - and no cluster; repeatable.")
@_PATHS("--manifest", "-m", help="Name all that this file, folder or - declares; repeatable.")
@flag("--selector", "-l", type=values.SELECTOR, help="Judge only objects with these labels.")
@flag("--output", "-o", type=click.Choice(["table", "json", "prometheus"]), default="table")
@flag("--problems", is_flag=True, help="Leave converged objects out of the output.")
@flag("--wait", type=values.DURATION, help="Block this long until all exist and are converged.")
@flag("--fail-fast", is_flag=True, help="Stop waiting at an error that only an edit can mend.")
@shared_flags(default_log_level="error")
def check(
    config: Config,
    names: tuple[list[Target], ...],
    file: tuple[str, ...],
    manifest: tuple[str, ...],
    selector: str | None,
    output: str,
    problems: bool,
    wait: float | None,
    fail_fast: bool,
) -> int:
    """Judge a cluster or a saved dump once.

    Exits 0 if all is converged, 1 if anything is not, and 2 if there is no answer.

    \b
    Examples:
      convergence-exporter check --problems
      convergence-exporter check K8sRequiredLabels/must-have-owner
      convergence-exporter check --wait 2m -m policies/
      convergence-exporter check -f must-gather.tar.gz --system mco
      kubectl get -A -o json actionsets | convergence-exporter check -f - -o json
    """
    typed = list(chain(*names))
    if file and wait:
        raise click.UsageError("--wait needs a cluster: a file given with -f does not change")
    if file and (flags := [o.flag for o in options() if o.live_only and config.settings[o]]):
        raise click.UsageError(f"{flags[0]} needs a cluster, so it cannot be used with -f")
    if output == "prometheus" and (typed or manifest or selector or problems):
        raise click.UsageError(
            "-o prometheus prints a whole scrape, so it takes no KIND/NAME, -m, -l or --problems"
        )
    if selector and (any(each.name for each in typed) or (typed and manifest)):
        raise click.UsageError("-l chooses among kinds or among manifests, so it takes no name")
    if (*file, *manifest).count("-") > 1:
        raise click.UsageError("standard input can be read only once")

    # Imported late, so that `serve` starts without all that reads files.
    from exporter.check.run import Request, run_check
    from exporter.check.waiting import Wait
    from exporter.cli.printing import print_assessment, progress_line

    with progress_line() as on_progress:
        waiting = Wait(wait, fail_fast, on_progress) if wait else None
        request = Request(typed, manifest, selector or "", file, waiting, sys.stdin.isatty())
        assessment = run_check(config, request)
    deep = len(typed) == 1 and bool(typed[0].name) and not manifest
    with contextlib.suppress(BrokenPipeError):  # `| head` has seen enough; the exit code stands
        print_assessment(assessment, output, problems_only=problems, deep=deep)
    return 0 if assessment.passed else 1

"""The command that judges once, for people with no Prometheus and for pipelines."""

import contextlib
import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from exporter.check.targets import parse_targets
from exporter.cli import values
from exporter.cli.flags import GroupedCommand, flag, shared_flags
from exporter.live import Config
from exporter.systems import options

if TYPE_CHECKING:
    from exporter.check.comparison import IgnoredPath

_PATHS = partial(flag, type=click.Path(readable=False), multiple=True)
_FORMS = ("table", "wide", "name", "json", "prometheus")


def _ignored_path(text: str) -> "IgnoredPath":
    from exporter.check.comparison import parse_ignored_path  # late, as the imports below are

    return parse_ignored_path(text)


@click.command(cls=GroupedCommand)
@click.argument("names", metavar="[KIND[/NAME]... | KIND NAME...]", nargs=-1)
@_PATHS("--file", "-f", help="Judge a saved file, folder, archive or - and no cluster; repeatable.")
@_PATHS("--manifest", "-m", help="Name all that this file, folder or - declares; repeatable.")
@flag("--selector", "-l", type=values.SELECTOR, help="Judge only objects with these labels.")
@flag(
    "--ignore-path",
    type=values.Parsed("kind:path", _ignored_path, is_list_in_environment=False),
    multiple=True,
    help="Leave this field out of the comparison with the manifests; repeatable.",
)
@flag("--all-contexts", is_flag=True, help="Judge every context of the kubeconfig, side by side.")
@flag("--output", "-o", type=click.Choice(_FORMS), default="table")
@flag("--problems", is_flag=True, help="Leave converged objects out of the output.")
@flag("--wait", type=values.DURATION, help="Block this long until all exist and are converged.")
@flag("--fail-fast", is_flag=True, help="Stop waiting at an error that only an edit can mend.")
@shared_flags(default_log_level="error", many_contexts=True)
def check(
    config: Config,
    contexts: tuple[str, ...],
    names: tuple[str, ...],
    file: tuple[str, ...],
    manifest: tuple[str, ...],
    selector: str | None,
    ignore_path: tuple["IgnoredPath", ...],
    all_contexts: bool,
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
      convergence-exporter check deploy web -n shop
      helm get manifest shop | convergence-exporter check --wait 5m -n shop -m -
      convergence-exporter check --all-contexts --problems
      convergence-exporter check -f must-gather.tar.gz --system mco
      kubectl get -A -o json actionsets | convergence-exporter check -f - -o json
    """
    try:
        typed = parse_targets(names)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if all_contexts and contexts:
        raise click.UsageError("--all-contexts takes no --context")
    if file and (all_contexts or contexts[1:]):
        raise click.UsageError("-f judges saved files and no cluster, so it takes no contexts")
    contexts = tuple(config.contexts()) if all_contexts else contexts
    if contexts[1:] and output in ("name", "prometheus"):
        raise click.UsageError(f"-o {output} cannot tell clusters apart, so it takes one context")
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
    from exporter.cli.printing import print_assessment
    from exporter.cli.progress import Progress

    with Progress(has_contexts=len(contexts) > 1) as on_progress:
        waiting = Wait(wait, fail_fast, on_progress) if wait else None
        request = Request(
            typed,
            manifest,
            selector or "",
            file,
            waiting,
            sys.stdin.isatty(),
            ignore_path,
            contexts,
        )
        assessment = run_check(config, request)
    deep = not manifest and len(names) == (1 if "/" in "".join(names) else 2)
    with contextlib.suppress(BrokenPipeError):  # `| head` has seen enough; the exit code stands
        print_assessment(assessment, output, problems_only=problems, deep=deep)
    return 0 if assessment.passed else 1

"""The command that judges once, for people with no Prometheus and for pipelines."""

import contextlib
from dataclasses import replace
from functools import partial
from itertools import chain

import click

from exporter.cli import values
from exporter.cli.flags import SharedFlags, flag, shared_flags
from exporter.cli.outcome import Outcome, assess
from exporter.cli.printing import print_outcome
from exporter.cli.selection import Selection, Target, is_judged, parse_targets
from exporter.cli.waiting import wait_for
from exporter.dumps import read_dump
from exporter.dumps.manifests import read_manifests
from exporter.live import Monitor, Timing
from exporter.model import NAMESPACES
from exporter.model.selectors import Selector
from exporter.model.system import NAMED, qualified
from exporter.systems import SYSTEMS

_PATHS = partial(flag, type=click.Path(readable=False), multiple=True)


@click.command()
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
    shared: SharedFlags,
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
    if file and (flags := shared.live_only_flags()):
        raise click.UsageError(f"{flags[0]} needs a cluster, so it cannot be used with -f")
    if output == "prometheus" and (typed or manifest or selector or problems):
        raise click.UsageError(
            "-o prometheus prints a whole scrape, so it takes no KIND/NAME, -m, -l or --problems"
        )
    if selector and (any(each.name for each in typed) or (typed and manifest)):
        raise click.UsageError("-l chooses among kinds or among manifests, so it takes no name")
    if (*file, *manifest).count("-") > 1:
        raise click.UsageError("standard input can be read only once")

    selection = _select(shared, typed, manifest, selector)
    if file:
        outcome = _judge_files(shared, selection, file)
    else:
        outcome = _judge_cluster(shared, selection, wait, fail_fast)
    if outcome.is_empty and (file or not outcome.unread):
        where = ", ".join(manifest or file) or "the cluster"
        systems = ", ".join(system.name for system in outcome.store.systems)
        what = "that was asked for" if typed or selector else f"of {systems}"
        causes = "".join(f"; {cause}" for cause in (outcome.unread or outcome.notes)[:3])
        raise click.ClickException(f"nothing to judge: no object {what} in {where}{causes}")
    deep = len(typed) == 1 and bool(typed[0].name) and not manifest
    with contextlib.suppress(BrokenPipeError):  # `| head` has seen enough; the exit code stands
        print_outcome(outcome, output, problems_only=problems, deep=deep)
    return 0 if outcome.passed else 1


def _select(
    shared: SharedFlags, typed: list[Target], paths: tuple[str, ...], selector: str | None
) -> Selection:
    selection = Selection(typed, selector=Selector(selector) if selector else None)
    manifests = [each for each in read_manifests(paths) if selection.selects(each.labels)]
    if paths and not manifests:
        raise click.ClickException(f"nothing to judge: no such manifest is in {', '.join(paths)}")
    store = shared.make_store() if manifests else None
    for each in manifests:
        if store and not each.name and is_judged(each, each.namespace, store):
            raise click.ClickException(
                f"{each.source}: a {each.kind} has no name, as with generateName: "
                "give -m the output of kubectl create -o json"
            )
    namespaces = shared.settings[NAMESPACES]
    default = "" if namespaces[1:] else namespaces[0] if namespaces else "default"
    return replace(selection, manifests=manifests, default_namespace=default)


def _judge_files(shared: SharedFlags, selection: Selection, files: tuple[str, ...]) -> Outcome:
    store = shared.make_store(selection.label_keys)
    dump = read_dump(files, store)
    known = [r for s in (*SYSTEMS.values(), *store.systems) for r in (*s.judged, *s.supporting)]
    others = [
        qualified(kind, group)
        for group, kind in dump.listed_kinds
        if kind and not any(resource.covers(group, kind) for resource in known)
    ]
    notes = [f"the dump also holds {', '.join(others)}: give --kind or --rules to judge them"]
    return assess(
        store, selection, dump.health, dump.gaps, dump.warnings + notes * bool(others), saved=True
    )


def _judge_cluster(
    shared: SharedFlags, selection: Selection, wait: float | None, fail_fast: bool
) -> Outcome:
    settings = shared.settings.adding(NAMED, tuple((t.kind, t.name) for t in selection.typed))
    shared = replace(shared, settings=settings)
    store, credentials = shared.make_store(), shared.make_credentials()
    if selection.manifests and not settings[NAMESPACES]:
        selection = replace(selection, default_namespace=credentials.namespace)
        if not selection.typed:
            shared = replace(
                shared, settings=settings.adding(NAMESPACES, selection.namespaces(store))
            )
    make_store = partial(shared.make_store, selection.label_keys)
    if wait:
        return wait_for(credentials, make_store, selection, wait, fail_fast=fail_fast)
    store, timing = make_store(), Timing(watch_timeout=60, probe_interval=1, patient=True)
    monitor = Monitor(credentials, store, timing, selection.narrowing)
    monitor.list_once()
    return assess(store, selection, monitor.health())

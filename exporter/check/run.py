"""Runs `check` on a cluster or on saved files, once its flags are known to fit together."""

import contextlib
from dataclasses import replace
from functools import partial

import click

from exporter.check.assessment import Assessment, assess
from exporter.check.selection import Selection, is_judged
from exporter.check.targets import Target
from exporter.check.waiting import wait_for
from exporter.cli.flags import SharedFlags
from exporter.cli.printing import print_assessment
from exporter.dumps import read_dump
from exporter.dumps.manifests import read_manifests
from exporter.kube.selectors import Selector
from exporter.live import Monitor, Timing
from exporter.model import NAMESPACES
from exporter.model.system import NAMED, qualified
from exporter.systems import SYSTEMS


def run_check(
    shared: SharedFlags,
    typed: list[Target],
    *,
    file: tuple[str, ...],
    manifest: tuple[str, ...],
    selector: str | None,
    output: str,
    problems: bool,
    wait: float | None,
    fail_fast: bool,
) -> int:
    selection = _select(shared, typed, manifest, selector)
    if file:
        assessment = _judge_files(shared, selection, file)
    else:
        assessment = _judge_cluster(shared, selection, wait, fail_fast)
    if assessment.is_empty and (file or not assessment.unread):
        where = ", ".join(manifest or file) or "the cluster"
        systems = ", ".join(system.name for system in assessment.store.systems)
        what = "that was asked for" if typed or selector else f"of {systems}"
        causes = "".join(f"; {cause}" for cause in (assessment.unread or assessment.notes)[:3])
        raise click.ClickException(f"nothing to judge: no object {what} in {where}{causes}")
    deep = len(typed) == 1 and bool(typed[0].name) and not manifest
    with contextlib.suppress(BrokenPipeError):  # `| head` has seen enough; the exit code stands
        print_assessment(assessment, output, problems_only=problems, deep=deep)
    return 0 if assessment.passed else 1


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


def _judge_files(shared: SharedFlags, selection: Selection, files: tuple[str, ...]) -> Assessment:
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
) -> Assessment:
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
    store, timing = make_store(), Timing(watch_timeout=60, probe_interval=1, retry_throttled=True)
    monitor = Monitor(credentials, store, timing, selection.narrowing)
    monitor.list_once()
    return assess(store, selection, monitor.health())

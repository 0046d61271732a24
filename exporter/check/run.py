"""Runs one check, of a cluster or of saved files."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from exporter.check.assessment import Assessment, assess
from exporter.check.errors import CheckError
from exporter.check.selection import Selection, is_judged
from exporter.check.targets import Target
from exporter.check.waiting import Wait, wait_for
from exporter.cluster.auth.errors import CredentialsError
from exporter.dumps.loading import load
from exporter.dumps.manifests import read_manifests
from exporter.dumps.reading import read_files
from exporter.dumps.recorded import with_recorded
from exporter.kube.selectors import Selector
from exporter.live import Config, Monitor
from exporter.live.monitor import LIST_ONCE
from exporter.model import NAMESPACES
from exporter.model.settings import IS_GATE, NAMED

_CAUSES_SHOWN = 3


@dataclass(frozen=True)
class Request:
    targets: Sequence[Target] = ()
    manifests: Sequence[str] = ()
    selector: str = ""
    # With any, no cluster is asked.
    files: Sequence[str] = ()
    wait: Wait | None = None
    # Whether a person may have to log in, which then comes before the wait's clock starts.
    is_attended: bool = False


def run_check(config: Config, request: Request) -> Assessment:
    """Where there is no answer, raises CheckError or the error of whatever could not be used."""
    selection = _select(config, request)
    config = config.adding(IS_GATE, selection.is_gate)
    judge = _judge_files if request.files else _judge_cluster
    assessment = judge(config, selection, request)
    if assessment.is_empty and (request.files or not assessment.unread):
        where = ", ".join(request.manifests or request.files) or "the cluster"
        systems = ", ".join(system.name for system in assessment.store.systems)
        what = "that was asked for" if request.targets or request.selector else f"of {systems}"
        causes = [problem.detail for problem in assessment.unread] or assessment.answer.warnings
        said = "".join(f"; {cause}" for cause in causes[:_CAUSES_SHOWN])
        raise CheckError(f"nothing to judge: no object {what} in {where}{said}")
    return assessment


def _select(config: Config, request: Request) -> Selection:
    paths, selector = request.manifests, Selector(request.selector) if request.selector else None
    selection = Selection(request.targets, selector=selector)
    manifests = [each for each in read_manifests(paths) if selection.selects(each.labels)]
    if paths and not manifests:
        raise CheckError(f"nothing to judge: no such manifest is in {', '.join(paths)}")
    for each in manifests:
        if not each.name and is_judged(each, each.namespace, config.make_store()):
            raise CheckError(
                f"{each.source}: a {each.kind} has no name, as with generateName: "
                "give -m the output of kubectl create -o json"
            )
    namespaces = config.settings[NAMESPACES]
    default = "" if namespaces[1:] else namespaces[0] if namespaces else "default"
    return replace(selection, manifests=manifests, default_namespace=default)


def _judge_files(config: Config, selection: Selection, request: Request) -> Assessment:
    files = read_files(request.files, config.make_store().systems)
    config = with_recorded(config, [index for _, index in files.indexes])
    store = config.make_store(selection.label_keys)
    health, advice = load(files, store)
    assessment = assess(store, selection, health, is_saved=True)
    return assessment.adding(files.problems, [*files.warnings, *advice])


def _judge_cluster(config: Config, selection: Selection, request: Request) -> Assessment:
    config = config.adding(NAMED, tuple((each.kind, each.name) for each in selection.typed))
    store, credentials = config.make_store(), config.make_credentials()
    if selection.manifests and not config.settings[NAMESPACES]:
        selection = replace(selection, default_namespace=credentials.namespace)
        if not selection.typed:
            config = config.adding(NAMESPACES, selection.namespaces(store))
    if request.wait:
        if request.is_attended:
            with contextlib.suppress(CredentialsError):
                credentials.current()
        return wait_for(credentials, config, selection, request.wait)
    store = config.make_store(selection.label_keys)
    monitor = Monitor(credentials, store, LIST_ONCE, selection.wanted)
    monitor.list_once()
    return assess(store, selection, monitor.health())

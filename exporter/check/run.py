"""Runs one check, of clusters or of saved files."""

import contextlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from exporter.check.assessment import Assessment
from exporter.check.choosing import assess
from exporter.check.comparison import IgnoredPath
from exporter.check.contexts import in_context, judge_each
from exporter.check.errors import CheckError
from exporter.check.reading import Reading
from exporter.check.selection import Selection
from exporter.check.targets import Target
from exporter.check.waiting import Wait, wait_for
from exporter.cluster.auth.errors import CredentialsError
from exporter.dumps.loading import load
from exporter.dumps.manifests import read_manifests
from exporter.dumps.reading import read_files
from exporter.dumps.recorded import with_recorded
from exporter.kube.selectors import Selector
from exporter.live import Config
from exporter.live.monitor import LIST_ONCE
from exporter.model import NAMESPACES
from exporter.systems import SYSTEMS

_CAUSES_SHOWN = 3
# A person answers one login at a time.
_LOGIN = threading.Lock()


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
    ignored_paths: Sequence[IgnoredPath] = ()
    # With none, the kubeconfig's current one.
    contexts: Sequence[str] = ()


def run_check(config: Config, request: Request) -> Assessment:
    """Where there is no answer, raises CheckError or the error of whatever could not be used."""
    selection = _select(config, request)
    if request.files:
        return _if_not_empty(_judge_files(config, selection, request), request)
    if not request.contexts:
        return _if_not_empty(_judge_cluster(config, selection, request), request)
    is_one_of_many = len(request.contexts) > 1

    def judge(context: str) -> Assessment:
        label = partial(in_context, context=context, is_one_of_many=is_one_of_many)
        own = request
        if wait := request.wait:
            report = wait.on_progress
            own = replace(own, wait=replace(wait, on_progress=lambda s, a: report(s, label(a))))
        assessment = _judge_cluster(replace(config, context=context), selection, own)
        return label(_if_not_empty(assessment, request))

    if not is_one_of_many:
        return judge(request.contexts[0])
    selection.applied_to(config).make_store()  # A bad flag is one error, and rules are read once.
    return judge_each(request.contexts, judge)


def _select(config: Config, request: Request) -> Selection:
    paths, selector = request.manifests, Selector(request.selector) if request.selector else None
    selection = Selection(request.targets, (), selector, request.ignored_paths)
    manifests = [each for each in read_manifests(paths) if selection.selects(each.labels)]
    if paths and not manifests:
        raise CheckError(f"nothing to judge: no such manifest is in {', '.join(paths)}")
    namespaces = config.settings[NAMESPACES]
    default = "" if namespaces[1:] else namespaces[0] if namespaces else "default"
    return replace(selection, manifests=manifests, default_namespace=default)


def _if_not_empty(assessment: Assessment, request: Request) -> Assessment:
    if assessment.is_empty and (request.files or not assessment.unread):
        where = ", ".join(request.manifests or request.files) or "the cluster"
        systems = ", ".join(each.name for each in assessment.store.systems if each.name in SYSTEMS)
        is_narrowed = request.targets or request.selector or request.manifests
        what = "that was asked for" if is_narrowed else f"of {systems}"
        causes = [problem.detail for problem in assessment.unread] or assessment.answer.warnings
        said = "".join(f"; {cause}" for cause in causes[:_CAUSES_SHOWN])
        raise CheckError(f"nothing to judge: no object {what} in {where}{said}")
    return assessment


def _judge_files(config: Config, selection: Selection, request: Request) -> Assessment:
    config = selection.applied_to(config)
    files = read_files(request.files, config.make_store().systems)
    config = with_recorded(config, [index for _, index in files.indexes])
    store = config.make_store(selection.label_keys)
    health, advice = load(files, store)
    return assess(store, selection, health).adding(files.problems, [*files.warnings, *advice])


def _judge_cluster(config: Config, selection: Selection, request: Request) -> Assessment:
    selection.applied_to(config).make_store()  # A bad flag is reported before a bad kubeconfig.
    credentials = config.make_credentials()
    if selection.manifests and not config.settings[NAMESPACES]:
        selection = replace(selection, default_namespace=credentials.namespace)
    config = selection.applied_to(config)
    if request.is_attended and (request.wait or request.contexts[1:]):
        with _LOGIN, contextlib.suppress(CredentialsError):
            credentials.current()
    if request.wait:
        return wait_for(credentials, config, selection, request.wait)
    with contextlib.closing(Reading(credentials, config, selection, LIST_ONCE)) as reading:
        reading.monitor.list_once()
        return reading.assess()

"""The table for Servers, and what their StatefulSets tell of their Models."""

from exporter.kube.workload_pods import PodSources
from exporter.model import (
    State,
    Verdict,
    View,
    by_namespace,
    by_path,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
    unreadable,
)
from exporter.systems.seldon.resources import (
    MODELS,
    SERVER_PODS,
    SERVER_WORKLOADS,
    SERVERS,
    Model,
    Server,
    ServerWorkload,
)


def decide_server(server: Server, view: View) -> Verdict:
    own, desired = _by_its_status(server), server.spec.desired
    if own.reason not in ("Ready", "PodsNotReady"):
        return own
    workload = _workload(view, server.metadata.namespace, server.metadata.name)
    if workload is None:
        return own
    if workload.fault:
        return unreadable(workload)
    if workload.spec.replicas != desired:
        asked = f"its StatefulSet asks for {workload.spec.replicas} of {desired} replicas"
        return progressing("StatusStale", asked)
    verdict = PodSources(SERVER_PODS).judge(workload, view).verdict
    return own if verdict.state is State.CONVERGED else verdict


def _by_its_status(server: Server) -> Verdict:
    status, desired = server.status, server.spec.desired
    # Never `Ready`: a leftover of the condition's old name holds it False for ever.
    ready = status.condition("StatefulSetOrDeploymentReady") or status.condition("StatefulSetReady")

    if not status.conditions:
        return progressing("NoStatus", "the operator has not reported on it")
    if ready is None or ready.status == "Unknown":
        return unknown("Unreadable", "no condition says whether its pods are ready")
    if ready.status == "True" and status.replicas == desired:
        return converged("Ready", f"{desired} of {desired} replicas ready")
    if ready.status == "True":
        return progressing("StatusStale", f"{status.replicas} of {desired} replicas reconciled")
    if ready.reason.endswith("does not match desired replicas"):
        return progressing("PodsNotReady", quoting("not all its pods are ready", ready.reason))
    if status.replicas == 0:
        return failed("ReconcileError", quoting("it was never reconciled", ready.reason), 0)
    return degraded("ReconcileError", quoting("its spec was not applied", ready.reason))


def _workload(view: View, namespace: str, name: str) -> ServerWorkload | None:
    if not view.readable(SERVER_WORKLOADS, namespace):
        return None
    return next(iter(view.find(SERVER_WORKLOADS, by_path, (namespace, name))), None)


def ready_pods(view: View, namespace: str, server: str) -> int | None:
    workload = _workload(view, namespace, server)
    return workload.status.ready_replicas if workload and not workload.fault else None


def short_servers(view: View, namespace: str) -> tuple[str, ...]:
    """The names of those that have a pod which is not ready."""
    short = []
    for server in view.find(SERVERS, by_namespace, namespace):
        ready = view.shared(ready_pods, namespace, server.metadata.name)
        says_so = _by_its_status(server).reason == "PodsNotReady"
        if says_so or (ready is not None and ready < server.spec.desired):
            short.append(server.metadata.name)
    return tuple(sorted(short))


def only_server(view: View, namespace: str) -> str:
    servers = view.find(SERVERS, by_namespace, namespace)
    return next(iter(servers)).metadata.name if len(servers) == 1 else ""


def has_surplus(view: View, namespace: str, name: str) -> bool:
    """Whether it holds more replicas than its Models count, which are of earlier versions."""
    loaded = sum(
        each.status.loaded_models for each in view.find(SERVERS, by_path, (namespace, name))
    )
    models = view.find(MODELS, _by_server, (namespace, name))
    return loaded > sum(each.status.available_replicas or 0 for each in models)


def _by_server(model: Model) -> tuple[tuple[str, str]]:
    return ((model.metadata.namespace, model.server),)

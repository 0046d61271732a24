"""Judges the workloads that run an operator. While one is dead, the statuses it writes freeze."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any, Literal, NamedTuple

from exporter.model import (
    Command,
    Count,
    Explanation,
    Family,
    Judgement,
    Object,
    Option,
    Resource,
    Shape,
    State,
    Summary,
    System,
    Verdict,
    View,
    converged,
    failed,
    kubectl,
    progressing,
)

GROUP = "apps"
KINDS = ("Deployment", "StatefulSet", "DaemonSet")
_LOGS_SUGGESTED = 2

DESIRED = Family(
    "controller_desired_replicas", "Replicas that an operator's own workload asks for.", ("system",)
)
AVAILABLE = Family(
    "controller_available_replicas",
    "Replicas of an operator's own workload that are available.",
    ("system",),
)
FAMILIES = (DESIRED, AVAILABLE)


class Serves(Enum):
    CLUSTER = auto()
    OWN_NAMESPACE = auto()
    # One may serve the cluster, or there may be one for each of several namespaces.
    CLUSTER_OR_OWN_NAMESPACE = auto()


class _Spec(Shape, frozen=True):
    replicas: Count = 1


class _Status(Shape, frozen=True):
    observed_generation: Count = 0
    replicas: Count = 0
    updated_replicas: Count = 0
    ready_replicas: Count = 0
    available_replicas: Count | None = None
    desired_number_scheduled: Count = 0
    current_number_scheduled: Count = 0
    updated_number_scheduled: Count = 0
    number_available: Count = 0


class _Counts(NamedTuple):
    desired: int
    existing: int
    updated: int
    available: int


class Workload(Object, frozen=True):
    spec: _Spec = _Spec()
    status: _Status = _Status()

    @property
    def counts(self) -> _Counts:
        status = self.status
        if self.kind == "DaemonSet":
            return _Counts(
                status.desired_number_scheduled,
                status.current_number_scheduled,
                status.updated_number_scheduled,
                status.number_available,
            )
        available = status.available_replicas
        if available is None:  # A StatefulSet had no such field before Kubernetes 1.22.
            available = status.ready_replicas if self.kind == "StatefulSet" else 0
        return _Counts(self.spec.replicas, status.replicas, status.updated_replicas, available)


@dataclass(frozen=True)
class Controller:
    workloads: Resource[Workload]
    serves: Serves


def controller(
    kind: Literal["Deployment", "StatefulSet", "DaemonSet"],
    selector: Option[str],
    serves: Serves = Serves.CLUSTER,
    **place: Any,
) -> Controller:
    """`place` has the fields of `Resource` that say where to look, such as `within`."""
    kinds: dict[str, str] = {kind: f"{kind.lower()}s"}
    workloads = Resource(
        GROUP, kinds, Workload, selector=selector, optional_for="its controllers", **place
    )
    return Controller(workloads, serves)


def selector_option(system: str, default: str) -> Option[str]:
    meaning = "Label selector for the workloads that run this operator."
    return Option(f"--{system}.controller-selector", default, meaning, "selector")


def namespace_option(system: str) -> Option[tuple[str, ...]]:
    meaning = "Look for this operator's workload here alone; repeatable."
    return Option(f"--{system}.controller-namespace", (), meaning, "namespace")


def with_controllers(system: System, *controllers: Controller) -> System:
    """The system, with these workloads judged as objects of its own."""
    judge = partial(_judge, system.name)
    return replace(
        system,
        judged={**system.judged, **{each.workloads: judge for each in controllers}},
        families=(*system.families, *FAMILIES),
        summarize=partial(_summarize, system, controllers),
        troubleshooting=replace(
            system.troubleshooting, explain=partial(_explain, system, controllers)
        ),
    )


def _judge(system: str, workload: Workload, view: View) -> Judgement:
    counts = workload.counts
    samples = (DESIRED(counts.desired, system), AVAILABLE(counts.available, system))
    return Judgement(_decide(workload), samples)


def _decide(workload: Workload) -> Verdict:
    """docs/systems/controllers.md shows this table."""
    desired, existing, updated, available = workload.counts
    count = f"{available} of {desired} replicas available"
    if not available:
        cause = count if desired else "it is scaled to zero"
        return failed("ControllerDown", f"{cause}, so the statuses that it writes are frozen", 0)
    if workload.status.observed_generation < workload.metadata.generation:
        return progressing("StatusStale", f"{count}; the status is about an earlier spec")
    if updated < desired or existing > updated:
        progress = updated / desired if updated < desired else 1
        return progressing("RollingOut", f"{count}, {updated} updated", progress)
    if available < desired:
        return progressing("PodsUnavailable", count, available / desired)
    return converged("ControllerRunning", count)


def _summarize(system: System, controllers: tuple[Controller, ...], view: View) -> Summary:
    summary = system.summarize(view) if system.summarize else Summary()
    causes = [_frozen_by(each, view) for each in controllers]
    frozen = {
        namespace: next(filter(None, (c.get(namespace, c.get("")) for c in causes)), "")
        for namespace in set[str]().union(*causes)
    }
    notes = dict.fromkeys(_not_found(system, controllers, view))
    warnings = [*summary.warnings, *notes]
    return Summary(summary.samples, warnings, summary.problems, frozen, summary.roles)


def _explain(
    system: System,
    controllers: tuple[Controller, ...],
    subject: Object,
    verdict: Verdict,
    view: View,
) -> Explanation:
    """Adds the operator's logs, unless the system names logs that are more to the point."""
    if isinstance(subject, Workload):
        return Explanation((), _workload_commands(subject, verdict))
    sections, commands = system.troubleshooting.explain(subject, verdict, view)
    if verdict.state is State.CONVERGED or any("logs" in each.words for each in commands):
        return Explanation(sections, commands)
    serving = [
        workload
        for each in controllers
        for workload in sorted(view.all(each.workloads), key=_describe)
        if workload.kind != "DaemonSet"
        and (
            each.serves is not Serves.OWN_NAMESPACE
            or workload.metadata.namespace == subject.metadata.namespace
        )
    ]
    serving.sort(key=lambda each: each.metadata.namespace != subject.metadata.namespace)
    return Explanation(sections, [*commands, *map(_logs, serving[:_LOGS_SUGGESTED])])


def _logs(workload: Workload) -> Command:
    name, namespace = workload.metadata.name, workload.metadata.namespace
    words = ("logs", f"{workload.kind.lower()}/{name}", "--all-containers", "--tail=50")
    return kubectl(f"Read the log of {name}", *words, namespace=namespace)


def _workload_commands(workload: Workload, verdict: Verdict) -> list[Command]:
    if verdict.state is State.CONVERGED:
        return []
    name = f"{workload.kind.lower()}/{workload.metadata.name}"
    run = partial(kubectl, namespace=workload.metadata.namespace)
    if not workload.counts.desired and workload.kind != "DaemonSet":
        return [run("Start it again", "scale", name, "--replicas=1")]
    return [
        run("See its events", "describe", name),
        run("Find the pods that are not ready", "get", "pods", "-o", "wide"),
        _logs(workload),
    ]


def _frozen_by(controller: Controller, view: View) -> dict[str, str]:
    """By namespace, with "" for all others: the dead workload that serves it, or ""."""
    workloads = sorted(view.all(controller.workloads), key=_describe)
    dead = [
        each
        for each in workloads
        if not (each.fault or each.counts.available or each.ignores("ControllerDown"))
    ]
    if not dead:
        return {}
    if controller.serves is Serves.CLUSTER:
        return {"": _describe(dead[0])}
    causes = {each.metadata.namespace: _describe(each) for each in dead}
    if controller.serves is Serves.CLUSTER_OR_OWN_NAMESPACE and len(dead) == len(workloads):
        causes[""] = _describe(dead[0])
    return causes


def _describe(workload: Workload) -> str:
    return f"{workload.kind} {workload.metadata.namespace}/{workload.metadata.name}"


def _has_objects(view: View, system: System) -> bool:
    return any(view.all(resource) for resource in system.defining)


def _not_found(system: System, controllers: tuple[Controller, ...], view: View) -> Iterator[str]:
    """Installers differ, so finding no workload proves nothing."""
    for resource in (each.workloads for each in controllers):
        (kind,) = resource.kinds
        was_listed = view.readable_kind(resource, kind)
        if was_listed and not view.all(resource) and view.shared(_has_objects, system):
            flag = resource.selector.flag if resource.selector else ""
            yield (
                f"no {kind} of {system.title} was found, so whether it runs is not known: "
                f"see {flag}"
            )

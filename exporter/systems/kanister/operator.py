"""What the operator's Deployment and pods tell of the runs in their namespace."""

from typing import NamedTuple

from exporter.kube.placement import OperatorWorkload, Serves, controller, selector_option
from exporter.model import (
    NAMESPACES,
    Check,
    Keep,
    Object,
    Resource,
    Scope,
    Shape,
    View,
    by_namespace,
    limits,
)
from exporter.model.settings import IS_GATE
from exporter.model.shapes import parse_time

CONTROLLER_SELECTOR = selector_option("kanister", "app=kanister-operator")
_SCOPE = Scope(NAMESPACES, selector=CONTROLLER_SELECTOR)
OPERATOR = controller("Deployment", _SCOPE, Serves.DECLARED_NAMESPACE)


class _Running(Shape, frozen=True):
    started_at: str = ""


class _ContainerState(Shape, frozen=True):
    running: _Running = _Running()


class _ContainerStatus(Shape, frozen=True):
    name: str = ""
    state: _ContainerState = _ContainerState()


class _Container(Shape, frozen=True):
    name: str = ""


class _PodSpec(Shape, frozen=True):
    containers: tuple[_Container, ...] = ()


class _PodStatus(Shape, frozen=True):
    container_statuses: tuple[_ContainerStatus, ...] = ()


class OperatorPod(Object, frozen=True):
    keep = Keep(most_bytes=limits.LABELLED_OBJECT_BYTES)

    spec: _PodSpec = _PodSpec()
    status: _PodStatus = _PodStatus()

    @property
    def started(self) -> int | None:
        """When its first container last did. The statuses are in the order of their names."""
        first = [each.name for each in self.spec.containers[:1]]
        own = (each for each in self.status.container_statuses if first in ([each.name], []))
        return next((parse_time(each.state.running.started_at) for each in own), None)


OPERATOR_PODS = Resource(
    "",
    {"Pod": "pods"},
    OperatorPod,
    _SCOPE,
    Check("whether its operator has restarted", ("controllers", "pods"), optional=(IS_GATE,)),
)


def earliest_start(view: View, namespace: str) -> int | None:
    """Of the controllers that run there. One that cannot be read may be as old as any."""
    if not (view.readable(OPERATOR_PODS, namespace) and _workloads(view, namespace)):
        return None
    pods = view.find(OPERATOR_PODS, by_namespace, namespace)
    return min(
        (0 if p.fault else p.started or 0 for p in pods if p.fault or p.started), default=None
    )


class Availability(NamedTuple):
    is_down: bool
    # 0 where it is not known.
    since: int


def availability(view: View, namespace: str) -> Availability:
    workloads = [each for each in _workloads(view, namespace) if not each.fault]
    is_down = bool(workloads) and not any(each.counts.available for each in workloads)
    return Availability(is_down, max((each.available_since for each in workloads), default=0))


def served_namespaces(view: View) -> list[str]:
    return sorted({each.declared_namespace for each in view.all(OPERATOR.workloads)})


def _workloads(view: View, namespace: str) -> list[OperatorWorkload]:
    """One elsewhere that says it serves this namespace may be anyone's."""
    here = view.find(OPERATOR.workloads, by_namespace, namespace)
    return [each for each in here if each.declared_namespace == namespace]

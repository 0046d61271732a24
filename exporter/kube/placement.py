"""Whose workload is the operator. Anyone can copy its labels, so its namespace decides."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from exporter.kube.conditions import TimedCondition
from exporter.kube.workloads import GROUP, Workload, WorkloadSpec, WorkloadStatus
from exporter.model import (
    Check,
    Family,
    Keep,
    NeededBy,
    Object,
    Option,
    Outage,
    Resource,
    Scope,
    Shape,
    View,
    by_namespace,
    limits,
    seconds,
)
from exporter.model.settings import IS_GATE
from exporter.model.shapes import parse_time

_SERVED_NAMESPACE = "POD_NAMESPACE"


class _Variable(Shape, frozen=True):
    name: str = ""
    value: str = ""


class _Container(Shape, frozen=True):
    env: tuple[_Variable, ...] = ()

    def __post_init__(self) -> None:
        self.keep_only("env", tuple(v for v in self.env if v.name == _SERVED_NAMESPACE and v.value))


class _PodSpec(Shape, frozen=True):
    containers: tuple[_Container, ...] = ()


class _PodTemplate(Shape, frozen=True):
    spec: _PodSpec = _PodSpec()


class _Spec(WorkloadSpec, frozen=True):
    template: _PodTemplate = _PodTemplate()


class _Status(WorkloadStatus, frozen=True):
    conditions: tuple[TimedCondition, ...] = ()


class OperatorWorkload(Workload, frozen=True):
    keep = Keep(most_bytes=limits.LABELLED_OBJECT_BYTES)
    # One that is somebody else's gets no verdict, not even `unknown`.
    judged_when_unreadable = True

    spec: _Spec = _Spec()
    status: _Status = _Status()

    @property
    def available_since(self) -> int:
        """0 where it is not known."""
        available = (each for each in self.status.conditions if each.type == "Available")
        return next((parse_time(each.last_transition_time) or 0 for each in available), 0)

    @property
    def declared_namespace(self) -> str:
        """The namespace that its environment tells it to serve, or else its own."""
        variables = (each for c in self.spec.template.spec.containers for each in c.env)
        return next((each.value for each in variables), self.metadata.namespace)

    def __str__(self) -> str:
        return f"{self.kind} {self.metadata.namespace}/{self.metadata.name}"


class Serves(Enum):
    CLUSTER = auto()
    OWN_NAMESPACE = auto()
    # As OWN_NAMESPACE, unless POD_NAMESPACE names another.
    DECLARED_NAMESPACE = auto()
    # One may serve the cluster, and there may be one for each of several namespaces.
    CLUSTER_OR_OWN_NAMESPACE = auto()

    @property
    def is_local(self) -> bool:
        return self in (Serves.OWN_NAMESPACE, Serves.DECLARED_NAMESPACE)


@dataclass(frozen=True, eq=False)
class Controller:
    workloads: Resource[OperatorWorkload]
    serves: Serves
    # Gives the namespace of the operator that serves the cluster, or "".
    locate: Callable[[View], str]
    # Whether the system has a problem while it is not found.
    is_required: bool = True
    # None for an operator. A proxy writes no status, and its objects get no request without it.
    proxy: "Proxy | None" = None


class Proxy(NamedTuple):
    title: str
    # Its `cause` is filled in.
    outage: Outage
    # Has a sample for each such workload, so that alert rules can tell it from an operator.
    marker: Family


def controller(
    kind: Literal["Deployment", "StatefulSet", "DaemonSet"],
    scope: Scope,
    serves: Serves = Serves.CLUSTER,
    *,
    usual_namespaces: Sequence[str] = (),
    named_namespaces: Callable[[View], Sequence[str]] = lambda _: (),
    is_required: bool = True,
    proxy: Proxy | None = None,
) -> Controller:
    """`named_namespaces` gives those of the Services that the system's own webhooks name."""
    plural = f"{kind.lower()}s"
    workloads = operator_workloads(
        {kind: plural}, scope, serves, proxy.title if proxy else "its operator"
    )

    def locate(view: View) -> str:
        return choose_namespace(named_namespaces(view), usual_namespaces, view.all(workloads))

    return Controller(workloads, serves, locate, is_required, proxy)


def operator_workloads(
    kinds: dict[str, str],
    scope: Scope,
    serves: Serves = Serves.CLUSTER,
    title: str = "its operator",
) -> Resource[OperatorWorkload]:
    check = Check(
        f"whether {title} runs",
        ("controllers", *kinds.values()),
        NeededBy.NAMESPACE if serves.is_local else NeededBy.SYSTEM,
        # So that Roles in the namespaces of a pipeline's own objects are enough.
        optional=(IS_GATE,),
    )
    return Resource(GROUP, kinds, OperatorWorkload, scope, check)


def selector_option(system: str, default: str) -> Option[str]:
    meaning = "Label selector for the workloads that run this operator."
    return Option(f"--{system}.controller-selector", default, meaning, "selector")


def namespace_option(system: str) -> Option[tuple[str, ...]]:
    meaning = "Look for this operator's workload here alone; repeatable."
    return Option(f"--{system}.controller-namespace", (), meaning, "namespace")


def choose_namespace(named: Sequence[str], usual: Sequence[str], matches: Iterable[Object]) -> str:
    """`named` comes from objects that no tenant can write, so no older match overrules it."""
    found = [each.metadata.namespace for each in sorted(matches, key=_oldest_first)]
    preferred = (namespace for namespace in (*named, *usual) if namespace in found)
    return next(preferred, next(iter(named or found), ""))


def _oldest_first(match: Object) -> tuple[float, str]:
    created = match.metadata.creation_timestamp
    return seconds(created) if created else float("inf"), match.metadata.namespace


class Placement(NamedTuple):
    # The namespace whose workloads serve the cluster, or "".
    home: str
    # The workloads that count as the operator's, sorted.
    workloads: tuple[OperatorWorkload, ...]
    # Those that say they serve another namespace than their own. They may be anyone's.
    remote: tuple[OperatorWorkload, ...]


def occupied_namespaces(view: View, defining: tuple[Resource[Any], ...]) -> Collection[str] | None:
    """Those with objects of the system, and "" for cluster-scoped ones. None if it is not known."""
    found = {namespace for resource in defining for namespace in view.keys(resource, by_namespace)}
    is_known = any(view.readable_kind(r, kind) for r in defining for kind in r.kinds)
    return frozenset(found) if found or is_known else None


def read_placement(
    view: View, controller: Controller, defining: tuple[Resource[Any], ...]
) -> Placement:
    serves = controller.serves
    home = "" if serves.is_local else view.shared(controller.locate)
    matches = sorted(view.all(controller.workloads), key=str)
    if serves is Serves.CLUSTER:
        return Placement(home, tuple(w for w in matches if w.metadata.namespace == home), ())
    occupied = view.shared(occupied_namespaces, defining)
    flagged = () if serves.is_local else controller.workloads.scope.namespaces(view.settings)
    own, remote = [], []
    for workload in matches:
        namespace = workload.metadata.namespace
        if serves is Serves.DECLARED_NAMESPACE and workload.declared_namespace != namespace:
            remote.append(workload)
        elif namespace == home or namespace in flagged or occupied is None or namespace in occupied:
            own.append(workload)
    return Placement(home, tuple(own), tuple(remote))

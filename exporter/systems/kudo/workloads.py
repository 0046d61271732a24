"""The workloads of an Instance. KUDO repairs none, and its Ready condition goes stale."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from exporter.kube import workloads
from exporter.kube.workloads import Workload, WorkloadSpec, decide_workload
from exporter.model import (
    NAMESPACES,
    Check,
    Count,
    Keep,
    Resource,
    Scope,
    Shape,
    State,
    Verdict,
    View,
    by_owner,
    degraded,
    limits,
    progressing,
    quoting,
    unknown,
)
from exporter.systems.kudo.resources import Instance
from exporter.systems.kudo.versions import VersionSpec

_LAST_APPLIED = "kudo.dev/last-applied-configuration"
_UNREADABLE = -1


class _Annotations(Shape, frozen=True):
    version: str = msgspec.field(default="", name="kudo.dev/operator-version")


class _TemplateMetadata(Shape, frozen=True):
    annotations: _Annotations = _Annotations()


class _Template(Shape, frozen=True):
    metadata: _TemplateMetadata = _TemplateMetadata()


class _Spec(WorkloadSpec, frozen=True):
    template: _Template = _Template()

    def __post_init__(self) -> None:
        self.share("template")


class _AppliedSpec(Shape, frozen=True):
    replicas: Count = 1


class _Applied(Shape, frozen=True):
    spec: _AppliedSpec = _AppliedSpec()


class InstanceWorkload(Workload, frozen=True):
    keep = Keep(owners=True, most_bytes=limits.LABELLED_OBJECT_BYTES)

    spec: _Spec = _Spec()
    # For one that is scaled to zero, how many replicas KUDO applied.
    applied_replicas: int = msgspec.field(default=0, name="<appliedReplicas>")

    def __post_init__(self) -> None:
        applied = not self.spec.replicas and (self.metadata.annotations or {}).get(_LAST_APPLIED)
        if applied:
            try:
                replicas = msgspec.json.decode(applied, type=_Applied).spec.replicas
            except (ValueError, RecursionError):
                replicas = _UNREADABLE
            self.keep_only("applied_replicas", replicas)

    @property
    def version(self) -> str:
        return self.spec.template.metadata.annotations.version

    def __str__(self) -> str:
        return f"{self.kind} {self.metadata.name}"


WORKLOADS = tuple(
    Resource(
        workloads.GROUP,
        {kind: f"{kind.lower()}s"},
        InstanceWorkload,
        Scope(NAMESPACES, narrowed=lambda _: "heritage=kudo"),
        Check(f"whether its {kind}s are in effect", (f"{kind.lower()}s",)),
    )
    for kind in ("Deployment", "StatefulSet", "DaemonSet")
)


def workloads_of(instance: Instance, view: View) -> list[InstanceWorkload]:
    namespace = instance.metadata.namespace
    readable = [each for each in WORKLOADS if view.readable(each, namespace)]
    owned = (
        w
        for each in readable
        for w in view.find(each, by_owner, (namespace, instance.metadata.uid))
    )
    return sorted(owned, key=str)


def unsettled(owned: list[InstanceWorkload]) -> Iterator[tuple[Verdict, str]]:
    """Each that is not converged by the table for workloads, with a clause about it."""
    for workload in owned:
        if (
            not workload.fault
            and (verdict := decide_workload(workload)).state is not State.CONVERGED
        ):
            yield verdict, f"{workload}: {verdict.detail}"


def workload_faults(
    instance: Instance, owned: list[InstanceWorkload], version: VersionSpec | None, view: View
) -> Iterator[Verdict]:
    if version:
        yield from _against_version(instance, owned, version, view)
    for workload in owned:
        if workload.applied_replicas > 0:
            applied = f"KUDO applied {workload.applied_replicas} replicas"
            yield degraded("WorkloadChanged", f"{workload} is scaled to zero, and {applied}")
        elif workload.fault or workload.applied_replicas:
            why = workload.fault or f"its annotation {_LAST_APPLIED} is not what KUDO writes"
            yield unknown("UnreadableWorkload", quoting(f"{workload} was not checked", why))
    for verdict, clause in unsettled(owned):
        if verdict.state is State.PROGRESSING and verdict.reason != "PodsUnavailable":
            yield progressing("RollingOut", clause, verdict.progress)
        else:
            yield degraded("ResourcesNotReady", clause, verdict.progress)


def _against_version(
    instance: Instance, owned: list[InstanceWorkload], version: VersionSpec, view: View
) -> Iterator[Verdict]:
    lacking = version.sure_workloads() - Counter(each.kind for each in owned)
    for resource in WORKLOADS:
        (kind,) = resource.kinds
        if lacking[kind] and view.readable(resource, instance.metadata.namespace):
            missing = f"it lacks {lacking[kind]} of the {kind}s that deploy applies"
            yield degraded("WorkloadMissing", f"{missing}, and KUDO does not make them again")
    if owned and len(behind := of_another_version(owned, version)) == len(owned):
        yield degraded(
            "VersionNotApplied", f"no workload has version {version.version}: {'; '.join(behind)}"
        )


def of_another_version(owned: list[InstanceWorkload], version: VersionSpec) -> list[str]:
    return [
        f"{each} has version {each.version}"
        for each in owned
        if version.version and each.version not in ("", version.version)
    ]

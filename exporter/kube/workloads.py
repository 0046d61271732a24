"""The one table for Deployments, StatefulSets, DaemonSets and ReplicaSets.

docs/systems/controllers.md shows it.
"""

from collections.abc import Callable
from typing import NamedTuple

from exporter.kube.conditions import Conditions
from exporter.kube.pods import Obstacle
from exporter.model import (
    Count,
    Object,
    Shape,
    Verdict,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
)

GROUP = "apps"
FROZEN = "the statuses that it writes are frozen"
KINDS = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")


class _RollingUpdate(Shape, frozen=True):
    partition: Count = 0


class _UpdateStrategy(Shape, frozen=True):
    type: str = ""
    rolling_update: _RollingUpdate = _RollingUpdate()


class WorkloadSpec(Shape, frozen=True):
    replicas: Count = 1
    paused: bool = False
    update_strategy: _UpdateStrategy = _UpdateStrategy()


class WorkloadStatus(Conditions, frozen=True):
    observed_generation: Count = 0
    replicas: Count = 0
    updated_replicas: Count = 0
    ready_replicas: Count = 0
    available_replicas: Count | None = None
    desired_number_scheduled: Count = 0
    current_number_scheduled: Count = 0
    updated_number_scheduled: Count = 0
    number_available: Count = 0


class Counts(NamedTuple):
    desired: int
    existing: int
    updated: int
    available: int

    def __str__(self) -> str:
        return f"{self.available} of {self.desired} replicas available"


class Workload(Object, frozen=True):
    spec: WorkloadSpec = WorkloadSpec()
    status: WorkloadStatus = WorkloadStatus()

    @property
    def counts(self) -> Counts:
        status = self.status
        if self.kind == "DaemonSet":
            return Counts(
                status.desired_number_scheduled,
                status.current_number_scheduled,
                status.updated_number_scheduled,
                status.number_available,
            )
        available = status.available_replicas
        if available is None:  # A StatefulSet had no such field before Kubernetes 1.22.
            available = status.ready_replicas if self.kind == "StatefulSet" else 0
        updated = status.replicas if self.kind == "ReplicaSet" else status.updated_replicas
        return Counts(self.spec.replicas, status.replicas, updated, available)


def decide_workload(
    workload: Workload,
    *,
    runs_operator: bool = False,
    when_down: str = FROZEN,
    obstacle: Callable[[], Obstacle | None] = lambda: None,
) -> Verdict:
    """`obstacle` asks its pods, and is called only if it is short."""
    counts, spec = workload.counts, workload.spec
    desired, existing, updated, available = counts
    due = desired - spec.update_strategy.rolling_update.partition
    old = f" and {existing - updated} old" if existing > updated else ""
    rollout, share_updated = f"{counts}, {updated} updated{old}", _share(updated, desired)

    if runs_operator and not available:
        cause = str(counts) if desired else "it is scaled to zero"
        return failed("ControllerDown", f"{cause}, so {when_down}", 0)
    if workload.metadata.deletion_timestamp:
        return progressing("Terminating", "it is being deleted")
    if workload.status.observed_generation < max(workload.metadata.generation, 1):
        return progressing("StatusStale", f"{counts}; the status is about an earlier spec")
    if not (desired or existing):
        if workload.kind == "DaemonSet":
            return converged("NoNodes", "it selects no node, so it runs nowhere")
        return converged("ScaledToZero", "it is scaled to zero")
    if updated >= due and available >= desired >= existing:
        return converged("ControllerRunning" if runs_operator else "Available", str(counts))
    if causes := [*filter(None, (_reported_cause(workload.status), obstacle()))]:
        reason, detail = causes[0].reason, quoting(rollout, *(each.text for each in causes))
        if not available:
            return failed(reason, detail, 0)
        return degraded(reason, detail, _share(available - (existing - updated), desired))
    if spec.paused:
        return progressing("Paused", f"it is paused with {rollout}", share_updated)
    if spec.update_strategy.type == "OnDelete" and existing > updated:
        detail = f"{rollout}; the others are updated only when they are deleted"
        return progressing("AwaitingDeletion", detail, share_updated)
    if updated < due or existing > desired:
        return progressing("RollingOut", rollout, share_updated)
    return progressing("PodsUnavailable", str(counts), _share(available, desired))


def _reported_cause(status: WorkloadStatus) -> Obstacle | None:
    stopped = status.condition("Progressing")
    if stopped and stopped.reason == "ProgressDeadlineExceeded":
        return Obstacle("DeadlineExceeded", stopped.message)
    refused = status.condition("ReplicaFailure", "True")
    return Obstacle("PodsRefused", refused.message) if refused else None


def _share(part: int, whole: int) -> float:
    return min(max(part, 0) / whole, 1) if whole else 1

"""The tables for what runs pods: workloads, Jobs and Pods themselves."""

from exporter.kube.conditions import Conditions
from exporter.kube.pods import Pod, worst_obstacle
from exporter.kube.workload_pods import PodOwner, PodSources
from exporter.model import (
    Count,
    Judgement,
    Object,
    Shape,
    Verdict,
    View,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
)
from exporter.systems.custom.core.related import PODS, REPLICA_SETS, Related


class _JobSpec(Shape, frozen=True):
    suspend: bool = False
    completions: Count | None = None


class _JobStatus(Conditions, frozen=True):
    succeeded: Count = 0
    ready: Count = 0


class Job(Object, frozen=True):
    spec: _JobSpec = _JobSpec()
    status: _JobStatus = _JobStatus()


def judge_workload(workload: PodOwner, view: View, related: Related) -> Judgement:
    return PodSources(related[PODS], related.get(REPLICA_SETS)).judge(workload, view)


def decide_pod(pod: Pod, view: View, related: Related) -> Verdict:
    status = pod.status
    if status.phase == "Succeeded":
        return converged("Complete", "it has ended well")
    if status.phase == "Failed":
        ends = (f"container {each.name}: {each.state.terminated}" for each in status.containers)
        return failed("Failed", quoting("it has failed", status.reason, status.message, *ends), 0)
    if pod.is_ready:
        return converged("Available", "it is ready")
    if obstacle := worst_obstacle([pod]):
        return failed(obstacle.reason, obstacle.text, 0)
    return progressing("PodsUnavailable", "it is not ready, and no error is known")


def decide_job(job: Job, view: View, related: Related) -> Verdict:
    status, completions = job.status, job.spec.completions
    count = f"{status.succeeded} of {1 if completions is None else completions} completions"
    if ended := status.condition("Failed", "True") or status.condition("FailureTarget", "True"):
        return failed(
            "Failed", quoting(f"it has failed with {count}", ended.reason, ended.message), 0
        )
    if status.condition("Complete", "True"):
        return converged("Complete", "it is complete")
    if job.spec.suspend:
        return progressing("Paused", f"it is suspended with {count}")
    if obstacle := PodSources(related[PODS]).obstacle(job, view):
        detail = quoting(count, obstacle.text)
        return (
            degraded(obstacle.reason, detail)
            if status.ready
            else failed(obstacle.reason, detail, 0)
        )
    return progressing(
        "Running", count, min(status.succeeded / completions, 1) if completions else None
    )

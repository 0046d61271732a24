"""Joins a workload that is short of pods with those pods, to name the cause."""

from collections.abc import Collection
from typing import Any, NamedTuple

from exporter.kube.pods import TEMPLATE_GENERATION, Obstacle, Pod, worst_obstacle
from exporter.kube.workloads import Workload, WorkloadSpec, decide_workload
from exporter.model import Judgement, Keep, Object, Resource, Shape, View, by_owner, limits

_REVISION = "deployment.kubernetes.io/revision"
_DAEMON_SET_GENERATION = "deprecated.daemonset.template.generation"


class _Labels(Shape, frozen=True):
    labels: dict[str, str] | None = None


class _Template(Shape, frozen=True):
    metadata: _Labels = _Labels()


class _Spec(WorkloadSpec, frozen=True):
    template: _Template = _Template()


class PodOwner(Workload, frozen=True):
    keep = Keep(annotations=(_REVISION, _DAEMON_SET_GENERATION), owners=True)

    spec: _Spec = _Spec()


class LabelledPod(Pod, frozen=True):
    """For a read by labels, which any tenant can copy."""

    keep = Keep(owners=True, most_bytes=limits.LABELLED_OBJECT_BYTES)


class PodSources(NamedTuple):
    pods: Resource[Any]
    # Only a Deployment needs them.
    replica_sets: Resource[PodOwner] | None = None

    def judge(self, workload: Workload, view: View) -> Judgement:
        verdict = decide_workload(workload, obstacle=lambda: self.obstacle(workload, view))
        final = verdict.reason == "InvalidImage"
        if verdict.reason == "DeadlineExceeded":
            # After a revert, the condition about the earlier ReplicaSet stands for a moment.
            stopped = workload.status.condition("Progressing")
            names = (each.metadata.name for each in self._current_sets(workload, view))
            final = any(stopped and f'"{name}"' in stopped.message for name in names)
        warning = ""
        if verdict.reason == "NoNodes":
            warning = f"DaemonSet {workload.metadata.name} selects no node, so it runs nowhere"
        return Judgement(verdict, final=final, warning=warning)

    def obstacle(self, owner: Object, view: View) -> Obstacle | None:
        return worst_obstacle(self.current_pods(owner, view))

    def current_pods(self, owner: Object, view: View) -> Collection[Pod]:
        """All of a StatefulSet's count, since it waits for a broken one of an earlier revision."""
        owners = self._current_sets(owner, view) if owner.kind == "Deployment" else [owner]
        if not view.readable(self.pods, owner.metadata.namespace):
            return ()
        pods = [pod for each in owners for pod in view.find(self.pods, by_owner, _as_owner(each))]
        if owner.kind == "DaemonSet":
            current = _annotation(owner, _DAEMON_SET_GENERATION)
            return [
                p for p in pods if (p.metadata.labels or {}).get(TEMPLATE_GENERATION) == current
            ]
        return pods

    def _current_sets(self, deployment: Object, view: View) -> list[Object]:
        sets = self.replica_sets
        if not (sets and view.readable(sets, deployment.metadata.namespace)):
            return []
        revision = _annotation(deployment, _REVISION)
        owned = view.find(sets, by_owner, _as_owner(deployment))
        return [each for each in owned if _annotation(each, _REVISION) == revision]


def _as_owner(owner: Object) -> tuple[str, str]:
    return owner.metadata.namespace, owner.metadata.uid


def _annotation(subject: Object, key: str) -> str | None:
    return (subject.metadata.annotations or {}).get(key)

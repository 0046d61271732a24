"""Kubernetes' own kinds. docs/systems/core.md shows their tables."""

from collections.abc import Callable
from typing import Any, NamedTuple

from exporter.kube.pods import Pod
from exporter.kube.workload_pods import PodOwner
from exporter.model import Judgement, Object, Resource, Verdict, View, converged, progressing
from exporter.model.discovery import ApiResource
from exporter.systems.custom.core import control, network, running, seldon_settings, storage
from exporter.systems.custom.core.related import (
    ENDPOINT_SLICES,
    PODS,
    REPLICA_SETS,
    SELECTED_WORKLOADS,
    STORAGE_CLASSES,
    Related,
)


class CoreKind(NamedTuple):
    shape: type[Object]
    decide: Callable[[Any, View, Related], Verdict | Judgement]
    needs: tuple[Resource[Any], ...] = ()

    def judge(self, related: Related, subject: Object, view: View) -> Judgement:
        if subject.metadata.deletion_timestamp:
            return Judgement(progressing("Terminating", "it is being deleted"))
        decided = self.decide(subject, view, related)
        return decided if isinstance(decided, Judgement) else Judgement(decided)


EXISTS = converged("Exists", "it exists, which is all that its kind can show")
_EXISTING = CoreKind(Object, lambda *_: EXISTS)
_WORKLOAD = CoreKind(PodOwner, running.judge_workload, (PODS,))

TABLES = {
    ("apps", "Deployment"): _WORKLOAD._replace(needs=(PODS, REPLICA_SETS)),
    ("apps", "StatefulSet"): _WORKLOAD,
    ("apps", "DaemonSet"): _WORKLOAD,
    ("apps", "ReplicaSet"): _WORKLOAD,
    ("", "Pod"): CoreKind(Pod, running.decide_pod),
    ("batch", "Job"): CoreKind(running.Job, running.decide_job, (PODS,)),
    ("", "PersistentVolumeClaim"): CoreKind(
        storage.Claim, storage.decide_claim, (STORAGE_CLASSES,)
    ),
    ("", "PersistentVolume"): CoreKind(storage.Volume, storage.decide_volume),
    ("", "Service"): CoreKind(
        network.Service, network.decide_service, (ENDPOINT_SLICES, *SELECTED_WORKLOADS)
    ),
    ("networking.k8s.io", "Ingress"): CoreKind(network.Ingress, network.decide_ingress),
    ("autoscaling", "HorizontalPodAutoscaler"): CoreKind(
        control.Conditioned, control.decide_autoscaler
    ),
    ("policy", "PodDisruptionBudget"): CoreKind(control.DisruptionBudget, control.decide_budget),
    ("apiextensions.k8s.io", "CustomResourceDefinition"): CoreKind(
        control.Conditioned, control.decide_definition
    ),
    ("apiregistration.k8s.io", "APIService"): CoreKind(
        control.Conditioned, control.decide_api_service
    ),
    ("mlops.seldon.io", "SeldonRuntime"): CoreKind(
        control.Conditioned, seldon_settings.decide_runtime
    ),
}
# These have no status, or one that does not say whether they are in effect.
_ONLY_EXISTING = {
    "": "ConfigMap Endpoints LimitRange Namespace PodTemplate ResourceQuota ServiceAccount",
    "batch": "CronJob",
    "coordination.k8s.io": "Lease",
    "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
    "mlops.seldon.io": "SeldonConfig ServerConfig",
    "networking.k8s.io": "IngressClass NetworkPolicy",
    "node.k8s.io": "RuntimeClass",
    "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding Role RoleBinding",
    "scheduling.k8s.io": "PriorityClass",
    "storage.k8s.io": "CSIDriver VolumeAttributesClass",
}
TABLES |= {(g, kind): _EXISTING for g, kinds in _ONLY_EXISTING.items() for kind in kinds.split()}
# A dump saves a kind once for a system, so these have the shape that others are joined with.
TABLES |= {
    (resource.group, kind): _EXISTING._replace(shape=resource.shape)
    for resource in (ENDPOINT_SLICES, STORAGE_CLASSES)
    for kind in resource.kinds
}

_SHORT_NAMES = {
    "Deployment": "deploy",
    "StatefulSet": "sts",
    "DaemonSet": "ds",
    "ReplicaSet": "rs",
    "Pod": "po",
    "CronJob": "cj",
    "PersistentVolumeClaim": "pvc",
    "PersistentVolume": "pv",
    "Service": "svc",
    "Ingress": "ing",
    "HorizontalPodAutoscaler": "hpa",
    "PodDisruptionBudget": "pdb",
    "CustomResourceDefinition": "crd",
    "ConfigMap": "cm",
    "Namespace": "ns",
    "ServiceAccount": "sa",
}


def short_names(kind: ApiResource) -> tuple[str, ...]:
    """For saved files that hold no discovery."""
    is_known = (kind.group, kind.kind) in TABLES and kind.kind in _SHORT_NAMES
    return (_SHORT_NAMES[kind.kind],) if is_known else ()


def group_of(kind: str) -> str:
    return next(group for group, its_kind in TABLES if its_kind == kind)

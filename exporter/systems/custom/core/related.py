"""What the core kinds are joined with. Each is read where the kind that needs it is."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from exporter.kube import workloads
from exporter.kube.endpoints import EndpointSlice
from exporter.kube.pods import Pod
from exporter.kube.workload_pods import PodOwner
from exporter.model import Check, Object, Resource

# From each resource of this module to its copy that has the right namespaces.
Related: TypeAlias = Mapping[Resource[Any], Resource[Any]]


class StorageClass(Object, frozen=True):
    volume_binding_mode: str = ""


def _explaining(group: str, kind: str, plural: str, shape: type[Any], what: str) -> Resource[Any]:
    """Only an object that is not converged without it asks for it, so it may be forbidden."""
    check = Check(what, (plural,), optional=True)
    return Resource(group, {kind: plural}, shape, check=check, on_demand=True)


_WHY_SHORT = "why a workload is short of pods"
PODS = _explaining("", "Pod", "pods", Pod, _WHY_SHORT)
REPLICA_SETS = _explaining(workloads.GROUP, "ReplicaSet", "replicasets", PodOwner, _WHY_SHORT)
SELECTED_WORKLOADS = tuple(
    _explaining(
        workloads.GROUP,
        kind,
        f"{kind.lower()}s",
        PodOwner,
        "whether a Service's workload is scaled to zero",
    )
    for kind in ("Deployment", "StatefulSet", "DaemonSet")
)
STORAGE_CLASSES = _explaining(
    "storage.k8s.io", "StorageClass", "storageclasses", StorageClass, "a pending claim's class"
)
ENDPOINT_SLICES = Resource(
    "discovery.k8s.io",
    {"EndpointSlice": "endpointslices"},
    EndpointSlice,
    check=Check("whether a Service has endpoints", ("endpointslices",)),
)
ALL = (PODS, REPLICA_SETS, *SELECTED_WORKLOADS, STORAGE_CLASSES, ENDPOINT_SLICES)

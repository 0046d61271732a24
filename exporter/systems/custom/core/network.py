"""The tables for Services and Ingresses."""

from exporter.kube.endpoints import EndpointSlice, by_service
from exporter.kube.services import ServiceSpec
from exporter.kube.workload_pods import PodOwner
from exporter.model import Object, Shape, Verdict, View, converged, progressing
from exporter.systems.custom.core.related import (
    ENDPOINT_SLICES,
    SELECTED_WORKLOADS,
    Related,
)

_NO_ADDRESS = progressing("AddressPending", "no load balancer has given it an address")


class _Address(Shape, frozen=True):
    ip: str = ""
    hostname: str = ""


class _LoadBalancer(Shape, frozen=True):
    ingress: tuple[_Address, ...] = ()


class _Status(Shape, frozen=True):
    load_balancer: _LoadBalancer = _LoadBalancer()

    @property
    def has_address(self) -> bool:
        return any(each.ip or each.hostname for each in self.load_balancer.ingress)


class Ingress(Object, frozen=True):
    status: _Status = _Status()


class _ServiceSpec(ServiceSpec, frozen=True, rename={"cluster_ip": "clusterIP"}):
    cluster_ip: str = ""


class Service(Object, frozen=True):
    spec: _ServiceSpec = _ServiceSpec()
    status: _Status = _Status()


def decide_ingress(ingress: Ingress, view: View, related: Related) -> Verdict:
    return (
        converged("Available", "it has an address") if ingress.status.has_address else _NO_ADDRESS
    )


def decide_service(service: Service, view: View, related: Related) -> Verdict:
    spec, namespace = service.spec, service.metadata.namespace
    if spec.type == "LoadBalancer" and not service.status.has_address:
        return _NO_ADDRESS
    if not spec.selector or spec.type == "ExternalName":
        return converged("Exists", "it exists, and selects no pod")
    if not view.readable(related[ENDPOINT_SLICES], namespace):
        return converged("Exists", "it exists, and its endpoints are not known")
    slices: list[EndpointSlice] = [
        *view.find(related[ENDPOINT_SLICES], by_service, (namespace, service.metadata.name))
    ]
    ready = [each for each in slices if each.is_ready]
    if any(each.ports or not spec.ports for each in ready):
        return converged("Available", "it has a ready endpoint")
    selected = _selected_workloads(spec.selector, namespace, view, related)
    if selected and not any(each.counts.desired for each in selected):
        name = min(f"{each.kind} {each.metadata.name}" for each in selected)
        return converged("ScaledToZero", f"it selects {name}, which asks for no pod")
    if ready:
        return progressing("NoEndpoints", "none of its ready pods has a port that it names")
    if any(each.endpoints for each in slices):
        return progressing("NoEndpoints", "none of its endpoints is ready")
    if spec.cluster_ip != "None":
        return progressing("NoEndpoints", "its selector matches no pod that has an address")
    return converged("Exists", "it is headless, and has no endpoint")


def _by_pod_label(workload: PodOwner) -> list[tuple[str, str, str]]:
    labels = workload.spec.template.metadata.labels or {}
    return [(workload.metadata.namespace, *label) for label in labels.items()]


def _selected_workloads(
    selector: dict[str, str], namespace: str, view: View, related: Related
) -> list[PodOwner]:
    resources = [related[r] for r in SELECTED_WORKLOADS if view.readable(related[r], namespace)]
    key = (namespace, *min(selector.items()))
    found: list[PodOwner] = [w for each in resources for w in view.find(each, _by_pod_label, key)]
    return [w for w in found if selector.items() <= (w.spec.template.metadata.labels or {}).items()]

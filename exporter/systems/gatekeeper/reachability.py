"""Whether the API server can reach Gatekeeper's pods: CA bundle, Service, ports and endpoints."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from exporter.kube.certificates import latest_expiry
from exporter.model import View
from exporter.systems.gatekeeper.cluster_shapes import Hook, Pod, ServicePort
from exporter.systems.gatekeeper.hooks import find_service, read_registration
from exporter.systems.gatekeeper.replicas import is_ready, own_pods, runs
from exporter.systems.gatekeeper.resources import SERVICES, Webhook

_DEFAULT_PORT = "443"


@dataclass
class _Route:
    """The way from one hook to the pods."""

    hook: Hook
    # Why no request gets through, or "".
    fault: str = ""
    # Pod -> why it answers no request, or "". None where the endpoints are not known.
    endpoints: dict[str, str] | None = None
    ca_expiry: int | None = None
    remarks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reachability:
    # Why no hook works, or "".
    fault: str
    # The hooks that work, or all of them if none does.
    hooks: tuple[Hook, ...]
    # Each pod that gets requests -> why it answers none, or "".
    endpoints: dict[str, str]
    ca_expiry: int | None
    remarks: tuple[str, ...]


def read_reachability(view: View, webhook: Webhook) -> Reachability:
    all_pods = view.shared(own_pods)
    pods = [pod for pod in all_pods or () if is_ready(pod)]
    routes = [_Route(hook) for hook in view.shared(read_registration, webhook).hooks]
    for route in routes:
        route.fault = _check_ca(route, view) or _check_service(route, pods, webhook.role, view)
    working = [route for route in routes if not route.fault]
    faults = list(dict.fromkeys(route.fault for route in routes if route.fault))
    endpoints: dict[str, str] = {}
    if not working or any(route.endpoints is None for route in working):
        endpoints = {pod.metadata.name: "" for pod in pods if runs(pod, webhook.role)}
    for route in working:
        endpoints |= route.endpoints or {}
    remarks = [remark for route in routes for remark in route.remarks]
    return Reachability(
        fault="" if working else "; ".join(faults),
        hooks=tuple(route.hook for route in working or routes),
        endpoints=dict(sorted(endpoints.items())),
        ca_expiry=min((r.ca_expiry for r in routes if r.ca_expiry is not None), default=None),
        remarks=tuple(remarks + (faults if working else [])),
    )


def _check_ca(route: _Route, view: View) -> str:
    config, subject = route.hook.client_config, f"the caBundle of the hook {route.hook.name}"
    if config.ca_bundle.value == "":
        # A hook with a URL may rely on public roots.
        return f"{subject} is empty: put Gatekeeper's CA there" if config.service else ""
    try:
        route.ca_expiry = latest_expiry(config.ca_bundle.value or config.ca_bundle.fault)
    except ValueError:
        route.remarks.append(f"{subject} cannot be read as PEM, so it was not checked")
        return ""
    if route.ca_expiry is None:
        return f"{subject} holds no PEM certificate: put Gatekeeper's CA there"
    if view.has_passed(route.ca_expiry):
        day = datetime.fromtimestamp(route.ca_expiry, UTC).date()
        return f"{subject} expired on {day}: renew the certificate"
    return ""


def _check_service(route: _Route, pods: list[Pod], role: str, view: View) -> str:
    reference = route.hook.client_config.service
    if not reference or not view.readable(SERVICES, reference.namespace):
        return ""
    service = find_service(view, reference)
    if service is None:
        return f"{reference} does not exist: restore it"
    if service.fault:
        route.remarks.append(f"{reference} cannot be read, so it was not checked: {service.fault}")
        return ""
    if service.spec.type == "ExternalName":
        return ""
    port = next((each for each in service.spec.ports if each.port == reference.port), None)
    if port is None:
        return f"{reference} has no port {reference.port}: add it, or change the hook's port"
    if not service.spec.selector or any(pod.fault for pod in pods):
        return ""
    route.endpoints = {
        pod.metadata.name: _why_not_serving(pod, target, role)
        for pod in filter(service.selects, pods)
        if (target := _target_port(port, pod))
    }
    if not route.endpoints:
        return f"no Ready pod is behind {reference}: check its selector and targetPort"
    if all(route.endpoints.values()):
        pod, why = next(iter(route.endpoints.items()))
        return f"no pod behind {reference} answers; {pod} {why}"
    return ""


def _target_port(port: ServicePort, pod: Pod) -> str:
    """The number, or "" if the pod lacks the named port and so is no endpoint."""
    target = str(port.target_port or port.port)
    if target.isdecimal():
        return target
    declared = (each for container in pod.spec.containers for each in container.ports)
    return next((str(each.container_port) for each in declared if each.name == target), "")


def _why_not_serving(pod: Pod, target_port: str, role: str) -> str:
    if not runs(pod, role):
        return f"gets requests but runs no {role}: narrow the Service's selector"
    own_port = [_DEFAULT_PORT, *pod.flag_values("port")][-1]
    # A sidecar may own the port, and a value such as `$(PORT)` is not known.
    if len(pod.spec.containers) == 1 and own_port.isdecimal() and own_port != target_port:
        return f"listens on port {own_port}, not {target_port}: change the Service's targetPort"
    return ""

"""Whether the API server can reach Gatekeeper's pods, and which of them get its requests."""

from dataclasses import dataclass

from exporter.kube.reachability import Route, follow
from exporter.kube.webhooks import Hook
from exporter.model import View
from exporter.systems.gatekeeper.cluster_shapes import Pod
from exporter.systems.gatekeeper.hooks import read_registration
from exporter.systems.gatekeeper.placement import own_pods
from exporter.systems.gatekeeper.replicas import is_ready, runs
from exporter.systems.gatekeeper.resources import SERVICES, Webhook

_DEFAULT_PORT = "443"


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
    pods = [pod for pod in view.shared(own_pods) or () if is_ready(pod)]
    in_role = {pod.metadata.name: "" for pod in pods if runs(pod, webhook.role)}
    hooks = view.shared(read_registration, webhook).hooks
    routes = [follow(hook, SERVICES, view) for hook in hooks]
    endpoints: dict[str, str] = {}
    for route in routes:
        behind = _endpoints(route, pods, webhook.role)
        if behind is not None:
            route.fault = _why_none_answers(route, behind)
        if not route.fault:
            endpoints |= in_role | endpoints if behind is None else behind
    working = [route for route in routes if not route.fault]
    faults = list(dict.fromkeys(route.fault for route in routes if route.fault))
    remarks = [remark for route in routes for remark in route.remarks]
    return Reachability(
        fault="" if working else "; ".join(faults),
        hooks=tuple(route.hook for route in working or routes),
        endpoints=dict(sorted((endpoints if working else in_role).items())),
        ca_expiry=min((r.ca_expiry for r in routes if r.ca_expiry is not None), default=None),
        remarks=tuple(remarks + (faults if working else [])),
    )


def _endpoints(route: Route, pods: list[Pod], role: str) -> dict[str, str] | None:
    """Pod -> why it answers no request, or "". None where the endpoints are not known."""
    if not (route.backend and route.backend[0].spec.selector) or any(pod.fault for pod in pods):
        return None
    service, port = route.backend
    return {
        pod.metadata.name: _why_not_serving(pod, target, role)
        for pod in filter(service.selects, pods)
        if (target := port.target_among(p for each in pod.spec.containers for p in each.ports))
    }


def _why_none_answers(route: Route, endpoints: dict[str, str]) -> str:
    reference = route.hook.client_config.service
    if not endpoints:
        return f"no Ready pod is behind {reference}: check its selector and targetPort"
    if all(endpoints.values()):
        pod, why = next(iter(endpoints.items()))
        return f"no pod behind {reference} answers; {pod} {why}"
    return ""


def _why_not_serving(pod: Pod, target_port: str, role: str) -> str:
    if not runs(pod, role):
        return f"gets requests but runs no {role}: narrow the Service's selector"
    own_port = [_DEFAULT_PORT, *pod.flag_values("port")][-1]
    # A sidecar may own the port, and a value such as `$(PORT)` is not known.
    if len(pod.spec.containers) == 1 and own_port.isdecimal() and own_port != target_port:
        return f"listens on port {own_port}, not {target_port}: change the Service's targetPort"
    return ""

"""Whether any request is meant for a hook, and whether it would get there."""

from typing import Any, NamedTuple

from exporter.kube.endpoints import EndpointSlice, by_service
from exporter.kube.namespaces import Namespace, Selected, select
from exporter.kube.reachability import Route, find_service, follow
from exporter.kube.rule_reach import Reach, is_sent_to_hooks, read_reach
from exporter.kube.selectors import Requirement, are_contradictory
from exporter.kube.services import Service
from exporter.kube.webhooks import Hook
from exporter.model import Check, Keep, Resource, View


class _LabelledService(Service, frozen=True):
    # A Service may be a policy's param too, and a dump saves a kind once for a system.
    keep = Keep(labels=True)


class _LabelledSlice(EndpointSlice, frozen=True):
    keep = Keep(labels=True)


NAMESPACES = Resource(
    "",
    {"Namespace": "namespaces"},
    Namespace,
    check=Check("which namespaces are selected", ("namespaces",)),
    by_reference=True,
)
SERVICES = Resource[Service](
    "",
    {"Service": "services"},
    _LabelledService,
    check=Check("a hook's Service", ("services",)),
    by_reference=True,
)
ENDPOINT_SLICES = Resource[EndpointSlice](
    "discovery.k8s.io",
    {"EndpointSlice": "endpointslices"},
    _LabelledSlice,
    check=Check("whether a hook has an endpoint", ("endpointslices", "services")),
    by_reference=True,
)
RESOURCES: tuple[Resource[Any], ...] = (NAMESPACES, SERVICES, ENDPOINT_SLICES)


class HookStanding(NamedTuple):
    hook: Hook
    reach: Reach
    is_live: bool
    route: Route
    is_service_missing: bool
    # Whether all was read that could show a fault on its route.
    is_checked: bool

    @property
    def outage(self) -> str:
        """Why it is unreachable and what comes of that, or ""."""
        effect = "admitted unchecked" if self.hook.failure_policy == "Ignore" else "refused"
        fault = self.is_live and self.route.fault
        return f"requests for {self.hook.name} are {effect}, since {fault}" if fault else ""


def read_standing(hook: Hook, view: View) -> HookStanding:
    reach = view.shared(read_reach, hook.rules, hook.match_policy == "Exact", is_sent_to_hooks)
    is_live, reference = _is_live(hook, reach, view), hook.client_config.service
    route, is_missing, is_checked = Route(hook), False, True
    if reference and not reference.is_api_server:
        is_checked = view.readable(SERVICES, reference.namespace)
        is_missing = is_checked and not find_service(view, SERVICES, reference)
    if is_live:
        route = follow(hook, SERVICES, view)
        # Asking before the Service is known has the two read side by side.
        if reference and not reference.is_api_server and (route.backend or not is_checked):
            is_checked = view.readable(ENDPOINT_SLICES, reference.namespace) and is_checked
            route.fault = route.fault or (_why_no_endpoint(route, view) if is_checked else "")
    return HookStanding(hook, reach, is_live, route, is_missing, is_checked)


def selected_namespaces(requirements: frozenset[Requirement], view: View) -> Selected | None:
    """None if the Namespaces are not known."""
    return view.shared(select, NAMESPACES, requirements) if view.readable(NAMESPACES) else None


def selects_some_namespace(requirements: frozenset[Requirement], view: View) -> bool:
    """What is not known counts as selected."""
    if are_contradictory(requirements):
        return False
    selected = selected_namespaces(requirements, view) if requirements else None
    return selected is None or selected.total > 0


def _is_live(hook: Hook, reach: Reach, view: View) -> bool:
    namespaces, objects = (
        selector.value.requirements if selector.value else frozenset[Requirement]()
        for selector in (hook.namespace_selector, hook.object_selector)
    )
    if hook.is_switched_off or are_contradictory(objects):
        return False
    # No namespace selector holds back a cluster-scoped resource.
    if any(not each.resource.namespaced for each in reach.requests):
        return True
    return bool(reach.requests or reach.is_unknown) and selects_some_namespace(namespaces, view)


def _why_no_endpoint(route: Route, view: View) -> str:
    if not route.backend:
        return ""
    (service, port), reference = route.backend, route.hook.client_config.service
    key = (service.metadata.namespace, service.metadata.name)
    slices = view.find(ENDPOINT_SLICES, by_service, key)
    serving = [each for each in slices if each.is_serving]
    if any(each.fault for each in slices) or any(
        its_port.name == port.name for each in serving for its_port in each.ports
    ):
        return ""
    if serving:
        return f"no ready pod of {reference} has the port {port.target_port}: change its targetPort"
    if any(each.endpoints for each in slices):
        return f"no endpoint of {reference} is ready: look at its pods"
    return f"{reference} has no endpoint: start its pods, or check its selector"

"""Whether the API server can call a hook, as far as its CA bundle and its Service tell."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from exporter.kube.certificates import latest_expiry
from exporter.kube.services import Service, ServicePort
from exporter.kube.webhooks import Hook, ServiceReference
from exporter.model import Resource, View, by_path


@dataclass
class Route:
    """The way from one hook to its Service."""

    hook: Hook
    # Why no request gets through, or "".
    fault: str = ""
    ca_expiry: int | None = None
    # The Service and its port for the hook, unless it is an ExternalName.
    backend: tuple[Service, ServicePort] | None = None
    # What could not be checked for bad input.
    remarks: list[str] = field(default_factory=list)


def follow(hook: Hook, services: Resource[Service], view: View) -> Route:
    route, reference = Route(hook), hook.client_config.service
    if reference and reference.is_api_server:
        return route
    route.fault = _check_ca(route, view) or _check_service(route, services, view)
    return route


def find_service(
    view: View, services: Resource[Service], reference: ServiceReference
) -> Service | None:
    return next(iter(view.find(services, by_path, (reference.namespace, reference.name))), None)


def _check_ca(route: Route, view: View) -> str:
    config, subject = route.hook.client_config, f"the caBundle of the hook {route.hook.name}"
    if config.ca_bundle.value == "":
        # A hook with a URL may rely on public roots.
        return f"{subject} is empty: put the webhook's CA there" if config.service else ""
    try:
        route.ca_expiry = latest_expiry(config.ca_bundle.value or config.ca_bundle.fault)
    except ValueError:
        route.remarks.append(f"{subject} cannot be read as PEM, so it was not checked")
        return ""
    if route.ca_expiry is None:
        return f"{subject} holds no PEM certificate: put the webhook's CA there"
    if view.has_passed(route.ca_expiry):
        day = datetime.fromtimestamp(route.ca_expiry, UTC).date()
        return f"{subject} expired on {day}: renew the certificate"
    return ""


def _check_service(route: Route, services: Resource[Service], view: View) -> str:
    reference = route.hook.client_config.service
    if not reference or not view.readable(services, reference.namespace):
        return ""
    service = find_service(view, services, reference)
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
    route.backend = (service, port)
    return ""

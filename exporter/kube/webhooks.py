"""Webhook configurations, and which requests the API server sends to a hook."""

from exporter.kube.namespaces import Namespace
from exporter.kube.selectors import LabelSelector
from exporter.model import Keep, Lenient, Object, Shape
from exporter.model.discovery import ApiResource

GROUP = "admissionregistration.k8s.io"
ANY = "*"


class ServiceReference(Shape, frozen=True):
    namespace: str = ""
    name: str = ""
    path: str = ""
    port: int = 443

    def __str__(self) -> str:
        return f"the Service {self.namespace}/{self.name}"


class ClientConfig(Shape, frozen=True):
    service: ServiceReference | None = None
    url: str = ""
    ca_bundle: Lenient[str] = Lenient("")


class Rule(Shape, frozen=True):
    operations: tuple[str, ...] = ()
    api_groups: tuple[str, ...] = ()
    api_versions: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    scope: str = ANY

    def takes(self, resource: ApiResource, *, exact_version: bool) -> bool:
        return bool(
            {ANY, resource.group} & set(self.api_groups)
            and (not exact_version or {ANY, resource.version} & set(self.api_versions))
            and self.scope in (ANY, "Namespaced" if resource.namespaced else "Cluster")
            and any(_names_resource(pattern, resource.name) for pattern in self.resources)
        )


def _names_resource(pattern: str, name: str) -> bool:
    """`*` is every resource but no subresource, and `pods/*` is Pods with theirs."""
    wanted, _, wanted_sub = pattern.partition("/")
    resource, _, subresource = name.partition("/")
    return wanted in (ANY, resource) and wanted_sub in (ANY, subresource)


class MatchCondition(Shape, frozen=True):
    expression: str = ""


class Hook(Shape, frozen=True):
    name: str = ""
    client_config: ClientConfig = ClientConfig()
    rules: tuple[Rule, ...] = ()
    failure_policy: str = "Fail"
    match_policy: str = "Equivalent"
    match_conditions: tuple[MatchCondition, ...] = ()
    namespace_selector: Lenient[LabelSelector] = Lenient(LabelSelector())
    object_selector: Lenient[LabelSelector] = Lenient(LabelSelector())

    @property
    def is_switched_off(self) -> bool:
        return any(each.expression.strip() == "false" for each in self.match_conditions)

    def selects(self, namespace: Namespace) -> bool:
        """A selector or a Namespace that cannot be read counts as selected."""
        selector = self.namespace_selector.value
        return selector is None or bool(namespace.fault) or selector.matches(namespace.labels)


class WebhookConfiguration(Object, frozen=True):
    keep = Keep(labels=True)

    webhooks: tuple[Hook, ...] = ()

    @property
    def service_namespaces(self) -> list[str]:
        services = (hook.client_config.service for hook in self.webhooks)
        return [service.namespace for service in services if service]

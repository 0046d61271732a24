"""Webhook configurations."""

from exporter.kube.admission_rules import Rule
from exporter.kube.namespaces import Namespace
from exporter.kube.selectors import LabelSelector
from exporter.model import Keep, Lenient, Object, Shape

GROUP = "admissionregistration.k8s.io"


class ServiceReference(Shape, frozen=True):
    namespace: str = ""
    name: str = ""
    path: str = ""
    port: int = 443

    @property
    def is_api_server(self) -> bool:
        """It calls itself directly, and needs no CA bundle for that."""
        return (self.namespace, self.name) == ("default", "kubernetes")

    def __str__(self) -> str:
        return f"the Service {self.namespace}/{self.name}"


class ClientConfig(Shape, frozen=True):
    service: ServiceReference | None = None
    url: str = ""
    ca_bundle: Lenient[str] = Lenient("")


class MatchCondition(Shape, frozen=True):
    expression: str = ""

    @property
    def is_false(self) -> bool:
        return self.expression.strip() == "false"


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
        return any(each.is_false for each in self.match_conditions)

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

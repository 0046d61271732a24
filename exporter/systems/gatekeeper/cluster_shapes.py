"""What is read of Kubernetes' own kinds, on the way from a request to Gatekeeper."""

from itertools import pairwise

from exporter.kube.conditions import Conditions
from exporter.kube.selectors import LabelSelector
from exporter.model import Keep, Lenient, Object, Shape


class ContainerPort(Shape, frozen=True):
    name: str = ""
    container_port: int = 0


class Container(Shape, frozen=True):
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    ports: tuple[ContainerPort, ...] = ()


class PodSpec(Shape, frozen=True):
    containers: tuple[Container, ...] = ()


class Pod(Object, frozen=True):
    keep = Keep(labels=True)

    spec: PodSpec = PodSpec()
    status: Conditions = Conditions()

    def flag_values(self, name: str) -> list[str]:
        """Go takes one dash or two, and the value after `=` or as the next word."""
        values = []
        for container in self.spec.containers:
            for word, following in pairwise((*container.command, *container.args, "")):
                flag, has_value, value = word.partition("=")
                if flag in (f"--{name}", f"-{name}"):
                    values.append(value if has_value else following)
        return values


class ServicePort(Shape, frozen=True):
    port: int = 0
    target_port: int | str = 0


class ServiceSpec(Shape, frozen=True):
    type: str = ""
    selector: dict[str, str] | None = None
    ports: tuple[ServicePort, ...] = ()


class Service(Object, frozen=True):
    spec: ServiceSpec = ServiceSpec()

    def selects(self, pod: Pod) -> bool:
        selector = self.spec.selector
        if not selector or pod.metadata.namespace != self.metadata.namespace:
            return False
        return selector.items() <= (pod.metadata.labels or {}).items()


class Namespace(Object, frozen=True):
    keep = Keep(labels=True)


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
    scope: str = "*"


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


class WebhookConfiguration(Object, frozen=True):
    keep = Keep(labels=True)

    webhooks: tuple[Hook, ...] = ()


class AdmissionPolicy(Object, frozen=True):
    keep = Keep(owners=True)


class BindingSpec(Shape, frozen=True):
    policy_name: str = ""


class Binding(Object, frozen=True):
    keep = Keep(owners=True)

    spec: BindingSpec = BindingSpec()

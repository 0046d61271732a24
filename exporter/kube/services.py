"""Services, and the pods that they lead to."""

from collections.abc import Iterable

from exporter.model import Object, Shape


class ContainerPort(Shape, frozen=True):
    name: str = ""
    container_port: int = 0


class ServicePort(Shape, frozen=True):
    name: str = ""
    port: int = 0
    target_port: int | str = 0

    def target_among(self, declared: Iterable[ContainerPort]) -> str:
        """The number, or "" if a pod with these ports lacks the named one and is no endpoint."""
        target = str(self.target_port or self.port)
        if target.isdecimal():
            return target
        return next((str(each.container_port) for each in declared if each.name == target), "")


class ServiceSpec(Shape, frozen=True):
    type: str = ""
    selector: dict[str, str] | None = None
    ports: tuple[ServicePort, ...] = ()


class Service(Object, frozen=True):
    spec: ServiceSpec = ServiceSpec()

    def selects(self, pod: Object) -> bool:
        selector = self.spec.selector
        if not selector or pod.metadata.namespace != self.metadata.namespace:
            return False
        return selector.items() <= (pod.metadata.labels or {}).items()

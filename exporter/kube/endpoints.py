"""EndpointSlices, which tell where a Service leads."""

from exporter.model import Keep, Object, Shape

_SERVICE_NAME = "kubernetes.io/service-name"


class _Conditions(Shape, frozen=True):
    ready: bool = True
    serving: bool = False


class _Endpoint(Shape, frozen=True):
    conditions: _Conditions = _Conditions()


class _Port(Shape, frozen=True):
    name: str = ""


class EndpointSlice(Object, frozen=True):
    keep = Keep(labels=(_SERVICE_NAME,))

    endpoints: tuple[_Endpoint, ...] = ()
    ports: tuple[_Port, ...] = ()

    def __post_init__(self) -> None:
        self.keep_only("endpoints", tuple(dict.fromkeys(self.endpoints)))

    @property
    def is_ready(self) -> bool:
        return any(each.conditions.ready for each in self.endpoints)

    @property
    def is_serving(self) -> bool:
        """A pod that is being deleted still gets requests while no other is ready."""
        return self.is_ready or any(each.conditions.serving for each in self.endpoints)


def by_service(subject: EndpointSlice) -> tuple[tuple[str, str]]:
    return ((subject.metadata.namespace, (subject.metadata.labels or {}).get(_SERVICE_NAME, "")),)

"""What is read of Seldon Core 2."""

from exporter.kube.conditions import Conditions
from exporter.kube.managed_fields import TimedMetadata
from exporter.model import NAMESPACES, Count, Object, Resource, Scope, Shape


class SeldonObject(Object, frozen=True):
    metadata: TimedMetadata = TimedMetadata()


class _ReportedWhileDeleted(SeldonObject, frozen=True):
    """One that is being deleted is reported so, even if it is unreadable."""

    judged_when_unreadable = True


class ScalingSpec(Shape, frozen=True):
    replicas: Count | None = None
    min_replicas: Count = 0
    # 0 is no limit.
    max_replicas: Count = 0

    @property
    def desired(self) -> int:
        return self.replicas if self.replicas is not None else self.min_replicas or 1


class ModelStatus(Conditions, frozen=True):
    # Available, loading and failed replicas together: neither desired nor serving.
    replicas: Count = 0
    available_replicas: Count | None = None
    selector: str = ""
    modelgw_ready: str | None = None


class Model(_ReportedWhileDeleted, frozen=True):
    spec: ScalingSpec = ScalingSpec()
    status: ModelStatus = ModelStatus()


class ServerStatus(Conditions, frozen=True):
    # A copy of the desired count at the last good reconcile. Ready pods are counted nowhere.
    replicas: Count = 0


class Server(SeldonObject, frozen=True):
    spec: ScalingSpec = ScalingSpec()
    status: ServerStatus = ServerStatus()


class Reference(Shape, frozen=True):
    name: str


class PipelineSpec(Shape, frozen=True):
    steps: tuple[Reference, ...] = ()


class Pipeline(_ReportedWhileDeleted, frozen=True):
    spec: PipelineSpec = PipelineSpec()
    status: Conditions = Conditions()


class ExperimentSpec(Shape, frozen=True):
    candidates: tuple[Reference, ...] = ()
    mirror: Reference | None = None
    resource_type: str = ""


class Experiment(_ReportedWhileDeleted, frozen=True):
    spec: ExperimentSpec = ExperimentSpec()
    status: Conditions = Conditions()


_GROUP = "mlops.seldon.io"
MODELS = Resource(_GROUP, {"Model": "models"}, Model, Scope(NAMESPACES))
SERVERS = Resource(_GROUP, {"Server": "servers"}, Server, Scope(NAMESPACES), scaled_by="manager")
PIPELINES = Resource(_GROUP, {"Pipeline": "pipelines"}, Pipeline, Scope(NAMESPACES))
EXPERIMENTS = Resource(_GROUP, {"Experiment": "experiments"}, Experiment, Scope(NAMESPACES))

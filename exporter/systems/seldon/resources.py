"""What is read of Seldon Core 2."""

from exporter.kube import workloads
from exporter.kube.conditions import Conditions, TimedConditions
from exporter.kube.managed_fields import TimedMetadata
from exporter.kube.workload_pods import LabelledPod
from exporter.model import NAMESPACES, Check, Count, Keep, Object, Resource, Scope, Shape, limits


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

    @property
    def is_within_limits(self) -> bool:
        return self.min_replicas <= self.desired <= (self.max_replicas or self.desired)


class ModelSpec(ScalingSpec, frozen=True):
    server: str = ""


class ModelStatus(Conditions, frozen=True):
    # Available, loading and failed replicas together: neither desired nor serving.
    replicas: Count = 0
    available_replicas: Count | None = None
    selector: str = ""
    modelgw_ready: str | None = None


class Model(_ReportedWhileDeleted, frozen=True):
    spec: ModelSpec = ModelSpec()
    status: ModelStatus = ModelStatus()

    @property
    def server(self) -> str:
        """The Server that holds it, or ""."""
        return self.status.selector.partition("=")[2]


class ServerStatus(Conditions, frozen=True):
    # A copy of the desired count at the last good reconcile. Its StatefulSet counts the pods.
    replicas: Count = 0
    # Replicas of Models, also of versions that have been replaced.
    loaded_models: Count = 0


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
    default: str = ""


class Experiment(_ReportedWhileDeleted, frozen=True):
    spec: ExperimentSpec = ExperimentSpec()
    status: TimedConditions = TimedConditions()


class ServerWorkload(workloads.Workload, frozen=True):
    keep = Keep(most_bytes=limits.LABELLED_OBJECT_BYTES)


SERVER_LABEL = "seldon-server-name"
_GROUP = "mlops.seldon.io"
MODELS = Resource(_GROUP, {"Model": "models"}, Model, Scope(NAMESPACES))
SERVERS = Resource(_GROUP, {"Server": "servers"}, Server, Scope(NAMESPACES), scaled_by="manager")
PIPELINES = Resource(_GROUP, {"Pipeline": "pipelines"}, Pipeline, Scope(NAMESPACES))
EXPERIMENTS = Resource(_GROUP, {"Experiment": "experiments"}, Experiment, Scope(NAMESPACES))
SERVER_WORKLOADS = Resource(
    workloads.GROUP,
    {"StatefulSet": "statefulsets"},
    ServerWorkload,
    Scope(NAMESPACES, narrowed=lambda _: "app.kubernetes.io/name=seldon-server"),
    Check("whether the Servers' pods run", ("statefulsets",)),
)
SERVER_PODS = Resource(
    "",
    {"Pod": "pods"},
    LabelledPod,
    Scope(NAMESPACES, narrowed=lambda _: SERVER_LABEL),
    # They only explain a Server that is not converged without them.
    Check("why a Server is short of pods", ("pods",), optional=True),
    on_demand=True,
)

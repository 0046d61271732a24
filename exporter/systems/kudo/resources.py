"""What is read of KUDO."""

from collections.abc import Iterator
from datetime import datetime

from exporter.kube.conditions import TimedConditions
from exporter.model import NAMESPACES, Object, Resource, Scope, Shape, seconds


class Step(Shape, frozen=True):
    name: str = ""
    status: str = ""
    message: str = ""


class Phase(Step, frozen=True):
    steps: tuple[Step, ...] = ()


class Plan(Step, frozen=True):
    uid: str = ""
    phases: tuple[Phase, ...] = ()
    last_updated_timestamp: datetime | None = None
    last_finished_run: datetime | None = None

    def __post_init__(self) -> None:
        self.share("phases")

    @property
    def time(self) -> int | None:
        moment = self.last_updated_timestamp or self.last_finished_run
        return seconds(moment) if moment else None

    @property
    def steps(self) -> list[Step]:
        return [step for phase in self.phases for step in phase.steps]

    def levels(self) -> Iterator[Step]:
        """The plan itself, its phases and their steps."""
        yield self
        yield from self.phases
        yield from self.steps


class PlanExecution(Shape, frozen=True):
    plan_name: str = ""
    uid: str = ""


class InstanceSpec(Shape, frozen=True):
    plan_execution: PlanExecution = PlanExecution()


class AggregatedStatus(Shape, frozen=True):
    status: str = ""
    active_plan_name: str = ""


class InstanceStatus(TimedConditions, frozen=True):
    plan_status: dict[str, Plan] = {}  # noqa: RUF012 (msgspec copies an empty default)
    aggregated_status: AggregatedStatus = AggregatedStatus()


class Instance(Object, frozen=True):
    spec: InstanceSpec = InstanceSpec()
    status: InstanceStatus = InstanceStatus()


INSTANCES = Resource("kudo.dev", {"Instance": "instances"}, Instance, Scope(NAMESPACES))

"""What is read of KUDO."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec

from exporter.kube.conditions import TimedConditions
from exporter.model import NAMESPACES, Keep, Object, Resource, Scope, Shape, seconds
from exporter.systems.kudo.versions import is_true

OPERATOR_LABEL = "kudo.dev/operator"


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

    @property
    def is_finished(self) -> bool:
        return self.status in ("COMPLETE", "FATAL_ERROR")

    @property
    def has_ended_badly(self) -> bool:
        """For a plan that is no longer named. One with a step in ERROR was then abandoned."""
        is_retrying = not self.is_finished and any(each.status == "ERROR" for each in self.steps)
        return is_retrying or self.status == "FATAL_ERROR"

    def levels(self) -> Iterator[Step]:
        """The plan itself, its phases and their steps."""
        yield self
        yield from self.phases
        yield from self.steps


class PlanExecution(Shape, frozen=True):
    plan_name: str = ""
    uid: str = ""
    status: str = ""


class _VersionReference(Shape, frozen=True):
    name: str = ""
    namespace: str = ""


class InstanceSpec(Shape, frozen=True):
    plan_execution: PlanExecution = PlanExecution()
    operator_version: _VersionReference = _VersionReference()
    # Of each value, which may be secret, only whether it turns a toggle on.
    parameters: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies an empty default)

    def __post_init__(self) -> None:
        self.share("operator_version")
        self.keep_only(
            "parameters", {name: is_true(each) for name, each in self.parameters.items()}
        )


class AggregatedStatus(Shape, frozen=True):
    status: str = ""
    active_plan_name: str = ""


class InstanceStatus(TimedConditions, frozen=True):
    plan_status: dict[str, Plan] = {}  # noqa: RUF012 (msgspec copies an empty default)
    aggregated_status: AggregatedStatus = AggregatedStatus()


class Instance(Object, frozen=True):
    keep = Keep(labels=(OPERATOR_LABEL,), owners=True)

    spec: InstanceSpec = msgspec.field(default_factory=InstanceSpec)
    status: InstanceStatus = InstanceStatus()

    @property
    def version_path(self) -> tuple[str, str]:
        reference = self.spec.operator_version
        return reference.namespace or self.metadata.namespace, reference.name

    @property
    def needs_webhook(self) -> bool:
        """The releases that write Ready have it. Up to 0.13 it is optional."""
        return bool(self.status.condition("Ready"))


INSTANCES = Resource("kudo.dev", {"Instance": "instances"}, Instance, Scope(NAMESPACES))

"""The tables for autoscalers, disruption budgets, definitions and API services."""

from exporter.kube.conditions import Condition, Conditions
from exporter.model import (
    Count,
    Object,
    Shape,
    Verdict,
    View,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
)
from exporter.systems.custom.core.related import Related

_NO_STATUS = progressing("NoStatus", "its controller has not reported on it")


class Conditioned(Object, frozen=True):
    status: Conditions = Conditions()


class _BudgetStatus(Shape, frozen=True):
    observed_generation: Count = 0
    expected_pods: Count = 0
    current_healthy: Count = 0
    desired_healthy: Count = 0


class DisruptionBudget(Object, frozen=True):
    status: _BudgetStatus = _BudgetStatus()


def decide_autoscaler(autoscaler: Conditioned, view: View, related: Related) -> Verdict:
    able, active = map(autoscaler.status.condition, ("AbleToScale", "ScalingActive"))
    if able and able.reason == "FailedGetScale":
        return failed("NoTarget", _says("its target cannot be read", able), 0)
    if active and active.reason == "ScalingDisabled":
        return converged("ScaledToZero", "its target is scaled to zero, which turns it off")
    if active and active.status == "False":
        return degraded("NoMetrics", _says("it does not scale", active))
    if active and active.status == "True":
        return converged("Available", "it reads its metrics")
    return _NO_STATUS


def decide_budget(budget: DisruptionBudget, view: View, related: Related) -> Verdict:
    status = budget.status
    count = f"{status.current_healthy} pods are healthy, and it demands {status.desired_healthy}"
    if status.observed_generation < max(budget.metadata.generation, 1):
        return progressing("StatusStale", "the status is about an earlier spec")
    if status.expected_pods and status.current_healthy < status.desired_healthy:
        return progressing("PodsUnavailable", count)
    return converged("Available", count)


def decide_definition(definition: Conditioned, view: View, related: Related) -> Verdict:
    if rejected := definition.status.condition("NamesAccepted", "False"):
        return failed("NamesRejected", _says("its names are taken", rejected), 0)
    if definition.status.condition("Established", "True"):
        return converged("Available", "it is established")
    return _NO_STATUS


def decide_api_service(service: Conditioned, view: View, related: Related) -> Verdict:
    if down := service.status.condition("Available", "False"):
        return failed("Unavailable", _says("the API server cannot reach it", down), 0)
    if service.status.condition("Available", "True"):
        return converged("Available", "it is available")
    return _NO_STATUS


def _says(sentence: str, condition: Condition) -> str:
    return quoting(sentence, condition.reason, condition.message)

"""Alerts for the workloads that run the operators."""

from collections.abc import Sequence

from tools.generate.alerts.mco import POOL_IS_UPDATING
from tools.generate.alerts.promql import WORKLOAD, Unconverged, clauses, unless_firing
from tools.generate.alerts.rules import Alert, Rule
from tools.generate.alerts.templates import OBJECT_NAME, REASON, about_object, value

_REPLICAS = (
    OBJECT_NAME + " of {{ $labels.system }} has",
    value("min", "controller_available_replicas", " #", otherwise=" an unknown number"),
    value("max", "controller_desired_replicas", " of #") + " replicas available",
)


def rules(systems: Sequence[str]) -> list[Rule]:
    workloads = Unconverged("controller", f'system=~"{"|".join(systems)}", {WORKLOAD}')
    return [
        workloads.record(),
        Alert(
            name="ConvergenceControllerDown",
            severity="critical",
            expr=workloads.having('reason="ControllerDown"'),
            delay="15m",
            why="Most operators have one pod, so every node drain leaves none for some minutes.",
            summary="An operator is down, so its objects' statuses are frozen.",
            description=about_object(*_REPLICAS) + ".",
        ),
        *workloads.stuck(
            Alert(
                name="ConvergenceControllerDegraded",
                severity="warning",
                comment="While a pool reboots its nodes in turn, the MCO is always a pod short.",
                expr=clauses(
                    f"unless on (cluster, system) {POOL_IS_UPDATING}",
                    unless_firing(
                        "ConvergenceControllerDown",
                        "ConvergenceStatusUnknown",
                        labels=workloads.labels,
                    ),
                ),
                delay="1h",
                why="The reboot of a bare-metal host can take half an hour.",
                summary="An operator's workload is short of pods, or its rollout has stopped.",
                description=about_object(*_REPLICAS, f"{REASON}."),
            )
        ),
    ]

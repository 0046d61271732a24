"""Alerts for the workloads that run the operators."""

from dataclasses import replace

from exporter.kube.controllers import DESIRED, MISSING
from exporter.systems import SYSTEMS
from tools.generate.alerts.mco import POOL_IS_UPDATING
from tools.generate.alerts.other_kinds import IS_DEAD_OPERATOR, OTHERS, WARNING_ONLY
from tools.generate.alerts.promql import (
    PROBLEM,
    WORKLOAD,
    Unconverged,
    clauses,
    firing,
    latest,
    nested,
    problems,
    recently,
    same_object,
    series,
    unless_firing,
)
from tools.generate.alerts.rules import Alert, Rule
from tools.generate.alerts.templates import (
    OBJECT_NAME,
    REASON,
    about_object,
    of_system,
    value,
)

_SYSTEMS = "|".join(name for name, system in SYSTEMS.items() if DESIRED in system.families)
CONTROLLERS = Unconverged("controller", f'system=~"{_SYSTEMS}", {WORKLOAD}')
IS_PROXY = latest(series("seldon_envoy_info"))
_REPLICAS = (
    f"{OBJECT_NAME}{of_system()} has",
    value("min", "controller_available_replicas", " #", otherwise=" an unknown number"),
    value("max", "controller_desired_replicas", " of #") + " replicas available",
)


def _down(workloads: Unconverged) -> list[Alert]:
    """The label `serves` tells Alertmanager whose alerts a dead workload explains."""
    is_local = f"{latest(series('controller_serves_cluster'))} == 0"
    down = clauses(workloads.having('reason="ControllerDown"'), same_object("unless", IS_PROXY))
    in_catalog = OTHERS.having(*IS_DEAD_OPERATOR)
    alert = Alert(
        name="ConvergenceControllerDown",
        severity="critical",
        labels=(("serves", "cluster"),),
        expr=clauses(
            nested(down, same_object("unless", is_local, workloads.labels)),
            nested(in_catalog, same_object("unless", WARNING_ONLY), function="or "),
        ),
        delay="15m",
        why="Most operators have one pod, so every node drain leaves none for some minutes.",
        summary="An operator is down, so its objects' statuses are frozen.",
        description=about_object(*_REPLICAS) + ".",
    )
    return [
        alert,
        replace(
            alert,
            labels=(("serves", "namespace"),),
            expr=clauses(down, same_object("and", is_local, workloads.labels)),
        ),
        replace(
            alert,
            severity="warning",
            comment="The catalog's rules for this operator were never tried on it.",
            expr=clauses(in_catalog, same_object("and", WARNING_ONLY)),
        ),
    ]


def _missing() -> list[Alert]:
    name, place = "ConvergenceControllerMissing", "cluster, system, namespace, exported_namespace"
    is_missing = f'reason="{MISSING}"'
    missing = problems(is_missing)
    serving = series("controller_serves_cluster")
    # A problem of the whole cluster has no namespace of its own, unlike the workload that is gone.
    was_there = nested(
        nested(missing, f"and on ({place}) max_over_time({serving}[1h])"),
        nested(
            missing, f"and on (cluster, system) max_over_time({serving}[1h]) == 1", function="or "
        ),
        # It lasts a little longer than the problem, as the alerts that it inhibits may.
        nested(
            f"group by ({PROBLEM}) ({recently(series('problem', is_missing))})",
            same_object("and", firing(f'alertname="{name}"', 'severity="critical"'), PROBLEM),
            function="or ",
        ),
    )
    deleted = Alert(
        name=name,
        severity="critical",
        comment="Its workload was there within the hour before this began, so it was deleted.",
        expr=was_there,
        delay="15m",
        why="Some installers delete a workload and make it again during an upgrade.",
        summary="An operator is not found, so its objects' statuses are frozen.",
        description="{{ $labels.system }} has 0 workloads that match {{ $labels.subject }}"
        '{{ if eq $labels.system "kanister" }} in '
        "{{ or $labels.exported_namespace $labels.namespace }}{{ end }}. Restore it, or set "
        "--{{ $labels.system }}.controller-selector if it is labelled otherwise, or give "
        "--skip controllers.",
    )
    never_seen = replace(
        deleted,
        severity="warning",
        comment="It was never seen, so it may only be labelled or placed otherwise.",
        expr=clauses(missing, same_object("unless", was_there, PROBLEM)),
    )
    return [deleted, never_seen]


def rules() -> list[Rule]:
    workloads = CONTROLLERS
    return [
        workloads.record(),
        *_down(workloads),
        *_missing(),
        *workloads.stuck(
            Alert(
                name="ConvergenceControllerDegraded",
                severity="warning",
                comment="While a pool reboots its nodes in turn, the MCO is always a pod short.",
                expr=clauses(
                    f"unless on (cluster, system) {POOL_IS_UPDATING}",
                    unless_firing(
                        "ConvergenceControllerDown",
                        "SeldonEnvoyDown",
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

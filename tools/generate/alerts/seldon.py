"""Alerts for Seldon Core 2."""

from dataclasses import replace

from tools.generate.alerts.controllers import CONTROLLERS, IS_PROXY
from tools.generate.alerts.promql import Unconverged, clauses, firing, same_object, unless_firing
from tools.generate.alerts.rules import Alert, Rule
from tools.generate.alerts.templates import (
    OBJECT_NAME,
    PERCENT,
    REASON,
    about_object,
    each,
    value,
)

_UNCONVERGED = Unconverged("seldon")
_COMPOSITES = 'kind=~"Pipeline|Experiment"'
_REPLICAS = about_object(
    f"{OBJECT_NAME} has",
    value("min", "seldon_available_replicas", " #", otherwise=" an unknown number"),
    value("max", "seldon_desired_replicas", " of #") + " replicas available",
    f"{REASON}.",
)
_PIPELINE = Alert(
    name="SeldonPipelineDegraded",
    severity="critical",
    expr=_UNCONVERGED.having(_COMPOSITES, 'state="failed"'),
    delay="10m",
    why="A restarted gateway or dataflow engine takes some minutes to load it again.",
    summary="A Seldon Pipeline or Experiment is not fully available.",
    description=about_object(
        f"{OBJECT_NAME} is {PERCENT} available",
        f"{REASON}.",
        each(
            "min by (member) (convergence_seldon_member_progress_ratio{%s}) < 1",
            " {{ .Labels.member }} is at {{ .Value | humanizePercentage }}.",
            sort_by="member",
        ),
    ),
)
_SERVER = Alert(
    name="SeldonServerNotReady",
    severity="critical",
    comment="A Model that has failed for want of its Server's pods is folded under that Server.",
    expr=clauses(_UNCONVERGED.of('kind="Server"'), _UNCONVERGED.causing("failed")),
    delay="5m",
    why="A Model does not serve, so this waits only for one pod to be replaced.",
    summary="A Seldon Server is not ready.",
    description=about_object(
        f"{OBJECT_NAME} is not ready",
        value("max", "seldon_desired_replicas", " with its # desired replicas"),
        f"{REASON}.",
    ),
)

RULES: list[Rule] = [
    _UNCONVERGED.record(),
    Alert(
        name="SeldonModelPartiallyAvailable",
        severity="warning",
        expr=_UNCONVERGED.having('kind="Model"', 'state="degraded"'),
        delay="10m",
        why="Scheduling fails for some minutes while an autoscaler adds Server replicas and nodes.",
        summary="A Seldon Model is degraded.",
        description=_REPLICAS,
    ),
    Alert(
        name="SeldonModelUnavailable",
        severity="critical",
        expr=_UNCONVERGED.having('kind="Model"', 'state="failed"'),
        delay="5m",
        why="Nothing serves, so this waits only for one Server pod to be replaced.",
        summary="No replica of a Seldon Model is available.",
        description=_REPLICAS,
    ),
    _SERVER,
    *_UNCONVERGED.stuck(
        replace(
            _SERVER,
            severity="warning",
            comment="",
            expr=clauses(
                unless_firing("ConvergenceStatusUnknown"),
                same_object(
                    "unless", firing('alertname="SeldonServerNotReady"', 'severity="critical"')
                ),
            ),
            delay="30m",
            why="Its pods are replaced one at a time, and pull large images.",
        ),
        'kind="Server"',
    ),
    Alert(
        name="SeldonEnvoyDown",
        severity="critical",
        expr=clauses(CONTROLLERS.having('reason="ControllerDown"'), same_object("and", IS_PROXY)),
        delay="5m",
        why="Nothing serves, so this waits only for its pod to be replaced.",
        summary="Seldon's Envoy is down, so no request is answered.",
        description=f"{OBJECT_NAME} has 0 replicas available, so no Model, Pipeline or "
        "Experiment of its namespace answers.",
    ),
    _PIPELINE,
    replace(
        _PIPELINE, severity="warning", expr=_UNCONVERGED.having(_COMPOSITES, 'state="degraded"')
    ),
    *_UNCONVERGED.stuck(
        Alert(
            name="SeldonRolloutStuck",
            severity="warning",
            expr=unless_firing(
                "SeldonModel.+", "SeldonPipelineDegraded", "ConvergenceStatusUnknown"
            ),
            delay="30m",
            why="One replica of a large model can take many minutes to download and load.",
            summary="A Seldon rollout has stopped advancing.",
            description=about_object(
                f"{OBJECT_NAME} is not converged and has stayed at {PERCENT}", f"{REASON}."
            ),
        ),
        'kind!="Server"',
    ),
]

"""Alerts for KUDO."""

from exporter.systems.kudo import DRIFTED, NOT_READY
from exporter.systems.kudo.webhook import MISSING
from tools.generate.alerts.promql import Unconverged, problems, unless_firing
from tools.generate.alerts.rules import Alert, Rule
from tools.generate.alerts.templates import OBJECT_NAME, PERCENT, REASON, about_object, each

_UNCONVERGED = Unconverged("kudo")
_PLAN = each(
    "group by (plan) (convergence_kudo_deciding_plan_info{%s})",
    " plan {{ .Labels.plan }}",
    otherwise=" no plan",
)
_UNFINISHED_STEPS = each(
    "group by (phase, step, status) "
    "(convergence_kudo_step_status{%s,status=~'IN_PROGRESS|ERROR|FATAL_ERROR'})",
    " Step {{ .Labels.phase }}/{{ .Labels.step }} is {{ .Labels.status }}.",
    sort_by="step",
)

RULES: list[Rule] = [
    _UNCONVERGED.record(),
    Alert(
        name="KudoPlanFailed",
        severity="critical",
        expr=_UNCONVERGED.having('state="failed"'),
        delay="5m",
        why="KUDO never retries it. This is time for whoever started the plan to start another.",
        summary="A KUDO plan ended in a fatal error.",
        description=about_object(
            f"{OBJECT_NAME} has failed with {PERCENT} of the steps complete",
            f"{REASON}.",
            each(
                "group by (plan) (convergence_kudo_plan_status{%s,status='FATAL_ERROR'})",
                " Plan {{ .Labels.plan }} is FATAL_ERROR.",
                sort_by="plan",
            ),
            _UNFINISHED_STEPS,
        ),
    ),
    Alert(
        name="KudoInstanceNotReady",
        severity="warning",
        expr=_UNCONVERGED.having('state="degraded"', f'reason=~"{NOT_READY}"'),
        delay="15m",
        why="Every node drain leaves a pod of a stateful set unready for some minutes.",
        summary="A KUDO Instance's plan is complete, but its resources are not ready.",
        description=about_object(
            f"{OBJECT_NAME} completed", f"{_PLAN}, but its resources are not ready."
        ),
    ),
    Alert(
        name="KudoInstanceDrifted",
        severity="warning",
        expr=_UNCONVERGED.having('state="degraded"', f'reason=~"{DRIFTED}"'),
        delay="15m",
        why="KUDO repairs nothing. This is time for whoever changed it to finish.",
        summary="What a KUDO Instance runs is not what it declares.",
        description=about_object(f"{OBJECT_NAME} is not what it declares", f"{REASON}."),
    ),
    Alert(
        name="KudoWebhookMissing",
        severity="warning",
        expr=problems(f'reason="{MISSING}"'),
        delay="15m",
        why="An upgrade of KUDO deletes its webhook's configuration, and makes it again.",
        summary="KUDO's webhook is not registered, so edits run no plan.",
        description="0 webhooks have a rule for instances.kudo.dev.",
    ),
    *_UNCONVERGED.stuck(
        Alert(
            name="KudoPlanStuck",
            severity="warning",
            expr=unless_firing("KudoPlanFailed", "KudoInstance.+", "ConvergenceStatusUnknown"),
            delay="1h",
            why="One step can roll a whole stateful set, pod by pod.",
            summary="A KUDO plan has stopped advancing.",
            description=about_object(
                f"{OBJECT_NAME} has stayed at {PERCENT} of the steps of",
                _PLAN,
                f"{REASON}.",
                _UNFINISHED_STEPS,
            ),
        )
    ),
]

"""Alerts for Kubernetes' own admission policies and for every webhook."""

from exporter.systems.admission import BROKEN, UNREACHABLE
from tools.generate.alerts.promql import (
    Unconverged,
    clauses,
    nested,
    series,
    unless_firing,
)
from tools.generate.alerts.rules import Alert, Rule
from tools.generate.alerts.templates import CLUSTER_SCOPED_NAME, REASON, about_object, each, value

_UNCONVERGED = Unconverged("admission")
_INEFFECTIVE = (
    "NoBinding|MatchesNothing|NotCovered|ParamPartlyMissing|PartlyMatches|PartlyCovered|TypeError|"
    "Leftover"
)


def _failed_calls(counter: str) -> str:
    """The window of the last part is a minute longer than the rate's."""
    explained = f"min_over_time({series('admission_hook_reachable')}[6m]) == 0"
    return clauses(
        nested(f"rate({counter}[5m])", function="sum by (cluster, name) ") + " > 0",
        f'unless on (cluster, name) label_replace({explained}, "name", "$1", "hook", "(.*)")',
    )


RULES: list[Rule] = [
    _UNCONVERGED.record(),
    Alert(
        name="AdmissionWebhookUnreachable",
        severity="critical",
        expr=_UNCONVERGED.having(f'reason=~"{UNREACHABLE}"'),
        delay="5m",
        why="After an install, a CA bundle is injected and the pods start within this time.",
        summary="The API server cannot reach a webhook.",
        description=about_object(
            f"{CLUSTER_SCOPED_NAME} cannot be reached",
            value("min", "admission_reachable_hooks", ": #"),
            value("max", "admission_live_hooks", " of # hooks work") + ".",
            *(
                each(
                    "group by (hook) "
                    f"(convergence_admission_hook_reachable{{%s,failure_policy='{policy}'}} == 0)",
                    f" {{{{ .Labels.hook }}}} {effect}.",
                    sort_by="hook",
                )
                for policy, effect in (
                    ("fail", "refuses everything"),
                    ("ignore", "admits everything"),
                )
            ),
        ),
    ),
    Alert(
        name="AdmissionBindingBroken",
        severity="critical",
        expr=_UNCONVERGED.having('kind=~".*Binding"', f'reason=~"{BROKEN}"'),
        delay="5m",
        why="A policy or param may come after its binding, and a new CRD takes 30 s to be seen.",
        summary="An admission policy's binding lacks its policy or its params.",
        description=about_object(
            f"{CLUSTER_SCOPED_NAME} checks 0 requests",
            f"{REASON}.",
            "The status page says whether they are refused or admitted.",
        ),
    ),
    Alert(
        name="AdmissionIneffective",
        severity="warning",
        comment="A policy that has bindings is folded under the worst of them.",
        expr=clauses(
            _UNCONVERGED.having(f'reason=~"{_INEFFECTIVE}"'),
            unless_firing("AdmissionWebhookUnreachable", "AdmissionBindingBroken"),
        ),
        delay="15m",
        why="Most of these infer what the author meant. This is time for an install to finish.",
        summary="An admission policy, binding or webhook does not do what it says.",
        description=about_object(
            f"{CLUSTER_SCOPED_NAME} does not have the effect that it declares",
            f"{REASON}.",
            "The status page names the cause and the fix.",
        ),
    ),
    Alert(
        name="AdmissionWebhookFailingOpen",
        severity="critical",
        comment="This and the next are for faults that no object shows, such as a wrong CA.",
        expr=clauses(
            _failed_calls("apiserver_admission_webhook_fail_open_count"),
            'unless on (cluster, name) ALERTS{alertname="GatekeeperWebhookFailingOpen"}',
        ),
        delay="10m",
        why="This is twice the window, so that the one burst of a replaced replica is silent.",
        summary="The API server's calls to a webhook fail, and it admits the requests unchecked.",
        description="Calls to {{ $labels.name }} fail, and "
        '{{ $value | printf "%.3g" }} requests a second are let in unchecked.',
    ),
    Alert(
        name="AdmissionWebhookFailingClosed",
        severity="critical",
        expr=_failed_calls(
            'apiserver_admission_webhook_rejection_count{error_type="calling_webhook_error"}'
        ),
        delay="10m",
        why="As above.",
        summary="The API server's calls to a webhook fail, and it refuses the requests.",
        description="Calls to {{ $labels.name }} fail, and "
        '{{ $value | printf "%.3g" }} requests a second are refused for that.',
    ),
]

"""Gatekeeper alerts about a replica, a webhook or the audit, which fire once for many policies."""

from dataclasses import replace

from tools.generate.alerts.gatekeeper.series import LENIENT, SHORTFALLS, UNLESS_STALE
from tools.generate.alerts.promql import OBJECT, clauses, latest, nested, same_object, series
from tools.generate.alerts.rules import Alert
from tools.generate.alerts.templates import each, matchers


def _none_ready(labels: str, *only: str) -> str:
    ready = latest(series("gatekeeper_ready_replicas", *only))
    return nested(ready, UNLESS_STALE, function=f"max by ({labels}) ") + " == 0"


def _policies_of_role(*conditions: str) -> str:
    """The number of policies of each webhook role for which the conditions hold."""
    expected = latest(series("gatekeeper_expected_replicas", 'role!="audit"'))
    policies = nested(expected, function=f"group by ({OBJECT}, role) ")
    return clauses(nested(policies, function="count by (cluster, role) "), *conditions)


def _is_zero(family: str) -> str:
    return f"max by (cluster, role) ({latest(series(family))}) == 0"


def _behind(operator: str) -> str:
    denying = nested(SHORTFALLS, same_object("unless", LENIENT))
    return clauses(
        f"count by (cluster, gatekeeper_pod) ({SHORTFALLS})",
        f"{operator} on (cluster, gatekeeper_pod) {denying}",
    )


_BEHIND = Alert(
    name="GatekeeperReplicaBehind",
    severity="critical",
    expr=_behind("and"),
    delay="5m",
    why="It fires no later than GatekeeperUnderEnforced, so that it can inhibit that alert.",
    summary="A Gatekeeper replica answers requests without policies that others have.",
    description=clauses(
        matchers("cluster", "gatekeeper_pod"),
        "{{ $labels.gatekeeper_pod }} is Ready, but does not enforce {{ $value }} of",
        each(
            "count(group by (kind, namespace, name) "
            "(convergence_gatekeeper_replica_enforcing{%s}))",
            " {{ .Value }}",
            otherwise=" its",
        ),
        "policies.",
    ),
)
_CONSTRAINTS = latest(series("gatekeeper_constraint_info"))
_AUDIT_TIME = latest(series("gatekeeper_audit_timestamp_seconds"))
_NO_AUDIT_POD = _none_ready("cluster", 'role="audit"')
_NO_WEBHOOK_POD = _none_ready("cluster, role")

ALERTS = [
    _BEHIND,
    replace(_BEHIND, severity="warning", expr=_behind("unless")),
    Alert(
        name="GatekeeperWebhookDown",
        severity="critical",
        expr=_policies_of_role(f"and on (cluster, role) {_NO_WEBHOOK_POD}"),
        delay="5m",
        why="A lone replica is rescheduled, and loads its policies, within this time.",
        summary="No Gatekeeper webhook replica is Ready.",
        description="0 {{ $labels.role }} replicas are Ready, "
        "so none of its {{ $value }} policies is enforced.",
    ),
    Alert(
        name="GatekeeperWebhookUnregistered",
        severity="critical",
        expr=_policies_of_role(
            f"and on (cluster, role) {_is_zero('gatekeeper_webhook_registered')}"
        ),
        delay="5m",
        why="Some installers delete the configuration and make it again during an upgrade.",
        summary="The API server is not configured to call Gatekeeper.",
        description="The {{ $labels.role }} is not registered, "
        "so none of its {{ $value }} policies is enforced.",
    ),
    Alert(
        name="GatekeeperWebhookFailingOpen",
        severity="critical",
        expr=nested(
            'rate(apiserver_admission_webhook_fail_open_count{name=~".*gatekeeper.*"}[5m])',
            function="sum by (cluster, name) ",
        )
        + " > 0",
        delay="10m",
        why="This is twice the window, so that the one burst of a replaced replica is silent.",
        summary="The API server cannot reach Gatekeeper, and admits requests unchecked.",
        description="Calls to {{ $labels.name }} fail, and "
        '{{ $value | printf "%.3g" }} requests a second are let in unchecked.',
    ),
    Alert(
        name="GatekeeperAuditDown",
        severity="warning",
        expr=clauses(_NO_AUDIT_POD, f"and on (cluster) {_CONSTRAINTS}"),
        delay="15m",
        why="There is one audit pod, so every node drain and upgrade leaves none for some minutes.",
        summary="No Gatekeeper audit pod is Ready.",
        description="0 audit replicas are Ready, so violations that already exist are not found.",
    ),
    Alert(
        name="GatekeeperAuditStale",
        severity="warning",
        expr=f"time() - max by (cluster) ({_AUDIT_TIME}) > 3600",
        delay="15m",
        why="Audits run each minute by default and can take many. This is time for one to finish.",
        summary="Gatekeeper's audit has not finished for over an hour.",
        description="The newest audit result is {{ $value | humanizeDuration }} old.",
    ),
]

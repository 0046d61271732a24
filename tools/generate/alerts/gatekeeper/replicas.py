"""Gatekeeper alerts about a replica, a webhook or the audit, which fire once for many policies."""

from dataclasses import replace

from tools.generate.alerts.gatekeeper.series import (
    LAGGING,
    LENIENT,
    NO_AUDIT_POD,
    NO_WEBHOOK_POD,
    NOT_ENFORCED,
    SHORTFALLS,
    SYSTEM,
    UNDER_ENFORCED,
    UNLESS_STALE,
    UNREACHABLE,
    UNREGISTERED,
    had_reason,
    has_reason,
)
from tools.generate.alerts.promql import (
    EXPORTER,
    clauses,
    firing,
    latest,
    nested,
    or_held,
    recently,
    same_object,
    series,
    unless_ignored,
)
from tools.generate.alerts.rules import Alert
from tools.generate.alerts.templates import OBJECT, each, matchers

_UNLESS_IGNORED = same_object("unless", latest(series("ignored")))
_REPLICA = "cluster, gatekeeper_pod"
# A minute longer than the window in which GatekeeperWebhookFailingOpen sees a failed call.
_AFTERMATH = "6m"
_HELD = "The last part keeps it until the alerts that it inhibits have ended too."


def _policies_of_role(*conditions: str) -> str:
    expected = latest(series("gatekeeper_expected_replicas", 'role!="audit"'))
    policies = nested(
        expected, _UNLESS_IGNORED, *conditions, function=f"group by ({OBJECT}, role) "
    )
    return nested(policies, function="count by (cluster, role) ")


def _unenforced_where(outage: str) -> str:
    """The number of a webhook's policies that no binding enforces, which may be 0."""
    unbound = _policies_of_role(same_object("unless", had_reason("EnforcedByBinding")))
    counted = nested(unbound, f"or 0 * {_policies_of_role()}")
    return clauses(counted, f"and on (cluster, role) {outage}")


def _behind(operator: str, severity: str) -> str:
    denying = nested(SHORTFALLS, same_object("unless", LENIENT))
    still_short = nested(has_reason(*LAGGING, *NOT_ENFORCED), UNLESS_STALE, unless_ignored())
    caught_up = nested(
        recently(SHORTFALLS),
        same_object("and", UNDER_ENFORCED),
        same_object("unless", still_short),
        function=f"count by ({_REPLICA}) ",
    )
    return clauses(
        f"count by ({_REPLICA}) ({SHORTFALLS})",
        same_object(operator, denying, _REPLICA),
        or_held(
            _REPLICA, caught_up, 'alertname="GatekeeperReplicaBehind"', f'severity="{severity}"'
        ),
    )


def _or_just_mended(alert: str, labels: str, lately: str) -> str:
    """`lately` tells whether the outage was within `_AFTERMATH`."""
    inhibited = nested(
        firing('alertname="GatekeeperWebhookFailingOpen"'),
        "or "
        + firing(
            'alertname=~"AdmissionWebhook(Unreachable|FailingClosed)"', 'name=~".*gatekeeper.*"'
        ),
        "or " + firing('alertname=~"ConvergenceController(Down|Missing)"', SYSTEM),
    )
    lingering = clauses(lately, same_object("and", inhibited, "cluster"))
    return or_held(labels, lingering, f'alertname="{alert}"')


_BEHIND = Alert(
    name="GatekeeperReplicaBehind",
    severity="critical",
    comment=_HELD,
    expr=_behind("and", "critical"),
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
_DELETED = series("gatekeeper_replica_deleted_policies")
_CONSTRAINTS = latest(series("gatekeeper_constraint_info"))
_AUDIT_TIME = latest(series("gatekeeper_audit_timestamp_seconds"))
_AUDITED = nested(_CONSTRAINTS, _UNLESS_IGNORED)
_CA_EXPIRY = latest(series("gatekeeper_webhook_ca_expiry_timestamp_seconds"))
_CONSEQUENCE = (
    "{{ if $value }}so none of its {{ $value }} policies is enforced"
    "{{ else }}and only bindings enforce its policies{{ end }}."
)

ALERTS = [
    _BEHIND,
    replace(_BEHIND, severity="warning", expr=_behind("unless", "warning")),
    Alert(
        name="GatekeeperWebhookDown",
        severity="critical",
        comment=_HELD,
        expr=_unenforced_where(
            nested(
                NO_WEBHOOK_POD,
                _or_just_mended(
                    "GatekeeperWebhookDown",
                    "cluster, role",
                    f"min_over_time({series('gatekeeper_ready_replicas')}[{_AFTERMATH}]) == 0",
                ),
            )
        ),
        delay="5m",
        why="A lone replica is rescheduled, and loads its policies, within this time.",
        summary="No Gatekeeper webhook replica is Ready.",
        description="0 {{ $labels.role }} replicas are Ready, " + _CONSEQUENCE,
    ),
    Alert(
        name="GatekeeperWebhookUnregistered",
        severity="critical",
        expr=_unenforced_where(UNREGISTERED),
        delay="5m",
        why="Some installers delete the configuration and make it again during an upgrade.",
        summary="The API server is not configured to call Gatekeeper.",
        description="The {{ $labels.role }} is not registered, " + _CONSEQUENCE,
    ),
    Alert(
        name="GatekeeperWebhookUnreachable",
        severity="critical",
        comment=_HELD,
        expr=clauses(
            nested(
                UNREACHABLE,
                f"and on (cluster, role) {_policies_of_role()}",
                function="group by (cluster) ",
            ),
            _or_just_mended(
                "GatekeeperWebhookUnreachable",
                "cluster",
                f"group by (cluster) (max_over_time({UNREACHABLE}[{_AFTERMATH}]))",
            ),
        ),
        delay="5m",
        why="Gatekeeper restores a CA bundle that an installer has removed within seconds.",
        summary="The API server cannot reach Gatekeeper's pods.",
        description=clauses(
            matchers("cluster"),
            "Gatekeeper's pods are Ready, but get no requests.",
            each(
                f"group by (role) ({UNREACHABLE}{{%s}})",
                " The {{ .Labels.role }} cannot be reached.",
                sort_by="role",
            ),
        ),
    ),
    Alert(
        name="GatekeeperWebhookCertificateExpiring",
        severity="warning",
        expr=f"min by (cluster) ({_CA_EXPIRY}) - time() > 0 < 7 * 86400",
        delay="15m",
        why="Renewal is due weeks earlier. This only waits for a new bundle that is on its way.",
        summary="The CA bundle of a Gatekeeper webhook expires within a week.",
        description="The API server will stop calling Gatekeeper in "
        "{{ $value | humanizeDuration }}, when its CA bundle expires.",
    ),
    Alert(
        name="GatekeeperReplicaStale",
        severity="warning",
        comment="While a watch is down, a new constraint would look like a deleted one. The last "
        "value counts only while its exporter restarts, and not once the pod is gone.",
        expr=nested(
            nested(
                latest(_DELETED),
                same_object("unless", series("objects", SYSTEM), EXPORTER),
                f"or {_DELETED}",
            ),
            f"unless on (cluster, job, instance) {recently(series('watch_up', SYSTEM))} == 0",
            function="max by (cluster, gatekeeper_pod) ",
        )
        + " > 0",
        delay="5m",
        why="A replica drops a deleted constraint in about a second.",
        summary="A Gatekeeper replica still enforces deleted constraints.",
        description="{{ $labels.gatekeeper_pod }} is Ready, and the number of deleted constraints "
        "that it still enforces is {{ $value }}.",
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
        expr=clauses(NO_AUDIT_POD, f"and on (cluster) {_AUDITED}"),
        delay="15m",
        why="There is one audit pod, so every node drain and upgrade leaves none for some minutes.",
        summary="No Gatekeeper audit pod is Ready.",
        description="0 audit replicas are Ready, so violations that already exist are not found.",
    ),
    Alert(
        name="GatekeeperAuditStale",
        severity="warning",
        comment="An audit that has never finished leaves no timestamp. That gives the value 0.",
        expr=clauses(
            f"time() - max by (cluster) ({_AUDIT_TIME}) > 3600",
            nested(
                f"0 * group by (cluster) {_AUDITED}",
                f"and on (cluster) {_CONSTRAINTS.removesuffix(')')} offset 1h)",
                f"unless on (cluster) {_AUDIT_TIME}",
                function="or ",
            ),
        ),
        delay="15m",
        why="Audits run each minute by default and can take many. This is time for one to finish.",
        summary="Gatekeeper's audit has not finished for over an hour.",
        description="{{ if $value }}The newest audit result is {{ $value | humanizeDuration }} old."
        "{{ else }}No constraint has an audit result yet.{{ end }}",
    ),
]

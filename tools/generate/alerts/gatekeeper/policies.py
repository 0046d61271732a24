"""Gatekeeper alerts that name one policy."""

from dataclasses import replace

from tools.generate.alerts.gatekeeper.series import (
    LAGGING,
    LENIENT,
    NO_AUDIT_POD,
    SHORTFALLS,
    UNCONVERGED,
    UNDER_ENFORCED,
    had_reason,
    with_reason,
)
from tools.generate.alerts.promql import clauses, nested, recently, same_object, series
from tools.generate.alerts.rules import Alert
from tools.generate.alerts.templates import REASON, about_object, each, value

_POLICY = "{{ $labels.kind }}/{{ $labels.name }}"
_EXPECTED = "convergence_gatekeeper_expected_replicas"


def _warning_if_lenient(alert: Alert) -> list[Alert]:
    return [
        replace(alert, expr=clauses(alert.expr, same_object("unless", LENIENT))),
        replace(alert, expr=clauses(alert.expr, same_object("and", LENIENT)), severity="warning"),
    ]


_OF_REJECTED_TEMPLATE = nested(
    recently(series("gatekeeper_template_rejected")),
    nested(
        'ALERTS{alertname="GatekeeperPolicyRejected", kind="ConstraintTemplate"},',
        '"template", "$1", "name", "(.*)"',
        function="and on (cluster, template) label_replace",
    ),
)
_INEFFECTIVE = (
    *("Ignored", "StaleBinding", "PartlySynced", "Overridden", "MatchesNothing", "NotCovered"),
    *("DataNotSynced", "ProviderMissing", "PartlyCovered", "PartlyMatches"),
)
_UNDER_ENFORCED = Alert(
    name="GatekeeperUnderEnforced",
    severity="critical",
    comment="The label enforced_by marks a policy that no stuck replica explains. The alert "
    "about a rejected template stands for its constraints too.",
    expr=clauses(
        nested(
            nested(UNDER_ENFORCED, same_object("and", recently(SHORTFALLS))),
            same_object("or", f'label_replace({UNDER_ENFORCED}, "enforced_by", "none", "", "")'),
        ),
        same_object("unless", _OF_REJECTED_TEMPLATE),
    ),
    delay="5m",
    why="A new policy reaches every replica in about a second, so five minutes is no rollout.",
    summary="A Gatekeeper policy is not enforced by every replica.",
    description=about_object(
        f"{_POLICY} is not fully enforced",
        each(
            f"max by (role) ({_EXPECTED}{{%s,role!='audit'}} or on () {_EXPECTED}{{%s}})",
            clauses(
                ":",
                "{{ range query (printf "
                '"min(convergence_gatekeeper_enforcing_replicas{%s,role=%q})"'
                " $it .Labels.role) }}{{ .Value }}{{ end }}",
                "of {{ .Value }} {{ .Labels.role }} replicas enforce it",
            ),
        ),
        f"{REASON}.",
        each(
            "group by (gatekeeper_pod) (convergence_gatekeeper_replica_enforcing{%s} == 0) "
            f"and on () convergence_state{{%s,reason=~'{'|'.join(LAGGING)}'}}",
            " {{ .Labels.gatekeeper_pod }} does not.",
            sort_by="gatekeeper_pod",
        ),
    ),
)
_REJECTED = Alert(
    name="GatekeeperPolicyRejected",
    severity="critical",
    expr=with_reason("Rejected", "Conflict", "UnknownAction"),
    delay="5m",
    why="It never heals by itself. This is time for its author to see the error and correct it.",
    summary="Gatekeeper refuses a policy, for an error or a conflict.",
    description=about_object(
        f"{_POLICY} is refused",
        REASON,
        each(
            f"max by (role) ({_EXPECTED}{{%s,role!='audit'}})",
            ": 0 of {{ .Value }} {{ .Labels.role }} replicas enforce it as written",
        )
        + ".",
        "An earlier version may still run.",
    ),
)

ALERTS = [
    *_warning_if_lenient(_REJECTED),
    *_warning_if_lenient(_UNDER_ENFORCED),
    Alert(
        name="GatekeeperPolicyIneffective",
        severity="warning",
        expr=clauses(
            UNCONVERGED,
            same_object(
                "and",
                nested(
                    had_reason(*_INEFFECTIVE),
                    "or " + had_reason("Terminating", kind='kind="SyncSet"'),
                ),
            ),
        ),
        delay="15m",
        why="A policy may be applied some minutes before the SyncSet or Provider that it needs.",
        summary="A Gatekeeper policy is loaded, but does not do what it says.",
        description=about_object(
            f"{_POLICY} does not have the effect that it declares",
            f"{REASON}.",
            "The status page names the cause and the fix.",
        ),
    ),
    Alert(
        name="GatekeeperNotAudited",
        severity="warning",
        comment="With no audit pod at all, GatekeeperAuditDown stands for every policy.",
        expr=clauses(with_reason("NotAudited"), f"unless on (cluster) {NO_AUDIT_POD}"),
        delay="5m",
        why="The audit pod loads a policy as quickly as the webhooks do.",
        summary="A Gatekeeper policy is enforced at admission, but not audited.",
        description=about_object(
            f"{_POLICY} is not fully audited",
            value("min", "gatekeeper_enforcing_replicas", ": #", only="role='audit'"),
            value(
                "max",
                "gatekeeper_expected_replicas",
                " of # audit replicas hold it",
                only="role='audit'",
            )
            + ".",
        ),
    ),
]

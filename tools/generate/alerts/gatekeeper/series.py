"""The recorded series that Gatekeeper's alerts read."""

from tools.generate.alerts.promql import (
    NO_WORKLOAD,
    OBJECT,
    clauses,
    latest,
    nested,
    recently,
    same_object,
    series,
    unless_ignored,
)
from tools.generate.alerts.rules import Record

SYSTEM = 'system="gatekeeper"'
UNCONVERGED = "convergence:gatekeeper_unconverged"
UNDER_ENFORCED = "convergence:gatekeeper_under_enforced"
LENIENT = "convergence:gatekeeper_lenient"
SHORTFALLS = "convergence:gatekeeper_replica_gaps"
UNREACHABLE = "convergence:gatekeeper_unreachable"
# The reasons for which some replicas are to blame.
LAGGING = ("UnderEnforced", "NotLoaded", "TemplateNotCurrent")
_PODS_STALE = "convergence:gatekeeper_pods_stale"
_RESTARTING = "convergence:gatekeeper_restarting"

UNLESS_STALE = f"unless on (cluster, job, instance) {_PODS_STALE}"


def had_reason(*reasons: str, kind: str = "") -> str:
    """`kind` is a matcher."""
    matchers = filter(None, (SYSTEM, f'reason=~"{"|".join(reasons)}"', kind))
    return recently(series("state", *matchers))


def with_reason(*reasons: str) -> str:
    return clauses(UNCONVERGED, same_object("and", had_reason(*reasons)))


def none_ready(labels: str, *only: str) -> str:
    ready = latest(series("gatekeeper_ready_replicas", *only))
    return nested(ready, UNLESS_STALE, function=f"max by ({labels}) ") + " == 0"


NO_AUDIT_POD = none_ready("cluster", 'role="audit"')
NO_WEBHOOK_POD = none_ready("cluster, role")
UNREGISTERED = f"max by (cluster, role) ({latest(series('gatekeeper_webhook_registered'))}) == 0"


def _kept_through_restart(name: str) -> str:
    return f"or ({name} and on (cluster) {_RESTARTING})"


_OBJECTS = series("objects", SYSTEM)
_NOT_ENFORCED = (
    *("Terminating", "TemplateMissing", "FeatureDisabled", "NoConstraintKind"),
    *("BindingPending", "NoBinding"),
)
_PROBE = latest(series("gatekeeper_probe_success"))
_INFO = "gatekeeper_constraint_info"

RECORDS = [
    Record(
        _PODS_STALE,
        nested(
            recently(series("watch_up", SYSTEM, 'resource="pods"')),
            function="max by (cluster, job, instance) ",
        )
        + " == 0",
        "Exporters whose replica counts are stale, which ConvergenceWatchDown reports. The window "
        "keeps a brief drop from clearing alerts, and is shorter than any delay below.",
    ),
    Record(
        _RESTARTING,
        clauses(f"group by (cluster) ({recently(_OBJECTS)})", f"unless on (cluster) {_OBJECTS}"),
        "Clusters whose exporter has just stopped reporting. Their alerts' delays keep running.",
    ),
    Record(
        UNCONVERGED,
        clauses(
            nested(
                series("state", SYSTEM, NO_WORKLOAD, 'state!="converged"'),
                UNLESS_STALE,
                unless_ignored(),
                function=f"group by ({OBJECT}) ",
            ),
            _kept_through_restart(UNCONVERGED),
        ),
        "Policies that are neither converged nor ignored, whatever the reason.",
    ),
    Record(
        UNDER_ENFORCED,
        clauses(
            UNCONVERGED,
            same_object(
                "and",
                nested(
                    had_reason(*LAGGING, *_NOT_ENFORCED, kind='kind!="SyncSet"'),
                    nested(
                        had_reason("NoReadyReplicas"),
                        "unless on (cluster) "
                        + recently(series("gatekeeper_ready_replicas", 'role="webhook"')),
                        function="or ",
                    ),
                ),
            ),
        ),
        "Policies that some or all admission replicas lack. With --gatekeeper.audit-only no "
        "webhook alert reports a policy with no Ready replica, so it counts here.",
    ),
    Record(
        LENIENT,
        clauses(
            nested(
                recently(series(_INFO, 'admission_action!="deny"')),
                function=f"group by ({OBJECT}) ",
            ),
            same_object("unless", series(_INFO, 'admission_action="deny"')),
        ),
        "Constraints that would not have denied a request anyway.",
    ),
    Record(
        SHORTFALLS,
        clauses(
            nested(
                'convergence_gatekeeper_replica_enforcing{role!="audit"} == 0',
                "and ignoring (gatekeeper_pod) convergence_gatekeeper_enforcing_replicas > 0",
                UNLESS_STALE,
                function=f"group by ({OBJECT}, gatekeeper_pod) ",
            ),
            same_object("and", UNDER_ENFORCED),
            _kept_through_restart(SHORTFALLS),
        ),
        "Each policy that one replica lacks while another has it.",
    ),
    Record(
        UNREACHABLE,
        clauses(
            nested(
                nested(
                    latest(series("gatekeeper_webhook_reachable")) + " == 0",
                    f'or label_replace({_PROBE} == 0, "role", "webhook", "", "")',
                ),
                UNLESS_STALE,
                function="group by (cluster, role) ",
            ),
            same_object("unless", nested(NO_WEBHOOK_POD), "cluster, role"),
            same_object("unless", UNREGISTERED, "cluster, role"),
        ),
        "Webhooks that are registered and have Ready pods, and still get no requests.",
    ),
]

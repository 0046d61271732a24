"""The recorded series that Gatekeeper's alerts read."""

from tools.generate.alerts.promql import OBJECT, clauses, nested, recently, same_object, series
from tools.generate.alerts.rules import Record

SYSTEM = 'system="gatekeeper"'
UNCONVERGED = "convergence:gatekeeper_unconverged"
UNDER_ENFORCED = "convergence:gatekeeper_under_enforced"
LENIENT = "convergence:gatekeeper_lenient"
SHORTFALLS = "convergence:gatekeeper_replica_gaps"
_PODS_STALE = "convergence:gatekeeper_pods_stale"
_RESTARTING = "convergence:gatekeeper_restarting"

UNLESS_STALE = f"unless on (cluster, job, instance) {_PODS_STALE}"


def had_reason(*reasons: str) -> str:
    return recently(series("state", SYSTEM, f'reason=~"{"|".join(reasons)}"'))


def with_reason(*reasons: str) -> str:
    return clauses(UNCONVERGED, same_object("and", had_reason(*reasons)))


def _kept_through_restart(name: str) -> str:
    return f"or ({name} and on (cluster) {_RESTARTING})"


_OBJECTS = series("objects", SYSTEM)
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
                series("state", SYSTEM, 'state!="converged"'),
                UNLESS_STALE,
                function=f"group by ({OBJECT}) ",
            ),
            _kept_through_restart(UNCONVERGED),
        ),
        "Policies that are not converged, whatever the reason.",
    ),
    Record(
        UNDER_ENFORCED,
        clauses(
            UNCONVERGED,
            same_object(
                "and",
                nested(
                    had_reason("UnderEnforced", "NotLoaded", "TemplateNotCurrent"),
                    nested(
                        had_reason("NoReadyReplicas"),
                        "unless on (cluster) "
                        + recently(series("gatekeeper_ready_replicas", 'role="webhook"')),
                        function="or ",
                    ),
                ),
            ),
        ),
        "Policies that some admission replicas lack. With --gatekeeper.audit-only no webhook alert "
        "reports a policy with no Ready replica, so it counts here.",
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
]

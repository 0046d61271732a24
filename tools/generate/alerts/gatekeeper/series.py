"""The recorded series that Gatekeeper's alerts read."""

from tools.generate.alerts.promql import (
    ALERTABLE,
    NO_WORKLOAD,
    chosen_labels,
    clauses,
    latest,
    nested,
    recently,
    same_object,
    series,
    unless_ignored,
    while_restarting,
)
from tools.generate.alerts.rules import Record
from tools.generate.alerts.templates import OBJECT

SYSTEM = 'system="gatekeeper"'
UNCONVERGED = "convergence:gatekeeper_unconverged"
UNDER_ENFORCED = "convergence:gatekeeper_under_enforced"
LENIENT = "convergence:gatekeeper_lenient"
SHORTFALLS = "convergence:gatekeeper_replica_gaps"
UNREACHABLE = "convergence:gatekeeper_unreachable"
# The reasons for which some replicas are to blame.
LAGGING = ("UnderEnforced", "NotLoaded", "TemplateNotCurrent")
NOT_ENFORCED = (
    *("Terminating", "TemplateMissing", "FeatureDisabled", "NoConstraintKind"),
    *("BindingPending", "NoBinding"),
)
_PODS_STALE = "convergence:gatekeeper_pods_stale"

UNLESS_STALE = f"unless on (cluster, job, instance) {_PODS_STALE}"


def has_reason(*reasons: str, kind: str = "") -> str:
    """`kind` is a matcher."""
    return series("state", *filter(None, (SYSTEM, f'reason=~"{"|".join(reasons)}"', kind)))


def had_reason(*reasons: str, kind: str = "") -> str:
    return recently(has_reason(*reasons, kind=kind))


def with_reason(*reasons: str) -> str:
    return clauses(UNCONVERGED, same_object("and", had_reason(*reasons)))


def none_ready(labels: str, *only: str) -> str:
    ready = latest(series("gatekeeper_ready_replicas", *only))
    return nested(ready, UNLESS_STALE, function=f"max by ({labels}) ") + " == 0"


NO_AUDIT_POD = none_ready("cluster", 'role="audit"')
NO_WEBHOOK_POD = none_ready("cluster, role")
UNREGISTERED = f"max by (cluster, role) ({latest(series('gatekeeper_webhook_registered'))}) == 0"


def _kept_through_restart(name: str, labels: str = OBJECT) -> str:
    held = same_object("and", while_restarting(SYSTEM, ALERTABLE))
    return nested(name, held, function=f"or on ({labels}) ")


_OBJECTS = series("objects", SYSTEM)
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
        "convergence:gatekeeper_restarting",
        clauses(f"group by (cluster) ({recently(_OBJECTS)})", f"unless on (cluster) {_OBJECTS}"),
        "Clusters whose exporters have all just stopped reporting. No rule here reads it, but "
        "users' own may.",
    ),
    Record(
        UNCONVERGED,
        clauses(
            nested(
                nested(
                    chosen_labels(series("labels", SYSTEM), OBJECT),
                    same_object(
                        "or", f"group by ({OBJECT}) ({series('state', SYSTEM, ALERTABLE)})"
                    ),
                ),
                same_object(
                    "and",
                    nested(series("state", SYSTEM, NO_WORKLOAD, ALERTABLE), UNLESS_STALE),
                ),
                unless_ignored(),
            ),
            _kept_through_restart(UNCONVERGED),
        ),
        "Policies that are neither converged nor ignored, with the labels of --object-label. The "
        "last part keeps the series while its exporter restarts.",
    ),
    Record(
        UNDER_ENFORCED,
        clauses(
            UNCONVERGED,
            same_object(
                "and",
                nested(
                    had_reason(*LAGGING, *NOT_ENFORCED, kind='kind!="SyncSet"'),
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
            same_object("and", has_reason(*LAGGING)),
            unless_ignored(),
            _kept_through_restart(SHORTFALLS, f"{OBJECT}, gatekeeper_pod"),
        ),
        "Each policy that one replica lacks while another has it. It reads no record above, so "
        "that its alert is never later than the policies' own.",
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

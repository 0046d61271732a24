"""Alerts for every system. Most of them say that the other alerts cannot be believed."""

from dataclasses import replace

from exporter.model.reasons import NOT_CHECKED
from exporter.systems.admission import resources as admission
from tools.generate.alerts.promql import (
    SYSTEM_OBJECT,
    UNCONVERGED_SINCE,
    clauses,
    latest,
    nested,
    problems,
    recently,
    same_object,
    series,
    while_restarting,
    with_chosen_labels,
)
from tools.generate.alerts.rules import Alert, Record, Rule
from tools.generate.alerts.templates import (
    ANY_OBJECT_NAME,
    ENFORCED_NAMESPACE,
    REASON,
    SYSTEM_NAME,
    about_object,
    each,
    matchers,
    of_system,
)

WATCH = "cluster, job, instance, system, group, resource"
_READ = "cluster, system, group, resource"
_OWN_PLURALS = "|".join(plural for each in admission.OWN for plural in each.kinds.values())
_PARAM_READS = series("watch_up", f'system="{admission.NAME}"', f'resource!~"{_OWN_PLURALS}"')
_BUILD = "convergence_exporter_build_info"
_ALWAYS_REPORTED = 'kind!~"Config|ExpansionTemplate|Provider"'
_FROM_CLUSTER = "{{ with $labels.cluster }} from cluster {{ . }}{{ end }}."

_WATCH_DOWN = Alert(
    name="ConvergenceWatchDown",
    severity="critical",
    expr=clauses(
        f"min by ({_READ}) (convergence_watch_up) == 0",
        f"unless on ({_READ}) {_PARAM_READS}",
        "or min by (cluster) (convergence_discovery_up) == 0",
    ),
    delay="5m",
    why="An API server restarts, and the exporter recovers, in under two minutes.",
    summary="An exporter cannot read the cluster, and may serve old values.",
    description=clauses(
        matchers("cluster", "system", "group", "resource"),
        '{{ $up := printf "(convergence_watch_up{%s} or convergence_discovery_up{%s})" $it $it -}}',
        "{{ with $labels.resource }}The watch of {{ . }}"
        "{{ with $labels.group }}.{{ . }}{{ end }}"
        + of_system("for")
        + "{{ else }}Discovery{{ end }} is down",
        '{{- range query (printf "count(%s == 0)" $up) }} on {{ .Value }}{{ end }}',
        '{{- range query (printf "count(%s)" $up) }} of {{ .Value }} exporters{{ end }}.',
    ),
)
_EXPORTER = [
    Alert(
        name="ConvergenceExporterAbsent",
        severity="critical",
        expr=clauses(
            nested(
                f"group by (cluster) (max_over_time({_BUILD}[7d]))", f"unless on (cluster) {_BUILD}"
            ),
            f"or on () absent({_BUILD})",
        ),
        delay="10m",
        why="This is long enough for its pod to be rescheduled and to pull its image.",
        summary="No convergence-exporter reports, so no other alert of it can fire.",
        description=f"0 exporters report{_FROM_CLUSTER}",
    ),
    Alert(
        name="ConvergenceExporterAbsent",
        severity="warning",
        expr=clauses(
            f"group by (cluster, job) (max_over_time({_BUILD}[1d]))",
            f"unless on (cluster, job) {_BUILD}",
            f"and on (cluster) {_BUILD}",
        ),
        delay="10m",
        why="As above, for one of several exporters that share a cluster's systems or namespaces.",
        summary="One of a cluster's convergence-exporters no longer reports.",
        description="0 exporters of job {{ $labels.job }} report" + _FROM_CLUSTER,
    ),
    Alert(
        name="ConvergenceSystemVanished",
        severity="warning",
        expr=clauses(
            "group by (cluster, system) (max_over_time(convergence_system_installed[1d]) == 1)",
            "unless on (cluster, system) convergence_system_installed == 1",
            "and on (cluster) convergence_discovery_up == 1",
        ),
        delay="15m",
        why="This is long enough for an installer that deletes its CRDs and makes them again.",
        summary="A system that was installed within the last day is gone.",
        description='No exporter finds {{ if eq $labels.system "custom" }}any other kind'
        "{{ else }}{{ $labels.system }}{{ end }} any more, so 0 of its objects are judged.",
    ),
    _WATCH_DOWN,
    replace(
        _WATCH_DOWN,
        severity="warning",
        comment="A new policy may take any kind as its param, which nobody has granted yet.",
        expr=f"min by ({_READ}) ({_PARAM_READS}) == 0",
    ),
    Alert(
        name="ConvergenceProblem",
        severity="warning",
        comment="This takes every problem that has no alert of its own.",
        expr=problems('reason!~"ControllerMissing|BackupOverdue|ReplicaStale|WebhookMissing"'),
        delay="15m",
        why="This is time for an installer that brings a kind after the exporter has started.",
        summary="Something is wrong that belongs to no object.",
        description=SYSTEM_NAME + " has the problem {{ $labels.reason }}"
        "{{ with $labels.subject }} with {{ . }}{{ end }}, so 0 verdicts can be given there.",
    ),
    Alert(
        name="ConvergenceChecksSkipped",
        severity="info",
        comment="A read whose watch is down is not skipped, and ConvergenceWatchDown is about it.",
        expr=nested(
            "convergence_optional_read_up == 0",
            f"unless on ({WATCH}) convergence_watch_up == 0",
            function="min by (cluster, system) ",
        ),
        delay="15m",
        why="Nothing is known to be wrong, so this only waits out restarts and upgrades.",
        summary="An exporter skips some checks, since they are waived or may not be made.",
        description=clauses(
            matchers("cluster", "system"),
            f"Some checks{of_system()} are skipped.",
            each(
                "group by (resource) (convergence_optional_read_up{%s} == 0)",
                " It does without {{ .Labels.resource }}.",
                sort_by="resource",
            ),
        ),
    ),
]


_UNKNOWN_STATE, _NOT_CONVERGED = 'state="unknown"', 'state!="converged"'
_UNKNOWN = nested(
    recently(series("state", _UNKNOWN_STATE, f'reason!~"NotReported|NoStatus|{NOT_CHECKED}"')),
    "or " + recently(series("state", 'reason="NotReported"', _ALWAYS_REPORTED)),
    function=f"group by ({SYSTEM_OBJECT}) ",
)
_UNCONVERGED = nested(
    series("state", _NOT_CONVERGED), "or " + while_restarting(_NOT_CONVERGED, labels=SYSTEM_OBJECT)
)
_RECORDS: list[Rule] = [
    Record(
        ENFORCED_NAMESPACE,
        f"group by (cluster) ({_BUILD})",
        "This has a namespace only where the ruler adds one to every rule, as OpenShift does.",
    ),
    Record(
        UNCONVERGED_SINCE,
        nested(
            UNCONVERGED_SINCE,
            same_object(
                "or",
                f"time() * group by ({SYSTEM_OBJECT}) ({series('state', _NOT_CONVERGED)})",
                SYSTEM_OBJECT,
            ),
        )
        + "\n"
        + same_object("and", _UNCONVERGED, SYSTEM_OBJECT),
        "When each object that is not converged was first seen so. The dashboards show this.",
    ),
]


def _status_unknown() -> Alert:
    return Alert(
        name="ConvergenceStatusUnknown",
        severity="warning",
        comment="The exceptions are statuses that the installed release never writes.",
        expr=clauses(
            nested(with_chosen_labels(_UNKNOWN, latest(series("labels")), SYSTEM_OBJECT)),
            same_object("and", _UNCONVERGED, SYSTEM_OBJECT),
            same_object("unless", recently(series("ignored")), SYSTEM_OBJECT),
            same_object("unless", recently(series("folded")), SYSTEM_OBJECT),
        ),
        delay="5m",
        why="While a system is being installed, its kinds arrive over a few rounds of discovery.",
        summary="It cannot be told whether an object is in effect.",
        description=about_object(f"{ANY_OBJECT_NAME} cannot be judged", f"{REASON}."),
    )


RULES: list[Rule] = [*_RECORDS, *_EXPORTER, _status_unknown()]

"""The overview: every cluster and system, the firing alerts, and what cannot be read."""

from exporter.demo.objects import Json
from tools.generate.dashboards.frame import Row, firing, wide
from tools.generate.dashboards.headline import EXPORTERS, NO_EXPORTER, headline
from tools.generate.dashboards.panels import (
    BLUE,
    COLOURS,
    ORANGE,
    PLAIN,
    PURPLE,
    RED,
    graph,
    mapping,
)
from tools.generate.dashboards.queries import (
    NOT_CONVERGED,
    STATES,
    by,
    coded,
    dashed,
    ranked,
    relabel,
    series,
)
from tools.generate.dashboards.tables import CLUSTER, Column, matrix, table

_SYSTEM = "cluster, system"
_SEVERITIES = {"critical": RED, "warning": ORANGE, "info": BLUE}


def _systems() -> Json:
    known = f"group by ({_SYSTEM}) (max_over_time({series('system_installed')}[1d]))"
    down = f"{by('cluster', 'discovery_up', taking='min')} == 0 or {NO_EXPORTER}"
    states = f"group by ({_SYSTEM}, state) ({series('objects')} > 0)"
    choices = (
        f"0 * ({known} and on (cluster) ({down}))",
        by(_SYSTEM, "watch_up", taking="min") + " == 0",
        f"-{by(_SYSTEM, 'problem')}",
        coded(states, _SYSTEM, "state", STATES),
        f"7 - {by(_SYSTEM, 'system_installed')}",
    )
    words = {-1: ("PROBLEM", RED), 0: ("STALE", RED), **dict(enumerate(COLOURS.items(), 1))}
    words |= {6: ("no objects", PLAIN), 7: ("not installed", PLAIN)}
    return matrix(
        "Clusters",
        "The worst state in each system of each cluster.",
        f"sort({dashed(' or '.join(choices), 'cluster')})",
        CLUSTER,
        Column("system", 110).painted(mappings=mapping(words)),
        empty="No exporter reports.",
    )


def _alerts() -> Json:
    counts = f"count by (cluster, alertname, severity) ({firing()})"
    # The runbooks that the exporter serves, and GitHub, find a heading in any letter case.
    runbook = ("Its runbook", "${runbooks:raw}#${__value.raw}")
    return table(
        "Firing alerts",
        "As the ruler sees them, before any inhibition or silence.",
        [
            Column("severity", 90).words(_SEVERITIES),
            Column("alert", 300, label="alertname", grows=True).linked(runbook),
            Column("firing", 70, ranked(counts, "severity", _SEVERITIES)),
            CLUSTER,
        ],
        order=["rank", "-firing", "alert"],
        empty="None is firing, or the alert rules are not loaded.",
    )


def _unread() -> Json:
    watch = "cluster, instance, system, group, resource"
    errors = series("watch_errors_total")
    # A counter that is new has no earlier sample to have risen from.
    rising = f"{errors} > {errors} offset 5m or {errors} unless {errors} offset 5m"
    causes = f"topk by ({watch}) (1, group by ({watch}, cause) ({rising}))"
    watches = f"({by(watch, 'watch_up')} == 0)"
    with_cause = f"{watches} * on ({watch}) group_left (cause) {causes}"
    lost = f"max_over_time({EXPORTERS}[1d]) unless on (cluster, job) {EXPORTERS}"
    faults = {
        "exporter gone": relabel(
            f"group by (cluster, job) ({lost})", "instance", "$1", "job", "(.*)"
        ),
        "discovery down": by("cluster, instance", "discovery_up") + " == 0",
        "watch down": f"{with_cause} or on ({watch}) {watches}",
        "check skipped": f"{by(watch, 'optional_read_up')} == 0 unless {watches}",
    }
    rows = " or ".join(relabel(query, "fault", word) for word, query in faults.items())
    return table(
        "What cannot be read",
        "Each exporter, discovery or watch that is down. The status page has the whole error.",
        [
            Column("fault", 130).words(dict.fromkeys(faults, RED) | {"check skipped": PURPLE}),
            CLUSTER,
            Column("exporter", 200, label="instance"),
            Column("system", 100),
            Column("resource", 280, grows=True),
            Column("cause", 110),
        ],
        rows=ranked(rows, "fault", faults),
        order=["rank", "cluster"],
        empty="Everything can be read.",
    )


def rows() -> list[Row]:
    counts = by("cluster, job, system, kind, state", "objects", NOT_CONVERGED)
    over_time = graph(
        "Not in effect, over time",
        "Objects in each state other than converged, in all namespaces.",
        {"{{state}}": f"sum by (state) ({counts})"},
    )
    return [
        *headline(),
        (7, [wide(14, _systems()), _alerts()]),
        (7, [wide(16, _unread()), over_time]),
    ]

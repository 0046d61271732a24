"""The overview: every cluster and system, the firing alerts, and what cannot be read."""

from exporter.demo.objects import Json
from exporter.systems import SYSTEMS
from tools.generate.dashboards.frame import Section, firing
from tools.generate.dashboards.freshness import EXPORTERS, NO_EXPORTER
from tools.generate.dashboards.links import dashboard_link, runbook_link
from tools.generate.dashboards.panels import (
    BLUE,
    COLOURS,
    ORANGE,
    PLAIN,
    PURPLE,
    RED,
    graph,
    if_current,
    mapping,
    override,
)
from tools.generate.dashboards.queries import (
    NOT_CONVERGED,
    STATES,
    any_scope,
    by,
    coded,
    dashed,
    ranked,
    relabel,
    series,
)
from tools.generate.dashboards.tables import CLUSTER, KIND, NAMESPACE, Column, hidden, table

_SYSTEM = "cluster, system"
_SEVERITIES = {"critical": RED, "warning": ORANGE, "info": BLUE}


def _worst_state(*matchers: str) -> str:
    """For each cluster and system, a number that is lower the worse it is."""
    installed = series("system_installed", *matchers)
    known = f"group by ({_SYSTEM}) (max_over_time({installed}[1d]))"
    down = f"{by('cluster', 'discovery_up', taking='min')} == 0 or {NO_EXPORTER}"
    states = f"group by ({_SYSTEM}, state) ({series('objects', *matchers)} > 0)"
    choices = (
        f"0 * ({known} and on (cluster) ({down}))",
        by(_SYSTEM, "watch_up", *matchers, taking="min") + " == 0",
        f"-{by(_SYSTEM, 'problem', *matchers)}",
        coded(states, _SYSTEM, "state", STATES),
        f"7 - max by ({_SYSTEM}) ({installed})",
    )
    return f"min by (cluster) ({' or '.join(choices)})"


def _clusters() -> Json:
    words = {-1: ("PROBLEM", RED), 0: ("STALE", RED), **dict(enumerate(COLOURS.items(), 1))}
    words |= {6: ("no objects", PLAIN), 7: ("not installed", PLAIN)}
    systems = [
        Column(name, 110, _worst_state(f'system="{name}"'), grows=True)
        .painted(mappings=mapping(words), **{"custom.align": "center"})
        .linked(dashboard_link(system.title, name))
        for name, system in SYSTEMS.items()
    ]
    return table(
        "Clusters",
        "The worst state in each system of each cluster.",
        [
            CLUSTER.linked(dashboard_link("This cluster alone", "overview")),
            *systems,
            hidden("worst", _worst_state()),
        ],
        order=["worst", "cluster"],
        empty="No exporter reports.",
    )


def _alerts() -> Json:
    # The last of these that an alert has says what it is about.
    subjects = ("system", "role", "resource", "gatekeeper_pod", "subject", "object_name", "name")
    labels = ", ".join(("cluster, alertname, severity, kind, namespace", *subjects))
    query = any_scope(labels, firing())
    for label in subjects:
        query = relabel(query, "about", "$1", label, "(.+)")
    query = relabel(query, "about", "$1", "gatekeeper_pod", "gatekeeper-(.+)")
    # The runbooks that the exporter serves, and GitHub, find a heading in any letter case.
    runbook = runbook_link("${__value.raw}")
    return table(
        "Firing alerts",
        "As the ruler sees them, before any inhibition or silence.",
        [
            Column("severity", 85).words(_SEVERITIES),
            Column("alert", 290, label="alertname").linked(runbook),
            Column("about", 312, grows=True),
            KIND,
            NAMESPACE,
            CLUSTER,
        ],
        rows=ranked(dashed(query, "about", "kind", "namespace"), "severity", _SEVERITIES),
        order=["rank", "alert", "about"],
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
        empty=if_current("everything can be read"),
    )


def _over_time() -> Json:
    counts = f"sum by (state) ({by('cluster, job, system, kind, state', 'objects', NOT_CONVERGED)})"
    made = graph(
        "Not in effect, over time",
        "Objects in each state other than converged, in all namespaces. While a cluster has no "
        "exporter the count is not known, and a dashed line gives that of the others.",
        {
            "{{state}}": f"{counts} unless on () ({NO_EXPORTER})",
            "{{state}}, at least": f"{counts} > 0 and on () ({NO_EXPORTER})",
        },
    )
    dashes = {"custom.lineStyle": {"fill": "dash", "dash": [4, 6]}}
    made["fieldConfig"]["overrides"].append(override(".*, at least", dashes, "byRegexp"))
    return made


def sections() -> list[Section]:
    return [
        Section("The fleet", [(5, [_clusters()]), (7, [_over_time()])]),
        Section("Alerts and reads", [(8, [_alerts()]), (5, [_unread()])]),
    ]

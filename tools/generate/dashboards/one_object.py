"""The dashboard that a row links to: one object's states over time, and all its series."""

from tools.generate.dashboards.frame import Row, textbox
from tools.generate.dashboards.panels import COLOURS, graph, timeline
from tools.generate.dashboards.queries import STATES, coded, joined, relabel
from tools.generate.dashboards.tables import Column, table

VARIABLES = [textbox(name) for name in ("cluster", "kind", "namespace", "name")]
# A link gives `-` for a cluster or a namespace that the object does not have.
_OBJECT = 'cluster=~"$cluster|", kind="$kind", name="$name"'
_DETAIL_LABELS = (
    *("role", "gatekeeper_pod", "admission_action", "template", "member", "plan", "action"),
    *("phase", "step", "status", "state", "reason", "pool", "current_config", "target_config"),
)


def _own(metric: str) -> str:
    honoured = f'{{{metric}, {_OBJECT}, namespace="$namespace", exported_namespace=""}}'
    moved = f'{{{metric}, {_OBJECT}, exported_namespace="$namespace"}}'
    # On OpenShift a cluster-scoped object has the exporter's namespace.
    no_namespace = relabel("vector(1)", "none", "$namespace")
    is_cluster_scoped = f"{no_namespace} and {relabel('vector(1)', 'none', '-')}"
    bare = f'{{{metric}, {_OBJECT}, exported_namespace=""}}'
    named = (
        relabel(each, "metric", "$1", "__name__", "convergence_(.+)")
        for each in (honoured, moved, bare)
    )
    return "({} or {} or {} and on () ({}))".format(*named, is_cluster_scoped)


def rows() -> list[Row]:
    state = _own('__name__="convergence_state"')
    by_reason = coded(f"max by (state, reason) {state}", "reason", "state", STATES)
    states = timeline(
        "State",
        "A line for each reason that the object had, in the colour of its state.",
        by_reason,
        "{{reason}}",
        COLOURS,
        "There is no such object in this range.",
    )
    progress = graph(
        "Progress",
        "How much of what was declared is in effect.",
        {"progress": "min" + _own('__name__="convergence_progress_ratio"')},
        unit="percentunit",
        max=1,
        noValue="It has no progress.",
    )
    everything = joined(_own('__name__=~"convergence_.+"'), "about", " ", *_DETAIL_LABELS)
    detail = table(
        "Detail",
        "Every series of the object now, such as its replicas, steps, phases or members.",
        [
            Column("metric", 330),
            Column("about", 600, grows=True),
            Column("value", 130, f"min by (metric, about) ({everything})"),
        ],
        order=["metric", "value", "about"],
        empty="The object is gone.",
    )
    return [(6, [states]), (10, [detail]), (6, [progress])]

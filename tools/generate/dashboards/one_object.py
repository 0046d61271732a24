"""The dashboard that a row links to: one object's states over time, and all its series."""

from collections.abc import Callable

from exporter.demo.objects import Json
from tools.generate.dashboards.frame import (
    CLUSTERS,
    INSTANCES,
    JOBS,
    Section,
    one_of,
    out_of_sight,
    wide,
)
from tools.generate.dashboards.freshness import data
from tools.generate.dashboards.lapses import lapses, unseen
from tools.generate.dashboards.panels import (
    COLOURS,
    PLAIN,
    graph,
    if_current,
    mapping,
    stat,
    steps,
    timeline,
)
from tools.generate.dashboards.queries import (
    IN_CLUSTER,
    STATES,
    any_scope,
    coded,
    dashed,
    joined,
    relabel,
)
from tools.generate.dashboards.tables import CLUSTER, Column, table

_KIND, _SYSTEM = 'kind="$kind"', 'system="$system"'
_OBJECT = f'{_KIND}, name="$name"'
_DETAIL_LABELS = (
    *("role", "gatekeeper_pod", "admission_action", "template", "member", "plan", "action"),
    *("phase", "step", "status", "state", "reason", "pool", "current_config", "target_config"),
    *("hook", "policy", "cause_kind", "cause_namespace", "cause_name", "operator_version"),
)


def _in_namespace(selector: Callable[[str], str]) -> str:
    """The variable is `-` for an object that has no namespace."""
    honoured = selector('namespace="$namespace", exported_namespace=""')
    moved = selector('exported_namespace="$namespace"')
    # On OpenShift a cluster-scoped object has the exporter's namespace.
    bare = selector('exported_namespace=""')
    has_none = (
        f"{relabel('vector(1)', 'none', '$namespace')} and {relabel('vector(1)', 'none', '-')}"
    )
    return f"({honoured} or {moved} or {bare} and on () ({has_none}))"


def _ever(*matchers: str) -> str:
    return f"last_over_time(convergence_state{{{', '.join((IN_CLUSTER, *matchers))}}}[$__range])"


VARIABLES = [
    CLUSTERS,
    out_of_sight(JOBS),
    INSTANCES,
    one_of(
        "kind", f"group by (kind) (last_over_time(convergence_objects{{{IN_CLUSTER}}}[$__range]))"
    ),
    one_of("namespace", dashed(any_scope("namespace", _ever(_KIND)), "namespace")),
    one_of("name", f"group by (name) {_in_namespace(lambda place: _ever(_KIND, place))}"),
    out_of_sight(one_of("system", f"group by (system) ({_ever(_OBJECT)})")),
]


def _own(metric: str) -> str:
    def named(place: str) -> str:
        selector = f"{{{metric}, {IN_CLUSTER}, {_OBJECT}, {place}}}"
        return relabel(selector, "metric", "$1", "__name__", "convergence_(.+)")

    return _in_namespace(named)


def _detail() -> Json:
    def values(metric: str) -> str:
        about = joined(_own(metric), "about", " ", *_DETAIL_LABELS)
        # Grafana would show nothing but spaces as the number 0.
        about = dashed(relabel(about, "about", "$1", "about", " *(.*?) *"), "about")
        return f"min by (cluster, metric, about) ({about})"

    times = "convergence_.+_timestamp_seconds"
    return table(
        "Detail",
        "Every series of the object now, such as its replicas, steps, phases or members.",
        [
            Column("metric", 360),
            Column("about", 480, grows=True),
            Column("value", 100, values(f'__name__=~"convergence_.+", __name__!~"{times}"')),
            Column("time", 170, "1000 * " + values(f'__name__=~"{times}"')).styled(
                unit="dateTimeAsIso"
            ),
            CLUSTER,
        ],
        order=["metric", "value", "about"],
        empty=if_current("the object is gone"),
    )


def sections() -> list[Section]:
    state = _own('__name__="convergence_state"')
    numbered = coded(f"max by (cluster, state, reason) {state}", "cluster, reason", "state", STATES)
    states = timeline(
        "State",
        "A line for each reason that the object had, in the colour of its state.",
        numbered,
        "{{cluster}} {{reason}}",
        COLOURS,
        "No exporter saw such an object in this range.",
    )
    states["fieldConfig"]["defaults"]["custom"]["axisWidth"] = 260
    progress = graph(
        "Progress",
        "How much of what was declared is in effect.",
        {
            "{{cluster}} progress": "min by (cluster) "
            + _own('__name__="convergence_progress_ratio"')
        },
        unit="percentunit",
        max=1,
        noValue="No progress was seen.",
    )

    def this_object(labels: str, selector: Callable[[str], str]) -> str:
        return any_scope(labels, _in_namespace(lambda place: selector(f"{_OBJECT}, {place}")))

    now = stat(
        "Now",
        "The object's state and reason, in the chosen cluster where it is worst.",
        f"bottomk(1, {numbered})",
        "{{cluster}} {{reason}}",
        mappings=mapping(dict(enumerate(COLOURS.items(), 1))),
        noValue="It is gone, if Data is current.",
        **steps(PLAIN),
    )
    rows = [
        (3, [wide(6, data(_SYSTEM)), now, wide(5, unseen(_SYSTEM))]),
        (6, [states]),
        (5, [lapses(_SYSTEM, chosen=this_object)]),
        (10, [_detail()]),
        (6, [progress]),
    ]
    return [Section("", rows)]

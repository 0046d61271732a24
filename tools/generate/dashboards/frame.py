"""What every dashboard has: variables, links, annotations and a grid."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from exporter.demo.objects import Json
from exporter.systems import SYSTEMS
from tools.generate.dashboards.freshness import freshness
from tools.generate.dashboards.panels import DATASOURCE, GREY, RED
from tools.generate.dashboards.queries import IN_CLUSTER, own_namespace

_GRID_WIDTH = 24
_HIDDEN = 2
# A row is its height and its panels. A panel may have a `width`, and the others share the rest.
Row = tuple[int, Sequence[Json]]


class Section(NamedTuple):
    """Rows that fold under a heading."""

    title: str
    rows: Sequence[Row]
    folded: bool = False


_FIRING = 'alertstate="firing"'
_PREFIXES = {name: name.capitalize() for name in SYSTEMS} | {"mco": "MachineConfig"}
_OUR_ALERTS = f'alertname=~"(Convergence|{"|".join(_PREFIXES.values())}).+"'


def firing(*matchers: str) -> str:
    return f"ALERTS{{{', '.join((IN_CLUSTER, _OUR_ALERTS, _FIRING, *matchers))}}}"


def uid(name: str) -> str:
    return f"convergence-{name}"


def wide(width: int, panel: Json) -> Json:
    return panel | {"width": width}


def variable(name: str, query: str, everything: str) -> Json:
    return {
        "name": name,
        "label": name.capitalize(),
        "type": "query",
        "datasource": DATASOURCE,
        "query": query,
        "refresh": 2,
        "sort": 1,
        "multi": True,
        "includeAll": True,
        "allValue": everything,
        "current": {"selected": True, "text": "All", "value": "$__all"},
    }


def one_of(name: str, expr: str) -> Json:
    """A variable that takes one of the values that this label has in `expr`."""
    made = variable(name, f"query_result({expr})", "")
    del made["allValue"], made["current"]
    return made | {"multi": False, "includeAll": False, "regex": f'/{name}="(.+)"/'}


def out_of_sight(made: Json) -> Json:
    return made | {"hide": _HIDDEN}


_EXPORTERS = "convergence_exporter_build_info"
_NAMESPACES = own_namespace(f"convergence_state{{{IN_CLUSTER}}}")
# `.*` also matches a lone Prometheus, which has no cluster label.
CLUSTERS = variable("cluster", f"label_values({_EXPORTERS}, cluster)", ".*")
JOBS = variable("job", f"label_values({_EXPORTERS}{{{IN_CLUSTER}}}, job)", ".+")
INSTANCES = out_of_sight(
    variable("instance", f'label_values({_EXPORTERS}{{{IN_CLUSTER}, job=~"$job"}}, instance)', ".+")
)
SCOPE = [
    CLUSTERS,
    JOBS,
    INSTANCES,
    variable("namespace", f"query_result(group by (namespace) ({_NAMESPACES}))", ".*")
    | {"regex": '/namespace="(.+)"/'},
]
# The chart sets these two. Without it, set them in the dashboard's settings.
_ADDRESSES = [
    {"name": name, "type": "constant", "query": default, "hide": _HIDDEN}
    for name, default in (("status_page", ""), ("runbooks", "http://127.0.0.1:10074/runbooks"))
]


def _on_grid(sections: Sequence[Section]) -> list[Json]:
    panels: list[Json] = []
    ids, top = itertools.count(1), 0
    for title, rows, folded in sections:
        holder = panels
        if title:
            position = {"x": 0, "y": top, "w": _GRID_WIDTH, "h": 1}
            heading = {"type": "row", "title": title, "collapsed": folded, "panels": []}
            panels.append({"id": next(ids), "gridPos": position, **heading})
            holder = panels[-1]["panels"] if folded else panels
            top += 1
        for height, row in rows:
            given = [panel["width"] for panel in row if "width" in panel]
            share = (_GRID_WIDTH - sum(given)) // max(len(row) - len(given), 1)
            left = 0
            for panel in map(dict, row):
                position = {"x": left, "y": top, "w": panel.pop("width", share), "h": height}
                holder.append({"id": next(ids), "gridPos": position, **panel})
                left += position["w"]
            top += height
    return panels


def _annotation(name: str, colour: str, expr: str, title: str, *, enable: bool = True) -> Json:
    shown = {"name": name, "enable": enable, "iconColor": colour, "titleFormat": title}
    return {"datasource": DATASOURCE, "expr": expr, **shown}


def _annotations(name: str) -> list[Json]:
    critical = 'severity="critical"'
    own = [f'system="{name}"'] if name in SYSTEMS else ['system="$system"'] * (name == "object")
    unseen = f"group by (cluster) (({freshness(*own)}) < 1)"
    stale = _annotation("Stale data", GREY, unseen, "Stale data {{cluster}}")
    if name == "object":
        return [stale]
    alerts = firing(critical, *own)
    if name in SYSTEMS:
        named = f'alertname=~"{_PREFIXES[name]}.+"'
        alerts += f" or {firing(critical, named)}"
    expr, title = f"group by (cluster, alertname) ({alerts})", "{{alertname}} {{cluster}}"
    # In a whole fleet some alert is always firing, which would paint every graph.
    return [stale, _annotation("Critical alerts", RED, expr, title, enable=name in SYSTEMS)]


def dashboard(
    name: str, title: str, sections: Sequence[Section], variables: Sequence[Json] = tuple(SCOPE)
) -> Json:
    source = {"name": "datasource", "label": "Data source", "type": "datasource"}
    others = {"type": "dashboards", "title": "Systems", "tags": ["convergence"], "asDropdown": True}
    return {
        "uid": uid(name),
        "title": f"Convergence / {title}",
        "tags": ["convergence-object" if name == "object" else "convergence"],
        "editable": False,
        "schemaVersion": 39,
        "graphTooltip": 1,
        "refresh": "1m",
        "time": {"from": "now-6h", "to": "now"},
        "links": [others | {"includeVars": name != "object", "keepTime": True}],
        "annotations": {"list": _annotations(name)},
        "templating": {"list": [source | {"query": "prometheus"}, *variables, *_ADDRESSES]},
        "panels": _on_grid(sections),
    }

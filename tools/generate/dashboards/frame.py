"""What every dashboard has: variables, links, annotations and a grid."""

from collections.abc import Sequence

from exporter.demo.objects import Json
from tools.generate.dashboards.panels import DATASOURCE, RED
from tools.generate.dashboards.queries import IN_CLUSTER, own_namespace

_GRID_WIDTH = 24
_HIDDEN = 2
# A row is its height and its panels. A panel may have a `width`, and the others share the rest.
Row = tuple[int, Sequence[Json]]

_FIRING = 'alertstate="firing"'
_OUR_ALERTS = 'alertname=~"(Convergence|Admission|Gatekeeper|Seldon|Kudo|Kanister|MachineConfig).+"'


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


def textbox(name: str, default: str = "") -> Json:
    return {"name": name, "label": name.capitalize(), "type": "textbox", "query": default}


_EXPORTERS = "convergence_exporter_build_info"
_NAMESPACES = own_namespace(f"convergence_state{{{IN_CLUSTER}}}")
SCOPE = [
    # `.*` also matches a lone Prometheus, which has no cluster label.
    variable("cluster", f"label_values({_EXPORTERS}, cluster)", ".*"),
    variable("job", f"label_values({_EXPORTERS}{{{IN_CLUSTER}}}, job)", ".+"),
    variable("instance", f'label_values({_EXPORTERS}{{{IN_CLUSTER}, job=~"$job"}}, instance)', ".+")
    | {"hide": _HIDDEN},
    variable("namespace", f"query_result(group by (namespace) ({_NAMESPACES}))", ".*")
    | {"regex": '/namespace="(.+)"/'},
]
# The chart sets these two. Without it, set them in the dashboard's settings.
_ADDRESSES = [
    {"name": name, "type": "constant", "query": default, "hide": _HIDDEN}
    for name, default in (("status_page", ""), ("runbooks", "http://127.0.0.1:10074/runbooks"))
]


def _on_grid(rows: Sequence[Row]) -> list[Json]:
    panels: list[Json] = []
    top = 0
    for height, row in rows:
        given = [panel["width"] for panel in row if "width" in panel]
        share = (_GRID_WIDTH - sum(given)) // max(len(row) - len(given), 1)
        left = 0
        for panel in map(dict, row):
            position = {"x": left, "y": top, "w": panel.pop("width", share), "h": height}
            panels.append({"id": len(panels) + 1, "gridPos": position, **panel})
            left += position["w"]
        top += height
    return panels


def dashboard(
    name: str, title: str, rows: Sequence[Row], variables: Sequence[Json] = tuple(SCOPE)
) -> Json:
    source = {"name": "datasource", "label": "Data source", "type": "datasource"}
    annotation = {
        "name": "Critical alerts",
        "datasource": DATASOURCE,
        "enable": True,
        "hide": True,
        "iconColor": RED,
        "expr": "group by (cluster, alertname) (" + firing('severity="critical"') + ")",
        "titleFormat": "{{alertname}} {{cluster}}",
    }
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
        "annotations": {"list": [annotation] * (name != "object")},
        "templating": {"list": [source | {"query": "prometheus"}, *variables, *_ADDRESSES]},
        "panels": _on_grid(rows),
    }

"""What every dashboard has: variables, links, a grid, and a first row that says if it is stale."""

from collections.abc import Sequence

from exporter.demo.objects import Json
from tools.generate.dashboards.panels import COLOURS, DATASOURCE, mapping, stat, steps, table
from tools.generate.dashboards.queries import count_of, freshness, unconverged_for

_GRID_WIDTH = 24
# A row is its height, and panels that share the width evenly.
Row = tuple[int, Sequence[Json]]


def uid(name: str) -> str:
    return f"convergence-{name}"


def headline(*matchers: str) -> list[Row]:
    """Is anything not in effect, what, and since when?"""
    fresh = freshness(*matchers)
    words = {
        1: ("Current", COLOURS["converged"]),
        0: ("STALE: a watch is down", COLOURS["failed"]),
        -1: ("STALE: no exporter", COLOURS["failed"]),
    }
    about = "While the data is stale, the panels show old values or none."
    stats = [stat("Data", about, fresh, mappings=mapping(words), **steps(COLOURS["failed"]))]
    stats += [
        stat(
            state.capitalize(),
            f"Objects that are {state} now.",
            count_of(*matchers, f'state="{state}"', fresh=fresh),
            **steps("transparent", (1, colour)),
        )
        for state, colour in COLOURS.items()
    ]
    link = {
        "title": "Open this system's dashboard",
        "url": f"/d/{uid('${__value.raw}')}?${{__url_time_range}}&${{__all_variables}}",
    }
    problems = table(
        "Not in effect",
        "Every object that is not converged, and for how long, up to a week. "
        "The exporter's status page has the operator's error text.",
        {"since": unconverged_for(*matchers)},
        ["state", "system", "kind", "namespace", "name", "reason", "cluster"],
        since={"unit": "dtdurations", "displayName": "for"},
        system={"links": [link]},
    )
    problems["options"]["sortBy"] = [{"displayName": "for", "desc": True}]
    return [(3, stats), (8, [problems])]


def _variable(label: str, source: str, everything: str) -> Json:
    query = f"label_values({source}, {label})"
    return {
        "name": label,
        "label": label.capitalize(),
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


def dashboard(name: str, title: str, rows: Sequence[Row]) -> Json:
    panels: list[Json] = []
    top = 0
    for height, row in rows:
        width = _GRID_WIDTH // len(row)
        for place, panel in enumerate(row):
            position = {"x": place * width, "y": top, "w": width, "h": height}
            panels.append({"id": len(panels) + 1, "gridPos": position, **panel})
        top += height
    exporters = "convergence_exporter_build_info"
    return {
        "uid": uid(name),
        "title": f"Convergence / {title}",
        "tags": ["convergence"],
        "editable": False,
        "schemaVersion": 39,
        "graphTooltip": 1,
        "refresh": "1m",
        "time": {"from": "now-6h", "to": "now"},
        "links": [
            {
                "type": "dashboards",
                "title": "Convergence",
                "tags": ["convergence"],
                "asDropdown": False,
                "includeVars": True,
                "keepTime": True,
                "targetBlank": False,
                "icon": "dashboard",
                "tooltip": "",
            }
        ],
        "templating": {
            "list": [
                {
                    "name": "datasource",
                    "label": "Data source",
                    "type": "datasource",
                    "query": "prometheus",
                },
                # `.*` also matches a lone Prometheus, which has no cluster label.
                _variable("cluster", exporters, ".*"),
                _variable("job", f'{exporters}{{cluster=~"$cluster"}}', ".+"),
                _variable("instance", f'{exporters}{{cluster=~"$cluster", job=~"$job"}}', ".+"),
                _variable("namespace", 'convergence_state{cluster=~"$cluster"}', ".*"),
            ]
        },
        "panels": panels,
    }

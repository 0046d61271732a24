"""Grafana's built-in panels, with one colour for each state."""

from collections.abc import Mapping, Sequence
from typing import Any

from exporter.demo.objects import Json

DATASOURCE = {"type": "prometheus", "uid": "${datasource}"}
COLOURS = {
    "failed": "red",
    "degraded": "orange",
    "unknown": "purple",
    "progressing": "blue",
    "converged": "green",
}
RED, ORANGE, PURPLE, BLUE, GREEN = COLOURS.values()
PLAIN, GREY = "transparent", "gray"
OBJECT_LEGEND = "{{cluster}} {{namespace}}/{{name}}"
_LEGEND = {
    "calcs": ["min", "mean", "max", "lastNotNull"],
    "displayMode": "table",
    "placement": "right",
    "showLegend": True,
}
_TOOLTIP = {"mode": "multi", "sort": "desc"}


def mapping(words: Mapping[Any, tuple[str, str]]) -> list[Json]:
    """Value -> its text and colour."""
    options = {
        str(value): {"text": text, "color": colour, "index": place}
        for place, (value, (text, colour)) in enumerate(words.items())
    }
    return [{"type": "value", "options": options}]


def steps(lowest: str, *rises: tuple[float, str]) -> Json:
    found = [{"color": colour, "value": value} for value, colour in ((None, lowest), *rises)]
    return {"color": {"mode": "thresholds"}, "thresholds": {"mode": "absolute", "steps": found}}


def override(name: str, settings: Json, matcher: str = "byName") -> Json:
    properties = [{"id": key, "value": value} for key, value in settings.items()]
    return {"matcher": {"id": matcher, "options": name}, "properties": properties}


def if_current(claim: str) -> str:
    """What an empty panel says. It is just as empty when the exporter is lost."""
    return f"Nothing is listed. If Data is current, {claim}."


def panel(
    kind: str,
    title: str,
    about: str,
    queries: Sequence[tuple[str, str]],
    options: Json,
    defaults: Json,
) -> Json:
    """Each query is its legend and its expression."""
    instant = kind not in ("timeseries", "state-timeline")
    targets = [
        {
            "refId": chr(ord("A") + place),
            "datasource": DATASOURCE,
            "expr": expression,
            "legendFormat": legend,
            "instant": instant,
            "range": not instant,
            "format": "table" if kind == "table" else "time_series",
        }
        for place, (legend, expression) in enumerate(queries)
    ]
    return {
        "type": kind,
        "title": title,
        "description": about,
        "datasource": DATASOURCE,
        "targets": targets,
        "options": options,
        "fieldConfig": {"defaults": {"unit": "none", **defaults}, "overrides": []},
    } | ({} if instant else {"maxDataPoints": 360})


def stat(title: str, about: str, query: str, legend: str = "", **defaults: Any) -> Json:
    options = {
        "reduceOptions": {"calcs": ["lastNotNull"], "fields": "", "values": False},
        "colorMode": "background_solid",
        "graphMode": "none",
        "justifyMode": "center",
        "orientation": "vertical",
        "textMode": "value_and_name" if legend else "value",
        "text": {"titleSize": 14, "valueSize": 18 if legend else 24},
    }
    return panel(
        "stat", title, about, [(legend, query)], options, {"noValue": "not known", **defaults}
    )


def graph(title: str, about: str, queries: Mapping[str, str], **defaults: Any) -> Json:
    custom = {"drawStyle": "line", "lineInterpolation": "stepAfter", "lineWidth": 2}
    options = {"legend": _LEGEND, "tooltip": _TOOLTIP}
    defaults = {"min": 0, "custom": custom, **defaults}
    made = panel("timeseries", title, about, list(queries.items()), options, defaults)
    if "{{state}}" in queries:
        made["fieldConfig"]["overrides"] = [
            override(f"{state}.*", {"color": {"mode": "fixed", "fixedColor": colour}}, "byRegexp")
            for state, colour in COLOURS.items()
        ]
    return made


def timeline(
    title: str, about: str, query: str, legend: str, colours: Mapping[str, str], empty: str
) -> Json:
    """`colours` has the words in the order that the query numbers them."""
    options = {
        "legend": {"showLegend": False},
        "tooltip": {"mode": "single"},
        "mergeValues": True,
        "rowHeight": 0.9,
        "showValue": "auto",
    }
    defaults = {
        "mappings": mapping(dict(enumerate(colours.items(), 1))),
        # With thresholds as its colour mode, this panel would show their ranges, not the words.
        "color": {"mode": "fixed", "fixedColor": GREY},
        "custom": {"fillOpacity": 80, "lineWidth": 0, "axisWidth": 480},
        "noValue": empty,
    }
    made = panel("state-timeline", title, about, [(legend, query)], options, defaults)
    # This drops an empty frame, of which the panel would say that it has no time field.
    keep_all = {"id": "filterFieldsByName", "options": {"include": {"pattern": ".*"}}}
    return made | {"transformations": [keep_all]}

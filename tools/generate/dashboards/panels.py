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
_LAST = {"calcs": ["lastNotNull"], "fields": "", "values": False}
_LEGEND = {"calcs": [], "displayMode": "list", "placement": "bottom", "showLegend": True}
_TOOLTIP = {"mode": "single", "sort": "none"}
_COLOURED_CELL = {"type": "color-background", "mode": "basic"}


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


def _override(name: str, settings: Json) -> Json:
    properties = [{"id": key, "value": value} for key, value in settings.items()]
    return {"matcher": {"id": "byName", "options": name}, "properties": properties}


def _panel(
    kind: str, title: str, about: str, queries: Mapping[str, str], options: Json, defaults: Json
) -> Json:
    """`queries` maps each legend to its expression."""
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
        for place, (legend, expression) in enumerate(queries.items())
    ]
    return {
        "type": kind,
        "title": title,
        "description": about,
        "datasource": DATASOURCE,
        "targets": targets,
        "options": options,
        "fieldConfig": {"defaults": {"unit": "none", **defaults}, "overrides": []},
    }


def stat(title: str, about: str, query: str, legend: str = "", **defaults: Any) -> Json:
    options = {
        "reduceOptions": _LAST,
        "colorMode": "background",
        "graphMode": "none",
        "justifyMode": "center",
        "orientation": "auto",
        "textMode": "value_and_name" if legend else "value",
    }
    return _panel(
        "stat", title, about, {legend: query}, options, {"noValue": "not known", **defaults}
    )


def bars(title: str, about: str, query: str, legend: str, **defaults: Any) -> Json:
    options = {
        "reduceOptions": _LAST,
        "displayMode": "basic",
        "orientation": "horizontal",
        "showUnfilled": True,
        "namePlacement": "left",
        "sizing": "manual",
        "minVizHeight": 20,
        "maxVizHeight": 32,
    }
    ratio = {"unit": "percentunit", "min": 0, "max": 1, "noValue": "none"}
    colours = steps(COLOURS["progressing"], (1, COLOURS["converged"]))
    return _panel("bargauge", title, about, {legend: query}, options, ratio | colours | defaults)


def graph(title: str, about: str, queries: Mapping[str, str], **defaults: Any) -> Json:
    custom = {"drawStyle": "line", "lineInterpolation": "stepAfter", "fillOpacity": 10}
    options = {"legend": _LEGEND, "tooltip": _TOOLTIP}
    panel = _panel(
        "timeseries", title, about, queries, options, {"min": 0, "custom": custom, **defaults}
    )
    if "{{state}}" in queries:
        panel["fieldConfig"]["overrides"] = [
            _override(state, {"color": {"mode": "fixed", "fixedColor": colour}})
            for state, colour in COLOURS.items()
        ]
    return panel


def timeline(title: str, about: str, query: str, legend: str, colours: Mapping[str, str]) -> Json:
    """`colours` has the words in the order that the query numbers them."""
    options = {
        "legend": _LEGEND | {"showLegend": False},
        "tooltip": _TOOLTIP,
        "mergeValues": True,
        "rowHeight": 0.9,
        "showValue": "auto",
        "perPage": 25,
    }
    defaults = {
        "mappings": mapping(dict(enumerate(colours.items(), 1))),
        # With thresholds as its colour mode, this panel would show their ranges, not the words.
        "color": {"mode": "fixed", "fixedColor": "gray"},
        "custom": {"fillOpacity": 80, "lineWidth": 0},
    }
    return _panel("state-timeline", title, about, {legend: query}, options, defaults)


def table(
    title: str, about: str, queries: Mapping[str, str], columns: Sequence[str], **values: Json
) -> Json:
    """`queries` maps each value column's heading to its expression; `values` styles them."""
    panel = _panel(
        "table", title, about, queries, {"showHeader": True}, {"custom": {"filterable": True}}
    )
    fields = ["Value"] if len(queries) == 1 else [f"Value #{t['refId']}" for t in panel["targets"]]
    arrangement = {
        "excludeByName": {"Time": True},
        "indexByName": {name: place for place, name in enumerate((*columns, *fields))},
        "renameByName": dict(zip(fields, queries, strict=True)),
    }
    panel["transformations"] = [{"id": "merge", "options": {}}] * (len(queries) > 1)
    panel["transformations"].append({"id": "organize", "options": arrangement})
    if "state" in columns:
        words = mapping({state: (state, colour) for state, colour in COLOURS.items()})
        values["state"] = {"mappings": words, "custom.cellOptions": _COLOURED_CELL}
    panel["fieldConfig"]["overrides"] = [_override(name, each) for name, each in values.items()]
    return panel


def coloured(**settings: Any) -> Json:
    return {"custom.cellOptions": _COLOURED_CELL, **settings}


def matrix(title: str, about: str, query: str, row: str, column: str) -> Json:
    defaults = steps("transparent") | {
        "mappings": mapping({0: ("NO", COLOURS["failed"]), 1: ("yes", COLOURS["converged"])}),
        "custom": {"align": "center", "cellOptions": _COLOURED_CELL},
    }
    panel = _panel("table", title, about, {"": query}, {"showHeader": True}, defaults)
    pivot = {"rowField": row, "columnField": column, "valueField": "Value", "emptyValue": "null"}
    panel["transformations"] = [{"id": "groupingToMatrix", "options": pivot}]
    names = {"custom.cellOptions": {"type": "auto"}, "custom.align": "left", "displayName": row}
    panel["fieldConfig"]["overrides"] = [_override(f"{row}\\{column}", names)]
    return panel

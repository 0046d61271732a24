"""Tables, whose columns have a width that fits real names and whose worst row comes first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exporter.demo.objects import Json
from tools.generate.dashboards.panels import COLOURS, GREY, PLAIN, mapping, override, panel, steps

_PAINTED = {"type": "color-background", "mode": "basic"}


@dataclass(frozen=True)
class Column:
    heading: str
    width: int
    # The query that gives its value, or "" for the label with the name of its heading or `label`.
    query: str = ""
    label: str = ""
    # Whether it takes a share of the room that is left. Grafana makes all such shares equal.
    grows: bool = False
    settings: Json = field(default_factory=dict)

    def styled(self, **settings: Any) -> "Column":
        return replace(self, settings=self.settings | settings)

    def painted(self, **settings: Any) -> "Column":
        return self.styled(**{"custom.cellOptions": _PAINTED}, **(steps(PLAIN) | settings))

    def words(self, colours: Mapping[str, str]) -> "Column":
        return self.painted(mappings=mapping({word: (word, c) for word, c in colours.items()}))

    def linked(self, *links: tuple[str, str]) -> "Column":
        return self.styled(links=[{"title": title, "url": url} for title, url in links])


def cell(heading: str) -> str:
    """In a link, the text of the row's cell in that column."""
    return f"${{__data.fields.{heading}}}"


def duration(heading: str, query: str, width: int = 110) -> Column:
    return Column(heading, width, query).styled(unit="s", decimals=1)


STATE = Column("state", 110).words(COLOURS | {"ignored": GREY})
CLUSTER = Column("cluster", 140)
NAMESPACE = Column("namespace", 140)
NAME = Column("name", 330, grows=True)


def table(
    title: str,
    about: str,
    columns: Sequence[Column],
    *,
    order: Sequence[str],
    empty: str,
    rows: str = "",
) -> Json:
    """`order` has labels or headings, the most important first; `-` before one reverses it.

    `rows` is the query of a table that shows labels alone.
    """
    values = [column for column in columns if column.query]
    queries = [("", column.query) for column in values] or [("", rows)]
    options = {"showHeader": True, "cellHeight": "sm"}
    made = panel("table", title, about, queries, options, {"noValue": empty})
    # Grafana adds the query's letter to `Value` only when there are several.
    names = {
        f"Value #{t['refId']}": c.heading for t, c in zip(made["targets"], values, strict=False)
    }
    names |= {"Value": values[0].heading} if values else {}
    names |= {column.label: column.heading for column in columns if column.label}
    headings = [column.heading for column in columns]
    made["transformations"] = [
        *([{"id": "merge", "options": {}}] if values[1:] else []),
        {"id": "organize", "options": {"renameByName": names}},
        *map(_sort_by, reversed(order)),
        {"id": "filterFieldsByName", "options": {"include": {"names": headings}}},
        {"id": "organize", "options": {"indexByName": {h: n for n, h in enumerate(headings)}}},
    ]
    made["fieldConfig"]["overrides"] = [override(each.heading, _settings(each)) for each in columns]
    return made


def _sort_by(key: str) -> Json:
    """Grafana sorts by one field at a time, and keeps the order of rows that are equal in it."""
    sort = {"field": key.removeprefix("-"), "desc": key.startswith("-")}
    return {"id": "sortBy", "options": {"sort": [sort]}}


def _settings(column: Column) -> Json:
    width = {"custom.minWidth" if column.grows else "custom.width": column.width}
    # The table's own noValue is a sentence, which an empty cell would repeat.
    return width | {"noValue": "-"} | column.settings


def matrix(title: str, about: str, query: str, row: Column, cells: Column, empty: str) -> Json:
    """A row for each value of one label, and a column for each of another, in the query's order."""
    styles = {key: value for key, value in cells.settings.items() if "." not in key}
    custom = {"align": "center", "cellOptions": _PAINTED, "minWidth": cells.width}
    options = {"showHeader": True, "cellHeight": "sm"}
    defaults = styles | {"custom": custom, "noValue": empty}
    made = panel("table", title, about, [("", query)], options, defaults)
    pivot = {"rowField": row.heading, "columnField": cells.heading, "valueField": "Value"}
    made["transformations"] = [
        {"id": "groupingToMatrix", "options": pivot | {"emptyValue": "null"}}
    ]
    plain = {"custom.cellOptions": {"type": "auto"}, "custom.align": "left", "mappings": []}
    every_cell = {"matcher": {"id": "byRegexp", "options": ".*"}}
    made["fieldConfig"]["overrides"] = [
        override("", {"noValue": "-"}) | every_cell,
        override(
            f"{row.heading}\\{cells.heading}",
            plain | {"displayName": row.heading, "custom.width": row.width},
        ),
    ]
    return made

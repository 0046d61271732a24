"""Tables, whose columns have a width that fits real names and whose worst row comes first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exporter.demo.objects import Json
from tools.generate.dashboards.panels import COLOURS, GREY, PLAIN, mapping, override, panel, steps
from tools.generate.dashboards.queries import relabel

_PAINTED = {"type": "color-background", "mode": "basic"}
# The table's own noValue is a sentence, which an empty cell would repeat. Grafana's buttons for
# filtering would cover a link.
_EVERY_CELL = {"noValue": "-", "filterable": False}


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


def ratio(heading: str, query: str, width: int = 100) -> Column:
    return Column(heading, width, query).styled(unit="percentunit", decimals=0)


def hidden(heading: str, query: str = "") -> Column:
    """A column that only links and the order read."""
    return Column(heading, 0, query).styled(**{"custom.hidden": True})


def shown_as(word: str, pattern: str = ".+") -> list[Json]:
    return [{"type": "regex", "options": {"pattern": pattern, "result": {"text": word}}}]


STATE = Column("state", 100).words(COLOURS | {"ignored": GREY})
# A lone Prometheus has no cluster label, and so gets no such column.
CLUSTER = Column("cluster", 115)
NAMESPACE = Column("namespace", 130)
NAME = Column("name", 300, grows=True)
KIND = Column("kind", 297)
REASON = Column("reason", 150)
NO_NUMBER = [{"type": "special", "options": {"match": "null+nan", "result": {"text": "-"}}}]
# In a link, the row's value for the variable `cluster`. A table that uses it gets it.
OWN_CLUSTER = cell("scope")


def with_scope(query: str) -> str:
    return relabel(relabel(query, "scope", "All"), "scope", "$1", "cluster", "(.+)")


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
    if any(OWN_CLUSTER in link["url"] for c in columns for link in c.settings.get("links", ())):
        columns = [*columns, hidden("scope")]
        queries = [("", with_scope(query)) for _, query in queries]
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
    return width | _EVERY_CELL | column.settings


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
    made["fieldConfig"]["overrides"] = [
        override(".*", _EVERY_CELL, "byRegexp"),
        override(
            f"{row.heading}\\{cells.heading}",
            plain | {"displayName": row.heading, "custom.width": row.width} | row.settings,
        ),
    ]
    return made

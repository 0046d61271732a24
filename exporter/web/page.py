"""The status page. It is filtered and paged here, so that it stays small in any cluster."""

import math
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Self
from urllib.parse import parse_qsl, urlencode

from exporter import __version__
from exporter.model import State, System
from exporter.model.health import Health
from exporter.store import Answer, Row
from exporter.text import printable

if TYPE_CHECKING:
    from jinja2 import Template

_ROWS_A_PAGE = 100
_MATRIX_ROWS = 30
# Each state has a sign of its own, so that nothing rests on colour.
_SIGNS = {
    State.FAILED: "✖",
    State.DEGRADED: "▲",
    State.UNKNOWN: "?",
    State.PROGRESSING: "►",
    State.CONVERGED: "✔",
}


@dataclass(frozen=True)
class Filter:
    """The URL's query. With no `state`, the page lists what is not in effect."""

    q: str = ""
    system: str = ""
    state: str = ""
    page: int = 1

    @classmethod
    def parse(cls, query: str) -> Self:
        given = dict(parse_qsl(query))
        page = given.get("page", "")
        state = given.get("state", "")
        return cls(
            q=given.get("q", ""),
            system=given.get("system", ""),
            state=state if state in (*State, "all", "superseded") else "",
            page=int(page) if page.isdecimal() and len(page) < 10 else 1,
        )

    def link(self, page: int = 1, **changes: str) -> str:
        fields = {**asdict(self), **changes, "page": page if page > 1 else ""}
        return "?" + urlencode({name: value for name, value in fields.items() if value})

    def search(self, rows: list[Row]) -> list[Row]:
        found = [row for row in rows if self.system in ("", row.system)]
        for word in self.q.casefold().split():
            found = [row for row in found if word in _searched_text(row)]
        return found

    def lists(self, row: Row) -> bool:
        if self.state in ("", "all"):
            return self.state == "all" or row.needs_attention
        return self.state == ("superseded" if row.superseded else row.verdict.state)


def _searched_text(row: Row) -> str:
    names = f"{row.kind}/{row.name} {row.namespace}/{row.name}"
    return f"{names} {row.verdict.reason} {row.verdict.detail}".casefold()


def render_page(
    systems: Sequence[System], health: Health, answer: Answer, query: str, demo: bool
) -> str:
    chosen = Filter.parse(query)
    found = chosen.search(answer.rows)
    listed = [row for row in found if chosen.lists(row)]
    pages = max(1, math.ceil(len(listed) / _ROWS_A_PAGE))
    chosen = replace(chosen, page=min(max(chosen.page, 1), pages))
    policies = [row for row in found if row.replicas]
    counts = Counter((row.system, row.verdict.state) for row in answer.rows if not row.superseded)
    return _template().render(
        demo=demo,
        version=__version__,
        signs=_SIGNS,
        systems=systems,
        health=health,
        warnings=answer.warnings + health.skipped,
        faults=answer.problems,
        counts=counts,
        total=counts.total(),
        unwell=sum(count for (_, state), count in counts.items() if state is not State.CONVERGED),
        filter=chosen,
        listed=len(listed),
        pages=pages,
        rows=listed[(chosen.page - 1) * _ROWS_A_PAGE : chosen.page * _ROWS_A_PAGE],
        policies=len(policies),
        matrix=policies[:_MATRIX_ROWS],
        replicas=sorted({name for row in policies[:_MATRIX_ROWS] for name in row.replicas or ()}),
    )


def kubectl_command(row: Row) -> str:
    place = ["-n", row.namespace] if row.namespace else []
    words = ["kubectl", "get", f"{row.resource}/{row.name}", *place, "-o", "yaml"]
    return printable(shlex.join(words))


@cache
def _template() -> "Template":
    import jinja2  # late, since most exporters never show a page

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(kubectl=kubectl_command, printable=printable)
    return environment.get_template("page.html")

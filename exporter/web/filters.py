"""The query that chooses objects, on the status page and in its JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import parse_qsl, urlencode

from exporter.model import State, System
from exporter.store import JudgedObject, Store
from exporter.web.search import Search

STATES = ("problems", *State, "superseded", "all")


class FilterError(Exception):
    pass


@dataclass(frozen=True)
class Filter:
    q: str = ""
    system: str = ""
    namespace: str = ""
    state: str = ""
    page: int = 1

    @classmethod
    def parse(cls, query: str, systems: Sequence[System]) -> Self:
        """Raises FilterError, since a misspelt filter would find nothing wrong."""
        given = dict(parse_qsl(query))
        page = given.get("page", "")
        names = {word.casefold(): s.name for s in systems for word in (s.title, s.name)}
        return cls(
            q=given.get("q", ""),
            system=_one_of("system", given.get("system", ""), names),
            namespace=given.get("namespace", "").strip().lower(),
            state=_one_of("state", given.get("state", ""), {each: each for each in STATES}),
            page=int(page) if page.isdecimal() and len(page) < 10 else 1,
        )

    def link(self, page: int = 1, **changes: str) -> str:
        fields = {**asdict(self), **changes, "page": page if page > 1 else ""}
        return "?" + urlencode({name: value for name, value in fields.items() if value})

    def is_in_scope(self, system: str, namespace: str) -> bool:
        return self.system in ("", system) and self.namespace in ("", namespace)

    def search(self, rows: list[JudgedObject], store: Store) -> list[JudgedObject]:
        found, search = [r for r in rows if self.is_in_scope(r.system, r.namespace)], Search(self.q)
        return [row for row in found if search.finds_object(row, store)] if search.words else found

    def has_state(self, row: JudgedObject) -> bool:
        if self.state == "problems":
            return row.needs_attention or bool(row.problems)
        return self.state in ("", "all", "superseded" if row.superseded else row.verdict.state)

    def lists(self, row: JudgedObject) -> bool:
        """With no state and no search, the page lists what is not in effect."""
        return self.has_state(row) if self.state or self.q.strip() else row.needs_attention


def _one_of(name: str, given: str, values: dict[str, str]) -> str:
    if given and given.casefold() not in values:
        choices = ", ".join(dict.fromkeys(values.values()))
        raise FilterError(f"there is no {name} {given!r}: choose one of {choices}")
    return values.get(given.casefold(), "")

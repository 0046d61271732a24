"""The query that chooses objects, on the status page and in its JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import parse_qsl, urlencode

from exporter.model import State, System
from exporter.store import JudgedObject, Store

STATES = (*State, "superseded", "all")


@dataclass(frozen=True)
class Filter:
    q: str = ""
    system: str = ""
    state: str = ""
    page: int = 1

    @classmethod
    def parse(cls, query: str) -> Self:
        given = dict(parse_qsl(query))
        page = given.get("page", "")
        return cls(
            q=given.get("q", ""),
            system=given.get("system", ""),
            state=given.get("state", ""),
            page=int(page) if page.isdecimal() and len(page) < 10 else 1,
        )

    def mistake(self, systems: Sequence[System]) -> str:
        """What is wrong with it, or ""."""
        known = {"system": [system.name for system in systems], "state": list(STATES)}
        for name, values in known.items():
            if (value := getattr(self, name)) not in ("", *values):
                return f"there is no {name} {value!r}: choose one of {', '.join(values)}"
        return ""

    def link(self, page: int = 1, **changes: str) -> str:
        fields = {**asdict(self), **changes, "page": page if page > 1 else ""}
        return "?" + urlencode({name: value for name, value in fields.items() if value})

    def finds(self, texts: Iterable[object]) -> bool:
        text = " ".join(map(str, texts)).casefold()
        return all(word in text for word in self.q.casefold().split())

    def search(self, rows: list[JudgedObject], store: Store) -> list[JudgedObject]:
        found = [row for row in rows if self.system in ("", row.system)]
        if not self.q.strip():
            return found
        return [row for row in found if self.finds(_searched(row, store))]

    def has_state(self, row: JudgedObject) -> bool:
        return self.state in ("", "all", "superseded" if row.superseded else row.verdict.state)

    def lists(self, row: JudgedObject) -> bool:
        """With no state and no search, the page lists what is not in effect."""
        return self.has_state(row) if self.state or self.q.strip() else row.needs_attention


def _searched(row: JudgedObject, store: Store) -> tuple[str, ...]:
    system = store.system_named(row.system)
    return (
        *(system.name, system.title, f"{row.kind}/{row.name}", row.path),
        *(row.verdict.reason, row.verdict.detail, store.keywords(row)),
        *row.labels.values(),
    )

"""Puts each object under its cause, for the table and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from exporter.store.answer import JudgedObject


class Group(NamedTuple):
    head: JudgedObject
    dependants: list[JudgedObject]


def folded(rows: Sequence[JudgedObject]) -> list[Group]:
    """A group stands where its first member did. A row whose cause is not there stands alone."""
    by_name = {(r.context, r.system, r.kind, r.namespace, r.name): r for r in rows}
    groups: dict[int, Group] = {}
    for row in rows:
        head = by_name.get((row.context, *row.cause), row) if row.cause else row
        group = groups.setdefault(id(head), Group(head, []))
        if head is not row:
            group.dependants.append(row)
    return list(groups.values())

"""The status page. It is filtered and paged here, so that it stays small in any cluster."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from exporter.model import Problem, Section, State, System
from exporter.store import JudgedObject, Store
from exporter.store.folding import folded
from exporter.store.table import Key
from exporter.web.filters import STATES, Filter
from exporter.web.object_page import first_parts
from exporter.web.search import Search

_ROWS_A_PAGE = 100
_TABLE_ROWS = 30


def status_page(store: Store, chosen: Filter) -> dict[str, Any]:
    """What the template is given."""
    answer, overviews = store.answer(), store.overviews()
    found = chosen.search(answer.rows, store)
    listed = [row for row in found if chosen.lists(row)]
    groups = folded(listed)
    pages = max(1, math.ceil(len(groups) / _ROWS_A_PAGE))
    chosen = replace(chosen, page=min(max(chosen.page, 1), pages))
    policies = [row for row in found if row.replicas is not None]
    counts = Counter((row.system, row.verdict.state) for row in answer.rows if not row.superseded)
    search = Search(chosen.q)
    labels = {row.key: row.labels for row in answer.rows if row.labels} if search.words else {}
    sections = [
        _matching(each, system, chosen, search, labels) for system, each in overviews.items()
    ]
    return {
        "systems": store.systems,
        "warnings": answer.warnings,
        "problems": sorted(answer.problems, key=lambda problem: _is_far(problem, chosen)),
        "counts": counts,
        "total": counts.total(),
        "unwell": sum(n for (_, state), n in counts.items() if state is not State.CONVERGED),
        "filter": chosen,
        "states": STATES,
        "listed": len(listed),
        "pages": pages,
        "unknown_keys": search.unknown_keys(store.object_labels),
        "in_scope": sum(chosen.is_in_scope(row.system, row.namespace) for row in answer.rows),
        "groups": groups[(chosen.page - 1) * _ROWS_A_PAGE : chosen.page * _ROWS_A_PAGE],
        "policies": len(policies),
        "matrix": policies[:_TABLE_ROWS],
        "replicas": _gaps_first(policies[:_TABLE_ROWS]),
        "roles": answer.roles,
        "sections": [first_parts(section, _TABLE_ROWS) for section in sections if section.parts],
    }


def _gaps_first(policies: list[JudgedObject]) -> list[str]:
    gaps: Counter[str] = Counter()
    for row in policies:
        gaps.update({name: int(not holds) for name, holds in (row.replicas or {}).items()})
    return sorted(gaps, key=lambda name: (-gaps[name], name))


def _is_far(problem: Problem, chosen: Filter) -> bool:
    return not chosen.is_in_scope(problem.system, problem.namespace)


def _matching(
    section: Section,
    system: System,
    chosen: Filter,
    search: Search,
    labels: Mapping[Key, Mapping[str, str]],
) -> Section:
    """A part has the namespace and the labels of the object that it is about."""
    parts = [
        part
        for part in section.parts
        if chosen.is_in_scope(system.name, part.about.namespace if part.about else "")
        and search.finds_part(part, system, labels.get(part.about[:4], {}) if part.about else {})
    ]
    return section._replace(parts=parts)

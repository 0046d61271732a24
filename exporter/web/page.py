"""The status page. It is filtered and paged here, so that it stays small in any cluster."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

from exporter.model import Section, State
from exporter.store import JudgedObject, Store
from exporter.web.filters import STATES, Filter

_ROWS_A_PAGE = 100
_TABLE_ROWS = 30


def status_page(store: Store, chosen: Filter) -> dict[str, Any]:
    """What the template is given."""
    answer, overviews = store.answer(), store.overviews()
    chosen = replace(chosen, state=chosen.state if chosen.state in STATES else "")
    found = chosen.search(answer.rows, store)
    listed = [row for row in found if chosen.lists(row)]
    pages = max(1, math.ceil(len(listed) / _ROWS_A_PAGE))
    chosen = replace(chosen, page=min(max(chosen.page, 1), pages))
    policies = [row for row in found if row.replicas is not None]
    counts = Counter((row.system, row.verdict.state) for row in answer.rows if not row.superseded)
    sections = [
        _matching(section, chosen, system.name)
        for system, section in overviews.items()
        if chosen.system in ("", system.name)
    ]
    return {
        "systems": store.systems,
        "warnings": answer.warnings,
        "problems": answer.problems,
        "counts": counts,
        "total": counts.total(),
        "unwell": sum(n for (_, state), n in counts.items() if state is not State.CONVERGED),
        "filter": chosen,
        "states": STATES,
        "listed": len(listed),
        "pages": pages,
        "rows": listed[(chosen.page - 1) * _ROWS_A_PAGE : chosen.page * _ROWS_A_PAGE],
        "policies": len(policies),
        "matrix": policies[:_TABLE_ROWS],
        "replicas": _gaps_first(policies[:_TABLE_ROWS]),
        "roles": answer.roles,
        "sections": [section for section in sections if section.parts],
    }


def _gaps_first(policies: list[JudgedObject]) -> list[str]:
    gaps: Counter[str] = Counter()
    for row in policies:
        gaps.update({name: int(not holds) for name, holds in (row.replicas or {}).items()})
    return sorted(gaps, key=lambda name: (-gaps[name], name))


def _matching(section: Section, chosen: Filter, system: str) -> Section:
    parts = [part for part in section.parts if chosen.finds((system, *part.cells))]
    cut = f", the first {_TABLE_ROWS} of {len(parts)}" if len(parts) > _TABLE_ROWS else ""
    return section._replace(title=section.title + cut, parts=parts[:_TABLE_ROWS])

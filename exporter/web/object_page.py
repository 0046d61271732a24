"""One object's page, at /objects/SYSTEM/KIND/NAME?namespace=."""

from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode

from exporter.store import JudgedObject, Store


def object_url(row: JudgedObject) -> str:
    """Relative to the status page."""
    path = "/".join(quote(part, safe="") for part in (row.system, row.kind, row.name))
    return f"objects/{path}" + (f"?{urlencode({'namespace': row.namespace})}" * bool(row.namespace))


def object_page(store: Store, path: str, query: str) -> dict[str, Any]:
    """What the template is given. Its `row` is None if there is no such object."""
    system, kind, name = map(unquote, path.split("/")[2:])
    # A dashboard's link has a dash for no namespace.
    namespace = dict(parse_qsl(query)).get("namespace", "").removeprefix("-")
    named = [row for row in store.answer().rows if (row.name, row.system) == (name, system)]
    namesakes = [row for row in named if row.kind.lower() == kind.lower()]
    namesakes = namesakes or [row for row in named if row.api_kind.lower() == kind.lower()]
    # On OpenShift, an alert gives a cluster-scoped object the exporter's namespace.
    found = [row for row in namesakes if not namespace or row.namespace in ("", namespace)]
    if len(found) != 1:
        wanted = f"{kind} {'/'.join(filter(None, (namespace, name)))}"
        return {"row": None, "wanted": wanted, "name": name, "namesakes": namesakes[:100]}
    (row,) = found
    return {
        "row": row,
        "system": store.system_named(system),
        "explanation": store.explain(row),
        "changes": store.changes(row)[::-1],
    }

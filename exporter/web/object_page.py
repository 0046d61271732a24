"""One object's page, at /objects/SYSTEM/KIND/NAME?namespace=."""

from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode

from exporter.model import Need, Part, Section, System, qualified
from exporter.model.health import Health
from exporter.model.troubleshooting import VERDICT_HEADINGS, verdict_part
from exporter.store import JudgedObject, Store
from exporter.store.causes import Cause
from exporter.store.history import Change
from exporter.util.text import object_path

_PARTS_SHOWN = 100


def object_url(row: JudgedObject | Cause) -> str:
    """Relative to the status page."""
    path = "/".join(quote(part, safe="") for part in (row.system, row.kind, row.name))
    return f"objects/{path}" + (f"?{urlencode({'namespace': row.namespace})}" * bool(row.namespace))


def first_parts(section: Section, most: int) -> Section:
    cut = f", the first {most} of {len(section.parts)}" if section.parts[most:] else ""
    return section._replace(title=section.title + cut, parts=section.parts[:most])


def object_page(
    store: Store, health: Health, path: str, query: str
) -> tuple[HTTPStatus, dict[str, Any]]:
    """What the template is given. Its `row` is None if there is no such object."""
    system_name, kind, name = map(unquote, path.split("/")[2:])
    # A dashboard's link has a dash for no namespace.
    namespace = dict(parse_qsl(query)).get("namespace", "").removeprefix("-")
    rows = store.answer().rows
    named = [row for row in rows if (row.name, row.system) == (name, system_name)]
    namesakes = [row for row in named if row.kind.lower() == kind.lower()]
    namesakes = namesakes or [row for row in named if row.api_kind.lower() == kind.lower()]
    # On OpenShift, an alert gives a cluster-scoped object the exporter's namespace.
    found = [row for row in namesakes if not namespace or row.namespace in ("", namespace)]
    system = next((each for each in store.systems if each.name == system_name), None)
    if len(found) == 1:
        (row,) = found
        sections, commands = store.explain(row)
        sections = [*sections, *_affected(row, rows)]
        return HTTPStatus.OK, {
            "row": row,
            "system": system,
            "sections": [first_parts(each, _PARTS_SHOWN) for each in sections if each.parts],
            "commands": commands,
            "changes": store.changes(row)[::-1],
        }
    changes = _last_changes(store, system, kind, namespace, name) if system and not found else ()
    is_unread = not (changes or found) and (
        not health.ready or any(each.system in ("", system_name) for each in health.problems)
    )
    return HTTPStatus.SERVICE_UNAVAILABLE if is_unread else HTTPStatus.NOT_FOUND, {
        "row": None,
        "wanted": f"{kind} {object_path(namespace, name)}",
        "name": name,
        "namesakes": namesakes[:_PARTS_SHOWN],
        "is_unread": is_unread,
        "changes": changes[::-1],
    }


def _affected(subject: JudgedObject, rows: list[JudgedObject]) -> list[Section]:
    own, workload = Cause(*subject[:4]), Need(*subject.key)
    dependants = [_as_part(row) for row in rows if row.cause == own]
    frozen = [
        _as_part(row)
        for row in rows
        if row.outage
        and row.outage.workload == workload
        and row.cause != own
        and not row.superseded
    ]
    return [
        Section("It is the cause of", VERDICT_HEADINGS, dependants),
        Section("Objects that it serves, as they were last reported", VERDICT_HEADINGS, frozen),
    ]


def _as_part(row: JudgedObject) -> Part:
    return verdict_part(row.kind, Need(*row.key), row.verdict)


def _last_changes(
    store: Store, system: System, kind: str, namespace: str, name: str
) -> tuple[Change, ...]:
    for (its_kind, group, its_namespace, _), changes in store.gone(system, name).items():
        is_of_kind = kind.lower() in (its_kind.lower(), qualified(its_kind, group).lower())
        if is_of_kind and (not namespace or its_namespace in ("", namespace)):
            return changes
    return ()

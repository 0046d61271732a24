"""Who applied a live object, and what they declared, as far as its metadata tells."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


class Applier(NamedTuple):
    # Its `fieldsV1`, or None if no manager owns any of the manifest.
    fields: dict[str, Any] | None = None
    # An Apply entry lists what was declared, and an Update entry lists defaults too.
    is_server_side: bool = False
    # The last-applied annotation, if it is this manager's.
    annotation: dict[str, Any] | None = None


def find_applier(manifest: dict[str, Any], live: dict[str, Any]) -> Applier:
    """The manager that covers most of the manifest, and of two such the later."""
    ranked = [
        (coverage, str(entry.get("time")), place, entry)
        for place, entry in enumerate(_entries(live))
        if not entry.get("subresource") and (coverage := _coverage(manifest, entry["fieldsV1"]))
    ]
    if not ranked:
        return Applier()
    entry, annotation = max(ranked)[-1], None
    if _owns(entry, "metadata", "annotations", LAST_APPLIED):
        with contextlib.suppress(LookupError, ValueError, RecursionError):
            annotation = json.loads(live["metadata"]["annotations"][LAST_APPLIED])
    is_server_side = entry.get("operation") == "Apply"
    return Applier(
        entry["fieldsV1"], is_server_side, annotation if isinstance(annotation, dict) else None
    )


def is_autoscaled(live: dict[str, Any], scaled_by: str) -> bool:
    """`scaled_by` is a manager that scales this kind without the `scale` subresource."""
    return any(
        entry.get("manager") != "kubectl"
        if entry.get("subresource") == "scale"
        else entry.get("manager") == scaled_by != "" and _owns(entry, "spec", "replicas")
        for entry in _entries(live)
    )


def owned_items(node: dict[str, Any]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """For a list's node in `fieldsV1`: the keys of each item, and its own node."""
    for name, child in node.items():
        if name.startswith("k:"):
            yield json.loads(name[2:]), child


def _entries(live: dict[str, Any]) -> list[dict[str, Any]]:
    entries = live.get("metadata", {}).get("managedFields") or ()
    return [each for each in entries if isinstance(each.get("fieldsV1"), dict)]


def _owns(entry: dict[str, Any], *path: str) -> bool:
    node = entry["fieldsV1"]
    for name in path:
        node = node.get(f"f:{name}") if node else None
    return node is not None


def _coverage(declared: Any, node: dict[str, Any]) -> int:
    if isinstance(declared, dict):
        owned = ((value, node.get(f"f:{name}")) for name, value in declared.items())
        return sum(
            _coverage(value, child) if child else 1 for value, child in owned if child is not None
        )
    if not isinstance(declared, list):
        return 1
    # Here the keys that are spelled out are enough, with no schema.
    nodes = {_first_key(keys): child for keys, child in owned_items(node)}
    fields = {field for field, _ in nodes}
    return sum(
        _coverage(item, nodes.get((field, str(item.get(field))), {}))
        for item in declared
        if isinstance(item, dict)
        for field in fields
    )


def _first_key(keys: dict[str, Any]) -> tuple[str, str]:
    field = min(keys, default="")
    return field, str(keys.get(field))

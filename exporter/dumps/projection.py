"""Cuts plain JSON down to some of its fields."""

from collections.abc import Collection
from typing import Any

from exporter.model.resources import FieldPath

_LAST_APPLIED = ("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")


def project(plain: dict[str, Any], paths: Collection[FieldPath]) -> dict[str, Any]:
    kept: dict[str, Any] = _project(plain, paths)
    if plain.get("status") and not kept.get("status"):
        kept["status"] = {"<omitted>": True}  # Whether there is a status decides verdicts too.
    metadata = kept.get("metadata")
    # It repeats the whole spec, which a rule that reads all annotations is not about.
    if _LAST_APPLIED not in paths and isinstance(metadata, dict) and metadata.get("annotations"):
        metadata["annotations"].pop(_LAST_APPLIED[-1], None)
    return kept


def _project(value: Any, paths: Collection[FieldPath]) -> Any:
    if () in paths or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [_project(each, paths) for each in value]
    return {
        key: _project(each, below)
        for key, each in value.items()
        if (below := [path[1:] for path in paths if path[0] == key])
    }


def holds_all(saved: Collection[FieldPath], needed: Collection[FieldPath]) -> bool:
    return all(any(path[: len(each)] == each for each in saved) for path in needed)

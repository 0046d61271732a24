"""Cuts plain JSON down to some of its fields."""

from collections.abc import Collection
from typing import Any, TypeAlias

from exporter.model.resources import FieldPath
from exporter.util.secrecy import digest

# A path may end in one of these, where less than the whole value is read: only whether it is
# there, only its keys, or only whether it equals another.
EXISTS, KEYS, COMPARED = "<exists>", "<keys>", "<compared>"
_LAST_APPLIED = ("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")

# By field name. None is for a value that is kept whole.
_Tree: TypeAlias = "dict[str, _Tree] | None"


class Projection:
    def __init__(self, paths: Collection[FieldPath], *, drops_absent: bool = False) -> None:
        """With `drops_absent`, a field that is null or empty text is left out."""
        self.paths = frozenset(paths)
        self._tree = _tree_of(paths)
        self._drops_absent = drops_absent

    def __call__(self, plain: dict[str, Any]) -> dict[str, Any]:
        kept: dict[str, Any] = self._cut(plain, self._tree)
        if plain.get("status") and not kept.get("status"):
            kept["status"] = {"<omitted>": True}  # Whether there is a status decides verdicts too.
        metadata = kept.get("metadata")
        annotations = metadata.get("annotations") if isinstance(metadata, dict) else None
        # It repeats the whole spec, which a rule that reads all annotations is not about.
        if isinstance(annotations, dict) and _LAST_APPLIED not in self.paths:
            annotations.pop(_LAST_APPLIED[-1], None)
        return kept

    def _cut(self, value: Any, tree: _Tree) -> Any:
        if not isinstance(value, dict | list):
            return value
        if tree and COMPARED in tree:
            return digest(filled) if (filled := _without_empty(value)) else ""
        if isinstance(value, list):
            return [self._cut(each, tree) for each in value]
        kept = dict.fromkeys(value, True) if tree and KEYS in tree else {}
        for key in value if tree is None else tree:
            if key in value:
                each = value[key]
                if isinstance(each, dict | list):
                    kept[key] = self._cut(each, tree and tree[key])
                elif self._drops_absent and (each is None or each == ""):
                    kept.pop(key, None)
                else:
                    kept[key] = each
        return kept


def _tree_of(paths: Collection[FieldPath]) -> _Tree:
    if (COMPARED,) in paths:
        return {COMPARED: None}
    if () in paths:
        return None
    below: dict[str, list[FieldPath]] = {}
    for path in sorted(paths):
        below.setdefault(path[0], []).append(path[1:])
    return {key: _tree_of(rest) for key, rest in below.items()}


def _without_empty(value: Any) -> Any:
    """Go leaves empty values out when it copies a spec into a status."""
    if isinstance(value, dict):
        return {k: kept for k, each in value.items() if (kept := _without_empty(each))}
    return list(map(_without_empty, value)) if isinstance(value, list) else value


def holds_all(saved: Collection[FieldPath], needed: Collection[FieldPath]) -> bool:
    def holds(each: FieldPath, path: FieldPath) -> bool:
        is_below = path[-1] == EXISTS and each[: len(path) - 1] == path[:-1]
        return is_below or path[: len(each)] == each

    return all(any(holds(each, path) for each in saved) for path in needed)

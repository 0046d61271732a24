"""Walks a manifest and its live object side by side. It reports paths, and never a value."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from exporter.check.comparison.applier import LAST_APPLIED, find_applier, is_autoscaled
from exporter.check.comparison.ignored_paths import IgnoredPath
from exporter.check.comparison.place import Place
from exporter.kube.quantities import amount
from exporter.kube.schema import Schema

_NOT_COMPARED = {"apiVersion", "kind", "metadata", "status"}
_SET_BY_TOOLS = (
    "metadata.labels.app.kubernetes.io/managed-by",
    f"metadata.annotations.{LAST_APPLIED}",
)
# The API server takes 0 for "not set" in these.
_DEFAULTED_NUMBERS = {
    *("nodePort", "healthCheckNodePort", "targetPort"),
    *("timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"),
}
# The maps to which the API server adds keys, and credits them to whoever wrote the object.
_DEFAULTED_MAPS = {
    "Pod": re.compile(r".*\.resources\.requests"),
    "LimitRange": re.compile(r".*\.default(Request)?"),
    "ReplicationController": re.compile(r"spec\.selector"),
}
# A chart that makes up a password renders another checksum each time.
_SECRET_CHECKSUM = re.compile(r"(?=.*checksum)(?=.*secret)", re.IGNORECASE)
_EMPTY: tuple[object, ...] = (None, {}, [])


class Comparison(NamedTuple):
    differing: list[str]
    # Why a path is excused, as the end of a sentence about it -> those paths.
    excused: dict[str, list[str]]


def compare(
    manifest: dict[str, Any],
    live: dict[str, Any],
    schema: Schema,
    ignored: Sequence[IgnoredPath] = (),
    scaled_by: str = "",
) -> Comparison:
    return _Comparer(manifest, live, ignored, scaled_by).run(schema)


class _Comparer:
    def __init__(
        self,
        manifest: dict[str, Any],
        live: dict[str, Any],
        ignored: Sequence[IgnoredPath],
        scaled_by: str,
    ) -> None:
        self._manifest, self._live, self._ignored = manifest, live, ignored
        self._kind = manifest.get("kind", "")
        self._applier = find_applier(manifest, live)
        self._skipped = {*_SET_BY_TOOLS, *["spec.replicas"] * is_autoscaled(live, scaled_by)}
        self._result = Comparison([], {})

    def run(self, schema: Schema) -> Comparison:
        root = Place("", schema, self._applier.fields, self._applier.annotation)
        for name in ("labels", "annotations"):
            declared, live = (each["metadata"].get(name) for each in (self._manifest, self._live))
            holder = root.field("metadata").field(name)
            if isinstance(declared, dict) and not self._is_ignored(holder):
                for key, value in declared.items():
                    place = holder.field(key)._replace(is_map_key=True)
                    self._compare(place, value, (live or {}).get(key))
        # A manifest with no spec only names its object.
        unnamed = _NOT_COMPARED | ({"spec"} - self._manifest.keys())
        declared, live = (
            {name: value for name, value in each.items() if name not in unnamed}
            for each in (self._manifest, self._live)
        )
        self._compare_fields(root, declared, live)
        return self._result

    def _compare(self, place: Place, declared: Any, live: Any) -> None:
        if self._is_ignored(place):
            return
        if declared is None:
            self._note_if_removed(place, live, is_named=True)
        elif isinstance(declared, dict) and isinstance(live, dict | None):
            self._compare_fields(place, declared, live or {})
        elif isinstance(declared, list) and isinstance(live, list | None):
            self._compare_lists(place, declared, live or [])
        elif not self._is_same_scalar(place, declared, live):
            self._note(place, declared)

    def _compare_fields(self, place: Place, declared: dict[str, Any], live: dict[str, Any]) -> None:
        for name, value in declared.items():
            field = place.field(name)
            if name in live or not place.schema.drops(name):
                self._compare(field, value, live.get(name))
            elif value not in _EMPTY and not self._is_ignored(field):
                self._excuse(field, "is not in its kind's schema, so it has no effect")
        for name, value in live.items():
            if name not in declared:
                self._note_if_removed(place.field(name), value, is_named=False)

    def _compare_lists(self, place: Place, declared: list[Any], live: list[Any]) -> None:
        if place.schema.list_keys and all(isinstance(each, dict) for each in declared):
            place_of, wanted, held = place.keyed_items(), *map(place.by_key, (declared, live))
            for key, item in wanted.items():
                if key in held:
                    self._compare(place_of(key), item, held[key])
                else:
                    self._note(place_of(key), item)
            for key in (each for each in held if each not in wanted):
                self._note_if_removed(place_of(key), held[key], is_named=False)
            return
        if (self._kind, place.path) == ("Pod", "spec.tolerations"):
            live = live[: len(declared)]  # Admission appends to them.
        if len(declared) == len(live):
            for index, pair in enumerate(zip(declared, live, strict=True)):
                self._compare(place.item(index), *pair)
        # An empty list may be there for another to fill, as an aggregated ClusterRole's rules are.
        elif declared or place.owned is not None or self._applier.fields is None:
            self._note(place, declared)

    def _is_same_scalar(self, place: Place, declared: Any, live: Any) -> bool:
        if live is None:
            is_dropped = not (declared or place.is_map_key or isinstance(declared, dict | list))
            return is_dropped and not self._was_not_applied(place)
        if declared == live and isinstance(declared, bool) == isinstance(live, bool):
            return True
        if place.schema.is_quantity and amount(declared) is not None:
            return amount(declared) == amount(live)
        if place.schema.is_base64 and str(declared).split() and isinstance(live, str):
            return "".join(str(declared).split()) == live
        if declared == "":
            may_be_defaulted = place.name not in ("", "value") and not place.is_map_key
        else:
            may_be_defaulted = declared == 0 and place.name in _DEFAULTED_NUMBERS
        return may_be_defaulted and not place.applied

    def _was_not_applied(self, place: Place) -> bool:
        if self._applier.annotation is not None:
            return place.applied is None
        return self._applier.is_server_side and place.owned is None

    def _note_if_removed(self, place: Place, live: Any, *, is_named: bool) -> None:
        """`is_named` is for a null in the manifest, which an Apply entry lists like any value."""
        if self._was_declared(place, live, self._applier.is_server_side and not is_named):
            self._result.differing.append(place.path)

    def _was_declared(self, place: Place, live: Any, lists_no_default: bool) -> bool:
        has_annotation = self._applier.annotation is not None
        is_claimed = (place.applied if has_annotation else place.owned) is not None
        if live in _EMPTY or not is_claimed or self._is_ignored(place):
            return False
        if not has_annotation:
            defaulted = _DEFAULTED_MAPS.get(self._kind)
            holder = place.path.removesuffix(f".{place.name}") if place.is_map_key else place.path
            is_exact = lists_no_default and not place.in_atomic
            if not is_exact and (
                place.schema.default or (defaulted and defaulted.fullmatch(holder))
            ):
                return False
            is_keyed_item = not place.name and (place.in_atomic or "." in (place.owned or ()))
            is_listed = place.in_atomic and isinstance(live, list)
            if place.is_map_key or is_keyed_item or is_listed:
                return True
        if isinstance(live, dict):
            below = [(place.field(name), value) for name, value in live.items()]
        elif isinstance(live, list) and place.schema.list_keys:
            place_of = place.keyed_items()
            below = [(place_of(key), item) for key, item in place.by_key(live).items()]
        else:
            return place.applied not in _EMPTY if has_annotation else is_exact
        return any(self._was_declared(*each, lists_no_default) for each in below)

    def _note(self, place: Place, declared: Any) -> None:
        if self._is_ignored(place):
            return
        if place.path.endswith(f"annotations.{place.name}") and _SECRET_CHECKSUM.match(place.name):
            self._excuse(place, "differs, as it does whenever a chart makes up a Secret")
        elif place.owned is not None and place.applied == declared:
            self._excuse(place, "was applied as declared, and admission rewrote it")
        else:
            self._result.differing.append(place.path)

    def _excuse(self, place: Place, why: str) -> None:
        self._result.excused.setdefault(why, []).append(place.path)

    def _is_ignored(self, place: Place) -> bool:
        return place.path in self._skipped or any(e.matches(place.path) for e in self._ignored)

"""One position in an object, with what the schema and the applier say of it."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from exporter.check.comparison.applier import owned_items
from exporter.kube.schema import Schema

ItemKey: TypeAlias = tuple[str, ...]


class Place(NamedTuple):
    path: str
    schema: Schema
    # The applier's node in `fieldsV1`, or None where it owns nothing.
    owned: dict[str, Any] | None
    # What the last-applied annotation has here, or None.
    applied: Any
    # The last field of the path, or "" for an item of a list.
    name: str = ""
    is_map_key: bool = False
    # Whether it is within a value that is owned whole.
    in_atomic: bool = False

    def field(self, name: str) -> "Place":
        in_atomic = self.in_atomic or self.schema.is_atomic
        return Place(
            f"{self.path}.{name}" if self.path else name,
            self.schema.field(name),
            self.owned if in_atomic or self.owned is None else self.owned.get(f"f:{name}"),
            self.applied.get(name) if isinstance(self.applied, dict) else None,
            name,
            self.schema.is_map,
            in_atomic,
        )

    def item(self, index: int) -> "Place":
        applied = self.applied[index : index + 1] if isinstance(self.applied, list) else ()
        path = f"{self.path}[{index}]"
        return Place(path, self.schema.items, self.owned, next(iter(applied), None), in_atomic=True)

    def keyed_items(self) -> "Callable[[ItemKey], Place]":
        """Gives the place of each item of a list that has keys."""
        owned = {self._key(keys): node for keys, node in owned_items(self.owned or {})}
        applied = self.by_key(self.applied)

        def place(key: ItemKey) -> Place:
            spelled = ",".join(map("=".join, zip(self.schema.list_keys, key, strict=True)))
            node = self.owned if self.in_atomic else owned.get(key)
            path = f"{self.path}[{spelled}]"
            return Place(path, self.schema.items, node, applied.get(key), in_atomic=self.in_atomic)

        return place

    def by_key(self, items: object) -> dict[ItemKey, dict[str, Any]]:
        """Of two with one key, as variables may be, the later counts."""
        listed = items if isinstance(items, list) else ()
        return {self._key(each): each for each in listed if isinstance(each, dict)}

    def _key(self, item: dict[str, Any]) -> ItemKey:
        fields = self.schema.items.field
        return tuple(
            str(item.get(key) or fields(key).default or ("TCP" if key == "protocol" else ""))
            for key in self.schema.list_keys
        )

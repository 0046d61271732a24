"""What the OpenAPI v3 schema of a kind says of one field."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

# How the pattern begins that controller-gen gives a Quantity in a CRD.
_QUANTITY_PATTERN = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)"


class Schema:
    """With no arguments, that of a field of which nothing is known."""

    def __init__(self, node: object = None, definitions: Mapping[str, Any] | None = None) -> None:
        own = node if isinstance(node, dict) else {}
        self._definitions = definitions or {}
        self._name = str((own.get("allOf") or [own])[0].get("$ref", "")).rpartition("/")[2]
        self._node: dict[str, Any] = self._definitions.get(self._name, {}) | own
        self._fields: dict[str, Schema] = {}

    def field(self, name: str) -> "Schema":
        if not self.declares(name):
            return self._values
        if name not in self._fields:
            self._fields[name] = Schema(self._node["properties"][name], self._definitions)
        return self._fields[name]

    @cached_property
    def items(self) -> "Schema":
        return Schema(self._node.get("items"), self._definitions)

    def declares(self, name: str) -> bool:
        return name in self._node.get("properties", ())

    def drops(self, name: str) -> bool:
        """Whether the API server prunes a field of this name."""
        is_closed = "properties" in self._node and not self.keeps_unknown_fields
        return is_closed and not (self.declares(name) or self.is_map)

    @property
    def keeps_unknown_fields(self) -> bool:
        return bool(self._node.get("x-kubernetes-preserve-unknown-fields"))

    @property
    def is_map(self) -> bool:
        return bool(self._node.get("additionalProperties"))

    @cached_property
    def list_keys(self) -> tuple[str, ...]:
        """The fields that tell the items of a list apart, or none if their order does."""
        merged_by = self._node.get("x-kubernetes-patch-merge-key")
        return tuple(self._node.get("x-kubernetes-list-map-keys") or filter(None, [merged_by]))

    @property
    def is_atomic(self) -> bool:
        """Whether one field manager owns all of it or none."""
        if self._node.get("type") == "array":
            return not self.list_keys and self._node.get("x-kubernetes-list-type") != "set"
        return self._node.get("x-kubernetes-map-type") == "atomic"

    @property
    def is_quantity(self) -> bool:
        is_patterned = str(self._node.get("pattern")).startswith(_QUANTITY_PATTERN)
        return is_patterned or self._name.endswith(".resource.Quantity")

    @property
    def is_base64(self) -> bool:
        return self._node.get("format") == "byte"

    @property
    def default(self) -> Any:
        return self._node.get("default")

    @cached_property
    def _values(self) -> "Schema":
        return Schema(self._node.get("additionalProperties"), self._definitions)

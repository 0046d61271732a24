"""The type warnings in a policy's status, of which few count. They can take a megabyte."""

import re
from typing import NamedTuple

from exporter.model import Shape

_VALIDATION = re.compile(r"spec\.validations\[\d+\]\.expression")
_LINE = re.compile(
    r"^(?:(?P<group>[^/\s]*)/\S*, Kind=(?P<kind>\w+): )?ERROR: <input>:(?P<position>\d+:\d+): "
    r"(?:undefined field '(?P<field>\w+)')?",
    re.MULTILINE,
)
# The checker does not know fields that hold quantities, though they work.
_QUANTITY_FIELDS = frozenset(
    {
        *("allocatable", "allocatedResources", "averageValue", "capacity", "consumedCapacity"),
        *("default", "defaultRequest", "divisor", "hard", "limits", "max", "maxLimitRequestRatio"),
        *("maximumVolumeSize", "min", "overhead", "podFixed", "requests", "sizeLimit", "step"),
        *("tolerance", "used", "validValues", "value"),
    }
)


class UndefinedField(NamedTuple):
    field_ref: str
    position: str
    field: str
    # The groups and kinds that lack it.
    kinds: frozenset[tuple[str, str]]


class _Warning(Shape, frozen=True):
    field_ref: str = ""
    warning: str = ""


class TypeChecking(Shape, frozen=True):
    expression_warnings: tuple[_Warning, ...] = ()

    def __post_init__(self) -> None:
        kept: tuple[_Warning, ...] = ()
        if found := self.undefined_field:
            error = f"ERROR: <input>:{found.position}: undefined field '{found.field}'"
            lines = (f"{group}/, Kind={kind}: {error}" for group, kind in sorted(found.kinds))
            kept = (_Warning(found.field_ref, "\n".join(lines)),)
        self.keep_only("expression_warnings", kept)

    @property
    def undefined_field(self) -> UndefinedField | None:
        """The one that most kinds lack, since only one that all of them lack counts."""
        kinds: dict[tuple[str, str, str], set[tuple[str, str]]] = {}
        for each in self.expression_warnings:
            kind = ("", "")
            for line in (
                _LINE.finditer(each.warning) if _VALIDATION.fullmatch(each.field_ref) else ()
            ):
                kind = (line["group"], line["kind"]) if line["kind"] else kind
                if line["field"] and line["field"] not in _QUANTITY_FIELDS:
                    place = (each.field_ref, line["position"], line["field"])
                    kinds.setdefault(place, set()).add(kind)
        found = (UndefinedField(*place, frozenset(lacking)) for place, lacking in kinds.items())
        return max(found, key=lambda each: len(each.kinds), default=None)

"""One rule: the kinds that it is for, and what is kept of their objects."""

import contextlib
from collections.abc import Collection
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import replace

from exporter.kube.selectors import Selector
from exporter.model import qualified
from exporter.model.discovery import ApiResource
from exporter.model.resources import FieldPath
from exporter.systems.custom.objects import Plain
from exporter.systems.custom.rules.entries import ANY_GROUP, RuleEntry
from exporter.systems.custom.rules.program import Program


class Rule:
    def __init__(self, entry: RuleEntry, *, is_shipped: bool = False) -> None:
        """Raises ValueError. The catalog's are compiled only once their kind has an object."""
        self.entry = entry
        self.is_shipped = is_shipped
        is_for_any = entry.api_version == ANY_GROUP
        self.group = ANY_GROUP if is_for_any else entry.api_version.rpartition("/")[0]
        self.kinds = (*filter(None, [entry.kind]), *entry.kinds)
        if not is_shipped:
            self.check()

    def check(self) -> None:
        """Raises ValueError."""
        entry = self.entry
        if entry.current is None and not (entry.rows or entry.static):
            raise ValueError("it needs `current`, `rows` or `static`")
        if self.group == ANY_GROUP and not entry.categories:
            raise ValueError("a rule for any group needs `categories`")
        if not (self.kinds or self.group):
            raise ValueError("a rule for the core group needs a `kind`")
        workloads = entry.operator.workloads if entry.operator else ()
        if unknown := {*entry.run_by} - {each.name for each in workloads}:
            raise ValueError(f"runBy: its operator has no workload {min(unknown)}")
        Selector(entry.selector)
        for each in workloads:
            for text in (*each.selectors, *each.loose_selectors, each.webhooks):
                Selector(text)
        self.program.check()

    @cached_property
    def program(self) -> Program:
        return Program(self.entry)

    @property
    def fields(self) -> Collection[FieldPath]:
        return self.program.projection.paths

    @property
    def as_saved(self) -> dict[str, Any]:
        saved: dict[str, Any] = msgspec.to_builtins(self.entry)
        return saved

    @property
    def names(self) -> list[str]:
        return [qualified(kind, self.group) for kind in self.kinds or ["*"]]

    def is_for(self, kind: ApiResource) -> bool:
        """Its kinds may be spelled as for kubectl. Without any, it is for its whole group."""
        if self.group == ANY_GROUP:
            is_known_by_name = not (kind.version or self.entry.marked_by)
            is_near = is_known_by_name or not {*kind.categories}.isdisjoint(self.entry.categories)
        else:
            is_near = kind.group == self.group
        return is_near and (not self.kinds or any(map(kind.is_named, self.kinds)))

    def marks(self, plain: Plain) -> bool:
        """Whether the object shows that the rule is for it, where there is no discovery."""
        for path in self.entry.marked_by:
            with contextlib.suppress(KeyError, TypeError):
                value: Any = plain
                for field in path.split("."):
                    value = value[field]
                return True
        return False

    def in_place_of(self, shipped: "Rule") -> "Rule":
        """Other rules still read the shipped one's facts, and its operator can still be down."""
        own, other = self.entry, shipped.entry
        entry = replace(own, facts=other.facts | own.facts)
        if other.operator and not own.operator:
            entry = replace(entry, operator=replace(other.operator, run=True), run_by=other.run_by)
        return Rule(entry)

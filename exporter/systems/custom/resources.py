"""The resources that the system has come to read, and how each kind is judged."""

from dataclasses import replace
from functools import partial
from typing import Any

from exporter.model import Judgement, Resource, Scope, Summary, View, qualified
from exporter.model.discovery import ApiResource
from exporter.model.system import Judge
from exporter.systems.custom import conventions, core
from exporter.systems.custom.core.related import STORAGE_CLASSES
from exporter.systems.custom.objects import CustomObject, CustomReducer, judge
from exporter.systems.custom.rules import Rule


class SelectedResources:
    def __init__(self) -> None:
        # The system's `Reads` hold these two, and so grow with them.
        self.judged: dict[Resource[Any], Judge] = {}
        self.supporting: list[Resource[Any]] = []
        self._kinds: set[tuple[str, str]] = set()
        self._related: dict[tuple[Resource[Any], Scope], Resource[Any]] = {}
        # Those that only a wildcard covers, and that may have no status by design.
        self._doubtful: list[Resource[CustomObject]] = []

    def add(self, kind: ApiResource, scope: Scope, rule: Rule | None, *, is_doubtful: bool) -> None:
        key, kinds = (kind.group, kind.kind), {kind.kind: kind.name}
        if key in self._kinds:
            return
        self._kinds.add(key)
        if not rule and (table := core.TABLES.get(key)):
            related = {each: self._within(each, scope) for each in table.needs}
            own = Resource(kind.group, kinds, table.shape, scope, aliases=core.short_names(kind))
            self.judged[own] = partial(table.judge, related)
            return
        reducer = CustomReducer(kind.group, conventions.decide, conventions.FIELDS)
        if rule:
            reducer = CustomReducer(kind.group, rule.decide, rule.fields, is_rule=True)
        resource = Resource(kind.group, kinds, CustomObject, scope, reducer=reducer)

        def judge_if_any_has_status(subject: CustomObject, view: View) -> Judgement | None:
            return judge(subject, view) if True in view.shared(_statuses, resource) else None

        self.judged[resource] = judge_if_any_has_status if is_doubtful else judge
        self._doubtful += [resource] if is_doubtful else []

    def summarize(self, view: View) -> Summary:
        names = (
            qualified(plural, resource.group)
            for resource in list(self._doubtful)
            for plural in resource.kinds.values()
            if view.shared(_statuses, resource) == {False}
        )
        said = "has a status, so none is judged; name the kind with --kind if they should have one"
        return Summary(warnings=[f"none of the {name} {said}" for name in names])

    def _within(self, resource: Resource[Any], scope: Scope) -> Resource[Any]:
        scope = Scope() if resource is STORAGE_CLASSES else replace(scope, names=())
        if (resource, scope) not in self._related:
            self._related[resource, scope] = replace(resource, scope=scope)
            self.supporting.append(self._related[resource, scope])
        return self._related[resource, scope]


def _by_having_status(subject: CustomObject) -> tuple[bool]:
    return (subject.has_status,)


def _statuses(view: View, resource: Resource[CustomObject]) -> frozenset[bool]:
    """Velero's kinds have a status and no subresource for it, so only their objects can tell."""
    return frozenset(view.keys(resource, _by_having_status))

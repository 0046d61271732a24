"""The resources that the system has come to read, and how each kind is judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec

from exporter.kube import workloads
from exporter.kube.placement import OperatorWorkload
from exporter.model import (
    Check,
    Judgement,
    Object,
    Reads,
    Resource,
    Scope,
    Settings,
    State,
    Summary,
    View,
    by_path,
    qualified,
)
from exporter.model.discovery import ApiResource
from exporter.model.system import Judge
from exporter.systems.custom import core
from exporter.systems.custom.core.related import STORAGE_CLASSES
from exporter.systems.custom.objects import CustomObject, MetadataOnly
from exporter.systems.custom.operators import DOWN, Operators, outage_of, runs_on
from exporter.systems.custom.reducers import CustomReducer, kept
from exporter.systems.custom.rules.judging import Judging
from exporter.systems.custom.rules.lookups import Lookups, Source
from exporter.systems.custom.rules.rule import Rule


@dataclass(frozen=True)
class GrowingReads(Reads):
    """Its resources are added as kinds are selected, and as rules look objects up."""

    @property
    def has_references(self) -> bool:
        return True

    @property
    def defining(self) -> list[Resource[Any]]:
        return [each for each in list(self.judged) if each.shape is not OperatorWorkload]


class SelectedResources:
    def __init__(self, settings: Settings) -> None:
        # The system's `Reads` hold these two, and so grow with them.
        self.judged: dict[Resource[Any], Judge] = {}
        self.supporting: list[Resource[Any]] = []
        self._settings = settings
        self._operators = Operators()
        # These four are by group and kind.
        self._own: dict[tuple[str, str], tuple[Resource[Any], Judge]] = {}
        self._served: dict[tuple[str, str], ApiResource] = {}
        self._reducers: dict[tuple[str, str], CustomReducer] = {}
        self._looked_up: dict[tuple[str, str], Resource[Any]] = {}
        self._related: dict[tuple[Resource[Any], Scope], Resource[Any]] = {}
        # Those that only a wildcard covers, and that may have no status by design.
        self._doubtful: list[Resource[CustomObject]] = []

    def offer(self, kind: ApiResource, reducer: CustomReducer) -> None:
        """Lets rules look up objects of a kind that is served, whether or not it is judged."""
        self._served[kind.group, kind.kind] = kind
        self._reducers.setdefault((kind.group, kind.kind), reducer)

    def add(
        self,
        kind: ApiResource,
        scope: Scope,
        *,
        is_doubtful: bool = False,
        is_optional: bool = False,
        helpers: Sequence[str] = (),
    ) -> None:
        """The kind has been offered. `helpers` are its operator's workloads that run no kind."""
        key, kinds = (kind.group, kind.kind), {kind.kind: kind.name}
        if key in self._own:
            return
        reducer = self._reducers[key]
        judge: Judge
        resource: Resource[Any]
        if not reducer.rule and (table := core.TABLES.get(key)):
            related = {each: self._within(each, scope) for each in table.needs}
            resource = Resource(key[0], kinds, table.shape, scope, aliases=core.short_names(kind))
            judge = partial(table.judge, related)
        else:
            check = _check_of(kind) if is_optional else None
            if selector := reducer.rule and reducer.rule.entry.selector:
                scope = replace(scope, narrowed=lambda _: selector)
            resource = Resource(key[0], kinds, reducer.shape, scope, check, reducer=reducer)
            judge = partial(self._judge, reducer.rule)
            if is_doubtful:
                self._doubtful.append(resource)
                judge = partial(_if_any_has_status, resource, judge)
        self._own[key] = resource, judge
        self.judged[resource] = self._judge_workload if kind.group == workloads.GROUP else judge
        if reducer.rule:
            added = self._operators.add(reducer.rule.entry, resource, helpers)
            self.judged |= dict.fromkeys(added, self._judge_workload)

    def source(self, view: View, group: str, kind: str, namespace: str, name: str) -> Source:
        key = (group, kind)
        own, served = self._own.get(key), self._served.get(key)
        place = namespace if served and served.namespaced else ""
        if own and served and self._covers(own[0].scope, served, place, name):
            return Source(own[0], place)
        view.discovery()  # The kind may come to be served.
        if not served:
            return Source()
        if key not in self._looked_up:
            reducer = self._reducers[key]
            self._looked_up[key] = Resource(
                group,
                {kind: served.name},
                reducer.shape if reducer.rule else MetadataOnly,
                check=_check_of(served),
                reducer=reducer if reducer.rule else None,
                by_reference=True,
            )
        return Source(self._looked_up[key], place)

    def judging(self, subject: CustomObject, view: View) -> Judging | None:
        """None unless the object's body was kept."""
        rule = self.rule_of(subject)
        if not (rule and subject.body):
            return None
        down = partial(self._operators.down, view, rule.entry.operator)
        lookups = Lookups(view, self, subject.group, down)
        return Judging(rule, subject, subject.group, msgspec.json.decode(subject.body), lookups)

    def rule_of(self, subject: CustomObject) -> Rule | None:
        return self._reducers[subject.group, subject.kind].rule

    def summarize(self, view: View) -> Summary:
        names = (
            qualified(plural, resource.group)
            for resource in list(self._doubtful)
            for plural in resource.kinds.values()
            if view.shared(_statuses, resource) == {False}
        )
        said = "has a status, so none is judged; name the kind with --kind if they should have one"
        return Summary(
            warnings=[f"none of the {name} {said}" for name in names],
            own_namespaces=self._operators.own_namespaces(view),
        )

    def _judge(self, rule: Rule | None, subject: CustomObject, view: View) -> Judgement | None:
        judgement = subject.judgement
        if subject.body and (judging := self.judging(subject, view)):
            judgement = kept(judging.judge())
        if not (judgement and rule and rule.entry.operator) or judgement.superseded:
            return judgement
        down = self._operators.down(view, rule.entry.operator, *runs_on(rule.entry))
        if not down:
            return judgement
        # What was suspended is not waiting for its operator.
        needs = () if judgement.verdict.reason == "Paused" else (*down, *judgement.needs)
        return msgspec.structs.replace(judgement, needs=needs, outage=outage_of(down))

    def _judge_workload(self, subject: Object, view: View) -> Judgement | None:
        """It may be an operator's, or of a kind that was asked for, or both."""
        as_operator, asked = self._operators.judge(subject, view), None
        if own := self._own.get((workloads.GROUP, subject.kind)):
            resource, judge = own
            is_own = type(subject) is resource.shape
            found = [subject] if is_own else view.find(resource, by_path, by_path(subject)[0])
            asked = next((judge(each, view) for each in found if not each.fault), None)
        if not (as_operator and asked):
            return as_operator or asked
        verdict = asked.verdict
        if as_operator.verdict.reason == DOWN:  # Only the other table knows of its pods.
            why = f"; {verdict.detail}" if verdict.state is State.FAILED else ""
            detail = as_operator.verdict.detail + why
            verdict = msgspec.structs.replace(as_operator.verdict, detail=detail)
        return msgspec.structs.replace(as_operator, verdict=verdict, final=asked.final)

    def _covers(self, scope: Scope, kind: ApiResource, namespace: str, name: str) -> bool:
        places = scope.namespaces(self._settings) if kind.namespaced else ("",)
        return ("" in places or namespace in places) and (not scope.names or name in scope.names)

    def _within(self, resource: Resource[Any], scope: Scope) -> Resource[Any]:
        scope = Scope() if resource is STORAGE_CLASSES else replace(scope, names=())
        if (resource, scope) not in self._related:
            self._related[resource, scope] = replace(resource, scope=scope)
            self.supporting.append(self._related[resource, scope])
        return self._related[resource, scope]


def _check_of(kind: ApiResource) -> Check:
    """Nobody asked for the kind, so it may be forbidden. A rule that needs it then says so."""
    return Check(f"any {qualified(kind.kind, kind.group)}", (), optional=True, binds=True)


def _if_any_has_status(
    resource: Resource[CustomObject], judge: Judge, subject: CustomObject, view: View
) -> Judgement | None:
    is_judged = subject.has_rule or True in view.shared(_statuses, resource)
    return judge(subject, view) if is_judged else None


def _by_having_status(subject: CustomObject) -> tuple[bool]:
    return (subject.has_status,)


def _statuses(view: View, resource: Resource[CustomObject]) -> frozenset[bool]:
    """Some kinds have a status and no subresource for it, so only their objects can tell."""
    return frozenset(view.keys(resource, _by_having_status))

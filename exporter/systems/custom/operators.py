"""The workloads that run the operators which rules name. Only one that is found can be down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from exporter.kube import controllers, workloads
from exporter.kube.placement import OperatorWorkload, choose_namespace
from exporter.kube.selectors import Selector
from exporter.model import (
    Check,
    Judgement,
    Need,
    Object,
    Outage,
    Resource,
    Scope,
    View,
    unreadable,
)
from exporter.systems.custom.metrics import WARNING_ONLY
from exporter.systems.custom.rules.entries import OperatorEntry, RuleEntry, WorkloadEntry
from exporter.systems.custom.rules.hook_coverage import CONFIGURATIONS

DOWN = "ControllerDown"


@dataclass(eq=False)
class _Part:
    """One of an operator's workloads, under each of the labels that installers give it."""

    operator: OperatorEntry
    entry: WorkloadEntry
    resources: list[Resource[OperatorWorkload]]
    # The kinds that it runs. With none, as for a helper, all of its operator's.
    runs: list[Resource[Any]] = field(default_factory=list)


class Operators:
    def __init__(self) -> None:
        self._parts: dict[tuple[str, str], _Part] = {}
        self._kinds: dict[str, list[Resource[Any]]] = {}

    def add(
        self, rule: RuleEntry, resource: Resource[Any], helpers: Sequence[str]
    ) -> Iterator[Resource[OperatorWorkload]]:
        """Gives the resources that are new. `helpers` are the workloads that run no kind."""
        if not (operator := rule.operator):
            return
        self._kinds.setdefault(operator.title, []).append(resource)
        running = runs_on(rule)
        for entry in operator.workloads:
            key = (operator.title, entry.name)
            if key not in self._parts and entry.name in (*running, *helpers):
                self._parts[key] = _Part(operator, entry, list(_resources(operator, entry)))
                yield from self._parts[key].resources
            if entry.name in running:
                self._parts[key].runs.append(resource)

    def down(self, view: View, operator: OperatorEntry | None, *names: str) -> Sequence[Need]:
        """Those of the named workloads of which no replica is left."""
        return view.shared(self._down, operator.title, names) if operator and names else ()

    def judge(self, subject: Object, view: View) -> Judgement | None:
        """None for a workload that is no operator's."""
        metadata = subject.metadata
        found = view.shared(self._own).get((subject.kind, metadata.namespace, metadata.name))
        if not found:
            return None
        part, workload = found
        if workload.fault:
            return Judgement(unreadable(workload))
        verdict, counts = workloads.decide_workload(workload, runs_operator=True), workload.counts
        samples = (
            controllers.DESIRED(counts.desired, "custom"),
            controllers.AVAILABLE(counts.available, "custom"),
            controllers.SERVES_CLUSTER(1, "custom"),
            WARNING_ONLY(None if part.operator.run or verdict.progress == 1 else 1, "custom"),
        )
        if counts.available:
            return Judgement(verdict, samples)
        return Judgement(
            verdict,
            samples,
            ignored=None if self._is_accepted(part, workload, view) else False,
            explains=tuple(_webhooks_of(part.entry, view)),
        )

    def own_namespaces(self, view: View) -> dict[Resource[Any], set[str]]:
        return {
            resource: {each.metadata.namespace for each in view.shared(_found, part)}
            for part in list(self._parts.values())
            for resource in part.resources
        }

    def _down(self, view: View, title: str, names: tuple[str, ...]) -> tuple[Need, ...]:
        view.discovery()  # A kind that comes may bring a workload.
        down: list[Need] = []
        for part in filter(None, (self._parts.get((title, name)) for name in names)):
            for resource in part.resources:
                view.readable(resource)
            found = view.shared(_found, part)
            if not any(
                each.fault or each.counts.available or self._is_accepted(part, each, view)
                for each in found
            ):
                down += [Need(w.kind, workloads.GROUP, *_path(w)) for w in found]
        return tuple(down)

    def _own(self, view: View) -> dict[tuple[str, str, str], tuple[_Part, OperatorWorkload]]:
        """One that has no object to look after may be switched off on purpose."""
        view.discovery()
        return {
            (each.kind, *_path(each)): (part, each)
            for part in list(self._parts.values())
            for each in view.shared(_found, part)
            if any(view.shared(_has_objects, kind) for kind in self._kinds_of(part))
        }

    def _kinds_of(self, part: _Part) -> list[Resource[Any]]:
        return list(part.runs or self._kinds[part.operator.title])

    def _is_accepted(self, part: _Part, workload: OperatorWorkload, view: View) -> bool:
        """Its owner cannot accept an outage on behalf of the objects in other namespaces."""
        return workload.ignores(DOWN) and all(
            each.metadata.namespace == workload.metadata.namespace
            for kind in self._kinds_of(part)
            for each in view.all(kind)
        )


def runs_on(rule: RuleEntry) -> tuple[str, ...]:
    """The workloads that write the status of a rule's kinds: by default, the first."""
    first = rule.operator.workloads[:1] if rule.operator else ()
    return rule.run_by or tuple(each.name for each in first)


def outage_of(down: Sequence[Need]) -> Outage:
    first = down[0]
    return Outage(f"{first.kind} {first.namespace}/{first.name} is down ({DOWN})", workload=first)


def _resources(
    operator: OperatorEntry, entry: WorkloadEntry
) -> Iterator[Resource[OperatorWorkload]]:
    scopes = [_labelled(each) for each in entry.selectors]
    if operator.namespaces:
        scopes += [_labelled(each, operator.namespaces) for each in entry.loose_selectors]
    for kind in entry.kinds:
        plural = f"{kind.lower()}s"
        check = Check("whether its operator runs", ("controllers", plural), optional=True)
        for scope in scopes:
            yield Resource(workloads.GROUP, {kind: plural}, OperatorWorkload, scope, check)


def _labelled(selector: str, namespaces: tuple[str, ...] = ()) -> Scope:
    return Scope(fixed=namespaces, narrowed=lambda _: selector)


def _found(view: View, part: _Part) -> list[OperatorWorkload]:
    """Anyone can copy its labels, so only those in one namespace count."""
    matches = {str(each): each for resource in part.resources for each in view.all(resource)}
    home = choose_namespace((), part.operator.namespaces, matches.values())
    return [each for _, each in sorted(matches.items()) if each.metadata.namespace == home]


def _has_objects(view: View, resource: Resource[Any]) -> bool:
    return bool(view.all(resource))


def _path(subject: Object) -> tuple[str, str]:
    return subject.metadata.namespace, subject.metadata.name


def _webhooks_of(entry: WorkloadEntry, view: View) -> Iterator[Need]:
    selector = Selector(entry.webhooks)
    for resource in CONFIGURATIONS.values() if entry.webhooks else ():
        for each in view.all(resource) if view.readable(resource) else ():
            if selector.matches(each.metadata.labels or {}):
                yield Need(each.kind, resource.group, *_path(each))

"""The one place that decides what is read, where, and for whom."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple, Protocol

from exporter.kube.selectors import Selector
from exporter.kube.workloads import Workload
from exporter.live.references import places_by_resource
from exporter.model import Check, Resource, Settings, System
from exporter.model.discovery import ApiResource
from exporter.model.health import WatchHealth
from exporter.model.resources import Demand, Reference, Stream, Unread
from exporter.model.settings import EXCLUDED
from exporter.model.system import DynamicSystem, kind_selectors

Kinds = Mapping[tuple[str, str], ApiResource]
_parsed = lru_cache(maxsize=64)(Selector)


class Read(NamedTuple):
    """What one system needs of one kind in one place."""

    system: System
    stream: Stream
    kind: ApiResource
    selector: str = ""

    @property
    def is_judged(self) -> bool:
        return self.stream.resource in self.system.reads.judged

    def health_when_unread(self, why: Unread, fault: str, settings: Settings) -> WatchHealth:
        return WatchHealth(
            self.system.name,
            self.stream,
            up=False,
            fault=fault,
            unread=why,
            skipped=self.stream.is_skipped(why, settings),
            judged=self.is_judged,
        )

    def takes(self, name: str, labels: Mapping[str, object]) -> bool:
        return self.stream.name in ("", name) and _parsed(self.selector).matches(labels)


@dataclass
class SystemPlan:
    # None while a group's discovery has failed and nothing else shows the system.
    installed: bool | None
    # Whether only its operator's workloads are read.
    is_partial: bool = False
    followed: frozenset[Reference] = frozenset()
    reads: list[Read] = field(default_factory=list)
    # Reads that are not made: those of a check that is waived, with the flag, and those of a check
    # whose group's discovery has failed, with the cause.
    waived: dict[Read, str] = field(default_factory=dict)
    undiscovered: dict[Read, str] = field(default_factory=dict)
    unserved: list[Resource[Any]] = field(default_factory=list)

    @property
    def streams(self) -> list[Stream]:
        return [read.stream for read in (*self.reads, *self.waived, *self.undiscovered)]


class Wanted(Protocol):
    def __call__(self, kind: ApiResource, resource: Resource[Any] | None = None) -> bool:
        """Whether objects of the kind are asked about: any, or those that a resource takes."""


def _everything(kind: ApiResource, resource: Resource[Any] | None = None) -> bool:
    return True


class Planner:
    def __init__(
        self,
        systems: Sequence[System],
        settings: Settings,
        wanted: Wanted | None = None,
    ) -> None:
        """With `wanted`, only that is read which the verdicts on those kinds need."""
        self.wanted: Wanted = wanted or _everything
        self.is_narrowed = wanted is not None
        self.demands: frozenset[Demand] = frozenset()
        self._systems = systems
        self._settings = settings
        self._groups = {r.group for system in systems for r in system.reads.needed(settings)}

    def reads_group(self, group: str) -> bool:
        selectors = kind_selectors(self._systems)
        return group in self._groups or any(each.reads_group(group) for each in selectors)

    def discovery_fault(self, kinds: Kinds, failed_groups: Mapping[str, str]) -> str:
        """A group that only checks need does not count, since their own reads report it."""
        if not failed_groups:
            return ""
        needed = {
            resource.group
            for system in self._systems
            for resource in self._resources(system, kinds)
            if not resource.check
        }
        selectors = kind_selectors(self._systems)
        return "; ".join(
            f"{group}: {why}"
            for group, why in failed_groups.items()
            if group in needed or any(each.needs_group(group) for each in selectors)
        )

    def plan(
        self,
        system: System,
        kinds: Kinds,
        failed_groups: Mapping[str, str],
        references: frozenset[Reference],
    ) -> SystemPlan:
        """`kinds` are those that can be listed, by group and kind."""
        defining = system.reads.defining or system.reads.resources
        if not any(self._included(_kinds_of(resource, kinds)) for resource in defining):
            unsure = any(resource.group in failed_groups for resource in defining)
            return SystemPlan(installed=None if unsure else False)
        resources = self._resources(system, kinds)
        plan = SystemPlan(True, not set(defining) <= set(resources), references)
        referenced = dict(places_by_resource(references))
        for resource in dict.fromkeys((*resources, *referenced)):
            make_reads = partial(self._reads, system, resource, referenced.get(resource, []))
            found, fault = _kinds_of(resource, kinds), failed_groups.get(resource.group)
            if not (found or fault):
                plan.unserved.append(resource)
            elif resource.check and self._is_waived(resource.check, found):
                reads = make_reads(found or resource.assumed_kinds())
                plan.waived |= dict.fromkeys(reads, resource.check.waiver(self._settings))
            elif found:
                # What a system cannot be judged without is read even if its kind is excluded.
                found = self._included(found) if resource in system.reads.judged else found
                plan.reads += make_reads(found)
            elif resource.check and fault:
                reads = make_reads(resource.assumed_kinds())
                plan.undiscovered |= dict.fromkeys(reads, fault)
        return plan

    def _included(self, kinds: list[ApiResource]) -> list[ApiResource]:
        return [each for each in kinds if not each.is_among(self._settings[EXCLUDED])]

    def _is_waived(self, check: Check, kinds: list[ApiResource]) -> bool:
        return check.is_waived(self._settings) or self._included(kinds) != kinds

    def _resources(self, system: System, kinds: Kinds) -> list[Resource[Any]]:
        needed = system.reads.needed(self._settings)
        if not self.is_narrowed or isinstance(system, DynamicSystem):
            return needed
        asked = [
            resource
            for resource in system.reads.judged
            for kind in _kinds_of(resource, kinds) or resource.assumed_kinds()
            if self.wanted(kind, resource)
        ]
        # A workload's verdict rests on none of its operator's objects.
        return asked if all(issubclass(each.shape, Workload) for each in asked) else needed

    def _reads(
        self,
        system: System,
        resource: Resource[Any],
        referenced: list[tuple[str, str]],
        kinds: list[ApiResource],
    ) -> Iterator[Read]:
        scope, settings = resource.scope, self._settings
        for preferred in kinds:
            kind = preferred._replace(version=resource.version or preferred.version)
            namespaces = scope.namespaces(settings) if kind.namespaced else ("",)
            if resource.on_demand and self.is_narrowed:
                namespaces = self._demanded(kind, namespaces)
            places = product(namespaces, scope.object_names(settings) or ("",))
            for namespace, name in referenced if resource.by_reference else places:
                stream = Stream(resource, kind.kind, kind.name, namespace, name)
                yield Read(system, stream, kind, scope.label_selector(settings))

    def _demanded(self, kind: ApiResource, namespaces: tuple[str, ...]) -> tuple[str, ...]:
        """After a second namespace all are read, since each further one would cost a new list."""
        asked = {each.namespace for each in self.demands if each[:2] == (kind.group, kind.kind)}
        asked = asked if namespaces == ("",) else asked.intersection(namespaces)
        return namespaces if len(asked) > 1 else tuple(asked)


def _kinds_of(resource: Resource[Any], kinds: Kinds) -> list[ApiResource]:
    if not resource.kinds:
        return [each for each in kinds.values() if each.group == resource.group]
    return list(filter(None, (kinds.get((resource.group, kind)) for kind in resource.kinds)))


def is_in_scope(
    resource: Resource[Any],
    namespace: str,
    name: str,
    labels: Mapping[str, object],
    settings: Settings,
) -> bool:
    """Whether an object of the resource's kind is read, leaving --namespace and its like aside."""
    scope = resource.scope
    return (
        name in (scope.object_names(settings) or (name,))
        and namespace in (scope.fixed or (namespace,))
        and _parsed(scope.label_selector(settings)).matches(labels)
    )

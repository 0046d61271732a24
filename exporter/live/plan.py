"""From what the cluster serves to what should be read for one system."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from exporter.cluster.discovery import Discovered, collection_path
from exporter.cluster.endpoint import Endpoint
from exporter.cluster.watcher import Watcher
from exporter.model import Resource, Settings, System
from exporter.model.discovery import ApiResource
from exporter.model.health import WatchHealth
from exporter.store import Stream


@dataclass
class Plan:
    # None while a group's discovery has failed and nothing else shows the system.
    installed: bool | None
    endpoints: dict[Stream, Endpoint] = field(default_factory=dict)
    unserved: list[Resource[Any]] = field(default_factory=list)
    # Optional reads whose group's discovery has failed, so that no watcher can report them.
    undiscovered: list[WatchHealth] = field(default_factory=list)


def wanted_groups(systems: Sequence[System], settings: Settings) -> Callable[[str], bool]:
    groups = {resource.group for system in systems for resource in system.resources(settings)}
    adopters = [system.adopter for system in systems if system.adopter]
    return lambda group: group in groups or any(each.reads_group(group) for each in adopters)


def discovery_fault(systems: Sequence[System], settings: Settings, discovered: Discovered) -> str:
    """A group that only optional reads need does not count."""
    needed = {r.group for system in systems for r in system.resources(settings) if not r.optional}
    adopters = [system.adopter for system in systems if system.adopter]
    return "; ".join(
        f"{group}: {why}"
        for group, why in discovered.failed.items()
        if group in needed or any(each.needs_group(group) for each in adopters)
    )


def adopt_kinds(
    systems: Sequence[System], discovered: Discovered, wanted: Callable[[ApiResource], bool]
) -> list[str]:
    """Gives the warnings."""
    return [
        line for s in systems if s.adopter for line in s.adopter.adopt(discovered.served, wanted)
    ]


def judges_any(
    system: System, discovered: Discovered, wanted: Callable[[ApiResource], bool]
) -> bool:
    return any(
        wanted(kind)
        for resource in system.judged
        for kind in _served_kinds(resource, discovered) or resource.assumed_kinds()
    )


def _served_kinds(resource: Resource[Any], discovered: Discovered) -> list[ApiResource]:
    if not resource.kinds:
        return [each for each in discovered.resources.values() if each.group == resource.group]
    found = (discovered.resources.get((resource.group, kind)) for kind in resource.kinds)
    return list(filter(None, found))


def plan_for(system: System, settings: Settings, discovered: Discovered) -> Plan:
    found = {each: _served_kinds(each, discovered) for each in system.resources(settings)}
    if not any(found.get(resource) for resource in system.defining):
        unsure = any(resource.group in discovered.failed for resource in system.defining)
        return Plan(installed=None if unsure else False)
    plan = Plan(installed=True)
    for resource, kinds in found.items():
        if not kinds and resource.group not in discovered.failed:
            plan.unserved.append(resource)
        elif not kinds and resource.optional:
            plan.undiscovered += [
                WatchHealth(
                    system.name,
                    resource.group,
                    plural,
                    up=False,
                    fault=discovered.failed[resource.group],
                    optional_for=resource.optional_for,
                )
                for plural in resource.kinds.values()
            ]
        for served in kinds:
            namespaces = resource.namespaces(settings) if served.namespaced else ("",)
            for namespace, name in product(namespaces, resource.object_names(settings) or ("",)):
                stream = Stream(resource, served.kind, served.name, namespace, name)
                plan.endpoints[stream] = Endpoint(
                    collection_path(served, namespace),
                    resource.label_selector(settings),
                    name,
                    resource.metadata_only,
                    served.api_version,
                    served.kind,
                )
    return plan


def watch_health(system: System, stream: Stream, watcher: Watcher) -> WatchHealth:
    return WatchHealth(
        system=system.name,
        group=stream.resource.group,
        resource=stream.plural,
        namespace=stream.namespace,
        up=watcher.up,
        fault=watcher.why_down,
        events=watcher.events,
        errors=dict(watcher.errors),
        optional_for=stream.resource.optional_for,
    )

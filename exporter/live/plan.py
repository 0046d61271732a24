"""From what the cluster serves to what should be read for one system."""

from dataclasses import dataclass, field
from typing import Any

from exporter.cluster.discovery import Catalog
from exporter.cluster.endpoint import Endpoint
from exporter.model import Resource, Settings, System
from exporter.store import Stream


@dataclass
class Plan:
    # None while a group's discovery has failed and nothing else shows the system.
    installed: bool | None
    endpoints: dict[Stream, Endpoint] = field(default_factory=dict)
    unserved: list[Resource[Any]] = field(default_factory=list)


def plan_for(system: System, settings: Settings, catalog: Catalog) -> Plan:
    found = {
        resource: [each for key, each in catalog.resources.items() if resource.covers(*key)]
        for resource in system.resources(settings)
    }
    if not any(found.get(resource) for resource in system.judged):
        unsure = any(resource.group in catalog.failed for resource in system.judged)
        return Plan(installed=None if unsure else False)
    plan = Plan(installed=True)
    for resource, kinds in found.items():
        if not kinds and resource.group not in catalog.failed:
            plan.unserved.append(resource)
        selector = resource.label_selector(settings)
        for served in kinds:
            for namespace in resource.namespaces(settings) if served.namespaced else ("",):
                stream = Stream(resource, served.kind, served.plural, namespace)
                plan.endpoints[stream] = Endpoint(served.path(namespace), selector)
    return plan

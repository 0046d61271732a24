"""The command that saves everything a system reads, for when a dump lacks some of it."""

import shlex

from exporter.model import Settings, System
from exporter.model.system import qualified


def dump_command(system: System, settings: Settings) -> str:
    """It asks the cluster which kinds it has, since kubectl fails on one that is missing."""
    resources = system.resources(settings)
    # Where a system has many groups, one pattern for its domain keeps the command readable.
    own_groups = {each.group for each in resources if system.name in each.group.split(".")}
    patterns, selected = [], []
    for resource in resources:
        names = [qualified(plural, resource.group) for plural in resource.kinds.values() or [".*"]]
        if resource.selector and resource.within:
            selected.append(f"{','.join(names)} -l {shlex.quote(settings[resource.selector])}")
        elif resource.group in own_groups and len(own_groups) > 1:
            patterns.append(f".*{resource.group[resource.group.index(system.name) :]}")
        else:
            patterns += names
    pattern = shlex.quote(f"^({'|'.join(dict.fromkeys(patterns))})$")
    served = f'"$(kubectl api-resources -o name | grep -E {pattern} | paste -sd, -)"'
    commands = "; ".join(f"kubectl get -A -o json {what}" for what in (served, *selected))
    return f"({commands}) > {system.name}.json"

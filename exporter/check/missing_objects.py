"""Why an object that was named is not in the answer. Only a good list shows that it is missing."""

from typing import NamedTuple

from exporter.check.targets import Target
from exporter.model import System
from exporter.model.discovery import ApiResource, nearest
from exporter.model.health import Health
from exporter.store import Store, Stream
from exporter.systems import SYSTEMS


class Read(NamedTuple):
    """One stream of objects that are judged."""

    system: System
    stream: Stream
    kind: ApiResource


def judged_reads(store: Store) -> list[Read]:
    served = store.discovery.listable if store.discovery else {}
    reads = []
    for system in store.systems:
        for stream in store.streams(system):
            resource = stream.resource
            if resource in system.judged:
                kind = served.get((resource.group, stream.kind))
                kind = kind or ApiResource.assumed(resource.group, stream.kind, stream.plural)
                kind = kind._replace(short_names=kind.short_names + resource.aliases)
                reads.append(Read(system, stream, kind))
    return reads


def why_absent(target: Target, reads: list[Read], store: Store, health: Health, saved: bool) -> str:
    """The rest of a sentence that begins with the target. `reads` are those of its kind."""
    if not reads and (system := _left_out(target, store)):
        return f"was not read: --system leaves out {system}"
    if not reads:
        unjudged = "is not in the saved files, or is of a kind that is not judged"
        return unjudged if saved else _unread_kind(target, store, health)
    here = [
        r for r in reads if not target.namespace or r.stream.namespace in ("", target.namespace)
    ]
    places = sorted({read.stream.namespace for read in here})
    if any(read.kind.namespaced for read in reads) and target.namespace:
        places = [target.namespace]
    where = f" in {', '.join(places)}" if all(places) else ""
    for read in here:
        for watch in health.watches:
            is_its_own = (watch.group, watch.resource) == (read.kind.group, read.stream.plural)
            # A system shows nothing until each of its first lists has ended.
            if (
                watch.system == read.system.name
                and not watch.up
                and (is_its_own or not watch.fault)
            ):
                return f"was not read: {watch.problem}"
    if saved:
        return "is not in the saved files" + where
    if not here:
        return f"was not read: --namespace leaves out {target.namespace}"
    if all(_is_narrowed(read, target, store) for read in here):
        return "was not read: of that kind, only an operator's own objects are judged"
    return "does not exist" + where


def _is_narrowed(read: Read, target: Target, store: Store) -> bool:
    is_another = read.stream.name not in ("", target.name)
    resource = read.stream.resource
    return is_another or bool(resource.label_selector(store.settings) or resource.namespace)


def _left_out(target: Target, store: Store) -> str:
    running = {system.name for system in store.systems}
    served = store.discovery.listable.values() if store.discovery else ()
    for name, system in SYSTEMS.items():
        for resource in system.defining if name not in running else ():
            kinds = [each for each in served if resource.covers(each.group, each.kind)]
            if any(kind.is_called(target.kind) for kind in (*kinds, *resource.assumed_kinds())):
                return name
    return ""


def _unread_kind(target: Target, store: Store, health: Health) -> str:
    served = store.discovery
    if served is None:
        return f"was not read: discovery is down: {health.discovery_fault}"
    if any(kind.is_called(target.kind) for kind in served.listable.values()):
        return "was not read: no system that was chosen judges its kind; see --kind"
    _, dot, group = target.kind.partition(".")
    if failed := sorted(each for each in served.failed_groups if not dot or each == group):
        return f"was not read: discovery could not read {', '.join(g or 'v1' for g in failed[:3])}"
    hint = nearest(target.kind, served.listable.values())
    return f"does not exist: the cluster serves no such kind{hint}"

"""Why an object that was named is not in the answer. Only a good list shows that it is missing."""

from exporter.check.lookup import Lookup
from exporter.check.targets import Target
from exporter.model.discovery import nearest
from exporter.model.health import Health, WatchHealth
from exporter.model.settings import EXCLUDED
from exporter.store import Store
from exporter.systems import SYSTEMS


class MissingObjects:
    def __init__(self, lookup: Lookup, store: Store, health: Health, *, is_saved: bool) -> None:
        self._lookup = lookup
        self._store = store
        self._health = health
        self._is_saved = is_saved
        # A system shows nothing until each of its first lists has ended.
        self._pending = {w.system: w for w in health.being_listed}
        self._about_kind: dict[str, str] = {}

    def why(self, target: Target) -> str:
        """The rest of a sentence that begins with the target."""
        kinds, watches = self._lookup.kinds(target), self._lookup.watches(target)
        if not kinds:
            if target.spelled_kind not in self._about_kind:
                self._about_kind[target.spelled_kind] = self._why_no_kind(target)
            return self._about_kind[target.spelled_kind]
        places = sorted({watch.stream.namespace for watch in watches})
        if target.namespace and any(kind.namespaced for kind in kinds):
            places = [target.namespace]
        where = f" in {', '.join(places)}" if places and all(places) else ""
        for watch in watches:
            if down := self._pending.get(watch.system) if watch.up else watch:
                return f"was not read: {down.why_down}"
        if self._is_saved:
            return "is not in the saved files" + where
        if not watches:
            return f"was not read: --namespace leaves out {target.namespace}"
        if all(self._is_narrowed(watch, target) for watch in watches):
            return "was not read: of that kind, only an operator's own objects are judged"
        if any(self._is_held(watch, target) for watch in watches):
            return (
                "exists, but gets no verdict, as an object that a policy engine generated does not"
            )
        return "does not exist" + where

    def _is_held(self, watch: WatchHealth, target: Target) -> bool:
        stream, system = watch.stream, self._store.system_named(watch.system)
        keys = (
            (stream.kind, stream.resource.group, n, target.name) for n in ("", target.namespace)
        )
        return any(self._store.held(system, stream.resource, key) for key in keys)

    def _is_narrowed(self, watch: WatchHealth, target: Target) -> bool:
        scope, is_another = watch.stream.resource.scope, watch.stream.name not in ("", target.name)
        return is_another or bool(scope.label_selector(self._store.settings))

    def _why_no_kind(self, target: Target) -> str:
        if system := _left_out(target, self._store):
            return f"was not read: --system leaves out {system}"
        if self._is_saved:
            return "is not in the saved files, or is of a kind that is not judged"
        return _unread_kind(target, self._store, self._health)


def _left_out(target: Target, store: Store) -> str:
    running = {system.name for system in store.systems}
    served = store.discovery.listable.values() if store.discovery else ()
    for name, system in SYSTEMS.items():
        for resource in system.reads.defining if name not in running else ():
            kinds = [each for each in served if resource.covers(each.group, each.kind)]
            if any(map(target.is_of, (*kinds, *resource.assumed_kinds()))):
                return name
    return ""


def _unread_kind(target: Target, store: Store, health: Health) -> str:
    served = store.discovery
    if served is None:
        return f"was not read: discovery is down: {health.discovery_fault}"
    if kinds := list(filter(target.is_of, served.listable.values())):
        if kinds[0].is_among(store.settings[EXCLUDED]):
            return f"was not read: {EXCLUDED.flag} leaves out its kind"
        if target.group is not None:  # Discovery has only just found the kind.
            return "has not been read yet"
        return "was not read: no system that was chosen judges its kind; see --kind"
    _, dot, group = target.spelled_kind.partition(".")
    if failed := sorted(each for each in served.failed_groups if not dot or each == group):
        return f"was not read: discovery could not read {', '.join(g or 'v1' for g in failed[:3])}"
    hint = nearest(target.spelled_kind, served.listable.values())
    return f"does not exist: the cluster serves no such kind{hint}"

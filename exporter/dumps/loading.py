"""Hands saved objects to the store, as a cluster would have served them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from exporter.dumps import index
from exporter.dumps.errors import DumpError
from exporter.dumps.index import Failed, Listed, check_one_cluster
from exporter.dumps.saved import SavedFiles, SavedObjects
from exporter.live.plan import Kinds, Planner, Read, SystemPlan
from exporter.model import Object, Resource, System, qualified, seconds
from exporter.model.decoding import normalize_json
from exporter.model.discovery import ApiResource, ServedResources
from exporter.model.health import Health, WatchHealth
from exporter.model.projection import holds_all
from exporter.model.resources import Reference, Stream, Unread
from exporter.model.system import DynamicSystem, UnmetKinds
from exporter.store import Store


class Loaded(NamedTuple):
    # The reads as they went when the dumps were made.
    health: Health
    # What the files do not show, and the checks that were skipped for it.
    advice: list[str]


def load(files: SavedFiles, store: Store) -> Loaded:
    """Raises DumpError if the files are not of one cluster, or lack what a rule reads."""
    return _Loader(files, store).load()


class _Loader:
    def __init__(self, files: SavedFiles, store: Store) -> None:
        self._files = files
        self._store = store
        self._served = files.served()
        self._indexes = [each for _, each in files.indexes]
        self._entries: dict[str, list[Listed]] = {}
        for entry in (e for each in self._indexes for e in (*each.listed, *each.failed)):
            self._entries.setdefault(entry.group, []).append(entry)
        self._planner = Planner(store.systems, store.settings)
        self._watches: list[WatchHealth] = []
        self._advice: list[str] = []

    def load(self) -> Loaded:
        check_one_cluster(self._files.indexes)
        self._store.mark_saved(is_dated=bool(self._indexes))
        if self._indexes:
            self._store.set_time(max(seconds(each.time) for each in self._indexes))
        self._store.set_discovery(self._served)
        installed = {system.name: self._load_system(system) for system in self._store.systems}
        errors = dict.fromkeys(filter(None, (each.discovery_error for each in self._indexes)))
        return Loaded(Health(True, "; ".join(errors), installed, self._watches), self._advice)

    def _load_system(self, system: System) -> bool:
        if isinstance(system, DynamicSystem):
            kinds, saved = self._select_kinds(system)
        else:
            saved = {r: self._files.objects[system.name, r] for r in system.reads.resources}
            kinds = self._declared_kinds(saved)
        if conflict := next(filter(None, (each.conflict for each in saved.values())), ""):
            raise DumpError(conflict)
        references = self._store.references(system)
        while True:
            for resource in {each.resource for each in references} - saved.keys():
                saved[resource] = self._files.referred_to(system.name, resource)
            kinds = {**(self._served.listable if self._served and references else {}), **kinds}
            watches = self._feed(system, self._planner.plan(system, kinds, {}, references), saved)
            followed, references = references, self._store.references(system)
            if references == followed:
                break
        if watches:
            self._advise(system, {each.stream.resource for each in watches}, references)
        self._watches += watches
        return bool(watches)

    def _feed(
        self, system: System, plan: SystemPlan, saved: dict[Resource[Any], SavedObjects]
    ) -> list[WatchHealth]:
        settings, watches = self._store.settings, []
        known: dict[Stream, Read] = {}
        unread: dict[Read, tuple[Unread, str]] = {
            read: (Unread.WAIVED, flag) for read, flag in plan.waived.items()
        }
        for read in plan.reads:
            known |= dict.fromkeys(self._known(read, saved[read.stream.resource]), read)
            unread |= self._failures(read)
        unread = {read: why for read, why in unread.items() if read.stream not in known}
        streams = [*known, *(read.stream for read in unread)]
        shown = {stream.resource for stream in streams}
        if shown.isdisjoint(system.reads.defining):
            self._store.set_streams(system, ())
            return []
        missing = [r for r in system.reads.needed(settings) if r not in shown]
        unserved = [resource for resource in missing if self._is_unserved(resource)]
        feeds = self._store.set_streams(system, streams, unserved, followed=plan.followed)
        for stream, read in known.items():
            objects = _objects(stream, read, saved[stream.resource])
            feeds[stream].replace(map(feeds[stream].trimmer.trim, objects))
            watches.append(WatchHealth(system.name, stream, judged=read.is_judged))
        for read, (why, fault) in unread.items():
            feeds[read.stream].fail(why)
            watches.append(read.health_when_unread(why, fault, settings))
        return watches

    def _declared_kinds(self, saved: dict[Resource[Any], SavedObjects]) -> Kinds:
        """All that the files could show. Those that they do not are left out later."""
        listable = self._served.listable if self._served else {}
        kinds = {}
        for resource, objects in saved.items():
            group = resource.group
            named = [entry.kind for entry in self._entries.get(group, ()) if entry.kind]
            served = (kind for its_group, kind in listable if its_group == group)
            for kind in resource.kinds or (*objects.copies, *named, *served):
                assumed = ApiResource.assumed(group, kind, resource.kinds.get(kind, ""))
                kinds[group, kind] = listable.get((group, kind), assumed)
        return kinds

    def _select_kinds(
        self, system: DynamicSystem
    ) -> tuple[Kinds, dict[Resource[Any], SavedObjects]]:
        """Its flags choose among the kinds that the files hold for it, and no others."""
        items = [each for each in self._files.undecoded if each.system in ("", system.name)]
        namespaced: dict[tuple[str, str], bool] = {
            (entry.group, entry.kind): True
            for entries in self._entries.values()
            for entry in entries
            if entry.kind and entry.system in ("", system.name)
        }
        for _, found, _ in items:
            metadata = found.body.get("metadata")
            has_namespace = isinstance(metadata, dict) and bool(metadata.get("namespace"))
            key = (found.group, normalize_json(found.kind))
            namespaced[key] = namespaced.get(key, False) or has_namespace
        real = self._served or ServedResources(())
        for group in filter(self._lists_group, () if self._served else self._entries):
            for known in system.kinds.known_kinds(group):
                namespaced.setdefault((group, known.kind), True)
        held = [
            each
            for each in real.resources
            if (each.group, each.kind) in namespaced or self._lists_group(each.group)
        ]
        held += [
            ApiResource.assumed(*key)._replace(namespaced=is_namespaced)
            for key, is_namespaced in namespaced.items()
            if key not in real.listable
        ]
        served = ServedResources(held, real.failed_groups, is_complete=False)
        unmet = system.kinds.select(served, lambda _: True)
        if self._served and any(each.flags is not None for each in self._indexes):
            unmet = self._as_when_dumped(system, unmet, self._served)
        self._store.set_unmet_kinds(unmet)
        saved = {resource: SavedObjects(resource) for resource in system.reads.resources}
        by_kind: dict[tuple[str, str], list[SavedObjects]] = {}
        for resource, objects in saved.items():
            for kind in resource.kinds:
                by_kind.setdefault((resource.group, kind), []).append(objects)
        for source, found, _ in items:
            kind = normalize_json(found.kind)
            for objects in by_kind.get((found.group, kind), ()):
                self._files.decode_into(objects, source, found, kind)
        return served.listable, saved

    def _as_when_dumped(
        self, system: DynamicSystem, unmet: UnmetKinds, served: ServedResources
    ) -> UnmetKinds:
        """The cluster's own answer, and then the kinds that it served and the dump did not save."""
        live = system.kinds.select(served, lambda _: False)
        said = {problem.subject for problem in live.problems}
        unsaved = [
            problem
            for problem in unmet.problems
            if problem.subject not in said and not any(problem.subject in w for w in live.warnings)
        ]
        warnings = [w for w in unmet.warnings if not any(name in w for name in said)]
        return UnmetKinds([*live.problems, *unsaved], [*dict.fromkeys((*live.warnings, *warnings))])

    def _lists_group(self, group: str) -> bool:
        return any(not entry.kind for entry in self._entries.get(group, ()))

    def _entries_for(self, read: Read) -> Iterator[tuple[Listed, str]]:
        """The requests that answer a read, each with the namespace for which it does."""
        stream = read.stream
        group, kind = index.saved_kind(stream.resource, stream.kind)
        for entry in self._entries.get(group, ()):
            if (
                entry.kind in ("", kind)
                and entry.system in ("", read.system.name)
                and entry.selector in ("", read.selector)
                and entry.name in ("", stream.name)
                and (not entry.namespace or stream.namespace in ("", entry.namespace))
            ):
                yield entry, entry.namespace or stream.namespace

    def _known(self, read: Read, saved: SavedObjects) -> Iterator[Stream]:
        """Where the files show all of a read's objects: it was listed there, or has some there."""
        stream, namespaces = read.stream, set()
        if self._served and self._served.lacks(read.kind.group, stream.kind) and not saved.copies:
            return
        for entry, namespace in self._entries_for(read):
            if not isinstance(entry, Failed):
                _check_fields(entry, stream.resource)
                namespaces.add(namespace)
        group, kind = index.saved_kind(stream.resource, stream.kind)
        # An index that names a kind says all that is known of it.
        is_inferred = not namespaces and all(e.kind != kind for e in self._entries.get(group, ()))
        if is_inferred:
            held = saved.copies.get(stream.kind, {}).keys()
            namespaces = held & {stream.namespace} if stream.namespace else set(held)
        for namespace in [""] if "" in namespaces else sorted(namespaces):
            yield stream._replace(namespace=namespace, is_inferred=is_inferred)

    def _failures(self, read: Read) -> Iterator[tuple[Read, tuple[Unread, str]]]:
        for entry, namespace in self._entries_for(read):
            if isinstance(entry, Failed):
                why = Unread.FORBIDDEN if entry.is_forbidden else Unread.NEVER_LISTED
                there = read._replace(stream=read.stream._replace(namespace=namespace))
                yield there, (why, entry.error)

    def _is_unserved(self, resource: Resource[Any]) -> bool:
        if not (served := self._served):
            return False
        if resource.kinds:
            return all(served.lacks(resource.group, kind) for kind in resource.kinds)
        return resource.group not in served.groups | served.failed_groups

    def _advise(
        self, system: System, shown: set[Resource[Any]], references: frozenset[Reference]
    ) -> None:
        needed = [r for r in system.reads.needed(self._store.settings) if not r.by_reference]
        needed += sorted({each.resource for each in references}, key=lambda each: [*each.kinds])
        needless = {*shown, *system.reads.defining}
        absent = [r for r in needed if not (r in needless or r.on_demand or self._is_unserved(r))]
        if not absent:
            return
        names = ", ".join(
            dict.fromkeys(
                Stream(r, kind, plural, name="".join(r.scope.names)).description
                for r in absent
                for kind, plural in r.kinds.items()
            )
        )
        checks = "; ".join(dict.fromkeys(r.check.subject for r in absent if r.check))
        self._advice.append(
            f"{system.title}: the dump does not show {names}"
            + (f", so these checks were skipped: {checks}" if checks else "")
            + ". `convergence-exporter dump` saves everything"
        )


def _check_fields(entry: Listed, resource: Resource[Any]) -> None:
    reducer = resource.reducer if entry.fields else None
    if reducer and reducer.needs_all_fields and not holds_all(entry.fields, reducer.fields):
        kind = qualified(entry.kind, entry.group)
        raise DumpError(
            f"the dump lacks fields of {kind} that its rule reads: take one with the same --rules"
        )


def _objects(stream: Stream, read: Read, saved: SavedObjects) -> Iterable[Object]:
    by_namespace = saved.copies.get(stream.kind, {})
    for namespace in (stream.namespace,) if stream.namespace else by_namespace:
        for name, copy in by_namespace.get(namespace, {}).items():
            if read.takes(name, copy.labels):
                yield copy.decoded

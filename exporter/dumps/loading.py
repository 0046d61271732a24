"""Gathers saved objects as a cluster would have served them, and hands them to the store."""

import re
from collections.abc import Iterable
from typing import Any

from exporter.dumps.advice import dump_command
from exporter.dumps.documents import Found
from exporter.model import Object, Resource, System
from exporter.model.decoding import convert_object, normalize_json
from exporter.model.selectors import Selector
from exporter.store import Store, Stream


class Dump:
    def __init__(self, store: Store) -> None:
        # Parts that could not be read and may have mattered. They fail a check.
        self.gaps: list[str] = []
        self.warnings: list[str] = []
        self._store = store
        self._resources = [r for system in store.systems for r in system.resources(store.settings)]
        self._selectors = {r: Selector(r.label_selector(store.settings)) for r in self._resources}
        # A kind is here once the dump has any object of it: only then is it known.
        self._kinds: dict[Stream, dict[tuple[str, str], tuple[int, Object]]] = {}

    def add(self, source: str, objects: Iterable[Found]) -> None:
        for found in objects:
            if not found.kind:
                self.gaps.append(f"{source}: an object has no readable apiVersion and kind")
            for resource in self._resources:
                if resource.covers(found.group, found.kind):
                    self._add(source, resource, found)

    def concerns_us(self, text: str) -> bool:
        """Whether a file that cannot be parsed may have held something that we read."""
        words = {resource.group for resource in self._resources if resource.group}
        return any(word in text for word in words)

    def load(self) -> dict[System, list[Stream]]:
        settings, loaded = self._store.settings, {}
        for system in self._store.systems:
            resources = system.resources(settings)
            streams = [stream for stream in self._kinds if stream.resource in resources]
            if not any(stream.resource in system.judged for stream in streams):
                streams = []
            for stream, feed in self._store.arrange(system, streams).items():
                feed.load(held for _, held in self._kinds[stream].values())
            loaded[system] = streams
        return loaded

    def advice(self) -> list[str]:
        """For each system whose joins lacked a kind, the command that saves them all."""
        answer = self._store.answer()
        held = {stream.resource for stream in self._kinds}
        unsure = {row.system for row in answer.rows if row.verdict.state == "unknown"}
        return [
            f"for a complete dump of {system.title}, run: "
            + dump_command(system, self._store.settings)
            for system in self._store.systems
            if held & system.judged.keys()
            and (system.name in unsure or (system.summarize and answer.warnings))
            and set(system.resources(self._store.settings)) - held
        ]

    def _add(self, source: str, resource: Resource[Any], found: Found) -> None:
        plural = resource.kinds.get(found.kind, found.kind.lower())
        held = self._kinds.setdefault(
            Stream(resource, normalize_json(found.kind), normalize_json(plural)), {}
        )
        body = normalize_json(found.body)
        decoded = convert_object(body, resource.shape, typed=found.typed)
        metadata = decoded.metadata
        if not metadata.name:
            self.gaps.append(f"{source}: a {normalize_json(found.kind)} has no readable name")
            return
        places = resource.namespaces(self._store.settings)
        labels = body["metadata"].get("labels")
        if "" not in places and metadata.namespace not in places:
            return
        if not self._selectors[resource].matches(labels if isinstance(labels, dict) else {}):
            return
        # Of two copies the newer counts, whichever file came first.
        version = str(body["metadata"].get("resourceVersion"))
        age = int(version) if re.fullmatch("[0-9]{1,20}", version) else 0
        key = (metadata.namespace, metadata.name)
        if key not in held or age >= held[key][0]:
            held[key] = (age, decoded)

"""Finds the objects that a target names. The cost grows with the targets and the objects alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from exporter.check.targets import Target
from exporter.model import State, qualified
from exporter.model.discovery import ApiResource
from exporter.model.health import WatchHealth
from exporter.store import JudgedObject, Store


class Lookup:
    def __init__(
        self,
        rows: Iterable[JudgedObject],
        watches: Iterable[WatchHealth],
        store: Store,
        *,
        is_saved: bool,
    ) -> None:
        served = store.discovery.listable if store.discovery else {}
        # By group and kind, for those that are judged: its names, and its reads by namespace.
        self._kinds: dict[tuple[str, str], ApiResource] = {}
        self._watches: dict[tuple[str, str], dict[str, list[WatchHealth]]] = {}
        for watch in (each for each in watches if each.judged):
            resource, key = watch.stream.resource, (watch.stream.resource.group, watch.stream.kind)
            kind = served.get(key) or ApiResource.assumed(*key, watch.stream.plural)
            self._kinds[key] = kind._replace(short_names=kind.short_names + resource.aliases)
            self._watches.setdefault(key, {}).setdefault(watch.stream.namespace, []).append(watch)
        # By group and kind, then name, then namespace.
        self._rows: dict[tuple[str, str], dict[str, dict[str, JudgedObject]]] = {}
        for row in rows:
            namesakes = self._rows.setdefault((row.group, row.api_kind), {}).setdefault(
                row.name, {}
            )
            other = namesakes.get(row.namespace)
            namesakes[row.namespace] = _merged(row, other) if other else row
        self._served = store.discovery if not is_saved else None
        self._called: dict[str, list[ApiResource]] = {}

    def kinds(self, target: Target) -> list[ApiResource]:
        if target.group is not None:
            return list(filter(None, [self._kinds.get((target.group, target.kind))]))
        if target.kind not in self._called:
            chosen = {(each.group, each.kind) for each in self._as_kubectl_reads(target.kind)}
            self._called[target.kind] = [
                kind
                for key, kind in self._kinds.items()
                if kind.is_called(target.kind) and (key in chosen or not chosen)
            ]
        return self._called[target.kind]

    def resolved(self, typed: Sequence[Target]) -> tuple[list[Target], list[str]]:
        """With each word after a kind taken for a name or for another kind, and any doubts."""
        targets: list[Target] = []
        doubts, with_names = [], set[Target]()
        for target in typed:
            as_names = [Target(kind, target.kind) for kind in target.follows]
            kinds = self._as_kubectl_reads(target.kind) or self.kinds(target)
            if as_names and (any(map(self.rows, as_names)) or not kinds):
                targets += as_names
                with_names.update(map(Target, target.follows))
                continue
            targets.append(replace(target, follows=()))
            if as_names and any(target.kind.lower() == kind.kind.lower() for kind in kinds):
                doubts.append(f"{as_names[0]} was not found, so {target.kind} is taken for a kind")
        targets = [each for each in dict.fromkeys(targets) if each not in with_names]
        return targets, [*doubts, *filter(None, map(self._ambiguity, {t.kind: 0 for t in targets}))]

    def _as_kubectl_reads(self, text: str) -> list[ApiResource]:
        return self._served.called(text) if self._served else []

    def _ambiguity(self, text: str) -> str:
        chosen = self._as_kubectl_reads(text)
        served = self._served.listable.values() if self._served and len(chosen) == 1 else ()
        others = [
            qualified(k.name, k.group) for k in served if k.is_called(text) and k not in chosen
        ]
        if not (others and chosen[0].group):  # Nobody who types `pods` means those of the metrics.
            return ""
        taken = qualified(chosen[0].name, chosen[0].group)
        return f"{text} is taken for {taken}, as kubectl takes it, and not for {', '.join(others)}"

    def watches(self, target: Target) -> list[WatchHealth]:
        """Those of its kinds that cover its namespace."""
        found: list[WatchHealth] = []
        for kind in self.kinds(target):
            by_namespace = self._watches[kind.group, kind.kind]
            for namespace in {"", target.namespace} if target.namespace else by_namespace:
                found += by_namespace.get(namespace, ())
        return found

    def rows(self, target: Target) -> list[JudgedObject]:
        found: list[JudgedObject] = []
        for kind in self.kinds(target):
            by_name = self._rows.get((kind.group, kind.kind), {})
            for namesakes in [by_name.get(target.name, {})] if target.name else by_name.values():
                places = {"", target.namespace} if target.namespace else namesakes
                found += [namesakes[place] for place in places if place in namesakes]
        return found


def _merged(one: JudgedObject, other: JudgedObject) -> JudgedObject:
    """An operator's workload is its system's, but only its row as a core kind knows of its pods."""
    own, core = (one, other) if one.kind == one.api_kind else (other, one)
    verdict = core.verdict
    if core.kind == core.api_kind or verdict.state is State.CONVERGED:
        return own
    if own.verdict.reason == "ControllerDown":
        cause = f"; {verdict.detail}" if verdict.state is State.FAILED else ""
        verdict = msgspec.structs.replace(own.verdict, detail=own.verdict.detail + cause)
    return own._replace(verdict=verdict, final=core.final)

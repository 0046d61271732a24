"""What `check` was asked about: names, kinds, manifests and a label selector."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exporter.check.comparison import IgnoredPath
from exporter.check.targets import Target
from exporter.dumps.manifests import Manifest
from exporter.kube.selectors import Selector
from exporter.live import Config
from exporter.live.plan import is_in_scope
from exporter.model import NAMESPACES, Resource, Settings, qualified
from exporter.model.discovery import ApiResource
from exporter.model.settings import DECLARED, EXCLUDED, IS_GATE, NAMED, Declared
from exporter.store import Store
from exporter.systems import SYSTEMS, custom
from exporter.systems.custom.kind_selection import SECRETS


@dataclass(frozen=True)
class Selection:
    typed: Sequence[Target] = ()
    manifests: Sequence[Manifest] = ()
    selector: Selector | None = None
    ignored_paths: Sequence[IgnoredPath] = ()
    # For a manifest that names none. "" is any.
    default_namespace: str = "default"

    @property
    def is_gate(self) -> bool:
        """Whether it asks about some objects, and not about a whole cluster."""
        return bool(self.typed or self.manifests)

    @property
    def label_keys(self) -> tuple[str, ...]:
        return self.selector.keys if self.selector else ()

    def selects(self, labels: dict[str, Any] | None) -> bool:
        return not self.selector or self.selector.matches(labels or {})

    @cached_property
    def declared(self) -> dict[Target, Manifest]:
        """Of two manifests for one object the later counts, as it does for kubectl."""
        return {
            Target(m.kind, m.name, m.namespace or self.default_namespace, m.group): m
            for m in self.manifests
            if not m.is_hook
        }

    def applied_to(self, config: Config) -> Config:
        """With the settings that tell the systems what to read."""
        declared = tuple(
            Declared(each.group or "", each.kind, each.namespace, each.name)
            for each in self.declared
            if not _assumed(each).is_among(config.settings[EXCLUDED])
        )
        config = config.adding(IS_GATE, self.is_gate).adding(DECLARED, declared)
        config = config.adding(NAMED, tuple((each.kind, each.name) for each in self.typed))
        if self.typed or not declared:
            return config
        # Only the manifests' namespaces are read, so that Roles there are enough.
        limited = [r for r in _built_in_resources() if r.scope.within is NAMESPACES]
        places = (
            namespace
            for each in declared
            if any(resource.covers(each.group, each.kind) for resource in limited)
            for namespace in ([each.namespace] if each.namespace else config.settings[NAMESPACES])
        )
        return config.adding(NAMESPACES, (*dict.fromkeys(places),) or config.settings[NAMESPACES])

    def wants(
        self, settings: Settings, kind: ApiResource, resource: Resource[Any] | None = None
    ) -> bool:
        """Whether it asks about objects of the kind: any, or those that the resource takes."""
        return any(each.is_of(kind) for each in self.typed) or any(
            not resource or self._is_in_scope(each, resource, settings)
            for each in self._by_kind.get((kind.group, kind.kind), ())
        )

    def targets(self, store: Store, *, is_saved: bool) -> tuple[list[Target], list[str]]:
        """Those of the manifests that are judged, and a warning for each cause of skipping some."""
        targets: list[Target] = []
        skipped: dict[str, Counter[str]] = {}
        for (group, kind), declared in self._by_kind.items():
            why, resources = _why_skipped(declared[0], store, is_saved)
            for each in declared:
                if not why or any(self._is_in_scope(each, r, store.settings) for r in resources):
                    targets.append(each)
                else:
                    skipped.setdefault(why, Counter())[qualified(kind, group)] += 1
        warnings = [
            f"skipped {why}: {', '.join(f'{kind} ({count})' for kind, count in counts.items())}"
            for why, counts in skipped.items()
        ]
        if hooks := [str(Target(m.kind, m.name)) for m in self.manifests if m.is_hook]:
            warnings.append(f"skipped Helm hooks, which may be gone: {', '.join(hooks)}")
        return targets, warnings

    def _is_in_scope(self, target: Target, resource: Resource[Any], settings: Settings) -> bool:
        labels = self.declared[target].labels
        return is_in_scope(resource, target.namespace, target.name, labels, settings)

    @cached_property
    def _by_kind(self) -> dict[tuple[str, str], list[Target]]:
        by_kind: dict[tuple[str, str], list[Target]] = {}
        for each in self.declared:
            by_kind.setdefault((each.group or "", each.kind), []).append(each)
        return by_kind


def _assumed(target: Target) -> ApiResource:
    return ApiResource.assumed(target.group or "", target.kind)


def _built_in_resources() -> list[Resource[Any]]:
    return [resource for system in SYSTEMS.values() for resource in system.reads.judged]


def _why_skipped(target: Target, store: Store, is_saved: bool) -> tuple[str, list[Resource[Any]]]:
    """Why objects of its kind are skipped, or "", and the resources that still judge some."""
    key, running = (target.group or "", target.kind), {system.name for system in store.systems}
    kind = (store.discovery.listable if store.discovery else {}).get(key) or _assumed(target)
    if kind.is_among(store.settings[EXCLUDED]):
        return f"what {EXCLUDED.flag} leaves out", []
    if is_saved and target.is_of(SECRETS):
        return "Secrets, which are never read from files", []
    owners = (n for n, s in SYSTEMS.items() if any(r.covers(*key) for r in s.reads.defining))
    if next(owners, custom.SYSTEM.name) in running:
        return "", []
    judged = (r for name in running & SYSTEMS.keys() for r in SYSTEMS[name].reads.judged)
    return "what --system leaves out", [each for each in judged if each.covers(*key)]

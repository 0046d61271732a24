"""What `check` was asked about: names, kinds, manifests and a label selector."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exporter.check.targets import Target
from exporter.dumps.manifests import Manifest
from exporter.kube.selectors import Selector
from exporter.model import NAMESPACES, Resource, Settings
from exporter.model.discovery import ApiResource
from exporter.model.system import qualified
from exporter.store import Store


@dataclass(frozen=True)
class Selection:
    typed: Sequence[Target] = ()
    manifests: Sequence[Manifest] = ()
    selector: Selector | None = None
    # For a manifest that names none. "" is any.
    default_namespace: str = "default"

    @property
    def is_narrow(self) -> bool:
        return bool(self.typed or self.manifests or self.selector)

    @property
    def narrowing(self) -> Callable[[ApiResource], bool] | None:
        """Tells which kinds have to be read, unless all do."""
        return self._wants if self.typed or self.manifests else None

    @property
    def label_keys(self) -> tuple[str, ...]:
        return self.selector.keys if self.selector else ()

    def is_all_skipped(self, store: Store) -> bool:
        return bool(self.manifests) and not self.targets(store)[0]

    def _wants(self, kind: ApiResource) -> bool:
        is_declared = (kind.group, kind.kind) in self._declared_kinds
        return is_declared or any(kind.is_called(each.kind) for each in self.typed)

    def selects(self, labels: dict[str, Any] | None) -> bool:
        return not self.selector or self.selector.matches(labels or {})

    def namespace_of(self, manifest: Manifest) -> str:
        return manifest.namespace or self.default_namespace

    def targets(self, store: Store) -> tuple[list[Target], list[Manifest]]:
        """And the manifests that are skipped, which can depend on what the cluster serves."""
        targets, skipped = list(self.typed), []
        for each in self.manifests:
            if is_judged(each, self.namespace_of(each), store):
                targets.append(
                    Target(f"{each.kind}.{each.group}", each.name, self.namespace_of(each))
                )
            else:
                skipped.append(each)
        return list(dict.fromkeys(targets)), skipped

    def namespaces(self, store: Store) -> tuple[str, ...]:
        """All that have to be read for the manifests, so that Roles there are enough."""
        fixed = [r for s in store.systems for r in s.judged if r.within is not NAMESPACES]
        limited = (
            each
            for each in self.manifests
            if is_judged(each, self.namespace_of(each), store)
            and not any(resource.covers(each.group, each.kind) for resource in fixed)
        )
        return tuple(dict.fromkeys(map(self.namespace_of, limited)))

    @cached_property
    def _declared_kinds(self) -> set[tuple[str, str]]:
        return {(each.group, each.kind) for each in self.manifests}


def is_judged(manifest: Manifest, namespace: str, store: Store) -> bool:
    served, kind = store.discovery, ApiResource.assumed(manifest.group, manifest.kind)
    resources = [resource for system in store.systems for resource in list(system.judged)]
    if any(_reads(each, manifest, namespace, store.settings) for each in resources):
        return True
    if served and not served.lacks(manifest.group, manifest.kind):
        return False
    if any(system.adopter and system.adopter.awaits(kind) for system in store.systems):
        return True
    # With one of our kinds or groups, what is not served is a slip that kubectl has refused.
    return bool(served and manifest.name) and any(
        manifest.group == each.group
        or manifest.kind in each.kinds
        or (each.group, manifest.kind) in served.listable
        for each in resources
        if served and not each.optional
    )


def _reads(resource: Resource[Any], manifest: Manifest, namespace: str, settings: Settings) -> bool:
    """An operator's own Deployment is judged, and no other."""
    names = resource.object_names(settings)
    return (
        resource.covers(manifest.group, manifest.kind)
        and (not names or manifest.name in names)
        and resource.namespace in ("", namespace)
        and Selector(resource.label_selector(settings)).matches(manifest.labels)
    )


def describe_skipped(manifests: Iterable[Manifest]) -> str:
    names: dict[str, list[str]] = {}
    for each in manifests:
        names.setdefault(qualified(each.kind, each.group), []).append(each.name)
    kinds = (f"{kind} ({len(found)})" for kind, found in names.items())
    return f"skipped manifests that are not judged: {', '.join(kinds)}"

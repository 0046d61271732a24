"""What `check` was asked about: names, kinds, manifests and a label selector."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exporter.check.targets import Target
from exporter.dumps.manifests import Manifest
from exporter.kube.selectors import Selector
from exporter.live.plan import is_in_scope
from exporter.model import NAMESPACES, qualified
from exporter.model.discovery import ApiResource
from exporter.model.system import kind_selectors
from exporter.store import Store


@dataclass(frozen=True)
class Selection:
    typed: Sequence[Target] = ()
    manifests: Sequence[Manifest] = ()
    selector: Selector | None = None
    # For a manifest that names none. "" is any.
    default_namespace: str = "default"

    @property
    def is_gate(self) -> bool:
        """Whether it asks about some objects, and not about a whole cluster."""
        return bool(self.typed or self.manifests)

    @property
    def wanted(self) -> Callable[[ApiResource], bool] | None:
        """Tells which kinds have to be read, unless all do."""
        return self._wants if self.is_gate else None

    @property
    def label_keys(self) -> tuple[str, ...]:
        return self.selector.keys if self.selector else ()

    def selects(self, labels: dict[str, Any] | None) -> bool:
        return not self.selector or self.selector.matches(labels or {})

    def namespace_of(self, manifest: Manifest) -> str:
        return manifest.namespace or self.default_namespace

    def targets(self, store: Store) -> tuple[list[Target], list[Manifest]]:
        """And the manifests that are skipped, which can depend on what the cluster serves."""
        targets, skipped = list(self.typed), []
        unjudged = store.unjudged() if self.manifests else set()
        for each in self.manifests:
            namespace = self.namespace_of(each)
            keys = {(each.kind, each.group, place, each.name) for place in (namespace, "")}
            if is_judged(each, namespace, store) and unjudged.isdisjoint(keys):
                targets.append(Target(f"{each.kind}.{each.group}", each.name, namespace))
            else:
                skipped.append(each)
        return list(dict.fromkeys(targets)), skipped

    def namespaces(self, store: Store) -> tuple[str, ...]:
        """All that have to be read for the manifests, so that Roles there are enough."""
        fixed = [
            r for s in store.systems for r in s.reads.judged if r.scope.within is not NAMESPACES
        ]
        limited = (
            each
            for each in self.manifests
            if is_judged(each, self.namespace_of(each), store)
            and not any(resource.covers(each.group, each.kind) for resource in fixed)
        )
        return tuple(dict.fromkeys(map(self.namespace_of, limited)))

    def _wants(self, kind: ApiResource) -> bool:
        is_declared = (kind.group, kind.kind) in self._declared_kinds
        return is_declared or any(kind.is_called(each.kind) for each in self.typed)

    @cached_property
    def _declared_kinds(self) -> set[tuple[str, str]]:
        return {(each.group, each.kind) for each in self.manifests}


def is_judged(manifest: Manifest, namespace: str, store: Store) -> bool:
    """Of Deployments, only those are that carry an operator's labels."""
    served, (_, group, kind, _, name, labels) = store.discovery, manifest
    resources = [resource for system in store.systems for resource in list(system.reads.judged)]
    if any(
        each.covers(group, kind) and is_in_scope(each, namespace, name, labels, store.settings)
        for each in resources
    ):
        return True
    if served and not served.lacks(group, kind):
        return False
    if any(each.awaits(ApiResource.assumed(group, kind)) for each in kind_selectors(store.systems)):
        return True
    # With one of our kinds or groups, what is not served is a slip that kubectl has refused.
    return bool(name) and any(
        group == each.group or kind in each.kinds or (each.group, kind) in served.listable
        for each in resources
        if served and not each.check
    )


def describe_skipped(manifests: Iterable[Manifest]) -> str:
    counts = Counter(qualified(each.kind, each.group) for each in manifests)
    kinds = (f"{kind} ({count})" for kind, count in counts.items())
    return f"skipped manifests that are not judged: {', '.join(kinds)}"

"""What a rule reads of other objects: the facts that their own rules give of them."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Protocol

import msgspec

from exporter.model import Need, Object, Resource, View, by_path, qualified, seconds
from exporter.systems.custom.objects import CustomObject, Plain


class Sources(Protocol):
    def source(self, view: View, group: str, kind: str, namespace: str, name: str) -> "Source":
        """Where such an object is read. "" is for any namespace or name."""


class Source(msgspec.Struct, frozen=True):
    # None for a kind that is not known to be served.
    resource: Resource[Any] | None = None
    # The namespace, or "" if the kind is cluster-scoped.
    namespace: str = ""


class Lookups:
    def __init__(
        self, view: View, sources: Sources, group: str, down: Callable[[str], Sequence[Need]]
    ) -> None:
        """`group` is that of a kind that names none. `down` gives an operator's dead workloads."""
        self.view = view
        # The kinds of which saved files show nothing.
        self.unsaved: set[str] = set()
        self._sources = sources
        self._group = group
        self._down = down

    def get(self, kind: str, namespace: str, name: str) -> Plain:
        found = self._find(self._source(kind, namespace, name), name) if name else None
        return _facts(found) if found else {}

    def missing(self, kind: str, namespace: str, name: str) -> bool:
        """Only a list that succeeded, or discovery, shows that."""
        if not (kind and name):
            return False
        view, source = self.view, self._source(kind, namespace, name)
        if not source.resource:
            served = view.discovery()
            return bool(served and served.lacks(*_group_and_kind(kind, self._group)))
        is_known = view.readable(source.resource, source.namespace, name) and view.was_listed(
            source.resource, source.namespace
        )
        return (is_known or not view.served(source.resource)) and not self._find(source, name)

    def newest(self, kind: str, namespace: str, fact: str, value: str) -> Plain:
        return self._derived(_newest, kind, namespace, fact, value) or {}

    def count(self, kind: str, namespace: str, fact: str, value: str) -> int:
        return self._derived(_count, kind, namespace, fact, value) or 0

    def refs(self, kind: str, namespace: str, fact: str, value: str) -> list[str]:
        paths = self._derived(_paths, kind, namespace, fact, value) or ()
        return [as_reference(kind, self._group, *path) for path in paths]

    def workload(self, name: str) -> list[str]:
        return [as_reference(each.kind, *each[1:4]) for each in self._down(name)]

    def _derived(self, derive: Callable[..., Any], kind: str, namespace: str, *fact: str) -> Any:
        source = self._source(kind, namespace, "") if fact[1] else Source()
        if not source.resource:
            return None
        return self.view.shared(derive, source.resource, source.namespace, *fact)

    def _source(self, kind: str, namespace: str, name: str) -> Source:
        group, kind = _group_and_kind(kind, self._group)
        source = self._sources.source(self.view, group, kind, namespace, name)
        is_read = source.resource and self.view.readable(source.resource, source.namespace, name)
        if not is_read and not self.view.discovery():
            self.unsaved.add(qualified(kind, group))
        return source

    def _find(self, source: Source, name: str) -> Object | None:
        if not source.resource:
            return None
        return next(iter(self.view.find(source.resource, by_path, (source.namespace, name))), None)


def as_reference(kind: str, own_group: str, namespace: str, name: str) -> str:
    group, kind = _group_and_kind(kind, own_group)
    return f"{kind}.{group}/{namespace}/{name}"


def needs_of(references: Sequence[str], *, as_step: bool = False) -> list[Need]:
    """A rule need not know whether what it names is cluster-scoped, so both are offered."""
    needs = []
    for reference in references:
        kind, namespace, name = [*reference.split("/", 2), "", ""][:3]
        group, kind = _group_and_kind(kind, "")
        needs += [Need(kind, group, each, name, as_step) for each in dict.fromkeys((namespace, ""))]
    return needs


def _group_and_kind(text: str, own_group: str) -> tuple[str, str]:
    kind, dot, group = text.partition(".")
    return group if dot else own_group, kind


def _facts(subject: Object) -> Plain:
    metadata, created = subject.metadata, subject.metadata.creation_timestamp
    own = subject.facts if isinstance(subject, CustomObject) else b""
    return {
        "kind": subject.kind,
        "name": metadata.name,
        "namespace": metadata.namespace,
        "order": seconds(created) if created else 0,
        **(msgspec.json.decode(own) if own else {}),
    }


@cache
def _by_fact(fact: str) -> Callable[[Object], list[tuple[str, Any]]]:
    def index(subject: Object) -> list[tuple[str, Any]]:
        value = _facts(subject).get(fact)
        return [(subject.metadata.namespace, value)] if value else []

    return index


def _having(
    view: View, resource: Resource[Any], namespace: str, fact: str, value: str
) -> list[Object]:
    index = _by_fact(fact)
    places = [namespace] if namespace else {place for place, _ in view.keys(resource, index)}
    return [each for place in places for each in view.find(resource, index, (place, value))]


def _newest(view: View, *which: Any) -> Plain | None:
    found = map(_facts, _having(view, *which))
    return max(found, key=lambda each: (each["order"], each["name"]), default=None)


def _count(view: View, *which: Any) -> int:
    return len(_having(view, *which))


def _paths(view: View, *which: Any) -> list[tuple[str, str]]:
    return sorted(by_path(each)[0] for each in _having(view, *which))

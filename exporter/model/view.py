"""How a verdict reads anything but its own object."""

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Any, Protocol, TypeVar

from exporter.model.discovery import ServedResources
from exporter.model.resources import Resource
from exporter.model.settings import Settings
from exporter.model.shapes import Object

T = TypeVar("T")
ObjectT = TypeVar("ObjectT", bound=Object)
KeyT = TypeVar("KeyT", bound=Hashable)


class View(Protocol):
    """The rest of a system's objects, for joins.

    Every read is recorded, and a verdict is made again only when something it read has changed.
    """

    @property
    def settings(self) -> Settings: ...

    @property
    def is_dated(self) -> bool:
        """False for saved files with no time of their own, whose objects may be long outdated."""

    def served(self, resource: Resource[Any]) -> bool:
        """False only when discovery has shown that the cluster has no such resource."""

    def readable(self, resource: Resource[Any], namespace: str = "", name: str = "") -> bool:
        """Whether it is known, so that an object which is not there is truly missing.

        A verdict that asks this needs the resource's check. For a resource that is read by
        reference, asking is what has it read, and only there does `name` count.
        """

    def was_listed(self, resource: Resource[Any], namespace: str = "") -> bool:
        """As `readable`, but only for the answer to a list, and not for what a file holds."""

    def is_unread(self, resource: Resource[Any]) -> bool:
        """Whether its check lacks it, and is neither waived nor optional."""

    def readable_kind(self, resource: Resource[Any], kind: str) -> bool:
        """As `readable`, for one kind of a resource that has many."""

    def discovery(self) -> ServedResources | None:
        """Everything that the cluster serves, or None for a dump that does not say."""

    def has_passed(self, moment: int) -> bool:
        """Whether that time has come. If not, the verdict is made again when it does."""

    def all(self, resource: Resource[ObjectT]) -> Collection[ObjectT]: ...

    def find(
        self, resource: Resource[ObjectT], index: Callable[[ObjectT], Iterable[KeyT]], key: KeyT
    ) -> Collection[ObjectT]:
        """The objects for which `index`, a module-level function, gives `key`; in no order."""

    def has_one(
        self, resource: Resource[ObjectT], index: Callable[[ObjectT], Iterable[KeyT]], key: KeyT
    ) -> bool:
        """Whether `find` would give exactly one. The reader runs again only when a yes changes,
        so after a no it must use a way that is right for any number."""

    def keys(
        self, resource: Resource[ObjectT], index: Callable[[ObjectT], Iterable[KeyT]]
    ) -> Collection[KeyT]: ...

    def shared(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """`derive(view, *arguments)`, made once for all readers.

        They are judged again when the result changes, not whenever its inputs do.
        """

    def once(self, function: Callable[[ObjectT], T], subject: ObjectT) -> T:
        """`function(subject)`, where many readers would otherwise each go through one object."""


def by_name(subject: Object) -> tuple[str]:
    return (subject.metadata.name,)


def by_namespace(subject: Object) -> tuple[str]:
    return (subject.metadata.namespace,)


def by_path(subject: Object) -> tuple[tuple[str, str]]:
    return ((subject.metadata.namespace, subject.metadata.name),)


def by_uid(subject: Object) -> tuple[str]:
    return (subject.metadata.uid,)


def by_owner(subject: Object) -> list[tuple[str, str]]:
    """With its own namespace, since anyone can name another namespace's object as an owner."""
    metadata = subject.metadata
    return [(metadata.namespace, owner.uid) for owner in metadata.owner_references]

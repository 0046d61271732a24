"""What a system reads: the kinds, where, and which check needs them."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from exporter.model.discovery import ApiResource
from exporter.model.settings import (
    CHOSEN_SYSTEMS,
    EXCLUDED,
    IS_GATE,
    KINDS,
    NAMESPACES,
    SKIP,
    Declared,
    Option,
    Settings,
)
from exporter.model.shapes import Object

ObjectT = TypeVar("ObjectT", bound=Object)
FieldPath: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Scope:
    """Which objects of a kind to read. By default, all."""

    # The flag that gives its namespaces, or else fixed ones.
    within: Option[str] | Option[tuple[str, ...]] | None = None
    fixed: tuple[str, ...] = ()
    # The flag that gives its label selector, and more requirements that follow from other flags.
    selector: Option[str] | None = None
    narrowed: Callable[[Settings], str] | None = None
    # The only names to read, unless a label selector is given.
    names: tuple[str, ...] = ()
    # A flag that makes reading it needless.
    unless: Option[Any] | None = None

    def label_selector(self, settings: Settings) -> str:
        given = settings[self.selector] if self.selector else ""
        return ",".join(filter(None, (given, self.narrowed(settings) if self.narrowed else "")))

    def object_names(self, settings: Settings) -> tuple[str, ...]:
        return () if self.label_selector(settings) else self.names

    def namespaces(self, settings: Settings) -> tuple[str, ...]:
        """Where to read it. The one name "" stands for the whole cluster."""
        chosen: str | tuple[str, ...] = self.fixed
        if self.within:
            within: Option[Any] = self.within
            chosen = settings[within]
        return (chosen,) if isinstance(chosen, str) else tuple(dict.fromkeys(chosen)) or ("",)


class NeededBy(Enum):
    # The objects whose verdicts ask the view whether the resource is readable.
    READERS = auto()
    # Every object of the system in a namespace where the resource is read, or anywhere.
    NAMESPACE = auto()
    SYSTEM = auto()


@dataclass(frozen=True)
class Check:
    """A test that needs more than the operator's own objects, and that a user may waive.

    While its resource cannot be read, no object that needs it is converged.
    """

    # It begins a sentence that goes on with "was not tested".
    subject: str
    # The values of --skip that waive it. Messages suggest the first, or else --exclude-kind.
    words: tuple[str, ...]
    needed_by: NeededBy = NeededBy.READERS
    # Whether it counts as waived where it is forbidden, or the settings of which any says so.
    optional: bool | tuple[Option[Any], ...] | Callable[[Settings], bool] = False
    # Whether an object that needs it is not converged even then. Only the read is no problem.
    binds: bool = False

    def is_waived(self, settings: Settings) -> bool:
        return any(word in settings[SKIP] for word in self.words)

    def waiver(self, settings: Settings) -> str:
        """The flag that waived it."""
        return f"--skip {self.words[0]}" if self.is_waived(settings) else EXCLUDED.flag

    def way_out(self, resource_name: str) -> str:
        return f"--skip {self.words[0]}" if self.words else f"{EXCLUDED.flag} {resource_name}"

    def is_optional(self, settings: Settings) -> bool:
        optional = self.optional
        if callable(optional):
            return optional(settings)
        return optional if isinstance(optional, bool) else any(settings[each] for each in optional)


def unless_asked_for(system: str, kind: ApiResource, words: tuple[str, ...] = ()) -> Check:
    """For a kind that is judged by default. If it is forbidden, it is only "not covered"."""

    def is_optional(settings: Settings) -> bool:
        is_named = system in settings[CHOSEN_SYSTEMS] or kind.is_among(settings[KINDS])
        return not (is_named or settings[IS_GATE])

    return Check(f"any {kind.kind}", words, optional=is_optional)


class Reducer(Protocol):
    """Reads a kind that has no shape, and keeps only what it makes of each object."""

    @property
    def fields(self) -> Collection[FieldPath]:
        """All that it reads. A path goes through lists, and ends in a value that is read whole."""

    @property
    def needs_all_fields(self) -> bool:
        """Whether a dump that lacks some cannot be used. A later release may read more."""

    def project(self, plain: dict[str, Any]) -> dict[str, Any]:
        """What a dump saves of an object."""

    def reduce(self, subject: Object, plain: dict[str, Any]) -> Object: ...


@dataclass(frozen=True, eq=False)
class Resource(Generic[ObjectT]):
    """Kinds of one API group that share a shape."""

    group: str
    # Kind -> plural, or empty for every kind in the group. The plurals only spell RBAC rules and
    # kubectl commands: what to watch comes from discovery.
    kinds: Mapping[str, str]
    shape: type[ObjectT]
    scope: Scope = Scope()
    # None for a resource without which the system cannot be judged.
    check: Check | None = None
    # Short names and categories, for saved files that hold no discovery.
    aliases: tuple[str, ...] = ()
    # Whether a change to one brings a new kind, so that discovery should look at once.
    triggers_discovery: bool = False
    reducer: Reducer | None = None
    # The version to read, if not the one that the cluster prefers.
    version: str = ""
    # Whether a gate reads it only in the namespaces for which a verdict has asked.
    on_demand: bool = False
    # Whether it is never read but where some verdict refers to it now.
    by_reference: bool = False
    # The field manager that changes `spec.replicas` by itself, and not through `scale`.
    scaled_by: str = ""

    def covers(self, group: str, kind: str) -> bool:
        return group == self.group and (not self.kinds or kind in self.kinds)

    def assumed_kinds(self) -> list[ApiResource]:
        return [
            ApiResource.assumed(self.group, kind, plural)._replace(short_names=self.aliases)
            for kind, plural in self.kinds.items()
        ]


class DryRunReply(Object, frozen=True):
    """What the API server answered to a dry run, with the namespace that it was sent to."""

    code: int = 0
    message: str = ""


class DryRunPlan(NamedTuple):
    """Where to send a dry run. It is sent again whenever this changes."""

    # The first in which it is permitted is used. With none, nothing is sent.
    namespaces: tuple[str, ...]
    # Whatever the reply depends on.
    depends_on: Hashable = None
    # Whether to send it more often, since the last reply showed a fault.
    is_urgent: bool = False


class Demand(NamedTuple):
    """A place where a verdict has asked for a resource that is read on demand."""

    group: str
    kind: str
    namespace: str


class Reference(NamedTuple):
    """What a verdict has asked for, of a resource that is read by reference. "" is for any."""

    resource: Resource[Any]
    namespace: str
    name: str

    @property
    def covering_places(self) -> set[tuple[str, str]]:
        """The namespaces and names of the lists that would show it."""
        return {(namespace, name) for namespace in ("", self.namespace) for name in ("", self.name)}


class Unread(Enum):
    """Why a check lacks its resource."""

    WAIVED = auto()
    FORBIDDEN = auto()
    NEVER_LISTED = auto()


class Stream(NamedTuple):
    """One list of a resource's objects."""

    resource: Resource[Any]
    kind: str
    plural: str
    # "" for the whole cluster.
    namespace: str = ""
    # "" for objects of any name.
    name: str = ""
    # Whether it is only the objects that a file happens to hold, and no list's answer.
    is_inferred: bool = False

    @property
    def resource_name(self) -> str:
        return qualified(self.plural, self.resource.group)

    @property
    def description(self) -> str:
        if self.resource.shape is DryRunReply:
            return f"the dry run of {self.resource_name}/{self.name}"
        return qualified(self.plural, self.resource.group, self.namespace)

    def is_skipped(self, unread: Unread | None, settings: Settings) -> bool:
        """Whether verdicts stand without it."""
        check = self.resource.check
        is_excused = unread is Unread.FORBIDDEN and check and check.is_optional(settings)
        return unread is Unread.WAIVED or bool(is_excused)


def is_refusal(fault: str) -> bool:
    """Whether the text of a failed request, which is all that a dump holds of it, is a 403."""
    return fault.startswith("403 ") or "the API server answered 403" in fault


def qualified(plural: str, group: str, namespace: str = "") -> str:
    """A resource as kubectl spells it and, for a message, where it is read."""
    return ".".join(filter(None, (plural, group))) + (f" in {namespace}" if namespace else "")


def scopes_of(declared: Iterable[Declared], settings: Settings) -> dict[tuple[str, str], Scope]:
    """For each group and kind, the least that has to be read, so that Roles there are enough."""
    by_kind: dict[tuple[str, str], list[Declared]] = {}
    for each in declared:
        by_kind.setdefault((each.group, each.kind), []).append(each)
    scopes = {}
    for key, objects in by_kind.items():
        places = ((each.namespace,) if each.namespace else settings[NAMESPACES] for each in objects)
        names = {each.name for each in objects}
        scopes[key] = Scope(
            fixed=tuple(sorted({namespace for each in places for namespace in each})),
            names=tuple(names) if len(names) == 1 else (),
        )
    return scopes

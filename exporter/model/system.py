"""The interface between a system and everything else."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar

from exporter.model.discovery import ApiResource, ServedResources
from exporter.model.families import Family
from exporter.model.shapes import Object
from exporter.model.troubleshooting import Troubleshooting
from exporter.model.verdicts import Judgement, Summary

T = TypeVar("T")
ObjectT = TypeVar("ObjectT", bound=Object)
KeyT = TypeVar("KeyT", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    """A command-line flag that a system declares. A tuple as default makes it repeatable."""

    flag: str
    default: T
    help: str
    syntax: Literal["switch", "namespace", "selector", "text", "file"]
    # Whether it only makes sense while judging a live cluster, and so not for dumps.
    live_only: bool = False


NAMESPACES = Option[tuple[str, ...]](
    "--namespace",
    (),
    "Read namespaced objects here alone; repeatable. Cluster-wide systems ignore it.",
    "namespace",
)


# The kinds that `check` was given, each with an object's name or "". It is no flag.
NAMED = Option[tuple[tuple[str, str], ...]]("KIND/NAME", (), "", "text")
# The resources that the systems declare and judge. It is no flag either.
DECLARED: "Option[tuple[Resource[Any], ...]]" = Option("declared", (), "", "text")


class SettingsError(Exception):
    """A flag's value, or the file that it names, cannot be used."""


class Settings:
    def __init__(self, given: Mapping[Option[Any], object] | None = None) -> None:
        self._given: Mapping[Option[Any], Any] = given or {}
        self._loaded: dict[Hashable, Any] = {}

    def __getitem__(self, option: Option[T]) -> T:
        value: T = self._given.get(option, option.default)
        return value

    def adding(self, option: Option[T], value: T) -> "Settings":
        more = Settings({**self._given, option: value})
        more._loaded = self._loaded
        return more

    def loaded(self, option: Option[KeyT], load: Callable[[KeyT], T]) -> T:
        """`load` of the option's value, once for all stores, since a pipe can be read only once."""
        key = (load, self[option])
        if key not in self._loaded:
            self._loaded[key] = load(self[option])
        result: T = self._loaded[key]
        return result


@dataclass(frozen=True, eq=False)
class Resource(Generic[ObjectT]):
    """Kinds of one API group that share a shape."""

    group: str
    # Kind -> plural, or empty for every kind in the group. The plurals only spell RBAC rules and
    # kubectl commands: what to watch comes from discovery.
    kinds: Mapping[str, str]
    shape: type[ObjectT]
    # The flags that give its namespaces, its label selector, and a switch not to read it.
    within: Option[str] | Option[tuple[str, ...]] | None = None
    selector: Option[str] | None = None
    unless: Option[bool] | None = None
    # Whether a change to one brings a new kind, so that discovery should look at once.
    triggers_discovery: bool = False
    # An object with a `fault` is `unknown`, and its verdict function is not called. Set this for
    # a function that can say more of such an object, and that calls `unreadable` itself.
    judge_unreadable: bool = False
    # For an optional read: the checks that are skipped while it is forbidden or down. Such a read
    # raises no page and fails no `check`. Every resource that is added after a release is one.
    optional_for: str = ""
    # Whether to ask for metadata alone, where bodies are large or may hold secrets.
    metadata_only: bool = False
    # A fixed namespace, and the only names to read unless a label selector is given.
    namespace: str = ""
    names: tuple[str, ...] = ()
    # If set, nothing is listed. An empty object with the one name in `names` is applied as a dry
    # run, and the shape is `DryRunReply`.
    dry_run: bool = False
    # Gives more label requirements, which follow from other flags than its selector.
    narrowed: Callable[[Settings], str] | None = None
    # Short names and categories, for saved files that hold no discovery.
    aliases: tuple[str, ...] = ()
    # Makes the object to keep from the decoded metadata and the whole of the plain JSON.
    reduce: Callable[[Object, dict[str, Any]], ObjectT] | None = None

    @property
    def optional(self) -> bool:
        return bool(self.optional_for)

    def covers(self, group: str, kind: str) -> bool:
        return group == self.group and (not self.kinds or kind in self.kinds)

    def assumed_kinds(self) -> list[ApiResource]:
        return [
            ApiResource.assumed(self.group, kind, plural)._replace(short_names=self.aliases)
            for kind, plural in self.kinds.items()
        ]

    def label_selector(self, settings: Settings) -> str:
        given = settings[self.selector] if self.selector else ""
        return ",".join(filter(None, (given, self.narrowed(settings) if self.narrowed else "")))

    def object_names(self, settings: Settings) -> tuple[str, ...]:
        return () if self.label_selector(settings) else self.names

    def namespaces(self, settings: Settings) -> tuple[str, ...]:
        """Where to read it. The one name "" stands for the whole cluster."""
        chosen: str | tuple[str, ...] = self.namespace
        if self.within:
            within: Option[Any] = self.within
            chosen = settings[within]
        return (chosen,) if isinstance(chosen, str) else tuple(dict.fromkeys(chosen)) or ("",)


class View(Protocol):
    """The rest of a system's objects, for joins.

    Every read is recorded, and a verdict is made again only when something it read has changed.
    """

    @property
    def settings(self) -> Settings: ...

    def served(self, resource: Resource[Any]) -> bool:
        """False only when discovery has shown that the cluster has no such resource."""

    def readable(self, resource: Resource[Any], namespace: str = "") -> bool:
        """Whether it was listed, so that an object which is not there is truly missing."""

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

    def keys(
        self, resource: Resource[ObjectT], index: Callable[[ObjectT], Iterable[KeyT]]
    ) -> Collection[KeyT]: ...

    def shared(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """`derive(view, *arguments)`, made once for all readers.

        They are judged again when the result changes, not whenever its inputs do.
        """

    def once(self, function: Callable[[ObjectT], T], subject: ObjectT) -> T:
        """`function(subject)`, where many readers would otherwise each go through one object."""


class Adopter(Protocol):
    """Chooses a system's kinds at run time, and adds a resource for each to its `judged`."""

    def reads_group(self, group: str) -> bool:
        """Whether the group may hold a kind that it wants."""

    def needs_group(self, group: str) -> bool:
        """Whether discovery counts as down while the group cannot be read."""

    def awaits(self, kind: ApiResource) -> bool:
        """Whether a flag covers this kind, which is not served yet."""

    def adopt(self, served: ServedResources, wanted: Callable[[ApiResource], bool]) -> list[str]:
        """Gives a warning for each kind that was asked for and cannot be judged."""


Judge: TypeAlias = Callable[[Any, View], Judgement]


def judges(
    resource: Resource[ObjectT], judge: Callable[[ObjectT, View], Judgement]
) -> dict[Resource[Any], Judge]:
    """Pair a resource with its verdict function, so that the type checker sees them fit."""
    return {resource: judge}


@dataclass(frozen=True, eq=False)
class System:
    name: str
    title: str
    judged: Mapping[Resource[Any], Judge]
    families: tuple[Family, ...] = ()
    # Read for joins alone, and only while the system is installed.
    supporting: tuple[Resource[Any], ...] = ()
    options: tuple[Option[Any], ...] = ()
    summarize: Callable[[View], Summary] | None = None
    # The reason that is given for an object that cannot be read.
    unreadable_reason: str = "Unreadable"
    # For a system whose resources depend on its flags: gives the system to run, or None for off.
    build: "Callable[[System, Settings], System | None] | None" = None
    troubleshooting: Troubleshooting = field(default_factory=Troubleshooting)
    # With one, `judged` grows as kinds are discovered, and the `kind` label always has its group.
    adopter: Adopter | None = None

    @property
    def defining(self) -> list[Resource[Any]]:
        """The system counts as installed when the cluster serves any of these."""
        return [resource for resource in self.judged if not resource.optional]

    def kind_label(self, resource: Resource[Any], kind: str) -> str:
        """The kind, with its group added if another judged resource may have the same kind.

        This follows from the declarations alone, so a label never changes as CRDs come and go.
        A kind that is declared by name wins over one that users name, as a constraint's is.
        """
        ambiguous = self.adopter or any(
            kind in other.kinds or not (other.kinds or resource.kinds)
            for other in self.judged
            if other.group != resource.group
        )
        return qualified(kind, resource.group) if ambiguous else kind

    def resources(self, settings: Settings) -> list[Resource[Any]]:
        return [
            resource
            for resource in (*self.judged, *self.supporting)
            if not (resource.unless and settings[resource.unless])
        ]


def qualified(plural: str, group: str, namespace: str = "") -> str:
    """A resource as kubectl spells it and, for a message, where it is read."""
    return ".".join(filter(None, (plural, group))) + (f" in {namespace}" if namespace else "")

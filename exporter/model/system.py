"""The interface between a system and everything else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from exporter.model.discovery import ApiResource, ServedResources
from exporter.model.families import Family
from exporter.model.reasons import Reasons
from exporter.model.resources import Check, DryRunPlan, DryRunReply, Resource, qualified
from exporter.model.settings import Option, Settings
from exporter.model.shapes import Object
from exporter.model.troubleshooting import Troubleshooting
from exporter.model.verdicts import Judgement, Problem, Summary
from exporter.model.view import View

ObjectT = TypeVar("ObjectT", bound=Object)
# None is for an object that is none of the system's, and so gets no verdict.
Judge: TypeAlias = Callable[[Any, View], Judgement | None]


def judges(
    resource: Resource[ObjectT], judge: Callable[[ObjectT, View], Judgement | None]
) -> dict[Resource[Any], Judge]:
    """Pair a resource with its verdict function, so that the type checker sees them fit."""
    return {resource: judge}


@dataclass(frozen=True, eq=False, kw_only=True)
class DryRun(Resource[DryRunReply]):
    """Nothing is listed. An empty object with the scope's one name is applied as a dry run."""

    plan: Callable[[View], DryRunPlan]
    # Where to send it while the lists that `plan` reads are under way.
    first_guess: Callable[[Settings], str]


@dataclass(frozen=True)
class Reads:
    judged: Mapping[Resource[Any], Judge]
    # Read for joins alone, and only while the system is installed.
    supporting: Sequence[Resource[Any]] = ()
    options: tuple[Option[Any], ...] = ()
    # The check of whatever kinds objects themselves name, which are read by reference.
    named_by_objects: Check | None = None

    @property
    def has_references(self) -> bool:
        return bool(self.named_by_objects) or any(each.by_reference for each in self.supporting)

    @property
    def defining(self) -> list[Resource[Any]]:
        """The system counts as installed when the cluster serves any of these."""
        return [resource for resource in self.judged if not resource.check] or [*self.judged]

    @property
    def resources(self) -> list[Resource[Any]]:
        return [*self.judged, *self.supporting]

    def needed(self, settings: Settings) -> list[Resource[Any]]:
        return [r for r in self.resources if not (r.scope.unless and settings[r.scope.unless])]


@dataclass(frozen=True)
class GateRules:
    """What `check` does beside the verdict, for an object that it was given by name or manifest."""

    # What to print when it passes.
    remark: Callable[[Any], str] = lambda _: ""
    # Why a manifest can never take effect in this object, if that is so.
    refusal: Callable[[Any], Problem | None] = lambda _: None
    # Whether one that is deleted during a wait cannot come back.
    is_deletion_final: Callable[[Any], bool] = lambda _: False


@dataclass(frozen=True, eq=False)
class System:
    name: str
    title: str
    reads: Reads
    families: tuple[Family, ...] = ()
    summarize: Callable[[View], Summary] = lambda _: Summary()
    reasons: Reasons = field(default_factory=Reasons)
    troubleshooting: Troubleshooting = field(default_factory=Troubleshooting)
    gate: GateRules = field(default_factory=GateRules)

    def configured(self, settings: Settings, declared: Sequence[Resource[Any]]) -> "System":
        """The system to run with these settings. Raises SettingsError.

        `declared` are the resources that all systems judge.
        """
        return self

    def kind_label(self, resource: Resource[Any], kind: str) -> str:
        """The kind, with its group added if another judged resource may have the same kind.

        This follows from the declarations alone, so a label never changes as CRDs come and go.
        A kind that is declared by name wins over one that users name, as a constraint's is.
        """
        ambiguous = any(
            kind in other.kinds or not (other.kinds or resource.kinds)
            for other in self.reads.judged
            if other.group != resource.group
        )
        return qualified(kind, resource.group) if ambiguous else kind


KIND_NOT_SERVED = "KindNotServed"


class UnmetKinds(NamedTuple):
    """What to say of the kinds that were asked for and cannot be judged."""

    problems: Sequence[Problem] = ()
    warnings: Sequence[str] = ()


class KindSelector(Protocol):
    """Chooses a system's kinds at run time, and adds a resource for each to those it judges."""

    def reads_group(self, group: str) -> bool:
        """Whether the group may hold a kind that it wants."""

    def needs_group(self, group: str) -> bool:
        """Whether discovery counts as down while the group cannot be read."""

    def may_read(self, kind: ApiResource) -> bool:
        """Whether it may want this kind, of which only a file or a manifest tells."""

    def known_kinds(self, group: str) -> list[ApiResource]:
        """Those that it expects in a group, for a dump that listed it and has no discovery."""

    def select(self, served: ServedResources, wanted: Callable[[ApiResource], bool]) -> UnmetKinds:
        """Adds the kinds that are served, asked for and wanted."""

    @property
    def rules(self) -> list[dict[str, Any]]:
        """The user's rules, for a dump to record."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DynamicSystem(System):
    """A system whose kinds come from its flags and from discovery."""

    kinds: KindSelector

    def kind_label(self, resource: Resource[Any], kind: str) -> str:
        """Always with the group, since another group may bring the same kind later."""
        return qualified(kind, resource.group)


def kind_selectors(systems: Sequence[System]) -> list[KindSelector]:
    return [system.kinds for system in systems if isinstance(system, DynamicSystem)]

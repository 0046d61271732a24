"""A rule as a file spells it."""

from typing import Annotated, Literal, TypeAlias

import msgspec

from exporter.model import State

# YAML reads a bare `true` or `1` as a value, which is an expression all the same.
Source: TypeAlias = str | bool | int | float
# It becomes a label's value.
Reason = Annotated[str, msgspec.Meta(pattern="^[A-Z][A-Za-z0-9]{0,62}$")]
Name = Annotated[str, msgspec.Meta(pattern="^[A-Za-z_][A-Za-z0-9_]*$")]
ANY_GROUP = "*"


class _Entry(
    msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True
):
    pass


class WorkloadEntry(_Entry, frozen=True):
    name: str
    selectors: tuple[str, ...]
    kinds: tuple[Literal["Deployment", "StatefulSet", "DaemonSet"], ...] = ("Deployment",)
    # Others may use these labels too, so they count only in the operator's usual namespaces.
    loose_selectors: tuple[str, ...] = ()
    # A selector for the webhook configurations that it serves.
    webhooks: str = ""


class OperatorEntry(_Entry, frozen=True):
    title: str
    version: str = ""
    # Whether the rules were tried on its running controller.
    run: bool = True
    namespaces: tuple[str, ...] = ()
    workloads: tuple[WorkloadEntry, ...] = ()
    # What its objects cannot tell, for the docs.
    blind_spots: str = ""


class RowEntry(_Entry, frozen=True):
    state: State
    reason: Reason
    when: Source = True
    says: str = ""
    message: str | None = None
    final: bool = False


class RuleEntry(_Entry, frozen=True):
    api_version: str
    kind: str = ""
    kinds: tuple[str, ...] = ()
    # Those that cannot be guessed from the kind, for the chart's RBAC.
    plurals: dict[str, str] = {}
    # For any group: how discovery, or without it the object, shows that the rule is for it.
    categories: tuple[str, ...] = ()
    marked_by: tuple[str, ...] = ()

    # A label selector for the objects that are read at all.
    selector: str = ""

    operator: OperatorEntry | None = None
    run_by: tuple[str, ...] = ()

    variables: dict[Name, Source] = {}
    facts: dict[Name, Source] = {}
    compared: tuple[str, ...] = ()
    suspended: Source | None = None
    check_generation: bool = True
    static: bool = False

    rows: tuple[RowEntry, ...] = ()
    in_progress: Source | None = None
    failed: Source | None = None
    degraded: Source | None = None
    current: Source | None = None

    progress: Source | None = None
    message: str | None = None
    normal: Source | None = None
    normal_delays_faults: bool = False
    needs: str | None = None
    step_of: str | None = None
    superseded: Source | None = None

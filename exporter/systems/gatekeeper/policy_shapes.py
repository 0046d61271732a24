"""What is read of Gatekeeper's own kinds."""

import sys
from datetime import datetime
from typing import Any

from msgspec import field

from exporter.model import Count, Keep, Lenient, Metadata, Object, Shape

SYNC_ANNOTATION = "metadata.gatekeeper.sh/requires-sync-data"
_KIND_LABEL = "internal.gatekeeper.sh/constraint-kind"
_NAME_LABELS = tuple(
    f"internal.gatekeeper.sh/{kind}-name"
    for kind in ("constraint", "config", "expansiontemplate", "provider")
)


class Error(Shape, frozen=True):
    message: str = ""
    type: str = ""


class GenerationStatus(Shape, frozen=True):
    """How far the generate pod got with a ValidatingAdmissionPolicy or its binding."""

    enforcement_point: str = "vap.k8s.io"
    state: str = ""
    message: str = ""
    observed_generation: Count = 0


class Entry(Shape, frozen=True):
    """What one pod says of one object, in `status.byPod` or as a PodStatus object's status."""

    id: str = ""
    observed_generation: Count = 0
    errors: tuple[Error, ...] = ()
    enforced: bool = False
    active: bool = False
    enforcement_points_status: tuple[GenerationStatus, ...] = ()
    vap_generation_status: GenerationStatus | None = None
    constraint_uid: str = field(default="", name="constraintUID")
    template_uid: str = field(default="", name="templateUID")
    mutator_uid: str = field(default="", name="mutatorUID")
    config_uid: str = field(default="", name="configUID")
    provider_uid: str = field(default="", name="providerUID")

    @property
    def uid(self) -> str:
        return (
            self.constraint_uid
            or self.template_uid
            or self.mutator_uid
            or self.config_uid
            or self.provider_uid
        )


class PodStatus(Object, frozen=True):
    status: Entry = Entry()
    # Copied from its labels, since thousands of label maps would take megabytes.
    policy_kind: str = field(default="", name="<kind>")
    policy_name: str = field(default="", name="<name>")

    def __post_init__(self) -> None:
        labels = self.metadata.labels or {}
        for key in _NAME_LABELS:
            if key in labels:
                self.keep_only("policy_name", sys.intern(labels[key]))
                self.keep_only("policy_kind", sys.intern(labels.get(_KIND_LABEL, "")))
                break


class Write(Shape, frozen=True):
    time: datetime | None = None


class DatedMetadata(Metadata, frozen=True):
    managed_fields: tuple[Write, ...] = ()


class DatedPodStatus(PodStatus, frozen=True):
    metadata: DatedMetadata = DatedMetadata()


class PolicyStatus(Shape, frozen=True):
    by_pod: tuple[Entry, ...] = ()
    total_violations: Count | None = None
    audit_timestamp: datetime | None = None


class Policy(Object, frozen=True):
    """Any object that Gatekeeper's pods load and report on."""

    status: PolicyStatus = PolicyStatus()


class KindSelector(Shape, frozen=True):
    """In either field, `*` or an empty list selects everything."""

    api_groups: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()


class Match(Shape, frozen=True):
    kinds: tuple[KindSelector, ...] = ()
    scope: str = ""
    source: str = ""
    namespaces: tuple[str, ...] = ()
    excluded_namespaces: tuple[str, ...] = ()


class MutatorMatch(Match, frozen=True):
    """The other fields are only ever compared with another mutator's."""

    name: str = ""
    label_selector: Any = None
    namespace_selector: Any = None

    def __post_init__(self) -> None:
        self.keep_digest("label_selector")
        self.keep_digest("namespace_selector")


class KindSet(Shape, frozen=True):
    """Every combination of these, as in `applyTo`. There is no wildcard."""

    groups: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    # A mutator has these from 3.23 on. An empty list is for CREATE and UPDATE.
    operations: tuple[str, ...] = ()


class GroupVersionKind(Shape, frozen=True):
    group: str = ""
    version: str = ""
    kind: str = ""

    def __str__(self) -> str:
        return f"{self.group}/{self.version} {self.kind}".removeprefix("/")


class EnforcementPoint(Shape, frozen=True):
    name: str = ""


class ScopedAction(Shape, frozen=True):
    action: str = ""
    enforcement_points: tuple[EnforcementPoint, ...] = ()


class ConstraintSpec(Shape, frozen=True):
    enforcement_action: str = ""
    scoped_enforcement_actions: tuple[ScopedAction, ...] = ()
    match: Lenient[Match] = Lenient(Match())


class Constraint(Policy, frozen=True):
    spec: ConstraintSpec = ConstraintSpec()

    def __post_init__(self) -> None:
        self.share("spec")


class ExternalData(Shape, frozen=True):
    provider: str = ""


class Assignment(Shape, frozen=True):
    value: Any = None
    external_data: ExternalData | None = None

    def __post_init__(self) -> None:
        self.keep_digest("value")


class MutatorParameters(Shape, frozen=True):
    assign: Assignment = Assignment()
    path_tests: tuple[Shape, ...] = ()


class MutatorSpec(Shape, frozen=True):
    location: str = ""
    apply_to: Lenient[tuple[KindSet, ...]] = Lenient(())
    match: Lenient[MutatorMatch] = Lenient(MutatorMatch())
    parameters: Lenient[MutatorParameters] = Lenient(MutatorParameters())


class Mutator(Policy, frozen=True):
    spec: MutatorSpec = MutatorSpec()


class ExpansionSpec(Shape, frozen=True):
    apply_to: Lenient[tuple[KindSet, ...]] = Lenient(())
    generated: Lenient[GroupVersionKind] = field(default=Lenient(None), name="generatedGVK")


class Expansion(Policy, frozen=True):
    spec: ExpansionSpec = ExpansionSpec()


class Names(Shape, frozen=True):
    kind: str = ""


class CrdSpec(Shape, frozen=True):
    names: Names = Names()


class Crd(Shape, frozen=True):
    spec: CrdSpec = CrdSpec()


class RegoSource(Shape, frozen=True):
    rego: str = ""
    libs: tuple[str, ...] = ()


class Code(Shape, frozen=True):
    source: RegoSource = RegoSource()


class Target(RegoSource, frozen=True):
    code: tuple[Code, ...] = ()
    operations: tuple[str, ...] = ()


class TemplateSpec(Shape, frozen=True):
    crd: Crd = Crd()
    targets: Lenient[tuple[Target, ...]] = Lenient(())


class Template(Policy, frozen=True):
    keep = Keep(annotations=(SYNC_ANNOTATION,))

    spec: TemplateSpec = TemplateSpec()


class Exclusion(Shape, frozen=True):
    excluded_namespaces: tuple[str, ...] = ()
    processes: tuple[str, ...] = ()


class Sync(Shape, frozen=True):
    sync_only: tuple[GroupVersionKind, ...] = ()


class ConfigSpec(Shape, frozen=True):
    match: Lenient[tuple[Exclusion, ...]] = Lenient(())
    sync: Lenient[Sync] = Lenient(Sync())


class Config(Policy, frozen=True):
    spec: ConfigSpec = ConfigSpec()


class SyncSetSpec(Shape, frozen=True):
    gvks: tuple[GroupVersionKind, ...] = ()


class SyncSet(Object, frozen=True):
    spec: SyncSetSpec = SyncSetSpec()

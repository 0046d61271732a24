"""What is read of admission policies and their bindings. No expression is kept."""

import re

from exporter.kube.admission_rules import Rule
from exporter.kube.selectors import LabelSelector
from exporter.model import Count, Keep, Object, Shape
from exporter.systems.admission.type_warnings import TypeChecking

_READS_PARAMS = re.compile(r"(?<![\w.])params\b")
_GUARDS_PARAMS = re.compile(
    r"params\s*[!=]=\s*null|null\s*[!=]=\s*params|has\(\s*params|params\.\?"
)
# An expression becomes the shortest one of which the rules say the same.
_READING, _GUARDING, _FALSE = "params", "params != null", "false"
_GENERATORS = ("gatekeeper.sh", "kyverno.io")


class Expression(Shape, frozen=True):
    expression: str = ""

    def __post_init__(self) -> None:
        text, kept = self.expression, ""
        if _GUARDS_PARAMS.search(text):
            kept = _GUARDING
        elif _READS_PARAMS.search(text):
            kept = _READING
        self.keep_only("expression", _FALSE if text.strip() == _FALSE else kept)


class Mutation(Shape, frozen=True):
    apply_configuration: Expression = Expression()
    json_patch: Expression = Expression()


class Match(Shape, frozen=True):
    resource_rules: tuple[Rule, ...] = ()
    exclude_resource_rules: tuple[Rule, ...] = ()
    match_policy: str = "Equivalent"
    namespace_selector: LabelSelector = LabelSelector()
    object_selector: LabelSelector = LabelSelector()

    def __post_init__(self) -> None:
        self.share("resource_rules")

    @property
    def is_exact(self) -> bool:
        return self.match_policy == "Exact"


class ParamKind(Shape, frozen=True):
    api_version: str = ""
    kind: str = ""

    def __str__(self) -> str:
        return f"{self.api_version} {self.kind}"


class PolicySpec(Shape, frozen=True):
    match_constraints: Match | None = None
    param_kind: ParamKind | None = None
    failure_policy: str = "Fail"
    match_conditions: tuple[Expression, ...] = ()
    variables: tuple[Expression, ...] = ()
    validations: tuple[Expression, ...] = ()
    mutations: tuple[Mutation, ...] = ()

    def __post_init__(self) -> None:
        for field in ("match_conditions", "variables", "validations", "mutations"):
            self.keep_only(field, tuple(dict.fromkeys(getattr(self, field))))

    @property
    def is_switched_off(self) -> bool:
        return Expression(_FALSE) in self.match_conditions

    @property
    def needs_params(self) -> bool:
        patches = (
            p for each in self.mutations for p in (each.apply_configuration, each.json_patch)
        )
        all_of_them = (*self.match_conditions, *self.variables, *self.validations, *patches)
        texts = {each.expression for each in all_of_them}
        return _READING in texts and _GUARDING not in texts


class PolicyStatus(Shape, frozen=True):
    observed_generation: Count = 0
    type_checking: TypeChecking = TypeChecking()


class Owned(Object, frozen=True):
    keep = Keep(labels=True, owners=True)
    judged_when_unreadable = True

    @property
    def is_generated(self) -> bool:
        """Its engine's own object is judged in its place."""
        groups = (each.api_version.partition("/")[0] for each in self.metadata.owner_references)
        return any(group.endswith(_GENERATORS) for group in groups)


class Policy(Owned, frozen=True):
    spec: PolicySpec = PolicySpec()
    status: PolicyStatus = PolicyStatus()

    @property
    def lacks_spec(self) -> bool:
        """A dump of the first release holds only a policy's metadata."""
        return not (self.spec.match_constraints or self.fault)


class ParamRef(Shape, frozen=True):
    name: str = ""
    namespace: str = ""
    selector: LabelSelector | None = None
    parameter_not_found_action: str = "Deny"


class BindingSpec(Shape, frozen=True):
    policy_name: str = ""
    param_ref: ParamRef | None = None
    match_resources: Match = Match()
    validation_actions: tuple[str, ...] = ()


class Binding(Owned, frozen=True):
    spec: BindingSpec = BindingSpec()

    @property
    def action(self) -> str:
        """The strongest. It is a label's value, so it is never the cluster's own text."""
        if self.kind.startswith("Mutating"):
            return "mutate"
        listed = self.spec.validation_actions
        return next((each.lower() for each in ("Deny", "Warn", "Audit") if each in listed), "none")


class Param(Object, frozen=True):
    keep = Keep(labels=True, metadata_only=True)

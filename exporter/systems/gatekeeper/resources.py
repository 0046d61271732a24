"""What is read of Gatekeeper, and the flags that say where."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from msgspec import field

from exporter.model import Conditions, Count, Object, Option, Resource, Shape

NAMESPACE = Option(
    "--gatekeeper.namespace",
    "",
    "Gatekeeper's namespace. Its Pods and PodStatus objects are then read there alone.",
    "namespace",
)
POD_SELECTOR = Option(
    "--gatekeeper.pod-selector",
    "gatekeeper.sh/operation",
    "Label selector for Gatekeeper's Pods.",
    "selector",
)
WEBHOOK_SELECTOR = Option(
    "--gatekeeper.webhook-selector",
    "gatekeeper.sh/system=yes",
    "Label selector for Gatekeeper's webhook configurations.",
    "selector",
)
AUDIT_ONLY = Option(
    "--gatekeeper.audit-only",
    False,
    "Gatekeeper has no webhook on purpose: judge policies by the audit pods.",
    "switch",
)


class Error(Shape, frozen=True):
    message: str = ""
    type: str = ""


class Entry(Shape, frozen=True):
    """What one pod says of one object, in `status.byPod` or as a PodStatus object's status."""

    id: str = ""
    observed_generation: Count = 0
    errors: tuple[Error, ...] = ()
    enforced: bool = False
    active: bool = False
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


class PolicyStatus(Shape, frozen=True):
    by_pod: tuple[Entry, ...] = ()
    total_violations: Count | None = None
    audit_timestamp: datetime | None = None


class Policy(Object, frozen=True):
    """Any object that Gatekeeper's pods load and report on."""

    status: PolicyStatus = PolicyStatus()


class EnforcementPoint(Shape, frozen=True):
    name: str = ""


class ScopedAction(Shape, frozen=True):
    action: str = ""
    enforcement_points: tuple[EnforcementPoint, ...] = ()


class ConstraintSpec(Shape, frozen=True):
    enforcement_action: str = ""
    scoped_enforcement_actions: tuple[ScopedAction, ...] = ()


class Constraint(Policy, frozen=True):
    spec: ConstraintSpec = ConstraintSpec()


class Names(Shape, frozen=True):
    kind: str = ""


class CrdSpec(Shape, frozen=True):
    names: Names = Names()


class Crd(Shape, frozen=True):
    spec: CrdSpec = CrdSpec()


class TemplateSpec(Shape, frozen=True):
    crd: Crd = Crd()


class Template(Policy, frozen=True):
    spec: TemplateSpec = TemplateSpec()


class Container(Shape, frozen=True):
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()


class PodSpec(Shape, frozen=True):
    containers: tuple[Container, ...] = ()


class Pod(Object, frozen=True):
    spec: PodSpec = PodSpec()
    status: Conditions = Conditions()


class Service(Shape, frozen=True):
    path: str = ""


class ClientConfig(Shape, frozen=True):
    service: Service = Service()
    url: str = ""


class Hook(Shape, frozen=True):
    client_config: ClientConfig = ClientConfig()
    rules: tuple[Shape, ...] = ()


class WebhookConfiguration(Object, frozen=True):
    webhooks: tuple[Hook, ...] = ()


PODS = Resource("", {"Pod": "pods"}, Pod, within=NAMESPACE, selector=POD_SELECTOR)


@dataclass(frozen=True, eq=False)
class Webhook:
    role: str
    path: str
    configurations: Resource[WebhookConfiguration]


def _webhook(role: str, path: str, kind: str) -> Webhook:
    configurations = Resource(
        "admissionregistration.k8s.io",
        {kind: f"{kind.lower()}s"},
        WebhookConfiguration,
        selector=WEBHOOK_SELECTOR,
        unless=AUDIT_ONLY,
    )
    return Webhook(role, path, configurations)


VALIDATING = _webhook("webhook", "/v1/admit", "ValidatingWebhookConfiguration")
MUTATING = _webhook("mutation-webhook", "/v1/mutate", "MutatingWebhookConfiguration")
WEBHOOKS = (VALIDATING, MUTATING)


@dataclass(frozen=True, eq=False)
class Category:
    """Kinds of policy that pods report on in the same way."""

    policies: Resource[Any]
    pod_statuses: Resource[PodStatus]
    webhook: Webhook = VALIDATING
    # The field of an entry that must be true, for the kinds that have one.
    proof: Literal["enforced", "active"] | None = None


def _pod_statuses(prefix: str) -> Resource[PodStatus]:
    kinds = {f"{prefix}PodStatus": f"{prefix.lower()}podstatuses"}
    return Resource("status.gatekeeper.sh", kinds, PodStatus, within=NAMESPACE)


TEMPLATES = Category(
    Resource(
        "templates.gatekeeper.sh",
        {"ConstraintTemplate": "constrainttemplates"},
        Template,
        heralds_kinds=True,
    ),
    _pod_statuses("ConstraintTemplate"),
)
CONSTRAINTS = Category(
    Resource("constraints.gatekeeper.sh", {}, Constraint),
    _pod_statuses("Constraint"),
    proof="enforced",
)
MUTATORS = Category(
    Resource(
        "mutations.gatekeeper.sh",
        {
            "Assign": "assign",
            "AssignMetadata": "assignmetadata",
            "AssignImage": "assignimage",
            "ModifySet": "modifyset",
        },
        Policy,
    ),
    _pod_statuses("Mutator"),
    webhook=MUTATING,
    proof="enforced",
)
EXPANSIONS = Category(
    Resource("expansion.gatekeeper.sh", {"ExpansionTemplate": "expansiontemplate"}, Policy),
    _pod_statuses("ExpansionTemplate"),
)
CONFIGS = Category(
    Resource("config.gatekeeper.sh", {"Config": "configs"}, Policy), _pod_statuses("Config")
)
PROVIDERS = Category(
    Resource("externaldata.gatekeeper.sh", {"Provider": "providers"}, Policy),
    _pod_statuses("Provider"),
    proof="active",
)
CATEGORIES = (TEMPLATES, CONSTRAINTS, MUTATORS, EXPANSIONS, CONFIGS, PROVIDERS)

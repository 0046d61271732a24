"""The resources that are read for Gatekeeper, and the flags that say where."""

from dataclasses import dataclass
from typing import Any, Literal

from exporter.model import DryRunReply, Object, Option, Resource, View
from exporter.systems.gatekeeper.cluster_shapes import (
    AdmissionPolicy,
    Binding,
    Namespace,
    Pod,
    Service,
    WebhookConfiguration,
)
from exporter.systems.gatekeeper.policy_shapes import (
    Config,
    Constraint,
    DatedPodStatus,
    Expansion,
    Mutator,
    PodStatus,
    Policy,
    SyncSet,
    Template,
)

NAMESPACE = Option(
    "--gatekeeper.namespace",
    "",
    "Gatekeeper's namespace. Its workloads, Services and PodStatus objects are read there alone.",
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
    "Label selector for webhook configurations that are Gatekeeper's, whatever Service they name.",
    "selector",
)
AUDIT_ONLY = Option(
    "--gatekeeper.audit-only",
    False,
    "Gatekeeper has no webhook on purpose: judge policies by the audit pods.",
    "switch",
)
PROBE_NAMESPACE = Option(
    "--gatekeeper.probe",
    "",
    "Test the webhook with a dry run in this namespace, which the webhook must cover.",
    "namespace",
    live_only=True,
)

ADMISSION_GROUP = "admissionregistration.k8s.io"

PODS = Resource("", {"Pod": "pods"}, Pod, within=NAMESPACE, selector=POD_SELECTOR)
SERVICES = Resource(
    "",
    {"Service": "services"},
    Service,
    within=NAMESPACE,
    unless=AUDIT_ONLY,
    optional_for="the webhook's Service",
)
NAMESPACE_OBJECTS = Resource(
    "",
    {"Namespace": "namespaces"},
    Namespace,
    unless=AUDIT_ONLY,
    optional_for="the webhook's namespace selector",
    metadata_only=True,
)
ADMISSION_POLICIES = Resource(
    ADMISSION_GROUP,
    {"ValidatingAdmissionPolicy": "validatingadmissionpolicies"},
    AdmissionPolicy,
    optional_for="admission policy bindings",
    metadata_only=True,
)
BINDINGS = Resource(
    ADMISSION_GROUP,
    {"ValidatingAdmissionPolicyBinding": "validatingadmissionpolicybindings"},
    Binding,
    optional_for=ADMISSION_POLICIES.optional_for,
)
SYNC_SETS = Resource(
    "syncset.gatekeeper.sh", {"SyncSet": "syncsets"}, SyncSet, optional_for="synced data"
)
PROBE = Resource(
    "config.gatekeeper.sh",
    {"Config": "configs"},
    DryRunReply,
    within=PROBE_NAMESPACE,
    optional_for="the probe",
    names=("convergence-probe",),
    dry_run=True,
)


@dataclass(frozen=True, eq=False)
class Webhook:
    role: str
    path: str
    configurations: Resource[WebhookConfiguration]


def _webhook(role: str, path: str, kind: str) -> Webhook:
    kinds = {kind: f"{kind.lower()}s"}
    return Webhook(
        role, path, Resource(ADMISSION_GROUP, kinds, WebhookConfiguration, unless=AUDIT_ONLY)
    )


VALIDATING = _webhook("webhook", "/v1/admit", "ValidatingWebhookConfiguration")
MUTATING = _webhook("mutation-webhook", "/v1/mutate", "MutatingWebhookConfiguration")
WEBHOOKS = (VALIDATING, MUTATING)


@dataclass(frozen=True, eq=False)
class Category:
    """Kinds of policy that pods report on in the same way."""

    policies: Resource[Any]
    pod_statuses: Resource[Any]
    webhook: Webhook = VALIDATING
    # The field of an entry that must be true, for the kinds that have one.
    proof: Literal["enforced", "active"] | None = None
    # The flag of Gatekeeper's that can switch the kind off.
    feature_flag: str = ""

    @property
    def status_came_later(self) -> bool:
        """Some releases have these kinds with no status, and later ones can keep an old UID."""
        return self.pod_statuses.shape is DatedPodStatus


def _pod_statuses(prefix: str, shape: type[PodStatus] = PodStatus) -> Resource[Any]:
    kinds = {f"{prefix}PodStatus": f"{prefix.lower()}podstatuses"}
    return Resource("status.gatekeeper.sh", kinds, shape, within=NAMESPACE)


TEMPLATES = Category(
    Resource(
        "templates.gatekeeper.sh",
        {"ConstraintTemplate": "constrainttemplates"},
        Template,
        triggers_discovery=True,
    ),
    _pod_statuses("ConstraintTemplate"),
)
CONSTRAINTS = Category(
    Resource("constraints.gatekeeper.sh", {}, Constraint, aliases=("constraint", "constraints")),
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
        Mutator,
    ),
    _pod_statuses("Mutator"),
    webhook=MUTATING,
    proof="enforced",
)
EXPANSIONS = Category(
    Resource("expansion.gatekeeper.sh", {"ExpansionTemplate": "expansiontemplate"}, Expansion),
    _pod_statuses("ExpansionTemplate", DatedPodStatus),
    feature_flag="enable-generator-resource-expansion",
)
CONFIGS = Category(
    Resource("config.gatekeeper.sh", {"Config": "configs"}, Config),
    _pod_statuses("Config", DatedPodStatus),
)
PROVIDERS = Category(
    Resource("externaldata.gatekeeper.sh", {"Provider": "providers"}, Policy),
    _pod_statuses("Provider", DatedPodStatus),
    proof="active",
    feature_flag="enable-external-data",
)
CATEGORIES = (TEMPLATES, CONSTRAINTS, MUTATORS, EXPANSIONS, CONFIGS, PROVIDERS)


def is_known(view: View, resource: Resource[Any], namespace: str = "") -> bool:
    """Whether an object that is not in the view is certain not to exist."""
    return view.readable(resource, namespace) or not view.served(resource)


def by_name(subject: Object) -> tuple[str]:
    return (subject.metadata.name,)


def by_uid(subject: Object) -> tuple[str]:
    return (subject.metadata.uid,)

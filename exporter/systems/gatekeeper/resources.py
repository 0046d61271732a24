"""The resources that are read for Gatekeeper, and the flags that say where."""

from dataclasses import dataclass
from typing import Any, Literal

from exporter.kube import webhooks
from exporter.kube.namespaces import Namespace
from exporter.kube.placement import operator_workloads, selector_option
from exporter.kube.services import Service
from exporter.kube.webhooks import WebhookConfiguration
from exporter.model import Check, Option, Resource, Scope, Settings, View
from exporter.systems.gatekeeper.cluster_shapes import AdmissionPolicy, Binding, Pod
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
    "The namespace for the probe's dry run. By default, one that the webhook covers.",
    "namespace",
    from_dump="never",
    live_only=True,
)
CONTROLLER_SELECTOR = selector_option("gatekeeper", "gatekeeper.sh/operation")


def _but_an_unused_webhook(settings: Settings) -> str:
    """An install with no webhook may keep that Deployment, scaled to zero."""
    return "gatekeeper.sh/operation!=webhook" if settings[AUDIT_ONLY] else ""


PODS = Resource("", {"Pod": "pods"}, Pod, Scope(NAMESPACE, selector=POD_SELECTOR))
DEPLOYMENTS = operator_workloads(
    {"Deployment": "deployments"},
    Scope(NAMESPACE, selector=CONTROLLER_SELECTOR, narrowed=_but_an_unused_webhook),
)
SERVICES = Resource(
    "",
    {"Service": "services"},
    Service,
    Scope(NAMESPACE, unless=AUDIT_ONLY),
    Check("the webhook's Service", ("services",)),
)
NAMESPACE_OBJECTS = Resource(
    "",
    {"Namespace": "namespaces"},
    Namespace,
    Scope(unless=AUDIT_ONLY),
    Check("the webhook's namespace selector", ("namespaces",)),
)
_BINDING = Check(
    "enforcement through an admission policy",
    ("validatingadmissionpolicybindings", "validatingadmissionpolicies"),
)
ADMISSION_POLICIES = Resource(
    webhooks.GROUP,
    {"ValidatingAdmissionPolicy": "validatingadmissionpolicies"},
    AdmissionPolicy,
    check=_BINDING,
)
BINDINGS = Resource(
    webhooks.GROUP,
    {"ValidatingAdmissionPolicyBinding": "validatingadmissionpolicybindings"},
    Binding,
    check=_BINDING,
)
SYNC_SETS = Resource(
    "syncset.gatekeeper.sh",
    {"SyncSet": "syncsets"},
    SyncSet,
    check=Check("synced data", ("syncsets",)),
)


@dataclass(frozen=True, eq=False)
class Webhook:
    role: str
    path: str
    configurations: Resource[WebhookConfiguration]


def _webhook(role: str, path: str, kind: str) -> Webhook:
    kinds = {kind: f"{kind.lower()}s"}
    return Webhook(
        role, path, Resource(webhooks.GROUP, kinds, WebhookConfiguration, Scope(unless=AUDIT_ONLY))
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
    return Resource("status.gatekeeper.sh", kinds, shape, Scope(NAMESPACE))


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

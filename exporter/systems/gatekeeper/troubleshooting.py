"""A policy's replicas, and what to run for each reason."""

from collections.abc import Iterator
from functools import partial

from exporter.model import (
    Command,
    Explanation,
    Need,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    accepting,
    by_name,
    kubectl,
    related,
)
from exporter.systems.gatekeeper.placement import own_namespace
from exporter.systems.gatekeeper.policy_shapes import Constraint, Policy
from exporter.systems.gatekeeper.reachability import read_reachability
from exporter.systems.gatekeeper.replicas import AUDIT
from exporter.systems.gatekeeper.resources import (
    CATEGORIES,
    CONSTRAINTS,
    POD_SELECTOR,
    TEMPLATES,
    WEBHOOKS,
)
from exporter.systems.gatekeeper.verdict import JudgedPolicy, decide

_HOOKS = "validatingwebhookconfigurations,mutatingwebhookconfigurations"
_CONFIGS = "configs.config.gatekeeper.sh"
_BINDINGS = "validatingadmissionpolicies,validatingadmissionpolicybindings"
# Reasons, and what to look at for them in the whole cluster.
_LOOKS = (
    ("WebhookUnregistered", kubectl("See which hooks exist", "get", _HOOKS, "--show-labels")),
    (
        "WebhookUnreachable NotCovered PartlyCovered",
        kubectl("See the hooks' rules, Service and CA bundle", "get", _HOOKS, "-o", "yaml"),
    ),
    (
        "NotCovered PartlyCovered DataNotSynced Ignored",
        kubectl("See what is excluded and synced", "get", _CONFIGS, "-A", "-o", "yaml"),
    ),
    (
        "DataNotSynced PartlySynced",
        kubectl("See what SyncSets sync", "get", "syncsets.syncset.gatekeeper.sh", "-o", "yaml"),
    ),
    ("MatchesNothing PartlyMatches", kubectl("See which kinds are served", "api-resources")),
    (
        "ProviderMissing",
        kubectl("List the Providers", "get", "providers.externaldata.gatekeeper.sh"),
    ),
    ("NoBinding BindingPending StaleBinding", kubectl("List the bindings", "get", _BINDINGS)),
    ("TemplateMissing", kubectl("List the templates", "get", "constrainttemplates")),
)
# These infer what the author meant, who may have meant otherwise.
_ACCEPTABLE = ("NotCovered", "PartlyCovered", "MatchesNothing", "PartlyMatches")
_BLAMING_PODS = ("UnderEnforced", "NotLoaded", "NotAudited", "TemplateNotCurrent")
_PODS_SUGGESTED = 3
_ENFORCING = (State.CONVERGED, "yes")


def _explain(policy: Object, verdict: Verdict, view: View) -> Explanation:
    category = next((each for each in CATEGORIES if type(policy) is each.policies.shape), None)
    if not (category and isinstance(policy, Policy)) or policy.fault:
        return Explanation()
    judged = decide(policy, category, view)
    commands = list(_commands(policy, verdict.reason, judged, view))
    if verdict.reason in _ACCEPTABLE:
        resource = f"{policy.kind.lower()}.{category.policies.group}"
        commands.append(accepting(policy, resource, verdict.reason))
    replicas = Section("Replicas", ("Pod", "Role", "Enforces it"), _replicas(judged))
    return Explanation([replicas, *_relations(policy, view)], commands)


def _relations(policy: Policy, view: View) -> Iterator[Section]:
    if isinstance(policy, Constraint):
        template = Need("ConstraintTemplate", TEMPLATES.policies.group, "", policy.kind.lower())
        yield related("Its template", [template])
    elif type(policy) is TEMPLATES.policies.shape:
        constraints = sorted(view.all(CONSTRAINTS.policies), key=by_name)
        own = (each for each in constraints if each.kind.lower() == policy.metadata.name)
        yield related("Its constraints", (Need.of(c, CONSTRAINTS.policies.group) for c in own))


def _replicas(judged: JudgedPolicy) -> list[Part]:
    """Gaps first."""
    parts = []
    for role, shortfalls in judged.enforcement.shortfalls.items() if judged.enforcement else ():
        idle = "" if judged.acts_in(role) else "holds it, to no effect"
        for pod, why in shortfalls.items():
            state, text = (State.FAILED, f"no: it {why or idle}") if why or idle else _ENFORCING
            parts.append(Part(state, (pod, role, text)))
    return sorted(parts, key=lambda part: part.state is State.CONVERGED)


def _commands(policy: Policy, reason: str, judged: JudgedPolicy, view: View) -> Iterator[Command]:
    at_home = partial(kubectl, namespace=view.shared(own_namespace) or "gatekeeper-system")
    yield from (command for reasons, command in _LOOKS if reason in reasons.split())
    if reason in ("NoReadyReplicas", "FeatureDisabled", "NoConstraintKind"):
        yield at_home(
            "See Gatekeeper's pods", "describe", "pods", "-l", view.settings[POD_SELECTOR]
        )
    endpoints = (view.shared(read_reachability, webhook).endpoints for webhook in WEBHOOKS)
    # A new pod would be selected just as wrongly.
    misrouted = {pod for each in endpoints for pod, why in each.items() if why}
    if reason == "WebhookUnreachable" or (misrouted and reason in _BLAMING_PODS):
        words = ("get", "services,endpointslices,pods", "-o", "wide", "--show-labels")
        yield at_home("See what the Service selects, and where it leads", *words)
    if reason == "TemplateNotCurrent":
        template = f"constrainttemplates/{policy.kind.lower()}"
        yield kubectl("See its template's errors", "get", template, "-o", "yaml")
    if not judged.enforcement or reason not in _BLAMING_PODS:
        return
    enforcement = judged.enforcement
    lagging = enforcement.lagging or enforcement.lagging_in(AUDIT)
    for pod in [each for each in lagging if each not in misrouted][:_PODS_SUGGESTED]:
        yield at_home(f"Read the log of {pod}", "logs", pod, "--tail=50")
        # Where no replica holds the policy, a new pod would not hold it either.
        if enforcement.enforcing:
            yield at_home(
                "If it has lost its link to the API server, replace it", "delete", "pod", pod
            )


TROUBLESHOOTING = Troubleshooting(explain=_explain)

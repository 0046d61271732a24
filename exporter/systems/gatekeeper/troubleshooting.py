"""A policy's replicas, and what to run for each reason."""

from collections.abc import Iterator
from functools import partial

from exporter.model import (
    Command,
    Explanation,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    kubectl,
)
from exporter.model.shapes import IGNORE_ANNOTATION
from exporter.systems.gatekeeper.placement import own_namespace
from exporter.systems.gatekeeper.policy_shapes import Policy
from exporter.systems.gatekeeper.replicas import AUDIT
from exporter.systems.gatekeeper.resources import CATEGORIES, POD_SELECTOR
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
        name = f"{policy.kind.lower()}.{category.policies.group}/{policy.metadata.name}"
        words = ("annotate", name, f"{IGNORE_ANNOTATION}={verdict.reason}")
        commands.append(kubectl("If this is intended, accept it", *words))
    replicas = Section("Replicas", ("Pod", "Role", "Enforces it"), _replicas(judged))
    return Explanation([replicas], commands)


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
    if reason == "WebhookUnreachable":
        yield at_home("See where the Service leads", "get", "services,endpointslices", "-o", "wide")
    if reason == "TemplateNotCurrent":
        template = f"constrainttemplates/{policy.kind.lower()}"
        yield kubectl("See its template's errors", "get", template, "-o", "yaml")
    if not judged.enforcement or reason not in _BLAMING_PODS:
        return
    enforcement = judged.enforcement
    for pod in list(enforcement.lagging or enforcement.lagging_in(AUDIT))[:_PODS_SUGGESTED]:
        yield at_home(f"Read the log of {pod}", "logs", pod, "--tail=50")
        # Where no replica holds the policy, a new pod would not hold it either.
        if enforcement.enforcing:
            yield at_home(
                "If it has lost its link to the API server, replace it", "delete", "pod", pod
            )


TROUBLESHOOTING = Troubleshooting(explain=_explain)

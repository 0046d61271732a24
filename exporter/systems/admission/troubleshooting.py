"""An object's hooks or bindings, and what to run for each reason."""

from collections.abc import Iterator

from exporter.kube.hook_standing import HookStanding, read_standing
from exporter.kube.webhooks import GROUP, WebhookConfiguration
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
    qualified,
    related,
)
from exporter.systems.admission.params import served_kind
from exporter.systems.admission.policies import judged_bindings
from exporter.systems.admission.resources import POLICY_TYPES, PolicyType
from exporter.systems.admission.shapes import Binding, Policy

# These infer what the author meant, who may have meant otherwise.
_ACCEPTABLE = ("NotCovered", "PartlyCovered", "MatchesNothing", "PartlyMatches", "NoBinding")
_SERVICES_SUGGESTED = 3


def _explain(subject: Object, verdict: Verdict, view: View) -> Explanation:
    sections, commands = [], list[Command]()
    sort = POLICY_TYPES[subject.kind.startswith("Mutating")]
    if isinstance(subject, WebhookConfiguration):
        hooks = [read_standing(hook, view) for hook in subject.webhooks]
        headings = ("Hook", "If a call fails", "Can be reached")
        sections.append(Section("Hooks", headings, [_hook_part(each) for each in hooks]))
        commands += _service_commands(hooks)
    elif isinstance(subject, Policy):
        parts = [
            Part(its.state, (each.metadata.name, each.action, its.reason), Need.of(each, GROUP))
            for each, its in judged_bindings(sort, subject, view)
        ]
        sections.append(Section("Bindings", ("Binding", "Action", "Reason"), parts))
        if verdict.reason == "NoBinding":
            commands.append(kubectl("List the bindings", "get", *sort.bindings.kinds.values()))
    elif isinstance(subject, Binding):
        policy = Need(subject.kind.removesuffix("Binding"), GROUP, "", subject.spec.policy_name)
        sections.append(related("Its policy", [policy]))
        if verdict.state is not State.CONVERGED:
            commands += _binding_commands(sort, subject, verdict.reason, view)
    if verdict.reason in ("MatchesNothing", "PartlyMatches", "ParamKindMissing"):
        commands.append(kubectl("See which resources are served", "api-resources", "-o", "wide"))
    if verdict.reason in _ACCEPTABLE:
        commands.append(accepting(subject, subject.kind.lower(), verdict.reason))
    return Explanation(sections, commands)


def _hook_part(standing: HookStanding) -> Part:
    hook = standing.hook
    cells = (hook.name, "it admits" if hook.failure_policy == "Ignore" else "it refuses")
    if not standing.is_live:
        return Part(None, (*cells, "no request is meant for it"))
    if standing.outage:
        return Part(State.FAILED, (*cells, f"no: {standing.route.fault}"))
    if not standing.is_checked:
        return Part(State.UNKNOWN, (*cells, "not known"))
    return Part(State.CONVERGED, (*cells, "yes, as far as objects tell"))


def _service_commands(hooks: list[HookStanding]) -> Iterator[Command]:
    services = (each.hook.client_config.service for each in hooks if each.outage)
    for namespace in [*dict.fromkeys(s.namespace for s in services if s)][:_SERVICES_SUGGESTED]:
        words = ("get", "services,endpointslices,pods", "-o", "wide")
        yield kubectl("See where the Service leads", *words, namespace=namespace)


def _binding_commands(
    sort: PolicyType, binding: Binding, reason: str, view: View
) -> Iterator[Command]:
    (policies,), ref = sort.policies.kinds.values(), binding.spec.param_ref
    policy = next(iter(view.find(sort.policies, by_name, binding.spec.policy_name)), None)
    if policy is None:
        yield kubectl("List the policies", "get", policies)
        return
    yield kubectl("See its policy", "get", f"{policies}/{policy.metadata.name}", "-o", "yaml")
    kind = policy.spec.param_kind and view.shared(served_kind, policy.spec.param_kind)
    if kind and reason in ("ParamMissing", "ParamPartlyMissing"):
        place = ("-n", ref.namespace) if ref and ref.namespace else ("-A",)
        words = ("get", qualified(kind.name, kind.group), *place, "--show-labels")
        yield kubectl("List the params", *words)


def _keywords(subject: Object) -> str:
    if isinstance(subject, WebhookConfiguration):
        return " ".join(hook.name for hook in subject.webhooks)
    return subject.spec.policy_name if isinstance(subject, Binding) else ""


TROUBLESHOOTING = Troubleshooting(explain=_explain, keywords=_keywords)

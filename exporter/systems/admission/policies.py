"""The table from a policy to its verdict, which rests on its bindings'."""

from msgspec.structs import replace

from exporter.kube import webhooks
from exporter.model import (
    Family,
    Judgement,
    Need,
    State,
    Verdict,
    View,
    converged,
    degraded,
    failed,
    unknown,
    unreadable,
)
from exporter.systems.admission.bindings import UNREADABLE, decide, verdict_of
from exporter.systems.admission.resources import PolicyType
from exporter.systems.admission.shapes import Binding, Policy

ACTIVE = Family("admission_active_bindings", "A policy's bindings, less those that are idle.")
WORKING = Family("admission_working_bindings", "Those of them that are neither failed nor unknown.")
FAMILIES = (ACTIVE, WORKING)

_STATES = tuple(State)
_CONVERGED_REASONS = {"Enforced": 0, "NotDenying": 1, "Idle": 2}


def _by_policy(binding: Binding) -> tuple[str]:
    return (binding.spec.policy_name,)


def judged_bindings(sort: PolicyType, policy: Policy, view: View) -> list[tuple[Binding, Verdict]]:
    """Worst first."""
    found = [
        (binding, verdict_of(binding, decided))
        for binding in view.find(sort.bindings, _by_policy, policy.metadata.name)
        if (decided := view.shared(decide, sort, binding.metadata.name))
    ]
    return sorted(found, key=_worst_first)


def _worst_first(judged: tuple[Binding, Verdict]) -> tuple[int, bool, int, str]:
    binding, verdict = judged
    among_converged = _CONVERGED_REASONS.get(verdict.reason, 0)
    is_accepted = binding.ignores(verdict.reason)
    return _STATES.index(verdict.state), is_accepted, among_converged, binding.metadata.name


def judge_policy(sort: PolicyType, policy: Policy, view: View) -> Judgement | None:
    if policy.is_generated or policy.lacks_spec:
        return None
    if policy.fault:
        return Judgement(unreadable(policy, UNREADABLE))
    if not view.readable(sort.bindings):
        return Judgement(unknown("BindingsUnreadable", "the bindings are not known"))
    if not (bindings := judged_bindings(sort, policy, view)):
        return Judgement(_unbound(sort, policy, view), (ACTIVE(0), WORKING(0)))
    states = [verdict.state for _, verdict in bindings if verdict.reason != "Idle"]
    working = sum(state not in (State.FAILED, State.UNKNOWN) for state in states)
    worst, verdict = bindings[0]
    detail = f"its binding {worst.metadata.name}: {verdict.detail}"
    if verdict.state is State.FAILED and working:
        count = f"{working} of {len(states)} bindings work"
        verdict = degraded("UnderEnforced", f"{count}; {detail}", working / len(states))
    elif verdict.reason == "Enforced":
        verdict = converged("Enforced", f"{working} of {len(states)} bindings work")
    else:
        verdict = replace(verdict, detail=detail)
    unwell = [(each, its) for each, its in bindings if its.state is not State.CONVERGED]
    alerting = [each for each, its in unwell if not each.ignores(its.reason)]
    return Judgement(
        verdict,
        (ACTIVE(len(states)), WORKING(working)),
        ignored=True if unwell and not alerting else None,
        needs=[Need(b.kind, webhooks.GROUP, "", b.metadata.name, True) for b in alerting[:1]],
    )


def _unbound(sort: PolicyType, policy: Policy, view: View) -> Verdict:
    if any(each.fault for each in view.find(sort.bindings, _by_policy, "")):
        return unknown("BindingsUnreadable", "a binding that cannot be read may be its own")
    if "controlId" in (policy.metadata.labels or {}):
        return converged("Idle", "it is unbound, as Kubescape's library is installed")
    return failed("NoBinding", "no binding names it, so it does nothing: bind or delete it", 0)

"""The table from a binding to its verdict. docs/systems/admission.md shows it."""

from collections.abc import Iterator
from typing import NamedTuple

from exporter.kube.spelling import is_built_in
from exporter.model import (
    Family,
    Judgement,
    Problem,
    State,
    Verdict,
    View,
    by_name,
    converged,
    degraded,
    failed,
    unknown,
    unreadable,
)
from exporter.model.reasons import NOT_CHECKED
from exporter.systems.admission.matching import Coverage, match
from exporter.systems.admission.params import Params, find_params, is_kind_missing
from exporter.systems.admission.resources import PolicyType
from exporter.systems.admission.shapes import Binding, Match, Policy

UNREADABLE = "UnreadableStatus"
INFO = Family(
    "admission_binding_info",
    "1, with a binding's policy, its strongest action, and whether an error refuses or admits.",
    ("policy", "action", "failure_policy"),
)
SELECTED = Family(
    "admission_selected_namespaces",
    "Namespaces that a binding selects, where its params are sought in each request's own.",
)
WITH_PARAM = Family("admission_namespaces_with_param", "Those of them that have a param.")
FAMILIES = (INFO, SELECTED, WITH_PARAM)


class Decided(NamedTuple):
    # Every row that applies, in the table's order.
    rows: tuple[Verdict, ...]
    failure_policy: str = ""
    namespaces: tuple[int, int] | None = None


def judge_binding(sort: PolicyType, binding: Binding, view: View) -> Judgement | None:
    if binding.is_generated or not (decided := view.shared(decide, sort, binding.metadata.name)):
        return None
    verdict, (present, selected) = verdict_of(binding, decided), decided.namespaces or (None, None)
    info = INFO(1, binding.spec.policy_name, binding.action, decided.failure_policy)
    problems = []
    if verdict.reason == NOT_CHECKED and not binding.ignores(NOT_CHECKED):
        # No watch is down, so nothing else would report it.
        name = f"{binding.kind}/{binding.metadata.name}"
        problems.append(Problem("ParamsNotChecked", f"{name}: {verdict.detail}", subject=name))
    return Judgement(verdict, (info, SELECTED(selected), WITH_PARAM(present)), problems=problems)


def verdict_of(binding: Binding, decided: Decided) -> Verdict:
    """Accepting one finding must not hide the next."""
    unwell = (each for each in decided.rows if each.state is not State.CONVERGED)
    return next((each for each in unwell if not binding.ignores(each.reason)), decided.rows[0])


def decide(view: View, sort: PolicyType, name: str) -> Decided | None:
    """A shared value, since its policy's verdict rests on it too. None if nothing can be told."""
    binding = next(iter(view.find(sort.bindings, by_name, name)), None)
    if binding is None:
        return None
    if binding.fault:
        return Decided((unreadable(binding, UNREADABLE),))
    wanted = binding.spec.policy_name
    policy = next(iter(view.find(sort.policies, by_name, wanted)), None)
    if not view.readable(sort.policies):
        return Decided((unknown("PolicyUnreadable", "the policies are not known"),))
    if policy is None:
        cause = f"its policy {wanted} does not exist, so it does nothing"
        return Decided((failed("PolicyMissing", f"{cause}: correct policyName, or restore it", 0),))
    if policy.fault:
        detail = f"its policy {wanted} cannot be read: {policy.fault}"
        return Decided((unknown("PolicyUnreadable", detail),))
    if not (constraints := policy.spec.match_constraints):
        return None
    matching = match(constraints, binding.spec.match_resources, view)
    kind, rows, params = policy.spec.param_kind, [], Params()
    if kind and is_kind_missing(kind, view):
        if match(constraints, Match(), view).is_live:
            cause = f"the cluster does not serve {kind}, its policy's paramKind"
            effect = _on_error(policy, "every request that the policy matches")
            rows.append(failed("ParamKindMissing", f"{effect}; {cause}: install or correct it", 0))
    else:
        params = find_params(policy.spec, binding.spec.param_ref, matching, view)
    rows += _faults(policy, matching.coverage, matching.not_covered, params)
    if params.unchecked:
        rows.append(unknown(NOT_CHECKED, params.unchecked))
    rows.append(_in_effect(binding, params, is_live=matching.is_live))
    failure_policy = "ignore" if policy.spec.failure_policy == "Ignore" else "fail"
    return Decided(tuple(rows), failure_policy, params.namespaces)


def _faults(
    policy: Policy, coverage: Coverage, not_covered: str, params: Params
) -> Iterator[Verdict]:
    if coverage.only_mistakes:
        yield failed("MatchesNothing", coverage.only_mistakes, 0)
    elif not_covered:
        yield failed("NotCovered", not_covered, 0)
    if params.missing:
        effect = _on_error(policy, "every request", is_error=params.is_error)
        yield failed("ParamMissing", f"{effect}; {params.missing}", 0)
    if policy.spec.is_switched_off:
        yield failed("MatchesNothing", "its policy has the match condition false: remove it", 0)
    if params.partly_missing:
        effect = _on_error(policy, "a request with no param", is_error=params.is_error)
        yield degraded("ParamPartlyMissing", f"{effect}; {params.partly_missing}", params.share)
    if coverage.some_mistakes and not coverage.only_mistakes:
        yield degraded("PartlyMatches", coverage.some_mistakes, 1)
    if coverage.left_out and not not_covered:
        yield degraded("PartlyCovered", coverage.left_out, 1)
    if error := _type_error(policy, coverage):
        # Under `has()` the field is merely never there, so the effect on a request is not certain.
        yield degraded("TypeError", f"its check cannot work as written, since {error}", 1)


def _on_error(policy: Policy, requests: str, *, is_error: bool = True) -> str:
    is_refused = is_error and policy.spec.failure_policy != "Ignore"
    return f"{requests} is {'refused' if is_refused else 'admitted unchecked'}"


def _type_error(policy: Policy, coverage: Coverage) -> str:
    found = policy.status.type_checking.undefined_field
    is_current = policy.status.observed_generation == policy.metadata.generation
    if not (found and is_current and coverage.kinds and coverage.kinds <= found.kinds):
        return ""
    if not all(is_built_in(group) for group, _ in coverage.kinds):
        return ""
    place = f"{found.field_ref} of its policy, at {found.position}"
    return f"no kind that it matches has the field {found.field}: correct {place}"


def _in_effect(binding: Binding, params: Params, *, is_live: bool) -> Verdict:
    if not is_live:
        return converged("Idle", "it selects no namespace, or no resource that is served yet")
    if params.is_idle:
        return converged("Idle", "its params are optional, and there is none")
    if binding.action not in ("deny", "mutate"):
        return converged("NotDenying", f"its action is {binding.action}, so it refuses nothing")
    return converged("Enforced", f"it puts {binding.spec.policy_name} into effect")

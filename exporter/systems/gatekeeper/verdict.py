"""The table from a policy to its verdict. docs/systems/gatekeeper.md shows it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from exporter.model import (
    State,
    Verdict,
    View,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
)
from exporter.systems.gatekeeper.actions import NO_ACTION, Actions, read_actions
from exporter.systems.gatekeeper.bindings import is_bound, unbound_verdict
from exporter.systems.gatekeeper.config import CONFIG_NAME, is_obeyed
from exporter.systems.gatekeeper.enforcement import Enforcement, listing, read_enforcement
from exporter.systems.gatekeeper.entries import (
    current_errors,
    has_any_report,
    lacks_identity,
    read_entries,
    shortfall,
)
from exporter.systems.gatekeeper.match import overriding_mutator
from exporter.systems.gatekeeper.policy_mistakes import PolicyMistakes, find_mistakes
from exporter.systems.gatekeeper.policy_shapes import (
    Config,
    Constraint,
    Mutator,
    Policy,
    Template,
)
from exporter.systems.gatekeeper.replicas import AUDIT, GENERATE, Replicas, read_replicas
from exporter.systems.gatekeeper.resources import CONSTRAINTS, Category
from exporter.systems.gatekeeper.selection import Gap
from exporter.systems.gatekeeper.templates import TemplateState, read_template_state

_EARLIER_VERSION = "the earlier version may still run"
_LESSER_REPLICA_REASONS = ("UnderEnforced", "NotAudited")
# Before this release every pod makes the CRDs of constraint kinds.
_GENERATE_SINCE = (3, 18)
_LENIENT = {
    "warn": "its action is warn, so it refuses nothing",
    "dryrun": "its action is dryrun, so it refuses nothing",
    NO_ACTION: "it has no action at admission, so it refuses nothing",
}


class JudgedPolicy(NamedTuple):
    verdict: Verdict
    # None when the verdict is `unknown`.
    enforcement: Enforcement | None = None
    # False if it is in effect nowhere, whatever the replicas report.
    in_effect: bool = False
    # For a constraint that falls short because its template was rejected: the template's name.
    rejected_template: str = ""

    def acts_in(self, role: str) -> bool:
        """Whether a pod in that role that holds the policy does anything with it."""
        reached = role == AUDIT or not (self.enforcement and self.enforcement.admission.outage)
        return self.in_effect and reached


@dataclass(slots=True)
class _Case:
    """All that the rows read of one policy."""

    policy: Policy
    category: Category
    view: View
    replicas: Replicas
    template: TemplateState | None
    actions: Actions
    enforcement: Enforcement
    mistakes: PolicyMistakes

    @property
    def is_bound(self) -> bool:
        return is_bound(self.policy, self.enforcement.entries, self.view)

    @property
    def is_rejected(self) -> bool:
        entries, replicas = self.enforcement.entries, self.enforcement.admission.replicas
        errors = (current_errors(self.policy, entries.get(pod)) for pod in replicas)
        return not self.enforcement.enforcing and any(errors)

    @property
    def rejected_template(self) -> str:
        template, lacking = self.template, self.enforcement.lacking_template
        if template and not self.enforcement.enforcing and template.rejecting.intersection(lacking):
            return template.name
        return ""


def decide(policy: Policy, category: Category, view: View) -> JudgedPolicy:
    if lacks_identity(policy):
        detail = "metadata.uid or metadata.generation is missing"
        return JudgedPolicy(unknown("UnreadableStatus", detail))
    replicas = view.shared(read_replicas)
    entries = read_entries(policy, category, replicas, view)
    if replicas is None:
        said = {pod: shortfall(policy, category, entries[pod]) or "holds it" for pod in entries}
        detail = quoting("Gatekeeper's Pods are not known", listing(dict(sorted(said.items()))))
        return JudgedPolicy(unknown("ReplicasUnreadable", detail))
    template, actions = None, Actions()
    if isinstance(policy, Constraint):
        template, actions = view.shared(read_template_state, policy.kind), read_actions(policy.spec)
        if template is None:
            return JudgedPolicy(
                unknown("TemplateUnreadable", "its ConstraintTemplate is not known")
            )
    if not view.served(category.pod_statuses):
        return JudgedPolicy(_not_reported(category))

    enforcement = read_enforcement(policy, category, entries, replicas, template, view)
    mistakes = find_mistakes(policy, view)
    case = _Case(policy, category, view, replicas, template, actions, enforcement, mistakes)
    rows = _matching_rows(case)
    first = verdict = next(rows)
    if policy.ignores(first.reason):
        # Accepting one finding must not hide the next.
        others = (each for each in rows if each.state is not State.CONVERGED)
        verdict = next((each for each in others if not policy.ignores(each.reason)), first)
    if verdict.state is State.UNKNOWN:
        return JudgedPolicy(verdict)
    return JudgedPolicy(
        _with_remarks(verdict, case),
        enforcement,
        in_effect=State.FAILED not in (first.state, verdict.state)
        and first.reason != "BindingPending",
        rejected_template=case.rejected_template if verdict.reason == "TemplateNotCurrent" else "",
    )


def _matching_rows(case: _Case) -> Iterator[Verdict]:
    """Every row that applies, in the table's order. After some, no other has a meaning."""
    actions, enforcement, mistakes = case.actions, case.enforcement, case.mistakes
    outage = enforcement.admission.outage
    if unloaded := _never_loaded(case):
        yield unloaded
        return

    if actions.declared == "scoped" and actions.admission_policy == NO_ACTION and case.is_bound:
        cause = "it is not scoped to vap.k8s.io, yet its old binding still acts"
        yield degraded("StaleBinding", f"{cause}: delete the ValidatingAdmissionPolicyBinding", 1)
    binding_covers_more = any(mistakes.coverage) and not case.replicas.inherits_webhook_scope
    if (actions.needs_binding or outage or binding_covers_more) and _acts_by_binding(case):
        send = mistakes.coverage if case.replicas.inherits_webhook_scope else Gap()
        yield from _dead_rows(case, PolicyMistakes(mistakes.match, send))
        yield from _partial_rows(PolicyMistakes(mistakes.match, send), progress=1)
        detail = "the API server enforces it through a ValidatingAdmissionPolicy"
        yield converged(
            "EnforcedByBinding" if actions.admission_policy == "deny" else "NotDenying", detail
        )
        return
    if actions.needs_binding and (
        unbound := unbound_verdict(case.policy, enforcement.entries, case.replicas, case.view)
    ):
        yield unbound
        return

    if actions.is_for_audit_alone and not case.replicas.expected[AUDIT]:
        outage = failed(
            "NoReadyReplicas", "it is for the audit alone, and no audit pod is Ready", 0
        )
    if outage:
        yield outage
        return
    if enforcement.watch_errors:
        cause = "the rest of it works, so keep it and take out of syncOnly what cannot be synced"
        detail = quoting(cause, *enforcement.watch_errors)
        yield degraded("PartlySynced", detail, enforcement.progress)
    # A policy that does nothing is no better for being on two replicas of three.
    replica_rows = list(_replica_rows(case))
    yield from (each for each in replica_rows if each.reason not in _LESSER_REPLICA_REASONS)
    yield from _dead_rows(case, mistakes)
    yield from (each for each in replica_rows if each.reason in _LESSER_REPLICA_REASONS)
    yield from _partial_rows(mistakes, enforcement.progress)
    reason = "Enforced" if actions.at_admission == "deny" else "NotDenying"
    yield converged(reason, quoting(enforcement.count, *_harmless_errors(enforcement)))


def _acts_by_binding(case: _Case) -> bool:
    return case.actions.admission_policy != NO_ACTION and case.is_bound


def _never_loaded(case: _Case) -> Verdict | None:
    policy, category, replicas, view = case.policy, case.category, case.replicas, case.view
    if policy.metadata.deletion_timestamp:
        cause = "it is being deleted, which ends enforcement at once"
        return failed("Terminating", f"{cause}: remove its finalizers, then apply it again", 0)
    if isinstance(policy, Config) and not is_obeyed(policy, replicas):
        cause = f"Gatekeeper obeys only the Config named {CONFIG_NAME} in its own namespace"
        return failed("Ignored", f"{cause}: move these settings there", 0)
    if case.template is not None and not case.template.name:
        cause = f"no ConstraintTemplate defines {policy.kind}"
        return failed("TemplateMissing", f"{cause}: apply the template, or delete this", 0)
    if category in replicas.disabled:
        cause = f"Gatekeeper runs with --{category.feature_flag}=false"
        return failed("FeatureDisabled", f"{cause}: switch that on, or delete this", 0)
    if category.status_came_later and not (
        view.discovery() or view.shared(has_any_report, category)
    ):
        return _not_reported(category)
    lacks_generator = (
        not replicas.expected[GENERATE] and (replicas.release or _GENERATE_SINCE) >= _GENERATE_SINCE
    )
    if isinstance(policy, Template) and lacks_generator and not case.is_rejected:
        kind, served = policy.spec.crd.spec.names.kind, view.discovery()
        if kind and served and served.lacks(CONSTRAINTS.policies.group, kind):
            cause = f"the kind {kind} is not served, and no Ready pod can make its CRD"
            return failed("NoConstraintKind", f"{cause}: run one with --operation=generate", 0)
    return None


def _not_reported(category: Category) -> Verdict:
    if category.status_came_later:
        return unknown("NotReported", "this Gatekeeper release reports no status for it")
    cause = "the cluster has no PodStatus kind for it"
    return unknown("NotReported", f"{cause}; Gatekeeper's remote-cluster mode is not supported")


def _replica_rows(case: _Case) -> Iterator[Verdict]:
    enforcement = case.enforcement
    lagging, progress = enforcement.lagging, enforcement.progress
    detail = f"{enforcement.count}; {listing(lagging)}" if lagging else enforcement.count
    if enforcement.conflict:
        yield failed("Conflict", quoting("no replica applies it", enforcement.conflict), 0)
    elif lagging and case.is_rejected:
        edited = case.policy.metadata.generation > 1
        yield failed("Rejected", f"{_EARLIER_VERSION}; {detail}" if edited else detail, 0)
    elif lagging and len(enforcement.lacking_template) == len(lagging):
        if template := case.rejected_template:
            detail = f"its template {template} was rejected, and {_EARLIER_VERSION}; {detail}"
        yield degraded("TemplateNotCurrent", detail, progress)
    elif not enforcement.enforcing:
        yield progressing("NotLoaded", detail, 0)
    elif lagging:
        yield degraded("UnderEnforced", detail, progress)
    elif unaudited := enforcement.lagging_in(AUDIT):
        yield degraded("NotAudited", f"{detail}; for the audit, {listing(unaudited)}", progress)
    elif case.actions.webhook == "dryrun" and _lacks_audit(case):
        yield degraded("NotAudited", f"{detail}; no audit pod is Ready to give results", progress)


def _lacks_audit(case: _Case) -> bool:
    return case.actions.audit != NO_ACTION and not case.replicas.expected[AUDIT]


def _dead_rows(case: _Case, mistakes: PolicyMistakes) -> Iterator[Verdict]:
    if action := case.actions.unknown:
        cause = f"Gatekeeper does not know the action {action!r}"
        yield failed("UnknownAction", f"{cause}: write deny, warn or dryrun", 0)
    if isinstance(case.policy, Mutator) and (other := overriding_mutator(case.policy, case.view)):
        cause = f"Assign/{other} runs later and sets the same field to another value"
        yield failed("Overridden", f"{cause}: delete one, or narrow its match", 0)
    if mistakes.match.whole:
        yield failed("MatchesNothing", mistakes.match.whole, 0)
    if mistakes.coverage.whole:
        yield failed("NotCovered", mistakes.coverage.whole, 0)
    if mistakes.data.not_synced.whole:
        yield failed("DataNotSynced", mistakes.data.not_synced.whole, 0)
    if mistakes.data.provider_missing:
        yield failed("ProviderMissing", mistakes.data.provider_missing, 0)


def _partial_rows(mistakes: PolicyMistakes, progress: float) -> Iterator[Verdict]:
    if mistakes.data.not_synced.part:
        yield degraded("DataNotSynced", mistakes.data.not_synced.part, progress)
    if mistakes.coverage.part:
        yield degraded("PartlyCovered", mistakes.coverage.part, progress)
    if mistakes.match.part:
        yield degraded("PartlyMatches", mistakes.match.part, progress)


def _harmless_errors(enforcement: Enforcement) -> list[str]:
    """The errors of live pods that did not keep the policy from loading."""
    pods = (pod for each in enforcement.shortfalls.values() for pod in each)
    entries = filter(None, map(enforcement.entries.get, pods))
    return [error.message for entry in entries for error in entry.errors]


def _with_remarks(verdict: Verdict, case: _Case) -> Verdict:
    lenient = "" if verdict.reason == "StaleBinding" else _LENIENT.get(case.actions.at_admission)
    remarks = [
        *filter(None, (lenient, *case.enforcement.admission.remarks, *case.mistakes.remarks))
    ]
    return replace(verdict, detail="; ".join([verdict.detail, *remarks])) if remarks else verdict

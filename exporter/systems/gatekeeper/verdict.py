"""The table from a policy to its verdict. docs/systems/gatekeeper.md shows it."""

from dataclasses import dataclass

from exporter.model import Verdict, View, converged, degraded, failed, progressing, quoting, unknown
from exporter.systems.gatekeeper.entries import (
    conflict_of,
    lacks_identity,
    load_errors,
    pods_with_template,
    read_entries,
    shortfall,
)
from exporter.systems.gatekeeper.fleet import AUDIT, Fleet, read_fleet
from exporter.systems.gatekeeper.resources import (
    AUDIT_ONLY,
    CONSTRAINTS,
    MUTATORS,
    Category,
    Entry,
    Policy,
)

_OLD_TEMPLATE = "does not run its current template"


@dataclass(slots=True)
class Coverage:
    """A policy joined with the replicas that should hold it."""

    role: str
    # Role -> pod -> why that pod does not enforce the policy, or "".
    shortfalls: dict[str, dict[str, str]]
    entries: dict[str, Entry]
    registered: bool | None
    conflict: str


def decide(policy: Policy, category: Category, view: View) -> tuple[Verdict, Coverage | None]:
    if lacks_identity(policy):
        return unknown("UnreadableStatus", "metadata.uid or metadata.generation is missing"), None
    fleet = view.shared(read_fleet)
    entries = read_entries(policy, category, fleet, view)
    if fleet is None:
        said = {pod: shortfall(policy, category, entries[pod]) or "holds it" for pod in entries}
        detail = quoting("Gatekeeper's Pods are not known", _listing(dict(sorted(said.items()))))
        return unknown("ReplicasUnreadable", detail), None
    template_pods = None
    if category is CONSTRAINTS:
        template_pods = view.shared(pods_with_template, policy.kind)
        if template_pods is None:
            return unknown("TemplateUnreadable", "its ConstraintTemplate is not known"), None
    if not view.served(category.pod_statuses):
        return unknown("NotReported", "this Gatekeeper release reports no status for it"), None
    coverage = _cover(policy, category, fleet, entries, template_pods, view)
    return _decide_coverage(policy, coverage), coverage


def _decide_coverage(policy: Policy, coverage: Coverage) -> Verdict:
    role, replicas = coverage.role, coverage.shortfalls[coverage.role]
    if not replicas:
        return failed("NoReadyReplicas", f"no {role} replica is Ready", 0)
    if coverage.registered is False:
        return failed("WebhookUnregistered", f"the API server does not call the {role}", 0)
    if coverage.conflict:
        return failed("Conflict", quoting("no replica applies it", coverage.conflict), 0)

    shortfalls = {pod: gap for pod, gap in replicas.items() if gap}
    enforcing = len(replicas) - len(shortfalls)
    progress = enforcing / len(replicas)
    count = f"{enforcing} of {len(replicas)} {role} replicas enforce it"
    if not enforcing and any(_rejects(policy, coverage.entries.get(pod)) for pod in replicas):
        return failed("Rejected", f"{count}; {_listing(shortfalls)}", 0)
    if shortfalls and all(gap == _OLD_TEMPLATE for gap in shortfalls.values()):
        return degraded("TemplateNotCurrent", f"{count}; {_listing(shortfalls)}", progress)
    if not enforcing:
        return progressing("NotLoaded", f"{count}; {_listing(shortfalls)}", 0)
    if shortfalls:
        return degraded("UnderEnforced", f"{count}; {_listing(shortfalls)}", progress)
    if audit_shortfalls := {
        pod: gap for pod, gap in coverage.shortfalls.get(AUDIT, {}).items() if gap
    }:
        return degraded(
            "NotAudited", f"{count}; for the audit, {_listing(audit_shortfalls)}", progress
        )
    return converged("Enforced", quoting(count, *_remarks(coverage)))


def _cover(
    policy: Policy,
    category: Category,
    fleet: Fleet,
    entries: dict[str, Entry],
    pods_with_template: frozenset[str] | None,
    view: View,
) -> Coverage:
    role = AUDIT if view.settings[AUDIT_ONLY] else category.webhook.role
    conflict = ""
    if category is MUTATORS:
        conflict = conflict_of(policy, fleet.expected[role], fleet, view)

    def gap(pod: str) -> str:
        if conflict:
            return "finds it in a conflict"
        lacks_template = pods_with_template is not None and pod not in pods_with_template
        own_shortfalls = shortfall(policy, category, entries.get(pod))
        return own_shortfalls or (_OLD_TEMPLATE if lacks_template else "")

    roles = (role,) if category is MUTATORS else (role, AUDIT)
    shortfalls = {each: {pod: gap(pod) for pod in fleet.expected[each]} for each in roles}
    return Coverage(role, shortfalls, entries, fleet.registered.get(role), conflict)


def _rejects(policy: Policy, entry: Entry | None) -> bool:
    if entry is None or entry.observed_generation != policy.metadata.generation:
        return False
    return bool(load_errors(entry))


def _remarks(coverage: Coverage) -> list[str]:
    """The errors of live pods that did not keep the policy from loading."""
    entries = (coverage.entries[pod] for pods in coverage.shortfalls.values() for pod in pods)
    return [error.message for entry in entries for error in entry.errors]


def _listing(shortfalls: dict[str, str]) -> str:
    """Say each gap once, however many pods share it."""
    pods_by_shortfall: dict[str, list[str]] = {}
    for pod, gap in shortfalls.items():
        pods_by_shortfall.setdefault(gap, []).append(pod)
    return "; ".join(
        f"{pods[0]} {gap}" if len(pods) == 1 else f"each of {', '.join(pods)} {gap}"
        for gap, pods in pods_by_shortfall.items()
    )

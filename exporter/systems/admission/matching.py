"""The requests that a policy sees, and those of them that a binding lets through."""

from collections.abc import Iterator
from typing import NamedTuple

from exporter.kube.admission_rules import ANY, Request, Rule
from exporter.kube.hook_standing import selects_some_namespace
from exporter.kube.rule_reach import (
    Entry,
    Reach,
    is_sent_to_policies,
    read_reach,
    resource_names,
    versions_left_out,
)
from exporter.kube.selectors import Requirement, are_contradictory
from exporter.model import View
from exporter.systems.admission.shapes import Match


class _Rules(NamedTuple):
    """The part of a match that thousands of policies and bindings have in common."""

    wanted: tuple[Rule, ...] = ()
    excluded: tuple[Rule, ...] = ()
    is_exact: bool = False


class Coverage(NamedTuple):
    """What two matches have in common, leaving their selectors aside."""

    has_namespaced: bool
    has_cluster_scoped: bool
    has_crd_to_come: bool
    # The groups and kinds of the policy's own requests.
    kinds: frozenset[tuple[str, str]]
    # Each text names the cause and the fix, or is empty.
    only_mistakes: str
    some_mistakes: str
    left_out: str


class Matching(NamedTuple):
    coverage: Coverage
    namespace_selector: frozenset[Requirement]
    # Whether any request is live, in a namespace and outside one.
    in_namespaces: bool
    outside_namespaces: bool
    # Why no request can ever match, or "".
    not_covered: str

    @property
    def is_live(self) -> bool:
        return self.in_namespaces or self.outside_namespaces


def match(policy: Match, binding: Match, view: View) -> Matching:
    coverage = view.shared(_coverage, _rules(policy), _rules(binding))
    namespaces = policy.namespace_selector.requirements | binding.namespace_selector.requirements
    objects = policy.object_selector.requirements | binding.object_selector.requirements
    why = ""
    if not (coverage.has_namespaced or coverage.has_cluster_scoped or coverage.has_crd_to_come):
        why = "its rules, its policy's and their exclusions leave no request: make them agree"
    elif are_contradictory(objects):
        why = "no object can meet its objectSelector and its policy's: change one"
    elif are_contradictory(namespaces) and not coverage.has_cluster_scoped:
        why = "no namespace can meet its namespaceSelector and its policy's: change one"
    in_namespaces = not why and coverage.has_namespaced and selects_some_namespace(namespaces, view)
    return Matching(
        coverage, namespaces, in_namespaces, not why and coverage.has_cluster_scoped, why
    )


def _rules(of: Match) -> _Rules:
    # An exclusion of some names removes no request whole.
    excluded = tuple(each for each in of.exclude_resource_rules if not each.resource_names)
    return _Rules(of.resource_rules, excluded, of.is_exact)


def _reach(rules: tuple[Rule, ...], of: _Rules, view: View) -> Reach:
    return view.shared(read_reach, rules, of.is_exact, is_sent_to_policies)


def _coverage(view: View, policy: _Rules, binding: _Rules) -> Coverage:
    outer, inner = (_reach(each.wanted, each, view) for each in (policy, binding))
    wanted = outer.requests & inner.requests if binding.wanted else outer.requests
    requests = wanted.difference(*(_reach(e.excluded, e, view).requests for e in (policy, binding)))
    unserved = list(_unserved(outer, inner, policy, binding))
    is_unknown = any(each.is_unknown for each in unserved)
    left_out = list(_lacking(outer, inner))
    if policy.is_exact or binding.is_exact:
        left_out += _past_exact(wanted, view)
    missed = (why for reach in (outer, inner) for why in reach.missed(reach.requests))
    return Coverage(
        has_namespaced=is_unknown or any(each.resource.namespaced for each in requests),
        has_cluster_scoped=any(not each.resource.namespaced for each in requests),
        has_crd_to_come=bool(unserved),
        kinds=frozenset((each.resource.group, each.resource.kind) for each in outer.requests),
        only_mistakes=next((r.mistakes for r in (outer, inner) if r.has_only_mistakes), ""),
        some_mistakes="; ".join(dict.fromkeys(missed)),
        left_out="; ".join(left_out),
    )


def _unserved(outer: Reach, inner: Reach, policy: _Rules, binding: _Rules) -> Iterator[Entry]:
    """The entries of either that discovery does not show, and that the other would let through."""
    for reach, other in ((outer, binding.wanted), (inner, policy.wanted)):
        for entry in (each for each in reach.entries if each.is_to_come or each.is_unknown):
            groups = entry.rule.api_groups
            is_wild = ANY in groups or entry.name.startswith(ANY)
            if not other or is_wild or any(r.names(g, entry.name) for r in other for g in groups):
                yield entry


def _lacking(outer: Reach, inner: Reach) -> Iterator[str]:
    served = resource_names(outer.requests) if inner.requests else set()
    for entry in inner.entries:
        is_named = entry.requests and not entry.name.startswith(ANY)
        if is_named and served.isdisjoint(resource_names(entry.requests)):
            yield f"it names {entry.name}, which its policy lacks: add that to matchConstraints"


def _past_exact(requests: frozenset[Request], view: View) -> list[str]:
    versions = ", ".join(versions_left_out(requests, view.discovery()))
    return [f"matchPolicy Exact leaves out {versions}: write Equivalent"] if versions else []

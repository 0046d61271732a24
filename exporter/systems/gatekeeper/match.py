"""Whether a policy can match anything. This infers an author's intent, so doubt counts as yes."""

from collections.abc import Iterator

from exporter.kube.spelling import is_built_in, is_one_slip_apart
from exporter.model import View
from exporter.model.discovery import ApiResource, ServedResources
from exporter.systems.gatekeeper.policy_shapes import Expansion, KindSet, Match, Mutator
from exporter.systems.gatekeeper.replicas import read_replicas
from exporter.systems.gatekeeper.resources import EXPANSIONS, MUTATORS, is_known
from exporter.systems.gatekeeper.selection import (
    ANY,
    Gap,
    NamedKind,
    applied_kinds,
    matches_any,
    named_kinds,
    selects_kind,
)


def check_match(view: View, match: Match, apply_to: tuple[KindSet, ...]) -> Gap:
    served = view.discovery()
    kinds = _check_kinds(match, served) if served else Gap()
    whole = (
        kinds.whole
        or _check_apply_to(apply_to, match, served)
        or _check_namespaces(match, served)
        or _check_source(match, view)
    )
    return Gap(whole) if whole else kinds


def _check_kinds(match: Match, served: ServedResources) -> Gap:
    named = named_kinds(match)
    mistakes = [each for each in named if _is_mistake(each, match, served)]
    others = [each.resources(served) for each in named if each not in mistakes]
    if not others:
        return Gap("; ".join(_explain(each, _near_miss(each, served)) for each in mistakes))
    scopes = {"Namespaced" if r.namespaced else "Cluster" for found in others for r in found}
    if all(others) and match.scope in {"Namespaced", "Cluster"} - scopes:
        return Gap(f"match.scope is {match.scope}, but none of its kinds is: remove the scope")
    # Policies for many releases name removed kinds and `extensions` on purpose.
    missed = [
        _explain(each, meant)
        for each in mistakes
        if "extensions" not in each.groups
        and (meant := _near_miss(each, served))
        and not selects_kind(match, meant.kind_group, meant.kind)
    ]
    return Gap(part="; ".join(missed) if any(others) else "")


def _is_mistake(named: NamedKind, match: Match, served: ServedResources) -> bool:
    if named.groups and all(map(is_built_in, named.groups)):
        return all(
            served.lacks(group, named.kind) and (named.kind != ANY or group not in served.groups)
            for group in named.groups
        )
    # A CRD may still bring it, unless it only respells something that is there.
    if named.kind == ANY or named.resources(served) or served.failed_groups & set(named.groups):
        return False
    spelt_so = (each for each in _respellings(named, served) if named.allows_group(each.kind_group))
    return any(not selects_kind(match, each.kind_group, each.kind) for each in spelt_so)


def _respellings(named: NamedKind, served: ServedResources) -> list[ApiResource]:
    spelling = named.kind.lower()
    return [each for each in served.resources if spelling in (each.kind.lower(), each.name)]


def _near_miss(named: NamedKind, served: ServedResources) -> ApiResource | None:
    found = _respellings(named, served) or [
        each
        for each in served.resources
        if each.kind_group in named.groups
        and is_built_in(each.kind_group)
        and is_one_slip_apart(each.kind, named.kind)
    ]
    return min(
        found,
        key=lambda each: (not named.allows_group(each.kind_group), not is_built_in(each.group)),
        default=None,
    )


def _explain(named: NamedKind, meant: ApiResource | None) -> str:
    fix = f"write {NamedKind((meant.kind_group,), meant.kind)}" if meant else "correct match.kinds"
    return f"the cluster does not serve {named}: {fix}"


def _check_apply_to(
    apply_to: tuple[KindSet, ...], match: Match, served: ServedResources | None
) -> str:
    if not apply_to:
        return ""
    if not any(_may_be_served(kind_set, served) for kind_set in apply_to):
        kinds = (kind for kind_set in apply_to for kind in kind_set.kinds)
        meant = served and _near_miss(NamedKind(apply_to[0].groups, next(kinds, "")), served)
        fix = f"write {meant.api_version} {meant.kind}" if meant else "correct it"
        return f"the cluster serves nothing in applyTo, where * is no wildcard: {fix}"
    if not any(applied_kinds(apply_to, match)):
        return "applyTo and match.kinds have no kind in common: make them agree"
    return ""


def _may_be_served(kind_set: KindSet, served: ServedResources | None) -> bool:
    groups, versions, kinds = (
        set(names) - {ANY} for names in (kind_set.groups, kind_set.versions, kind_set.kinds)
    )
    if not (served and groups and versions and kinds):
        return bool(groups and versions and kinds)
    return any(
        group in served.failed_groups or not (is_built_in(group) or group in served.groups)
        for group in groups
    ) or any(
        each.kind_group in groups and each.version in versions
        for kind in kinds
        for each in served.of_kind(kind)
    )


def _check_namespaces(match: Match, served: ServedResources | None) -> str:
    excluded = match.excluded_namespaces
    if not match.namespaces or not all(matches_any(excluded, each) for each in match.namespaces):
        return ""
    resources = (r for named in named_kinds(match) if served for r in named.resources(served))
    if any(not each.namespaced and each.kind != "Namespace" for each in resources):
        return ""  # Gatekeeper does not hold a cluster-scoped object to either list.
    return "match.excludedNamespaces excludes all of match.namespaces: remove one of them"


def _check_source(match: Match, view: View) -> str:
    if match.source != "Generated" or not is_known(view, EXPANSIONS.policies):
        return ""
    for expansion in _working_expansions(view):
        generated = expansion.spec.generated.value
        if not generated or selects_kind(match, generated.group, generated.kind):
            return ""
    return (
        "match.source is Generated, but no working ExpansionTemplate generates its kinds: add one"
    )


def _working_expansions(view: View) -> Iterator[Expansion]:
    replicas = view.shared(read_replicas)
    for expansion in (
        () if replicas and EXPANSIONS in replicas.disabled else view.all(EXPANSIONS.policies)
    ):
        dead = _check_apply_to(expansion.spec.apply_to.value or (), Match(), view.discovery())
        if not dead and not expansion.metadata.deletion_timestamp:
            yield expansion


def _by_assignment(mutator: Mutator) -> list[object]:
    """Equal keys mean that two Assigns always write to the same field of the same objects."""
    spec, parameters = mutator.spec, mutator.spec.parameters.value
    unconditional = parameters and parameters.assign.value and not parameters.path_tests
    if mutator.kind != "Assign" or not unconditional or spec.apply_to.fault or spec.match.fault:
        return []
    rejected = any(entry.errors for entry in mutator.status.by_pod)
    gone = rejected or mutator.metadata.deletion_timestamp
    return [] if gone else [(spec.location, spec.apply_to, spec.match)]


def overriding_mutator(mutator: Mutator, view: View) -> str:
    """Mutators run in the order of their names, so the last one's value stays."""
    for key in _by_assignment(mutator):
        last = max(view.find(MUTATORS.policies, _by_assignment, key), key=lambda m: m.metadata.name)
        if last.spec.parameters != mutator.spec.parameters:
            return str(last.metadata.name)
    return ""

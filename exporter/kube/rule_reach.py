"""What a list of rules reaches in a cluster, and which of its entries are mistakes."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from exporter.kube import webhooks
from exporter.kube.admission_rules import ANY, Request, Rule, operations_of
from exporter.kube.spelling import is_built_in, is_one_slip_apart
from exporter.model import View, qualified
from exporter.model.discovery import ApiResource, ServedResources

IsSent = Callable[[ApiResource], bool]


def is_sent_to_hooks(resource: ApiResource) -> bool:
    return resource.group != webhooks.GROUP


def is_sent_to_policies(resource: ApiResource) -> bool:
    if resource.group == webhooks.GROUP:
        return "webhookconfigurations" in resource.name
    return resource.group not in ("authentication.k8s.io", "authorization.k8s.io")


class Entry(NamedTuple):
    """One of a rule's resources."""

    rule: Rule
    name: str
    requests: frozenset[Request] = frozenset()
    # Why it can never fit a request, or "". And the resource that was likely meant.
    mistake: str = ""
    meant: ApiResource | None = None
    # Whether discovery cannot tell what it fits.
    is_unknown: bool = False

    @property
    def is_to_come(self) -> bool:
        """Whether a CRD may yet bring it."""
        return not (self.requests or self.mistake or self.is_unknown)


class Reach(NamedTuple):
    entries: tuple[Entry, ...]
    requests: frozenset[Request]

    @property
    def has_only_mistakes(self) -> bool:
        return bool(self.entries) and all(each.mistake for each in self.entries)

    @property
    def mistakes(self) -> str:
        return "; ".join(dict.fromkeys(each.mistake for each in self.entries if each.mistake))

    @property
    def is_unknown(self) -> bool:
        return any(each.is_unknown for each in self.entries)

    def missed(self, covered: Iterable[Request]) -> list[str]:
        """The mistakes for whose meant resource there is no request among these."""
        meant = [(each.meant, each.mistake) for each in self.entries if each.meant]
        names = resource_names(covered) if meant else ()
        return [why for resource, why in meant if (resource.group, resource.name) not in names]


def resource_names(requests: Iterable[Request]) -> set[tuple[str, str]]:
    return {(each.resource.group, each.resource.name) for each in requests}


def versions_left_out(requests: frozenset[Request], served: ServedResources | None) -> list[str]:
    """Each served version through which the same request gets past."""
    others = {
        f"{version.api_version} {version.name}"
        for resource, operation in (requests if served else ())
        for version in (served.versions(resource) if served else ())
        if Request(version, operation) not in requests and operation in operations_of(version)
    }
    return sorted(others)


def read_reach(view: View, rules: tuple[Rule, ...], is_exact: bool, is_sent: IsSent) -> Reach:
    """For `View.shared`, since most policies have the rules of many others."""
    served = view.discovery()
    entries = [
        entry
        for rule in rules
        for entry in (_entry(rule, name, served, is_exact, is_sent) for name in rule.resources)
        # Beside a star, an entry only adds what the star leaves out.
        if not (entry.mistake and entry.name != ANY and ANY in rule.resources)
    ]
    return Reach(tuple(entries), frozenset[Request]().union(*(each.requests for each in entries)))


def _entry(
    rule: Rule, name: str, served: ServedResources | None, is_exact: bool, is_sent: IsSent
) -> Entry:
    groups = " or ".join(f'"{group}"' for group in rule.api_groups)
    nothing = f"{name} in the group {groups} fits no request"
    capitals = f"{nothing}: a resource is a plural in lower case" * (name != name.lower())
    if served is None:
        return Entry(rule, name, mistake=capitals, is_unknown=not capitals)
    fitting = list(rule.requests(name, served, is_exact=is_exact))
    if requests := frozenset(each for each in fitting if is_sent(each.resource)):
        return Entry(rule, name, requests)
    if served.failed_groups.intersection(rule.api_groups):
        return Entry(rule, name, is_unknown=True)
    if fitting:
        return Entry(rule, name, mistake=f"{nothing}: the API server never sends it to admission")
    if meant := _near_miss(rule, name, served, is_sent):
        return Entry(rule, name, mistake=f"{nothing}: {_advice(meant)}", meant=meant)
    is_certain = _has_no_crd_group(rule)
    return Entry(rule, name, mistake=capitals or f"{nothing}: it is not served" * is_certain)


def _has_no_crd_group(rule: Rule) -> bool:
    return all(group != ANY and is_built_in(group) for group in rule.api_groups)


def _advice(meant: ApiResource) -> str:
    scope = "namespaced" if meant.namespaced else "cluster-scoped"
    return (
        f"write {qualified(meant.name, meant.group)}, which is {scope}, is served in "
        f"{meant.version} and takes {', '.join(operations_of(meant))}"
    )


def _near_miss(
    rule: Rule, name: str, served: ServedResources, is_sent: IsSent
) -> ApiResource | None:
    def can_be_meant(resource: ApiResource) -> bool:
        return is_sent(resource) and bool(operations_of(resource))

    if named := next(filter(can_be_meant, rule.named(name, served)), None):
        return named  # Its version, scope or operation is wrong.
    word, slash, subresource = name.lower().partition("/")
    in_other_groups = _has_no_crd_group(rule)
    candidates = [
        each
        for each in served.resources
        if not each.is_subresource
        and (rule.has_group(each.group) or (in_other_groups and is_built_in(each.group)))
    ]
    found = [each for each in candidates if each.is_called(word) and word not in each.categories]
    found = found or [each for each in candidates if _stem(each.name) == _stem(word)]
    if in_other_groups and not found:
        found = [each for each in candidates if is_one_slip_apart(each.name, word)]
    for parent in sorted(found, key=lambda each: not rule.has_group(each.group)):
        full = parent.name + (f"/{subresource}" if slash and subresource != ANY else "")
        for each in filter(can_be_meant, served.by_name[parent.name]):
            if (each.group, each.name) == (parent.group, full):
                return each
    return None


def _stem(plural: str) -> str:
    return re.sub("(ies|ys?|e?s+e?s?|e)$", "", plural)

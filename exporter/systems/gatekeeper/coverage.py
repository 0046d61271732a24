"""Whether the API server sends, and Gatekeeper looks at, the requests that a policy names."""

from collections.abc import Iterable
from typing import NamedTuple

from exporter.kube import webhooks
from exporter.kube.namespaces import NameIndex, Namespace
from exporter.kube.webhooks import Hook, Rule
from exporter.model import View, by_name
from exporter.model.discovery import ApiResource, ServedResources
from exporter.systems.gatekeeper.config import excluded_namespaces
from exporter.systems.gatekeeper.policy_shapes import KindSet, Match
from exporter.systems.gatekeeper.reachability import read_reachability
from exporter.systems.gatekeeper.resources import NAMESPACE_OBJECTS, Webhook
from exporter.systems.gatekeeper.selection import (
    ANY,
    Gap,
    NamedKind,
    applied_kinds,
    matches_any,
    named_kinds,
)

_WRITES = ("CREATE", "UPDATE")
_CONNECT_KINDS = {
    *(f"Pod{verb}Options" for verb in ("Exec", "Attach", "PortForward", "Proxy")),
    *("NodeProxyOptions", "ServiceProxyOptions"),
}
_SUBRESOURCE_OPERATIONS = {"Scale": ("UPDATE",), "Eviction": ("CREATE",)}


class Requests(NamedTuple):
    """The requests for one kind that a policy asks to see."""

    named: NamedKind
    # Empty where discovery does not tell.
    resources: tuple[ApiResource, ...]
    # The policy does something if one of `operations` is sent, and all it should if `needed` are.
    operations: tuple[str, ...]
    needed: tuple[str, ...]

    @property
    def is_exempt(self) -> bool:
        groups = [each.group for each in self.resources] or self.named.groups
        return set(groups) == {webhooks.GROUP}

    @property
    def has_namespace(self) -> bool:
        """A Namespace is selected by its own name and labels."""
        return all(each.namespaced or each.kind == "Namespace" for each in self.resources)


class _Senders(NamedTuple):
    """The hooks, by position, that may send requests from some namespaces; if none, why not."""

    hooks: frozenset[int]
    cause: str = ""


def check_coverage(
    view: View,
    webhook: Webhook,
    match: Match,
    apply_to: tuple[KindSet, ...],
    declared_operations: tuple[str, ...],
) -> Gap:
    hooks = view.shared(read_reachability, webhook).hooks
    if not hooks:
        return Gap()
    if all(hook.is_switched_off for hook in hooks):
        return Gap(f"the hook {hooks[0].name} has the match condition false: remove it")
    patterns = [
        pattern
        for pattern in match.namespaces or (ANY,)
        if not matches_any(match.excluded_namespaces, pattern)
    ]
    causes, any_sent = [], False
    for requests in _asked_for(match, apply_to, declared_operations, view.discovery()):
        places = [_Senders(frozenset(range(len(hooks))))]
        if patterns and requests.has_namespace and match.scope != "Cluster":
            excluded = match.excluded_namespaces
            places = [view.shared(_senders, webhook, pattern, excluded) for pattern in patterns]
        for place in places:
            open_hooks = [hooks[n] for n in place.hooks if n < len(hooks)]
            sent = [op for op in requests.operations if sends(open_hooks, requests, op)]
            missing = [op for op in requests.needed if op not in sent] if sent else None
            any_sent |= bool(sent)
            if missing is None or missing:
                causes.append(place.cause or _rules_cause(requests, missing or requests.operations))
    cause = "; ".join(dict.fromkeys(causes))
    return Gap(part=cause) if any_sent else Gap(cause)


def _rules_cause(requests: Requests, operations: Iterable[str]) -> str:
    if requests.is_exempt:
        return f"the API server shows no webhook the objects of {webhooks.GROUP}: use RBAC for them"
    return f"no hook's rules send {' or '.join(operations)} of {requests.named}: add a rule"


def _asked_for(
    match: Match,
    apply_to: tuple[KindSet, ...],
    declared: tuple[str, ...],
    served: ServedResources | None,
) -> list[Requests]:
    kinds = list(applied_kinds(apply_to, match)) if apply_to else named_kinds(match)
    if match.source == "Generated":
        kinds = []  # The requests are for the kinds that are expanded, not for these.
    resources = {named: tuple(named.resources(served)) if served else () for named in kinds}
    # A kind that is not served gets no requests, so no rule for it can be missing.
    kinds = [named for named in kinds if resources[named] or not served or named.kind == ANY]
    found = []
    for named in kinds or [NamedKind((), ANY)]:
        asked = tuple(op for op in declared if op != "CONNECT" or named.kind == ANY)
        operations, needed = (
            (asked, asked) if asked and ANY not in asked else (_WRITES, ("CREATE",))
        )
        if named.kind in _CONNECT_KINDS:
            operations = needed = ("CONNECT",)
        elif named.kind in _SUBRESOURCE_OPERATIONS:
            operations = needed = _SUBRESOURCE_OPERATIONS[named.kind]
        found.append(Requests(named, resources.get(named, ()), operations, needed))
    return found


def sends(hooks: Iterable[Hook], requests: Requests, operation: str) -> bool:
    """Whether some hook's rules may take these requests. What is not known counts as taken."""
    return not requests.is_exempt and any(
        {ANY, operation} & set(rule.operations) and _rule_takes(rule, hook, requests)
        for hook in hooks
        if not hook.is_switched_off
        for rule in hook.rules
    )


def _rule_takes(rule: Rule, hook: Hook, requests: Requests) -> bool:
    if not requests.resources:
        # A subresource is listed under its parent's group, which only discovery gives.
        is_subresource = requests.named.kind in _SUBRESOURCE_OPERATIONS
        return is_subresource or any(
            group == ANY or requests.named.allows_group(group) for group in rule.api_groups
        )
    exact = hook.match_policy == "Exact"
    return any(rule.takes(resource, exact_version=exact) for resource in requests.resources)


def _senders(view: View, webhook: Webhook, pattern: str, unwanted: tuple[str, ...]) -> _Senders:
    """A shared value, so that a change to a Namespace judges again only what it affects."""
    hooks = view.shared(read_reachability, webhook).hooks
    excluded = view.shared(excluded_namespaces, webhook)
    subject = "every namespace" if pattern == ANY else f"the namespace {pattern}"
    by_config = f"the Config excludes {subject} from the {webhook.role}: change its spec.match"
    everyone = _Senders(frozenset(range(len(hooks))))
    namespaces = _existing_namespaces(view, pattern)
    if namespaces is None:
        return _Senders(frozenset(), by_config) if matches_any(excluded, pattern) else everyone
    senders: set[int] = set()
    cause = ""
    for namespace in namespaces:
        name = namespace.metadata.name
        if matches_any(unwanted, name):
            continue
        if matches_any(excluded, name):
            cause = cause or by_config
            continue
        senders.update(n for n, hook in enumerate(hooks) if hook.selects(namespace))
        if senders == everyone.hooks:
            break
        cause = f"the hook's namespaceSelector leaves out {subject}: check the Namespace's labels"
    if senders:
        return _Senders(frozenset(senders))
    # With no cause there was no such namespace, and one that does not exist yet proves nothing.
    return _Senders(frozenset(), cause) if cause else everyone


def _existing_namespaces(view: View, pattern: str) -> Iterable[Namespace] | None:
    if not view.readable(NAMESPACE_OBJECTS):
        return None
    if ANY not in pattern:
        return view.find(NAMESPACE_OBJECTS, by_name, pattern)
    if not view.find(NAMESPACE_OBJECTS, by_name, "default"):
        return None  # Every cluster has that one, so this dump holds only some.
    names = view.shared(_namespace_names).fitting(pattern)
    return (each for name in names for each in view.find(NAMESPACE_OBJECTS, by_name, name))


def _namespace_names(view: View) -> NameIndex:
    return NameIndex(view.keys(NAMESPACE_OBJECTS, by_name))

"""Whether the API server sends, and Gatekeeper looks at, the requests that a policy names."""

from collections.abc import Iterable
from typing import NamedTuple

from exporter.kube import webhooks
from exporter.kube.admission_rules import Rule
from exporter.kube.namespaces import NameIndex, Namespace
from exporter.kube.webhooks import Hook
from exporter.model import View, by_name
from exporter.model.discovery import ApiResource, ServedResources
from exporter.systems.gatekeeper.config import excluded_namespaces
from exporter.systems.gatekeeper.placement import own_namespace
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
    served, own = view.discovery(), view.shared(own_namespace)
    # No setting clears those of `beyond_reach`, so they count only if nothing else is sent.
    causes, beyond_reach, any_sent = list[str](), list[str](), False
    for requests in _asked_for(match, apply_to, declared_operations, served):
        places = {ANY: _Senders(frozenset(range(len(hooks))))}
        if patterns and requests.has_namespace and match.scope != "Cluster":
            excluded = match.excluded_namespaces
            places = {each: view.shared(_senders, webhook, each, excluded) for each in patterns}
        for pattern, place in places.items():
            open_hooks = [hooks[n] for n in place.hooks if n < len(hooks)]
            sent = [op for op in requests.operations if sends(open_hooks, requests, op, served)]
            missing = [op for op in requests.needed if op not in sent] if sent else None
            any_sent |= bool(sent)
            if missing is None or missing:
                cause = place.cause or _rules_cause(requests, missing or requests.operations)
                (beyond_reach if requests.is_exempt or pattern == own else causes).append(cause)
            elif versions := _versions_left_out(open_hooks, requests, sent[0], served):
                causes.append(
                    f"matchPolicy Exact leaves out {versions} of {requests.named}: write Equivalent"
                )
    if any_sent:
        return Gap(part="; ".join(dict.fromkeys(causes)))
    return Gap("; ".join(dict.fromkeys([*causes, *beyond_reach])))


def _versions_left_out(
    hooks: list[Hook], requests: Requests, operation: str, served: ServedResources | None
) -> str:
    if all(hook.match_policy != "Exact" for hook in hooks):
        return ""
    is_sent = {
        each: sends(hooks, requests._replace(resources=(each,)), operation, served)
        for each in requests.resources
    }
    sent = {(each.group, each.name) for each in is_sent if is_sent[each]}
    return ", ".join(r.api_version for r in is_sent if not is_sent[r] and (r.group, r.name) in sent)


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
    kinds = [
        (named, each.operations) for each in apply_to for named in applied_kinds([each], match)
    ]
    kinds = kinds if apply_to else [(named, declared) for named in named_kinds(match)]
    if match.source == "Generated":
        kinds = []  # The requests are for the kinds that are expanded, not for these.
    resources = {named: tuple(named.resources(served)) if served else () for named, _ in kinds}
    # A kind that is not served gets no requests, so no rule for it can be missing.
    kinds = [each for each in kinds if resources[each[0]] or not served or each[0].kind == ANY]
    found = []
    for named, wanted in kinds or [(NamedKind((), ANY), declared)]:
        asked = tuple(op for op in wanted if op != "CONNECT" or named.kind == ANY)
        operations, needed = (
            (asked, asked) if asked and ANY not in asked else (_WRITES, ("CREATE",))
        )
        if named.kind in _CONNECT_KINDS:
            operations = needed = ("CONNECT",)
        elif named.kind in _SUBRESOURCE_OPERATIONS:
            operations = needed = _SUBRESOURCE_OPERATIONS[named.kind]
        found.append(Requests(named, resources.get(named, ()), operations, needed))
    return found


def sends(
    hooks: Iterable[Hook], requests: Requests, operation: str, served: ServedResources | None
) -> bool:
    """Whether some hook's rules may take these requests. What is not known counts as taken."""
    return not requests.is_exempt and any(
        rule.has_operation(operation) and _rule_takes(rule, hook, requests, served)
        for hook in hooks
        if not hook.is_switched_off
        for rule in hook.rules
    )


def _rule_takes(rule: Rule, hook: Hook, requests: Requests, served: ServedResources | None) -> bool:
    if not (served and requests.resources):
        # A subresource is listed under its parent's group, which only discovery gives.
        is_subresource = requests.named.kind in _SUBRESOURCE_OPERATIONS
        return is_subresource or any(
            group == ANY or requests.named.allows_group(group) for group in rule.api_groups
        )
    is_exact = hook.match_policy == "Exact"
    return any(rule.takes(resource, served, is_exact=is_exact) for resource in requests.resources)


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

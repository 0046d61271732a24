"""Whether the requests that a policy engine's policy names are sent to that engine."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from exporter.kube import hook_standing, webhooks
from exporter.kube.admission_rules import ANY, Rule
from exporter.kube.rule_reach import is_sent_to_hooks, read_reach, resource_names
from exporter.kube.spelling import is_built_in, is_one_slip_apart
from exporter.kube.webhooks import Hook, WebhookConfiguration
from exporter.model import Check, Resource, View, by_name, qualified
from exporter.model.discovery import ApiResource, ServedResources
from exporter.model.settings import EXCLUDED
from exporter.systems.custom.objects import Plain
from exporter.systems.custom.rules.lookups import Lookups

CONFIGURATIONS = {
    kind: Resource(
        webhooks.GROUP,
        {kind: f"{kind.lower()}s"},
        WebhookConfiguration,
        check=Check(
            "whether requests reach its engine", (f"{kind.lower()}s",), optional=True, binds=True
        ),
        by_reference=True,
    )
    for kind in ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")
}
RESOURCES: tuple[Resource[Any], ...] = (*CONFIGURATIONS.values(), *hook_standing.RESOURCES)
# As in `Pod/exec`, `v1/Pod.exec` or `apps/v1/Deployment/scale`.
_HAS_SUBRESOURCE = re.compile(r"(?:^|/)[A-Z]\w*[./][a-z]+$")


class _Standing(NamedTuple):
    # Whether the configuration was read, or the user has waived that.
    is_settled: bool
    # Why no request gets to the engine, or "".
    fault: str = ""
    # Those that can be reached, each with its path.
    hooks: tuple[tuple[str, Hook], ...] | None = ()


class _Entry(NamedTuple):
    text: str
    # The groups and plurals that it stands for. With none, there is nothing for a hook to cover.
    resources: frozenset[tuple[str, str]] = frozenset()
    mistake: str = ""


def fault(lookups: Lookups, kind: str, name: str) -> str:
    return lookups.view.shared(_standing, kind, name).fault


def coverage(
    lookups: Lookups, kind: str, name: str, path: str, namespace: str, listed: list[Any]
) -> Plain:
    """`listed` are kinds as `[[group/]version/]Kind`, or admission rules."""
    view = lookups.view
    standing = view.shared(_standing, kind, name)
    own = (hook for its_path, hook in standing.hooks or () if re.match(path, its_path))
    rules = [rule for hook in own if _selects(hook, namespace, view) for rule in hook.rules]
    if standing.hooks is None:
        rules = [Rule(api_groups=(ANY,), resources=("*/*", ANY))]
    covered, gaps, mistakes = 0, [], []
    for entry in dict.fromkeys(each for item in listed for each in _entries(item, rules, view)):
        if entry.mistake:
            mistakes.append(entry.mistake)
        elif not any(rule.names(*each) for each in entry.resources for rule in rules):
            gaps += [f"no hook sends it {entry.text}"] if entry.resources else []
        else:
            covered += 1
    return {"read": standing.is_settled, "covered": covered, "gaps": gaps, "mistakes": mistakes}


def _standing(view: View, kind: str, name: str) -> _Standing:
    resource = CONFIGURATIONS[kind]
    if not view.readable(resource):
        is_excluded = resource.assumed_kinds()[0].is_among(view.settings[EXCLUDED])
        is_waived = is_excluded or bool(resource.check and resource.check.is_waived(view.settings))
        return _Standing(is_settled=is_waived, hooks=None)
    found = next(iter(view.find(resource, by_name, name)), None)
    if not found:
        return _Standing(True, f"the {kind} {name} does not exist, so requests go unchecked")
    hooks = [hook_standing.read_standing(hook, view) for hook in found.webhooks]
    live = [each for each in hooks if each.is_live]
    if live and all(each.outage for each in live):
        return _Standing(True, live[0].outage)
    working = (each.hook for each in hooks if not (each.outage or each.hook.is_switched_off))
    return _Standing(not found.fault, "", tuple((_path(hook), hook) for hook in working))


def _path(hook: Hook) -> str:
    config = hook.client_config
    return config.service.path if config.service else urlsplit(config.url).path


def _selects(hook: Hook, namespace: str, view: View) -> bool:
    selector = hook.namespace_selector.value
    if not (namespace and selector and selector.requirements):
        return True
    selected = hook_standing.selected_namespaces(selector.requirements, view)
    return selected is None or bool(selected.count_among(frozenset([namespace])))


def _entries(item: Any, sent: list[Rule], view: View) -> Iterator[_Entry]:
    if isinstance(item, str):
        yield view.shared(_kind_entry, item) or _guessed(item, sent)
        return
    rule = msgspec.convert(item, Rule)
    for each in view.shared(read_reach, (rule,), False, is_sent_to_hooks).entries:
        spelled = {(group, each.name) for group in rule.api_groups} if each.is_unknown else ()
        yield _Entry(each.name, frozenset(resource_names(each.requests) or spelled), each.mistake)


def _kind_entry(view: View, text: str) -> _Entry | None:
    """None where discovery cannot tell."""
    served = view.discovery()
    if not served or ANY in text.rpartition("/")[2] or _HAS_SUBRESOURCE.search(text):
        return None
    group, version, kind = [ANY, ANY, *text.split("/")][-3:]
    fitting = [
        each
        for each in served.of_kind(kind)
        if not each.is_subresource and group in (ANY, each.group) and version in (ANY, each.version)
    ]
    if fitting:
        return _Entry(text, frozenset((each.group, each.name) for each in fitting))
    if meant := _near_miss(group, kind, served):
        advice = f"write {meant.api_version}/{meant.kind}, as {qualified(meant.name, meant.group)}"
        return _Entry(text, mistake=f"{text} is no kind that is served: {advice} is called")
    is_certain = group != ANY and is_built_in(group) and group not in served.failed_groups
    return _Entry(text, mistake=f"{text} is no kind that is served" * is_certain)


def _near_miss(group: str, kind: str, served: ServedResources) -> ApiResource | None:
    is_of_a_crd = group != ANY and not is_built_in(group)
    for each in served.listable.values():
        if each.group == group or not is_of_a_crd:
            is_slip = is_built_in(each.group) and is_one_slip_apart(each.kind.lower(), kind.lower())
            if each.is_named(kind) or is_slip:
                return each
    return None


def _guessed(text: str, sent: list[Rule]) -> _Entry:
    """A star or a subresource is covered by any rule, and a kind by one for its likely plural."""
    kind = text.rpartition("/")[2]
    is_any = ANY in kind or _HAS_SUBRESOURCE.search(text)
    named = {
        (group, plural)
        for rule in sent
        for group in rule.api_groups
        for plural in rule.resources
        if is_any or plural == ANY or ApiResource.assumed(group, kind).is_named(plural)
    }
    return _Entry(text, frozenset(named or [("", kind)]))

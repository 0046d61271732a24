"""Which replicas should hold each policy, and whether the API server calls them at all."""

from dataclasses import dataclass
from itertools import pairwise

from exporter.model import View
from exporter.systems.gatekeeper.resources import (
    CATEGORIES,
    NAMESPACE,
    PODS,
    WEBHOOKS,
    Hook,
    Pod,
    PodStatus,
    Webhook,
)

AUDIT = "audit"
ROLES = ("webhook", "mutation-webhook", AUDIT, "status", "mutation-status", "generate")


@dataclass(frozen=True)
class Fleet:
    # The names of the Ready pods in each role, sorted.
    expected: dict[str, tuple[str, ...]]
    # The namespaces of those pods. A PodStatus object from anywhere else proves nothing.
    namespaces: frozenset[str]
    # By webhook role; None when it is not known.
    registered: dict[str, bool | None]


def read_fleet(view: View) -> Fleet | None:
    """None when the Pods cannot be read."""
    if not view.readable(PODS, view.settings[NAMESPACE]):
        return None
    pods = [pod for pod in _own_pods(view) if _is_ready(pod)]
    by_role = {role: [pod for pod in pods if _runs(pod, role)] for role in ROLES}
    # An unreadable pod is held to every policy, but cannot by itself vouch for a role.
    if any(group and all(pod.fault for pod in group) for group in by_role.values()):
        return None
    return Fleet(
        expected={
            role: tuple(sorted({pod.metadata.name for pod in group}))
            for role, group in by_role.items()
        },
        namespaces=frozenset(pod.metadata.namespace for pod in pods),
        registered={webhook.role: is_registered(view, webhook) for webhook in WEBHOOKS},
    )


def _by_namespace(status: PodStatus) -> tuple[str]:
    return (status.metadata.namespace,)


def _own_pods(view: View) -> list[Pod]:
    """Any tenant can label a pod, but only Gatekeeper writes PodStatus objects beside its own."""
    namespaces = {
        namespace
        for category in CATEGORIES
        for namespace in view.keys(category.pod_statuses, _by_namespace)
    }
    return [pod for pod in view.all(PODS) if not namespaces or pod.metadata.namespace in namespaces]


def _is_ready(pod: Pod) -> bool:
    maybe_ready = pod.status.condition("Ready", "True") or (pod.fault and not pod.status.conditions)
    return bool(maybe_ready) and not pod.metadata.deletion_timestamp


def _runs(pod: Pod, role: str) -> bool:
    operations = set()
    for container in pod.spec.containers:
        for word, following in pairwise((*container.command, *container.args, "")):
            flag, has_value, value = word.partition("=")
            if flag in ("--operation", "-operation"):  # Go takes one dash or two
                operations.update((value if has_value else following).split(","))
    return not operations or role in operations


def is_registered(view: View, webhook: Webhook) -> bool | None:
    if not view.readable(webhook.configurations):
        return None
    configurations = view.all(webhook.configurations)
    if any(_calls(hook, webhook.path) for each in configurations for hook in each.webhooks):
        return True
    return None if any(each.fault for each in configurations) else False


def _calls(hook: Hook, path: str) -> bool:
    config = hook.client_config
    return bool(hook.rules) and (config.service.path == path or config.url.endswith(path))

"""Gatekeeper's pods: which are Ready in each role, and how they were started."""

import re
from dataclasses import dataclass

from exporter.model import View
from exporter.systems.gatekeeper.cluster_shapes import Pod
from exporter.systems.gatekeeper.policy_shapes import PodStatus
from exporter.systems.gatekeeper.resources import CATEGORIES, NAMESPACE, PODS, Category

AUDIT = "audit"
GENERATE = "generate"
ROLES = ("webhook", "mutation-webhook", AUDIT, "status", "mutation-status", GENERATE)

_GO_FALSE = ("false", "False", "FALSE", "f", "F", "0")
_RELEASE_TAG = re.compile(r"gatekeeper[^/:]*:v?([0-9]{1,4})\.([0-9]{1,4})\.")


@dataclass(frozen=True)
class Replicas:
    # The names of the Ready pods in each role, sorted.
    expected: dict[str, tuple[str, ...]]
    # Where Gatekeeper runs. A PodStatus object or a Config from anywhere else counts for nothing.
    namespaces: frozenset[str]
    # The kinds that every pod which should load them has switched off.
    disabled: frozenset[Category]
    # The newest major and minor version among the image tags, or None if no tag gives one.
    release: tuple[int, int] | None


def read_replicas(view: View) -> Replicas | None:
    """None when the Pods cannot be read."""
    pods = view.shared(own_pods)
    if pods is None:
        return None
    ready = list(filter(is_ready, pods))
    by_role = {role: [pod for pod in ready if runs(pod, role)] for role in ROLES}
    # An unreadable pod is held to every policy, but cannot by itself vouch for a role.
    if any(group and all(pod.fault for pod in group) for group in by_role.values()):
        return None
    loaders = by_role["webhook"] or by_role[AUDIT]
    tags = (_RELEASE_TAG.search(each.image) for pod in pods for each in pod.spec.containers)
    return Replicas(
        expected={
            role: tuple(sorted({pod.metadata.name for pod in group}))
            for role, group in by_role.items()
        },
        namespaces=frozenset(pod.metadata.namespace for pod in pods),
        disabled=frozenset(
            category
            for category in CATEGORIES
            if loaders and all(_switches_off(pod, category.feature_flag) for pod in loaders)
        ),
        release=max(((int(tag[1]), int(tag[2])) for tag in tags if tag), default=None),
    )


def _by_namespace(status: PodStatus) -> tuple[str]:
    return (status.metadata.namespace,)


def own_pods(view: View) -> tuple[Pod, ...] | None:
    """Any tenant can label a pod, but only Gatekeeper writes PodStatus objects beside its own."""
    namespaces = {
        namespace
        for category in CATEGORIES
        for namespace in view.keys(category.pod_statuses, _by_namespace)
    }
    pods = [pod for pod in view.all(PODS) if not namespaces or pod.metadata.namespace in namespaces]
    # A dump may hold the Pods of other namespaces alone, and those prove nothing of Gatekeeper's.
    places = {view.settings[NAMESPACE], *namespaces, *(pod.metadata.namespace for pod in pods)}
    if not any(view.readable(PODS, namespace) for namespace in places):
        return None
    return tuple(sorted(pods, key=lambda pod: pod.metadata.name))


def is_ready(pod: Pod) -> bool:
    maybe_ready = pod.status.condition("Ready", "True") or (pod.fault and not pod.status.conditions)
    return bool(maybe_ready) and not pod.metadata.deletion_timestamp


def runs(pod: Pod, role: str) -> bool:
    operations = pod.flag_values("operation")
    return not operations or any(role in each.split(",") for each in operations)


def _switches_off(pod: Pod, flag: str) -> bool:
    values = pod.flag_values(flag) if flag else []
    return bool(values) and values[-1] in _GO_FALSE

"""Gatekeeper's pods: which are Ready in each role, and how they were started."""

from dataclasses import dataclass

from exporter.model import View
from exporter.systems.gatekeeper.cluster_shapes import Pod
from exporter.systems.gatekeeper.placement import own_namespace, own_pods
from exporter.systems.gatekeeper.resources import CATEGORIES, Category

AUDIT = "audit"
GENERATE = "generate"
ROLES = ("webhook", "mutation-webhook", AUDIT, "status", "mutation-status", GENERATE)

_SCOPE_FLAG = "sync-vap-enforcement-scope"
_INHERITS_SCOPE_SINCE = (3, 22)
_GO_FALSE = ("false", "False", "FALSE", "f", "F", "0")


@dataclass(frozen=True)
class Replicas:
    # The names of the Ready pods in each role, sorted.
    expected: dict[str, tuple[str, ...]]
    # Where Gatekeeper runs. A PodStatus object or a Config from anywhere else counts for nothing.
    namespace: str
    # The kinds that every pod which should load them has switched off.
    disabled: frozenset[Category]
    # The newest major and minor version among the image tags, or None if no tag gives one.
    release: tuple[int, int] | None
    # Whether a generated policy inherits the hook's scope and the Config's exclusions.
    inherits_webhook_scope: bool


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
    releases = (each.release for pod in pods for each in pod.spec.containers)
    release = max(filter(None, releases), default=None)
    generators = by_role[GENERATE] or [pod for pod in pods if runs(pod, GENERATE)]
    flags = [value for pod in generators for value in pod.flag_values(_SCOPE_FLAG)[-1:]]
    by_default = release is None or release >= _INHERITS_SCOPE_SINCE
    return Replicas(
        expected={
            role: tuple(sorted({pod.metadata.name for pod in group}))
            for role, group in by_role.items()
        },
        namespace=view.shared(own_namespace),
        disabled=frozenset(
            category
            for category in CATEGORIES
            if loaders and all(_switches_off(pod, category.feature_flag) for pod in loaders)
        ),
        release=release,
        inherits_webhook_scope=flags[-1] not in _GO_FALSE if flags else by_default,
    )


def is_ready(pod: Pod) -> bool:
    maybe_ready = pod.status.condition("Ready", "True") or (pod.fault and not pod.status.conditions)
    return bool(maybe_ready) and not pod.metadata.deletion_timestamp


def runs(pod: Pod, role: str) -> bool:
    operations = pod.flag_values("operation")
    return not operations or any(role in each.split(",") for each in operations)


def _switches_off(pod: Pod, flag: str) -> bool:
    values = pod.flag_values(flag) if flag else []
    return bool(values) and values[-1] in _GO_FALSE

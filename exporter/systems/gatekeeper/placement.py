"""Where Gatekeeper runs. Any tenant can label a pod as Gatekeeper's."""

from exporter.kube.placement import choose_namespace
from exporter.kube.selectors import Selector
from exporter.model import View, by_namespace
from exporter.systems.gatekeeper.cluster_shapes import Pod
from exporter.systems.gatekeeper.resources import (
    CATEGORIES,
    DEPLOYMENTS,
    NAMESPACE,
    PODS,
    WEBHOOK_SELECTOR,
    WEBHOOKS,
)

_USUAL_NAMESPACES = ("gatekeeper-system", "openshift-gatekeeper-system", "cattle-gatekeeper-system")


def own_namespace(view: View) -> str:
    """It is "" if nothing shows one."""
    if flagged := view.settings[NAMESPACE]:
        return flagged
    matches = (*view.all(DEPLOYMENTS), *view.all(PODS))
    selector = Selector(view.settings[WEBHOOK_SELECTOR])
    named = [
        namespace
        for webhook in WEBHOOKS
        for each in sorted(view.all(webhook.configurations), key=lambda c: c.metadata.name)
        if selector.matches(each.metadata.labels or {})
        for namespace in each.service_namespaces
    ]
    # Pods come and go, so their age says less than the PodStatus objects that only they write.
    reporting = (view.keys(category.pod_statuses, by_namespace) for category in CATEGORIES)
    return choose_namespace(named or sorted(set().union(*reporting)), _USUAL_NAMESPACES, matches)


def own_pods(view: View) -> tuple[Pod, ...] | None:
    """None if they are not known: a file may hold the Pods of other namespaces alone."""
    namespace = view.shared(own_namespace)
    if not view.readable(PODS, namespace):
        return None
    pods = view.find(PODS, by_namespace, namespace)
    return tuple(sorted(pods, key=lambda pod: pod.metadata.name))

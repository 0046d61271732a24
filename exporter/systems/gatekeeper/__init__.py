"""OPA Gatekeeper: is a request that violates a policy really refused?"""

from dataclasses import replace
from functools import partial

from exporter.kube.controllers import controller, selector_option, with_controllers
from exporter.model import Settings, System, judges
from exporter.systems.gatekeeper.data import judge_sync_set
from exporter.systems.gatekeeper.metrics import FAMILIES, judge, summarize
from exporter.systems.gatekeeper.resources import (
    ADMISSION_POLICIES,
    AUDIT_ONLY,
    BINDINGS,
    CATEGORIES,
    NAMESPACE,
    NAMESPACE_OBJECTS,
    POD_SELECTOR,
    PODS,
    PROBE,
    PROBE_NAMESPACE,
    SERVICES,
    SYNC_SETS,
    WEBHOOK_SELECTOR,
    WEBHOOKS,
)
from exporter.systems.gatekeeper.troubleshooting import TROUBLESHOOTING


def _add_probe(system: System, settings: Settings) -> System:
    if settings[PROBE_NAMESPACE] and not settings[AUDIT_ONLY]:
        return replace(system, supporting=(*system.supporting, PROBE))
    return system


_CONTROLLER_SELECTOR = selector_option("gatekeeper", "gatekeeper.sh/operation")
_DEPLOYMENTS = controller(
    "Deployment",
    _CONTROLLER_SELECTOR,
    within=NAMESPACE,
    # An install with no webhook may keep that Deployment, scaled to zero.
    narrowed=lambda settings: "gatekeeper.sh/operation!=webhook" if settings[AUDIT_ONLY] else "",
)
_POLICIES = System(
    name="gatekeeper",
    title="Gatekeeper",
    judged={category.policies: partial(judge, category) for category in CATEGORIES}
    | judges(SYNC_SETS, judge_sync_set),
    families=FAMILIES,
    supporting=(
        PODS,
        *(category.pod_statuses for category in CATEGORIES),
        *(webhook.configurations for webhook in WEBHOOKS),
        *(SERVICES, NAMESPACE_OBJECTS, ADMISSION_POLICIES, BINDINGS),
    ),
    options=(
        NAMESPACE,
        POD_SELECTOR,
        WEBHOOK_SELECTOR,
        AUDIT_ONLY,
        PROBE_NAMESPACE,
        _CONTROLLER_SELECTOR,
    ),
    summarize=summarize,
    unreadable_reason="UnreadableStatus",
    build=_add_probe,
    troubleshooting=TROUBLESHOOTING,
)
SYSTEM = with_controllers(_POLICIES, _DEPLOYMENTS)

"""OPA Gatekeeper: is a request that violates a policy really refused?"""

from functools import partial

from exporter.kube.controllers import with_controllers
from exporter.kube.placement import Controller, Serves
from exporter.model import Reads, System, judges
from exporter.systems.gatekeeper import resources
from exporter.systems.gatekeeper.data import judge_sync_set
from exporter.systems.gatekeeper.metrics import FAMILIES, judge, summarize
from exporter.systems.gatekeeper.placement import own_namespace
from exporter.systems.gatekeeper.probe import PROBE
from exporter.systems.gatekeeper.reasons import REASONS
from exporter.systems.gatekeeper.troubleshooting import TROUBLESHOOTING

_READS = Reads(
    judged={each.policies: partial(judge, each) for each in resources.CATEGORIES}
    | judges(resources.SYNC_SETS, judge_sync_set),
    supporting=(
        resources.PODS,
        *(category.pod_statuses for category in resources.CATEGORIES),
        *(webhook.configurations for webhook in resources.WEBHOOKS),
        resources.SERVICES,
        resources.NAMESPACE_OBJECTS,
        resources.ADMISSION_POLICIES,
        resources.BINDINGS,
        PROBE,
    ),
    options=(
        resources.NAMESPACE,
        resources.POD_SELECTOR,
        resources.WEBHOOK_SELECTOR,
        resources.AUDIT_ONLY,
        resources.PROBE_NAMESPACE,
        resources.CONTROLLER_SELECTOR,
    ),
)
SYSTEM = with_controllers(
    System("gatekeeper", "Gatekeeper", _READS, FAMILIES, summarize, REASONS, TROUBLESHOOTING),
    Controller(resources.DEPLOYMENTS, Serves.CLUSTER, locate=own_namespace),
)

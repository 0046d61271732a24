"""Kubernetes' own admission objects: do the requests that they name really get checked?"""

from functools import partial
from typing import Any

from exporter.kube import hook_standing
from exporter.model import Reads, Reasons, Resource, System, judges
from exporter.model.system import Judge
from exporter.systems.admission import bindings, configurations, policies
from exporter.systems.admission.resources import CONFIGURATIONS, NAME, PARAMS, POLICY_TYPES
from exporter.systems.admission.troubleshooting import TROUBLESHOOTING

UNREACHABLE = "WebhookUnreachable|PartlyUnreachable"
BROKEN = "PolicyMissing|ParamKindMissing|ParamMissing"

_JUDGED: dict[Resource[Any], Judge] = {}
for _sort in POLICY_TYPES:
    _JUDGED |= judges(_sort.policies, partial(policies.judge_policy, _sort))
    _JUDGED |= judges(_sort.bindings, partial(bindings.judge_binding, _sort))
_JUDGED |= dict.fromkeys(CONFIGURATIONS, configurations.judge_configuration)

SYSTEM = System(
    NAME,
    "Admission",
    Reads(_JUDGED, hook_standing.RESOURCES, named_by_objects=PARAMS),
    (*policies.FAMILIES, *bindings.FAMILIES, *configurations.FAMILIES),
    reasons=Reasons(
        runbooks=(
            (f".*/({UNREACHABLE})", "AdmissionWebhookUnreachable"),
            (f".*/({BROKEN})", "AdmissionBindingBroken"),
            (".*", "AdmissionIneffective"),
        ),
        critical="Admission(WebhookUnreachable|BindingBroken)/.*",
        unreadable=bindings.UNREADABLE,
    ),
    troubleshooting=TROUBLESHOOTING,
)

"""The alert for a policy that was deleted, which no object is left to show."""

from exporter.kube import webhooks
from exporter.systems.gatekeeper.resources import CONSTRAINTS
from tools.generate.alerts.promql import (
    SYSTEM_OBJECT,
    clauses,
    nested,
    recently,
    same_object,
    series,
)
from tools.generate.alerts.rules import Alert
from tools.generate.alerts.templates import CLUSTER_SCOPED_NAME

_JOB = "cluster, job, system"
_DENYING = (
    'reason=~"Enforced|EnforcedByBinding|UnderEnforced|NotAudited|Partly.+|ParamPartlyMissing"'
)


def _an_hour_ago(selector: str) -> str:
    return f"max_over_time({selector}[10m] offset 1h)"


def _denied(*matchers: str) -> str:
    return _an_hour_ago(series("state", _DENYING, *matchers))


_LENIENT_BINDING = _an_hour_ago(series("admission_binding_info", 'action!="deny"'))
_ADMISSION = nested(
    _denied('system="admission"', 'kind=~"ValidatingAdmissionPolicy(Binding)?"'),
    same_object("unless", _LENIENT_BINDING),
    # A kind that may no longer be read has no counts.
    same_object("and", series("objects"), f"{_JOB}, kind"),
)
_CONSTRAINT = "gatekeeper_constraint_info"
_GATEKEEPER = nested(
    _denied('system="gatekeeper"'),
    same_object(
        "and",
        nested(
            _an_hour_ago(series(_CONSTRAINT, 'admission_action="deny"')),
            "or "
            + _an_hour_ago(
                series(_CONSTRAINT, 'enforcement_action="scoped"', 'admission_action="none"')
            ),
        ),
    ),
    # Its kind goes with its template.
    same_object("and", series("objects"), _JOB),
)
_WATCHES = series("watch_up", f'group=~"{webhooks.GROUP}|{CONSTRAINTS.policies.group}"')

ALERT = Alert(
    name="ConvergencePolicyDeleted",
    severity="info",
    comment="It ends by itself, an hour after the deletion.",
    expr=nested(
        _ADMISSION,
        f"or {_GATEKEEPER}",
        function=f"group by ({SYSTEM_OBJECT}) ",
    )
    + "\n"
    + clauses(
        same_object("unless", recently(series("state")), SYSTEM_OBJECT),
        same_object("unless", f"min_over_time({_WATCHES}[4m]) == 0", "cluster, system"),
        same_object("unless", f"min_over_time({series('discovery_up')}[4m]) == 0", "cluster"),
    ),
    delay="5m",
    why="Some installers delete a policy and make it again.",
    summary="A policy that denied requests an hour ago is gone.",
    description=f"{CLUSTER_SCOPED_NAME} of {{{{ $labels.system }}}} denied requests an hour ago. "
    "It has been deleted, and now denies 0.",
)

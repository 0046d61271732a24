"""Which alert's runbook is about a verdict. The status page and the dashboards link to it."""

import re

_WORKLOAD = "(Deployment|StatefulSet|DaemonSet)"
_INEFFECTIVE = (
    "Ignored|StaleBinding|PartlySynced|Overridden|MatchesNothing|NotCovered|DataNotSynced|"
    "ProviderMissing|PartlyCovered|PartlyMatches"
)
FALLBACK = "ConvergenceObjectNotConverged"
# The one fault that belongs to no object.
FOR_OTHER_PROBLEMS = "GatekeeperReplicaStale"
# The first pattern that matches all of `system/kind/state/reason` wins. PromQL reads these too.
PATTERNS = (
    (".*/unknown/.*", "ConvergenceStatusUnknown"),
    (".*/ControllerDown", "ConvergenceControllerDown"),
    (f"(gatekeeper|seldon|kudo|kanister|mco)/{_WORKLOAD}/.*", "ConvergenceControllerDegraded"),
    ("gatekeeper/.*/NoReadyReplicas", "GatekeeperWebhookDown"),
    ("gatekeeper/.*/WebhookUnregistered", "GatekeeperWebhookUnregistered"),
    ("gatekeeper/.*/WebhookUnreachable", "GatekeeperWebhookUnreachable"),
    ("gatekeeper/.*/(Rejected|Conflict|UnknownAction)", "GatekeeperPolicyRejected"),
    ("gatekeeper/.*/NotAudited", "GatekeeperNotAudited"),
    (f"gatekeeper/(SyncSet/.*|.*/({_INEFFECTIVE}))", "GatekeeperPolicyIneffective"),
    ("gatekeeper/.*", "GatekeeperUnderEnforced"),
    ("seldon/Server/.*", "SeldonServerNotReady"),
    ("seldon/.*/progressing/.*", "SeldonRolloutStuck"),
    ("seldon/Model/failed/.*", "SeldonModelUnavailable"),
    ("seldon/Model/.*", "SeldonModelPartiallyAvailable"),
    ("seldon/.*", "SeldonPipelineDegraded"),
    ("kudo/.*/failed/.*", "KudoPlanFailed"),
    ("kudo/.*/ResourcesNotReady", "KudoInstanceNotReady"),
    ("kudo/.*", "KudoPlanStuck"),
    ("kanister/.*/progressing/.*", "KanisterActionSetStalled"),
    ("kanister/.*", "KanisterActionFailing"),
    ("mco/MachineConfigNode/progressing/.*", "MachineConfigNodeStuck"),
    ("mco/MachineConfigNode/.*", "MachineConfigNodeDegraded"),
    ("mco/MachineConfigPool/progressing/.*", "MachineConfigPoolStalled"),
    ("mco/MachineConfigPool/.*", "MachineConfigPoolDegraded"),
    ("mco/ClusterOperator/.*", "MachineConfigOperatorDegraded"),
    ("mco/.*", "MachineConfigurationDegraded"),
)


def alert_for(system: str, kind: str, state: str, reason: str) -> str:
    text = f"{system}/{kind}/{state}/{reason}"
    return next((alert for pattern, alert in PATTERNS if re.fullmatch(pattern, text)), FALLBACK)

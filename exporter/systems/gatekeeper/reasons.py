"""Which runbook is about each of Gatekeeper's reasons, and which of them are final."""

from exporter.model import Reasons

_INEFFECTIVE = (
    "Ignored|StaleBinding|PartlySynced|Overridden|MatchesNothing|NotCovered|DataNotSynced|"
    "ProviderMissing|PartlyCovered|PartlyMatches"
)
REASONS = Reasons(
    runbooks=(
        (".*/NoReadyReplicas", "GatekeeperWebhookDown"),
        (".*/WebhookUnregistered", "GatekeeperWebhookUnregistered"),
        (".*/WebhookUnreachable", "GatekeeperWebhookUnreachable"),
        (".*/(Rejected|Conflict|UnknownAction)", "GatekeeperPolicyRejected"),
        (".*/NotAudited", "GatekeeperNotAudited"),
        (f"(SyncSet/.*|.*/({_INEFFECTIVE}))", "GatekeeperPolicyIneffective"),
        (".*", "GatekeeperUnderEnforced"),
    ),
    critical="Gatekeeper(UnderEnforced|PolicyRejected|Webhook.*)/(failed|degraded)",
    final=frozenset({"Rejected", "Conflict", "UnknownAction", "Ignored", "Overridden"}),
    unreadable="UnreadableStatus",
)

"""What the alert rules need to know of an object that is not converged, beside its state."""

from exporter.kube import controllers
from exporter.model import Family, Judgement, Verdict

NORMAL = Family(
    "normal_duration_seconds",
    "How long the object may stay as it is before it alerts, where its rule says.",
    ("system",),
)
WARNING_ONLY = Family(
    "warning_only",
    "1 while an object is not converged by a rule that was never tried on its running operator.",
    ("system",),
)
SUSPENDED = Family(
    "suspended", "1 while the object is suspended, so that its status is frozen.", ("system",)
)
FAMILIES = (NORMAL, WARNING_ONLY, SUSPENDED, *controllers.FAMILIES)


def judgement_of(
    verdict: Verdict, since: int | None = None, *, is_suspended: bool = False
) -> Judgement:
    return Judgement(verdict, (SUSPENDED(1, "custom"),) if is_suspended else (), since=since)

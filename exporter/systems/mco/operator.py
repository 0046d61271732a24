"""The tables for the operator's settings and ClusterOperator, as in docs/systems/mco.md."""

from exporter.model import Verdict, converged, degraded, failed, progressing, quoting, unknown
from exporter.systems.mco.resources import ClusterOperator, Configuration


def decide_configuration(configuration: Configuration) -> Verdict:
    status = configuration.status
    if broken := status.condition("BootImageUpdateDegraded", "True"):
        return degraded("BootImageUpdateDegraded", quoting("boot images lag", broken.message))
    if status.observed_generation is None and not status.conditions:
        if not (
            configuration.spec.managed_boot_images or configuration.spec.node_disruption_policy
        ):
            return converged("NothingDeclared", "it declares nothing to wait for")
        return unknown("NoStatus", "it has no status, which releases before 4.17 never write")
    if (status.observed_generation or 0) < configuration.metadata.generation:
        return progressing("StatusStale", "the status is about an earlier spec")
    if busy := status.condition("BootImageUpdateProgressing", "True"):
        return progressing("BootImageUpdating", quoting("boot images are updating", busy.message))
    return converged("Observed", "the operator has applied its settings")


def decide_operator(operator: ClusterOperator) -> Verdict:
    """`Upgradeable` is not read, since it is False in every healthy rollout."""
    status = operator.status
    if not status.conditions:
        return progressing("NoStatus", "the operator has not reported")
    available, broken, moving = map(status.condition, ("Available", "Degraded", "Progressing"))
    if not (available and broken and moving) or "Unknown" in (
        available.status,
        broken.status,
        moving.status,
    ):
        return unknown("Unreadable", "Available, Degraded or Progressing is neither True nor False")
    if available.status == "False" and available.reason:
        return failed(
            "Unavailable", quoting("it is unavailable", available.reason, available.message)
        )
    if broken.status == "True":
        return degraded("Degraded", quoting("a task is failing", broken.reason, broken.message))
    if available.status == "False":
        return progressing("Installing", quoting("it is being installed", available.message))
    if moving.status == "True":
        return progressing("Upgrading", quoting("it is being upgraded", moving.message))
    if error := status.extension.last_sync_error:
        return progressing("WaitingForPools", quoting("it waits for its pools", error))
    return converged("AsExpected", "it is available")

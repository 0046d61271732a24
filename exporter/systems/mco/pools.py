"""The tables for pools and the MachineConfiguration. docs/systems/mco.md shows them."""

from exporter.model import Verdict, converged, degraded, failed, progressing, quoting, unknown
from exporter.systems.mco.resources import Configuration, Pool

# A reason becomes a label, so a type that we do not know is reported as the summary, Degraded.
_DEGRADED_TYPES = ("NodeDegraded", "PinnedImageSetsDegraded")


def decide_pool(pool: Pool) -> Verdict:
    status, target = pool.status, pool.spec.configuration.name
    if not status.conditions:
        return progressing("NoStatus", "the controller has not reported on it")
    if None in status.counts:
        return unknown("Unreadable", "its machine counts are missing")

    machines, updated, ready, _, broken = (count or 0 for count in status.counts)
    progress = _fraction(updated, machines)
    flagged = [c for c in status.conditions if c.type.endswith("Degraded") and c.status == "True"]
    errors = [condition.message or condition.reason for condition in flagged]
    count = f"{updated} of {machines} machines updated to {target}"
    names_differ = target != status.configuration.name

    if status.condition("RenderDegraded", "True"):
        return degraded("RenderFailed", quoting("its new config cannot be rendered", *errors))
    if status.condition("ImageBuildDegraded", "True"):
        return degraded("BuildFailed", quoting("its new image cannot be built", *errors))
    if broken == machines > 0 and not updated:
        return failed("AllNodesDegraded", quoting(f"{count}, all degraded", *errors), progress)
    if broken:
        return degraded("NodeDegraded", quoting(f"{count}, {broken} degraded", *errors), progress)
    if flagged:
        reason = next((t for t in _DEGRADED_TYPES if status.condition(t, "True")), "Degraded")
        return degraded(reason, quoting(count, *errors), progress)
    if status.observed_generation < pool.metadata.generation or (
        names_differ and status.condition("Updated", "True")
    ):
        return progressing("StatusStale", "the status is about an earlier spec")
    if (updated < machines or names_differ) and pool.spec.paused:
        return progressing("Paused", f"it is paused with {count}", progress)
    if updated < machines or names_differ:
        return progressing("Updating", count, progress)
    for each in status.pool_synchronizers_status if pool.spec.pinned_image_sets else ():
        pinned, wanted = each.updated_machine_count, each.machine_count
        if each.pool_synchronizer_type == "PinnedImageSets" and pinned < wanted:
            detail = f"{pinned} of {wanted} machines hold the pinned images"
            return progressing("PinningImages", detail, _fraction(pinned, wanted))
    if status.condition("Updating", "True") and ready >= machines:
        return progressing("Building", "an image build is pending")
    if ready < machines:
        return converged("NodesUnavailable", f"{count}, {machines - ready} cordoned or not Ready")
    return converged("Updated", count)


def _fraction(part: int, whole: int) -> float:
    return min(part / whole, 1) if whole else 1


def decide_configuration(configuration: Configuration) -> Verdict:
    status = configuration.status
    if broken := status.condition("BootImageUpdateDegraded", "True"):
        return degraded("BootImageUpdateDegraded", quoting("boot images lag", broken.message))
    if status.observed_generation is None and not status.conditions:
        return unknown("NoStatus", "it has no status, which releases before 4.17 never write")
    if (status.observed_generation or 0) < configuration.metadata.generation:
        return progressing("StatusStale", "the status is about an earlier spec")
    if busy := status.condition("BootImageUpdateProgressing", "True"):
        return progressing("BootImageUpdating", quoting("boot images are updating", busy.message))
    return converged("Observed", "the operator has applied its settings")

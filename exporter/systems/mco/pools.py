"""The table from a MachineConfigPool to its verdict. docs/systems/mco.md shows it."""

from exporter.model import (
    Verdict,
    View,
    by_name,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
)
from exporter.systems.mco.resources import MACHINE_CONFIGS, POOLS, Pool

# A reason becomes a label, so a type that we do not know is reported as the summary, Degraded.
_DEGRADED_TYPES = ("NodeDegraded", "PinnedImageSetsDegraded")


def decide_pool(pool: Pool, view: View) -> Verdict:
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
    # An edit of the image alone leaves the counts as they were, so only this message shows it.
    said = updating.message if (updating := status.condition("Updating")) else ""
    if "image build being interrupted" in said:
        return degraded("BuildInterrupted", quoting("no node has its new image", said))
    if "is waiting for" in said and "image build" in said:
        return progressing("Building", quoting("an image build is pending", said))
    # While a finished node is cordoned the names differ, with nothing left to do.
    unfinished = updated < machines or (names_differ and ready >= machines)
    if unfinished and pool.spec.paused:
        return progressing("Paused", f"it is paused with {count}", progress)
    if unfinished:
        return progressing("Updating", count, progress)
    for each in status.pool_synchronizers_status if pool.spec.pinned_image_sets else ():
        pinned, wanted = each.updated_machine_count, each.machine_count
        if each.pool_synchronizer_type == "PinnedImageSets" and pinned < wanted:
            detail = f"{pinned} of {wanted} machines hold the pinned images"
            return progressing("PinningImages", detail, _fraction(pinned, wanted))
    if status.condition("Updating", "True") and ready >= machines:
        return progressing("Building", "an image build is pending")
    if difference := _unrendered(pool, view):
        return progressing("NotRendered", f"its target {target} {difference}")
    if ready < machines:
        return converged("NodesUnavailable", f"{count}, {machines - ready} cordoned or not Ready")
    return converged("Updated", count)


def _fraction(part: int, whole: int) -> float:
    return min(part / whole, 1) if whole else 1


def _unrendered(pool: Pool, view: View) -> str:
    """How its target differs from the MachineConfigs that it selects. An edit cannot show."""
    selector = pool.spec.machine_config_selector.value
    # The renderer refuses an empty selector, and every real cluster has some MachineConfig.
    if selector is None or selector.is_empty or not view.readable(MACHINE_CONFIGS):
        return ""
    if not (configs := view.all(MACHINE_CONFIGS)):
        return ""
    selected = {each.metadata.name for each in configs if selector.matches(each.metadata.labels)}
    rendered = {each.name for each in pool.spec.configuration.source}
    differences = {"lacks": selected - rendered, "still has": rendered - selected}
    return " and ".join(
        f"{verb} {', '.join(sorted(names))}" for verb, names in differences.items() if names
    )


def finished_target(view: View, name: str) -> str:
    """The config that the pool says all its machines run, or "" if it does not say so."""
    for pool in view.find(POOLS, by_name, name):
        status = pool.status
        is_current = status.observed_generation >= pool.metadata.generation and not pool.fault
        all_updated = status.machine_count == status.updated_machine_count is not None
        if is_current and all_updated and status.configuration.name == pool.spec.configuration.name:
            return status.configuration.name
    return ""

"""The table from a MachineConfigNode to its verdict. docs/systems/mco.md shows it."""

from exporter.kube.conditions import Condition
from exporter.model import Verdict, View, converged, degraded, failed, progressing, quoting, unknown
from exporter.systems.mco.pools import finished_target
from exporter.systems.mco.resources import ConfigVersion, Node, NodeStatus

# In order: a phase's own conditions, then the steps inside it. The last phase is the end.
_PHASES = (
    (("UpdatePrepared",), ("UpdateCompatible",)),
    (
        ("UpdateExecuted",),
        (
            "Cordoned",
            "Drained",
            "AppliedFilesAndOS",
            "AppliedFiles",
            "AppliedOSImage",
            "ImagePulledFromRegistry",
        ),
    ),
    (("UpdatePostActionComplete", "RebootedNode"), ("ReloadedCRIO", "Resumed")),
    (("UpdateComplete",), ("Uncordoned",)),
    (("Updated",), ()),
)
# A phase comes before its steps, so that it is the last Unknown only when none of them is.
STEPS = tuple(name for phases, steps in _PHASES for name in (*phases, *steps))
_PLACEHOLDERS = ("not-yet-set", "NotYetSet")


def step_in_progress(status: NodeStatus) -> str:
    under_way = {condition.type for condition in status.conditions if condition.status == "Unknown"}
    return next((step for step in reversed(STEPS) if step in under_way), "")


def decide_node(node: Node, view: View) -> Verdict:
    status = node.status
    if node.spec.pool.name in _PLACEHOLDERS and _is_idle(status):
        return converged("NoPool", "no pool manages it, as for a Windows node")
    if not status.conditions:
        return progressing("NoStatus", "the daemon has not reported on it", 0)
    if not status.condition("Updated") or status.config_version is None:
        return unknown("Unreadable", "it has no Updated condition or no status.configVersion")

    current = status.config_version.current
    target = _pending_target(node, status.config_version)
    step = step_in_progress(status)
    updated = status.condition("Updated", "True")
    progress = _phases_done(status) / len(_PHASES) if target else None
    place = f"moving to {target}" if target else f"on {current}"
    place += f", at step {step}" if step else ""

    if broken := status.condition("NodeDegraded", "True"):
        verdict = degraded if current else failed
        return verdict("NodeDegraded", quoting(place, broken.message), progress)
    if errors := [condition.message for condition in status.conditions if is_failing(condition)]:
        return degraded("StepFailing", quoting(place, *errors), progress)
    if errors := _pinning_errors(status):
        return degraded(
            "PinnedImagesFailing", quoting("images cannot be pinned", *errors), progress
        )
    if broken := status.condition("InternalReleaseImageDegraded", "True"):
        return degraded("ReleaseImageDegraded", quoting(place, broken.message), progress)
    if target and updated:
        return progressing("NotStarted", f"it has not started {place}", progress)
    if target or not updated or step:
        return progressing("Updating", place, progress)
    if status.condition("PinnedImageSetsProgressing", "True") or any(
        each.current_generation != each.desired_generation for each in status.pinned_image_sets
    ):
        return progressing("PinningImages", f"{place}, fetching pinned images")
    if (pools_config := view.shared(finished_target, node.spec.pool.name)) not in ("", current):
        cause = f"its pool {node.spec.pool.name} finished {pools_config} without it"
        return degraded("LeftBehind", f"{place}, but {cause}: check the node's role labels")
    if fields := [change.field_path for change in status.irreconcilable_changes]:
        detail = quoting(f"{place}; as was opted for, only new nodes get these changes", *fields)
        return converged("IrreconcilableChanges", detail)
    return converged("Updated", place)


def _is_idle(status: NodeStatus) -> bool:
    """Whether it has no conditions, or is settled."""
    active = {condition.type for condition in status.conditions if condition.status != "False"}
    is_settled = status.condition("Updated", "True") and active <= {"Updated", "Resumed"}
    return not status.conditions or bool(is_settled)


def _pending_target(node: Node, version: ConfigVersion) -> str:
    """The config or image that the node is behind, or "" if it is not."""
    asked = node.spec.config_version.desired
    if asked != version.current:
        return asked or "a config that its spec does not name"
    if version.desired not in ("", *_PLACEHOLDERS, version.current):
        return version.desired
    image = node.spec.config_image.desired_image
    if image != node.status.config_image.current_image:
        return image or "the base image"
    return "" if version.current else "its first config"


def _phases_done(status: NodeStatus) -> int:
    return sum(any(status.condition(name, "True") for name in names) for names, _ in _PHASES[:-1])


def is_failing(condition: Condition) -> bool:
    """Unknown means under way or failing, and only the message tells which."""
    if condition.status == "Unknown":
        return condition.message.lower().startswith(("error", "failed", "update failed"))
    pull_ended = condition.type == "ImagePulledFromRegistry" and condition.status == "False"
    return pull_ended and condition.message.startswith("Failed")


def _pinning_errors(status: NodeStatus) -> list[str]:
    """A prefetch that merely passed its timeout says `requeue:`, and goes on."""
    sets = status.pinned_image_sets
    errors = [
        each.error or f"{each.name} failed"
        for each in sets
        if 0 < each.last_failed_generation == each.desired_generation != each.current_generation
        and not each.error.startswith("requeue:")
    ]
    flagged = status.condition("PinnedImageSetsDegraded", "True")
    if flagged and not any(each.error.startswith("requeue:") for each in sets):
        errors.append(flagged.message)
    return errors

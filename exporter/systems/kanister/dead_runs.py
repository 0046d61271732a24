"""Tells a run that will never end from one that is slow. The status says `running` for both."""

from exporter.model import Verdict, View, by_namespace, failed, progressing
from exporter.systems.kanister.operator import availability, earliest_start, served_namespaces
from exporter.systems.kanister.resources import ACTION_SETS, ActionSet, ActionSetStatus
from exporter.systems.kanister.verdict import decide

# The controller's client is rate-limited, so each set in its namespace adds a second to this.
_QUIET_SECONDS = 300
# The node's clock gives a container's start, and the API server's the time of a write.
_CLOCK_MARGIN_SECONDS = 2
_NAMESPACES_SHOWN = 5


def verdict_of(run: ActionSet, view: View) -> Verdict:
    verdict, written = view.once(decide, run), run.metadata.last_written
    if not written:
        return verdict
    if verdict.reason in ("NotStarted", "Pending"):
        return _not_picked_up(run, verdict, view) or verdict
    if run.status and verdict.reason in ("Running", "DeferPhasePending"):
        started = view.shared(earliest_start, run.metadata.namespace)
        if started and started - written >= _CLOCK_MARGIN_SECONDS:
            why = "the operator restarted while it ran, and never takes a run up again"
            return failed("Orphaned", _left_undone(run, run.status, why), verdict.progress)
        if _runs_nothing(run.status) and _is_quiet(run, written, view):
            why = (
                "nothing of it runs, as when an action's object or a deferPhase's Secret is missing"
            )
            return failed("Abandoned", _left_undone(run, run.status, why), verdict.progress)
    is_one_of_several = verdict.reason == "ArtifactNotRendered" and len(run.actions) > 1
    if is_one_of_several and not _is_quiet(run, written, view):
        return progressing("Finishing", "its last artifacts are being written", verdict.progress)
    return verdict


def _not_picked_up(run: ActionSet, waiting: Verdict, view: View) -> Verdict | None:
    is_down, since = view.shared(availability, run.metadata.namespace)
    if is_down or not _is_quiet(run, max(run.metadata.last_written, since), view):
        return None
    served = view.shared(served_namespaces)
    if served and run.metadata.namespace not in served:
        why = f"Kanister's operators serve only {', '.join(served[:_NAMESPACES_SHOWN])}"
    else:
        why = (
            "its status was removed, or its first write was lost; "
            "it runs at the operator's next start, however late, unless it is deleted"
        )
    return failed("NotPickedUp", f"the controller has not picked it up: {why}", waiting.progress)


def _is_quiet(run: ActionSet, since: int, view: View) -> bool:
    # The count is read last, so that a new set does not have every other judged again.
    if not (view.is_dated and view.has_passed(since + _QUIET_SECONDS + 1)):
        return False
    return view.has_passed(since + _QUIET_SECONDS + 1 + view.shared(_count, run.metadata.namespace))


def _count(view: View, namespace: str) -> int:
    return len(view.find(ACTION_SETS, by_namespace, namespace))


def _runs_nothing(status: ActionSetStatus) -> bool:
    """Before 0.97, and where an action repeats a phase's name, a running phase reads `pending`."""
    if status.state != "running" or not status.actions:
        return False
    return all(
        all(phase.progress is not None and phase.state != "running" for phase in action.phases)
        and len({phase.name for phase in action.phases}) == len(action.phases)
        and not any(
            each.state == "running"
            or (each.state, each.name) == ("pending", status.progress.running_phase)
            for each in action.deferred
        )
        for action in status.actions
    )


def _left_undone(run: ActionSet, status: ActionSetStatus, why: str) -> str:
    """The deferPhase comes first, since a database may be frozen until it runs."""
    deferred = [p.name for each in status.actions for p in each.deferred if p.state == "pending"]
    unstarted = [
        f"{declared.name} of {declared.object.name}"
        for declared, action in zip(run.actions, status.actions, strict=False)
        if all(phase.state == "pending" for phase in action.phases)
    ]
    parts = [
        deferred and f"the deferPhase {', '.join(dict.fromkeys(deferred))} did not run",
        f"it will never end: {why}",
        unstarted and f"these actions never started: {', '.join(unstarted)}",
    ]
    return "; ".join(each for each in parts if isinstance(each, str))

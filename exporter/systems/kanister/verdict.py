"""The table from an ActionSet to its verdict. docs/systems/kanister.md shows it."""

from exporter.model import (
    Verdict,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
    unreadable,
)
from exporter.systems.kanister.resources import KNOWN_KINDS, ActionSet, ActionSetStatus, Phase

_STATES = {"pending", "running", "failed", "complete"}


def decide(run: ActionSet) -> Verdict:
    status = run.status
    if run.fault:
        return unreadable(run, "UnreadableStatus")
    if status is None:
        if mistake := _invalid_spec(run):
            return failed("InvalidSpec", mistake)
        return progressing("NotStarted", "the controller has not picked it up")
    if status.state not in _STATES:
        return unknown("UnknownValue", f"Kanister has no state {status.state!r}")

    phases = [phase for action in status.actions for phase in action.phases]
    deferred = [phase for action in status.actions for phase in action.deferred]
    states, defer_states = [p.state for p in phases], [p.state for p in deferred]
    done = states.count("complete")
    progress = done / len(phases) if phases else None
    count = f"{done} of {len(phases)} phases complete"
    error = status.error.message

    if "failed" in states or "failed" in defer_states:
        reason = "PhaseFailed" if "failed" in states else "DeferPhaseFailed"
        detail = quoting(f"{count}; {_names(phases + deferred, 'failed')} failed", error)
        return failed(reason, detail, progress)
    if (status.state == "failed" or error) and not status.actions:
        return failed("SetupFailed", quoting("it failed before any phase ran", error))
    if status.state == "failed" or error:
        return failed("ActionFailed", quoting(f"{count}, but it failed", error), progress)
    if unrecognized := {*states, *defer_states} - _STATES:
        return unknown("UnknownValue", f"Kanister has no phase state {min(unrecognized)!r}")
    if status.state == "pending":
        return progressing("Pending", count, progress)
    if status.state == "running":
        names = _names(phases, "running")
        return progressing("Running", f"{count}; running {names}" if names else count, progress)
    if names := _names(deferred, "pending"):
        return progressing("DeferPhasePending", f"{count}; {names} has yet to run", progress)
    if not status.actions:
        return degraded("NoActions", "it is marked complete, but ran no action")
    if any(action.is_edited for action in status.actions):
        edited = "it was edited after it ran, and Kanister never runs an edit: make a new ActionSet"
        return degraded("SpecChanged", edited, progress)
    if len(status.actions) < len(run.actions) or done < len(phases):
        actions = f"{len(status.actions)} of {len(run.actions)} actions"
        return degraded("Incomplete", f"it is marked complete with {actions} and {count}", progress)
    if names := _unrendered_artifacts(status):
        return degraded("ArtifactNotRendered", f"{count}; {names} is still a template", progress)
    if any(action.has_only_empty_artifacts for action in status.actions):
        empty = "an action's artifacts are empty, so no restore can use them"
        return degraded("ArtifactEmpty", f"{count}; {empty}", progress)
    return converged("Complete", count, progress)


def _invalid_spec(run: ActionSet) -> str:
    if run.spec is None:
        return "it has no spec: delete it, since it can crash the controller"
    for subject in (action.object for action in run.actions):
        is_known = subject.kind.lower() in (*KNOWN_KINDS.values(), "unstructured")
        if not (is_known or (subject.api_version and subject.resource)):
            return f"Kanister does not know the kind {subject.kind!r}: give apiVersion and resource"
    return ""


def _names(phases: list[Phase], state: str) -> str:
    return ", ".join([phase.name or "a phase" for phase in phases if phase.state == state])


def _unrendered_artifacts(status: ActionSetStatus) -> str:
    return ", ".join(f"artifact {name}" for action in status.actions for name in action.templates)

"""The table for Pipelines and Experiments, which are only as available as their members."""

from collections.abc import Iterable
from dataclasses import dataclass

from exporter.kube.conditions import Condition
from exporter.model import (
    Need,
    State,
    Verdict,
    View,
    by_path,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
    unreadable,
)
from exporter.model.shapes import parse_time
from exporter.systems.seldon.models import assess_model
from exporter.systems.seldon.resources import MODELS, PIPELINES, Experiment, Pipeline

_DATA_PLANE = ("PipelineReady", "PipelineGwReady")
_PIPELINE_CONDITIONS = (*_DATA_PLANE, "ModelsReady")
_EXPERIMENT_CONDITIONS = ("ExperimentReady", "CandidatesReady", "MirrorReady")
_NO_DATA_PLANE = ("no dataflow engines available", "No pipeline gateway available")
_GATEWAY_DOWN = ("ModelFailed", "No model gateway")

_MISSING, _SCALED_TO_ZERO = "missing", "scaled to zero"
_DEGRADING = {
    State.FAILED: "MemberFailed",
    State.DEGRADED: "MemberDegraded",
    _MISSING: "MemberMissing",
    _SCALED_TO_ZERO: "MemberScaledToZero",
}
_EXPLAINED_BY = {
    "MemberFailed": State.FAILED,
    "NoRoute": State.FAILED,
    "MemberDegraded": State.DEGRADED,
    "MemberUnknown": State.UNKNOWN,
    "Waiting": State.PROGRESSING,
}


@dataclass(frozen=True, slots=True)
class Member:
    # A State, or one of the two above.
    state: str
    progress: float | None
    gateway: str = ""


def _model_member(view: View, namespace: str, name: str) -> Member:
    for model in view.find(MODELS, by_path, (namespace, name)):
        verdict, _ = assess_model(model, view)
        if verdict.reason == "ScaledToZero":
            return Member(_SCALED_TO_ZERO, 0)
        return Member(verdict.state, verdict.progress, model.status.modelgw_ready or "")
    return _absent(view.readable(MODELS, namespace))


def _pipeline_member(view: View, namespace: str, name: str) -> Member:
    for pipeline in view.find(PIPELINES, by_path, (namespace, name)):
        verdict = decide_composite(pipeline, read_members(pipeline, view))
        return Member(verdict.state, verdict.progress)
    return _absent(view.readable(PIPELINES, namespace))


def _absent(kind_was_listed: bool) -> Member:
    return Member(_MISSING, 0) if kind_was_listed else Member(State.UNKNOWN, None)


def read_members(composite: Pipeline | Experiment, view: View) -> dict[str, Member]:
    read = _model_member
    if isinstance(composite, Pipeline):
        references = composite.spec.steps
    else:
        spec = composite.spec
        references = spec.candidates + ((spec.mirror,) if spec.mirror else ())
        read = _pipeline_member if _is_over_pipelines(composite) else read
    namespace = composite.metadata.namespace
    return {each.name: view.shared(read, namespace, each.name) for each in references}


def decide_composite(composite: Pipeline | Experiment, members: dict[str, Member]) -> Verdict:
    status = composite.status
    is_pipeline = isinstance(composite, Pipeline)
    own_types = _PIPELINE_CONDITIONS if is_pipeline else _EXPERIMENT_CONDITIONS
    own = [condition for condition in status.conditions if condition.type in own_types]
    data_plane = [condition for condition in own if condition.type in _DATA_PLANE]
    not_submitted = _refusal(composite) if isinstance(composite, Experiment) else None
    models_not_ready = status.condition("ModelsReady", "False")
    states = {member.state for member in members.values()}
    progress = _lowest(member.progress for member in members.values())

    unwell = [f"{name} is {m.state}" for name, m in members.items() if m.state != "converged"]
    unmet = [c for c in (*own, not_submitted) if c and c.status != "True"]
    count = f"{len(members) - len(unwell)} of {len(members)} members fully available"
    detail = quoting("; ".join([count, *unwell]), *map(_text, unmet))

    if composite.metadata.deletion_timestamp:
        return progressing("Terminating", "it is being deleted", progress)
    if composite.fault:
        return unreadable(composite)
    if not status.conditions:
        return progressing("NoStatus", "the operator has not reported on it", progress)
    if not_submitted:
        if "FailedPrecondition" in not_submitted.reason and not status.condition("ExperimentReady"):
            return failed("SubmitError", detail, 0)
        return degraded("SubmitError", detail, progress)
    if not own:
        return unknown("Unreadable", f"it has none of the conditions {', '.join(own_types)}")
    if any("PipelineFailed" in (c.reason, c.message) for c in data_plane):
        return failed("PipelineFailed", detail, 0)
    if any(c.status == "False" and _has(_text(c), _NO_DATA_PLANE) for c in data_plane):
        return failed("NoDataPlane", detail, 0)
    if (is_pipeline and State.FAILED in states) or _all_candidates_failed(composite, members):
        return failed("MemberFailed", detail, 0)
    if _has_no_route(composite, members):
        return failed("NoRoute", f"no request is answered without its first candidate; {detail}", 0)
    for state, reason in _DEGRADING.items():
        if state in states:
            return degraded(reason, detail, progress)
    gateway_errors = [m.gateway for m in members.values() if _has(m.gateway, _GATEWAY_DOWN)]
    if models_not_ready and gateway_errors:
        return degraded("ModelGatewayDown", "; ".join([detail, *gateway_errors]), progress)
    if any("PipelineCreating" in c.message for c in data_plane):
        return degraded("SchedulerUnreachable", detail, progress)
    if State.UNKNOWN in states:
        return unknown("MemberUnknown", detail)
    if State.PROGRESSING in states or any(c.status != "True" for c in own):
        return progressing("Waiting", detail, progress)
    return converged("Ready", detail)


def composite_needs(
    composite: Pipeline | Experiment, members: dict[str, Member], verdict: Verdict
) -> list[Need]:
    """Only the members that gave it its reason, or a fault of its own would be hidden."""
    names = list(members)[:1] if verdict.reason == "NoRoute" else members
    return [
        member_named(composite, name)
        for name in names
        if members[name].state == _EXPLAINED_BY.get(verdict.reason)
    ]


def member_named(composite: Pipeline | Experiment, name: str) -> Need:
    kind = "Pipeline" if _is_over_pipelines(composite) else "Model"
    return Need(kind, MODELS.group, composite.metadata.namespace, name)


def _is_over_pipelines(composite: Pipeline | Experiment) -> bool:
    return isinstance(composite, Experiment) and composite.spec.resource_type == "pipeline"


def _refusal(experiment: Experiment) -> Condition | None:
    """Seldon never clears this condition, but an accepted edit moves the time of the others."""
    status, spec = experiment.status, experiment.spec
    refusal = status.condition("ModelReady", "False")
    if not (refusal and status.condition("ExperimentReady")):
        return refusal
    accepted = max(
        parse_time(each.last_transition_time) or 0
        for each in status.conditions
        if each.type in _EXPERIMENT_CONDITIONS
    )
    is_later = 0 < accepted < (status.since("ModelReady", "False") or 0)
    has_bad_default = spec.default and all(each.name != spec.default for each in spec.candidates)
    return refusal if is_later or has_bad_default else None


def _has_no_route(composite: Pipeline | Experiment, members: dict[str, Member]) -> bool:
    """Without a later candidate, the earlier ones take all the traffic."""
    if isinstance(composite, Pipeline) or _is_over_pipelines(composite):
        return False
    first = [members[each.name].state for each in composite.spec.candidates[:1]]
    is_inactive = composite.status.condition("ExperimentReady", "False")
    return bool(is_inactive) and first in ([State.FAILED], [_MISSING])


def _all_candidates_failed(composite: Pipeline | Experiment, members: dict[str, Member]) -> bool:
    if isinstance(composite, Pipeline) or not composite.status.condition(
        "CandidatesReady", "False"
    ):
        return False
    return {members[each.name].state for each in composite.spec.candidates} == {State.FAILED}


def _lowest(progresses: Iterable[float | None]) -> float | None:
    values = list(progresses)
    return None if None in values else min((v for v in values if v is not None), default=None)


def _text(condition: Condition) -> str:
    """Seldon puts the state word in either field, depending on who reports."""
    return " ".join(filter(None, (condition.reason, condition.message)))


def _has(text: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in text for phrase in phrases)

"""The deciding plan's steps, since when it has been so, and what to run next."""

from functools import partial

from exporter.model import (
    Explanation,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    kubectl,
    seconds,
)
from exporter.systems.kudo.resources import Instance
from exporter.systems.kudo.verdict import (
    FATAL_REASONS,
    ROLLOUT_PLANS,
    deciding_plan,
    newest_rollout,
)

_STATES = {
    "COMPLETE": State.CONVERGED,
    "IN_PROGRESS": State.PROGRESSING,
    "ERROR": State.DEGRADED,
    "FATAL_ERROR": State.FAILED,
}


def _plan_name(instance: Instance, verdict: Verdict) -> str:
    return (
        newest_rollout(instance) if verdict.reason == "RolloutFailed" else deciding_plan(instance)
    )


def _explain(instance: Instance, verdict: Verdict, view: View) -> Explanation:
    name, plan_name = instance.metadata.name, _plan_name(instance, verdict)
    plan = instance.status.plan_status.get(plan_name)
    steps = [
        Part(_STATES.get(step.status), (phase.name, step.name, step.status, step.message))
        for phase in (plan.phases if plan else ())
        for step in phase.steps
    ]
    run, commands = partial(kubectl, namespace=instance.metadata.namespace), []
    if verdict.state is not State.CONVERGED:
        commands.append(run("See its pods", "get", "pods", "-l", f"kudo.dev/instance={name}"))
    if verdict.reason in FATAL_REASONS:
        words = ("kudo", "plan", "trigger", f"--name={plan_name}", f"--instance={name}")
        commands.append(run("Once the cause is removed, run the plan again", *words))
    headings = ("Phase", "Step", "Status", "Message")
    return Explanation([Section(f"Steps of the plan {plan_name}", headings, steps)], commands)


def _since(instance: Object, verdict: Verdict) -> int | None:
    """Every pass rewrites a plan's time, so it is sound only once the plan has failed."""
    if not isinstance(instance, Instance):
        return None
    name = _plan_name(instance, verdict)
    if verdict.reason in FATAL_REASONS:
        ended = instance.status.plan_status[name].last_updated_timestamp
        return seconds(ended) if ended else None
    is_rolling_out = verdict.reason == "PlanRunning" and name in ROLLOUT_PLANS
    if is_rolling_out or verdict.reason == "ResourcesNotReady":
        return instance.status.since("Ready", "False")
    return None


TROUBLESHOOTING = Troubleshooting(explain=_explain, since=_since)

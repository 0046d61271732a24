"""The table from an Instance to its verdict. docs/systems/kudo.md shows it."""

import re

from exporter.model import Verdict, converged, degraded, failed, progressing, quoting, unknown
from exporter.systems.kudo.resources import Instance, Plan

STATUSES = ("NEVER_RUN", "PENDING", "IN_PROGRESS", "ERROR", "COMPLETE", "FATAL_ERROR")
ROLLOUT_PLANS = ("deploy", "update", "upgrade")
FATAL_REASONS = frozenset({"PlanFailed", "RolloutFailed", "CleanupFailed"})
_TIE_RANK = {"FATAL_ERROR": 0, "COMPLETE": 2}  # unfinished plans rank between these
_FINISHED_JOB_POD = re.compile(r"pod \S+ is not running yet: Succeeded")


def deciding_plan(instance: Instance) -> str:
    """The name of the plan that the verdict is about, or "" if none ever ran."""
    aggregated, plans = instance.status.aggregated_status, instance.status.plan_status
    matching = {name: plan for name, plan in plans.items() if plan.status == aggregated.status}
    return (
        instance.spec.plan_execution.plan_name
        or aggregated.active_plan_name
        or _newest(matching)
        or _newest(plans)
    )


def newest_rollout(instance: Instance) -> str:
    plans = instance.status.plan_status
    return _newest({each: plans[each] for each in ROLLOUT_PLANS if each in plans})


def _newest(plans: dict[str, Plan]) -> str:
    ran = {name: plan for name, plan in plans.items() if plan.status != "NEVER_RUN"}
    latest = max((plan.time for plan in ran.values() if plan.time is not None), default=None)
    tied = [name for name, plan in ran.items() if plan.time in (latest, None)]
    return min(tied, key=lambda name: (_TIE_RANK.get(ran[name].status, 1), name), default="")


def decide(instance: Instance, name: str) -> Verdict:
    plans, asked = instance.status.plan_status, instance.spec.plan_execution
    plan = plans.get(name)
    rollout = newest_rollout(instance)
    unrecognized = {level.status for each in plans.values() for level in each.levels()} - {
        *STATUSES
    }

    if unrecognized:
        return unknown("UnknownValue", f"KUDO has no status {min(unrecognized)!r}")
    hides_rollout = rollout and name not in (*ROLLOUT_PLANS, "cleanup")
    if hides_rollout and plans[rollout].status == "FATAL_ERROR":
        return failed("RolloutFailed", *_describe_progress(rollout, plans[rollout]))
    if asked.plan_name and (
        plan is None or plan.status == "NEVER_RUN" or asked.uid not in ("", plan.uid)
    ):
        detail = f"plan {name} has not been started"
        return progressing("PlanScheduled", detail, 0 if plan and plan.steps else None)
    if plan is None or plan.status == "NEVER_RUN":
        return progressing("NotStarted", "no plan has run")

    detail, progress = _describe_progress(name, plan)
    if plan.status == "FATAL_ERROR":
        return failed("CleanupFailed" if name == "cleanup" else "PlanFailed", detail, progress)
    if plan.status != "COMPLETE" and any(level.status == "ERROR" for level in plan.levels()):
        return degraded("StepRetrying", detail, progress)
    if plan.status != "COMPLETE":
        reason = "PlanPending" if plan.status == "PENDING" else "PlanRunning"
        return progressing(reason, detail, progress)
    if instance.metadata.deletion_timestamp:
        return progressing("Deleting", f"it is being deleted; {detail}", progress)
    not_ready = instance.status.condition("Ready", "False")
    if not_ready and not all(map(_FINISHED_JOB_POD.fullmatch, not_ready.message.split(", "))):
        detail = quoting(f"plan {name} is complete, but it is not ready", not_ready.message)
        return degraded("ResourcesNotReady", detail, progress)
    if unsure := instance.status.condition("Ready", "Unknown"):
        return unknown(
            "ReadinessUnknown", quoting("Ready is Unknown", unsure.reason, unsure.message)
        )
    return converged("PlanComplete", detail, progress)


def _describe_progress(name: str, plan: Plan) -> tuple[str, float | None]:
    """How far the plan has come, in words and as a ratio."""
    steps = plan.steps
    done = sum(step.status == "COMPLETE" for step in steps)
    parts = [f"plan {name} is {plan.status} with {done} of {len(steps)} steps complete"]
    parts += [
        f"step {phase.name}/{step.name} is {step.status}"
        for phase in plan.phases
        for step in phase.steps
        if step.status in ("IN_PROGRESS", "ERROR", "FATAL_ERROR")
    ]
    detail = quoting("; ".join(parts), *(level.message for level in plan.levels()))
    return detail, done / len(steps) if steps else None

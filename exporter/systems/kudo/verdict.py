"""The table for an Instance's plans. docs/systems/kudo.md shows it."""

import re
from collections.abc import Sequence

from exporter.model import Verdict, converged, degraded, failed, progressing, quoting, unknown
from exporter.systems.kudo.resources import Instance, Plan
from exporter.systems.kudo.undone_work import UndoneWork

STATUSES = ("NEVER_RUN", "PENDING", "IN_PROGRESS", "ERROR", "COMPLETE", "FATAL_ERROR")
ROLLOUT_PLANS = ("deploy", "update", "upgrade")
FATAL_REASONS = frozenset({"PlanFailed", "RolloutFailed", "CleanupFailed"})
_TIE_RANK = {"FATAL_ERROR": 0, "COMPLETE": 2}  # unfinished plans rank between these
_UNREADY_POD = re.compile(r"pod (?:\S+/)?(\S+) is not running yet: (\w+)")
# How Kubernetes ends a name that it makes up.
_GENERATED_NAME = re.compile(r".+-[b-df-hj-np-tv-xz24-9]{5}")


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


def failed_rollout(instance: Instance, deciding: str, undone: Sequence[UndoneWork]) -> str:
    """The plan whose bad end a later plan hides, or ""."""
    plans, rollout = instance.status.plan_status, newest_rollout(instance)
    hidden = [each.plan for each in undone if each.left]
    is_hidden = rollout and deciding not in ROLLOUT_PLANS and plans[rollout].has_ended_badly
    hidden += [rollout] if is_hidden and rollout not in {each.plan for each in undone} else []
    is_fatal = deciding in plans and plans[deciding].status == "FATAL_ERROR"
    if is_fatal and not is_plan_under_way(instance):  # An abandoned plan must not soften that.
        hidden = [name for name in hidden if plans[name].status == "FATAL_ERROR"]
    worst = min(hidden, key=lambda name: plans[name].status != "FATAL_ERROR", default="")
    return "" if deciding == "cleanup" else worst


def is_plan_under_way(instance: Instance) -> bool:
    name = instance.spec.plan_execution.plan_name
    plan = instance.status.plan_status.get(name)
    is_of_earlier_run = plan and instance.spec.plan_execution.uid not in ("", plan.uid)
    return bool(name) and (not plan or bool(is_of_earlier_run) or not plan.is_finished)


def decide(
    instance: Instance, name: str, undone: Sequence[UndoneWork], workloads: Sequence[str]
) -> Verdict:
    """`name` is the deciding plan, and `workloads` are the names of the Instance's own."""
    plans, asked = instance.status.plan_status, instance.spec.plan_execution
    plan = plans.get(name)
    unrecognized = {level.status for each in plans.values() for level in each.levels()} - {
        *STATUSES
    }

    if unrecognized:
        return unknown("UnknownValue", f"KUDO has no status {min(unrecognized)!r}")
    if rollout := failed_rollout(instance, name, undone):
        detail, progress = _describe_progress(rollout, plans[rollout])
        left = [work for each in undone if each.plan == rollout for work in each.left]
        detail += f"; no later plan has applied {', '.join(left)}" if left else ""
        if plans[rollout].status == "FATAL_ERROR":
            return failed("RolloutFailed", detail, progress)
        return degraded("RolloutFailed", f"a plan was abandoned: {detail}", progress)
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
    if not_ready and not all(_is_excused(e, workloads) for e in not_ready.message.split(", ")):
        detail = quoting(f"plan {name} is complete, but it is not ready", not_ready.message)
        return degraded("ResourcesNotReady", detail, progress)
    if unsure := instance.status.condition("Ready", "Unknown"):
        return unknown(
            "ReadinessUnknown", quoting("Ready is Unknown", unsure.reason, unsure.message)
        )
    return converged("PlanComplete", detail, progress)


def _is_excused(cause: str, workloads: Sequence[str]) -> bool:
    """KUDO counts finished pods, and does not look again when a workload's pod goes away."""
    found = _UNREADY_POD.fullmatch(cause)
    if not found:
        return False
    pod, phase = found.groups()
    was_replaced = phase == "Failed" and _GENERATED_NAME.fullmatch(pod)
    return bool(
        phase == "Succeeded" or was_replaced or pod.startswith(tuple(f"{w}-" for w in workloads))
    )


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

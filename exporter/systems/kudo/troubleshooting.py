"""The deciding plan's steps, since when it has been so, and what to run next."""

from functools import partial

from exporter.kube.workloads import decide_workload
from exporter.model import (
    Explanation,
    Need,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    by_owner,
    kubectl,
    related,
    seconds,
)
from exporter.systems.kudo.in_effect import undone_work_of
from exporter.systems.kudo.resources import INSTANCES, Instance
from exporter.systems.kudo.verdict import (
    FATAL_REASONS,
    ROLLOUT_PLANS,
    deciding_plan,
    failed_rollout,
)
from exporter.systems.kudo.workloads import workloads_of

_STATES = {
    "COMPLETE": State.CONVERGED,
    "IN_PROGRESS": State.PROGRESSING,
    "ERROR": State.DEGRADED,
    "FATAL_ERROR": State.FAILED,
}


# A plan that is run again applies whatever is missing.
_MENDED_BY_DEPLOY = (
    "DependencyMissing",
    "WorkloadMissing",
    "VersionNotApplied",
    "WorkloadChanged",
    "WebhookMissed",
)


def _explain(instance: Instance, verdict: Verdict, view: View) -> Explanation:
    name, plan_name = instance.metadata.name, deciding_plan(instance)
    if verdict.reason == "RolloutFailed":
        plan_name = failed_rollout(instance, plan_name, undone_work_of(instance, view))
    plan = instance.status.plan_status.get(plan_name)
    steps = [
        Part(_STATES.get(step.status), (phase.name, step.name, step.status, step.message))
        for phase in (plan.phases if plan else ())
        for step in phase.steps
    ]
    run, commands = partial(kubectl, namespace=instance.metadata.namespace), []
    if verdict.state is not State.CONVERGED:
        commands.append(run("See its pods", "get", "pods", "-l", f"kudo.dev/instance={name}"))
    if verdict.reason in ("VersionMissing", "UnknownParameter", "UnreadableVersion"):
        commands.append(
            run(
                "See the versions and their parameters",
                "get",
                "operatorversions.kudo.dev",
                "-o",
                "yaml",
            )
        )
    if verdict.reason.startswith("Dependency"):
        commands.append(run("See its children", "get", "instances.kudo.dev"))
    if "Workload" in verdict.reason or verdict.reason in ("RollingOut", "VersionNotApplied"):
        commands.append(
            run(
                "See its workloads",
                "get",
                "deployments,statefulsets,daemonsets",
                "-l",
                f"kudo.dev/instance={name}",
            )
        )
    if verdict.reason in (*FATAL_REASONS, *_MENDED_BY_DEPLOY):
        again = plan_name if verdict.reason in FATAL_REASONS else "deploy"
        words = ("kudo", "plan", "trigger", f"--name={again}", f"--instance={name}")
        commands.append(run("Once the cause is removed, run the plan again", *words))
    headings = ("Phase", "Step", "Status", "Message")
    verdicts = {
        str(each): decide_workload(each) for each in workloads_of(instance, view) if not each.fault
    }
    owned = [
        Part(each.state, (workload, each.reason, each.detail))
        for workload, each in verdicts.items()
    ]
    sections = [
        Section(f"Steps of the plan {plan_name}", headings, steps),
        Section("Workloads", ("Name", "Reason", "Detail"), owned),
    ]
    return Explanation([*sections, related("Its family", _family(instance, view))], commands)


def _family(instance: Instance, view: View) -> list[Need]:
    """Its parent and its children."""
    own = instance.metadata
    parents = (each.name for each in own.owner_references if each.kind == instance.kind)
    children = (e.metadata.name for e in view.find(INSTANCES, by_owner, (own.namespace, own.uid)))
    names = (*parents, *sorted(children))
    return [Need(instance.kind, INSTANCES.group, own.namespace, name) for name in names]


def _since(instance: Object, verdict: Verdict) -> int | None:
    """Every pass rewrites a plan's time, so it is sound only once the plan has failed."""
    if not isinstance(instance, Instance):
        return None
    status = instance.status
    if verdict.reason in FATAL_REASONS:
        ends = (p.last_updated_timestamp for p in status.plan_status.values() if p.has_ended_badly)
        return max(map(seconds, filter(None, ends)), default=None)
    if verdict.reason == "PlanRunning" and deciding_plan(instance) in ROLLOUT_PLANS:
        return status.since("Ready", "Unknown")
    return status.since("Ready", "False") if verdict.reason == "ResourcesNotReady" else None


TROUBLESHOOTING = Troubleshooting(explain=_explain, since=_since)

from exporter.demo import objects as make
from tests.support import edit
from tests.tables.case import Case

STEP = "status.planStatus.deploy.phases.0.steps.1.status"
JOB_POD = "pod data/job-1 is not running yet: Succeeded"


def plan(done, next_step="IN_PROGRESS", at=None, **fields):
    time = {} if at is None else {"lastUpdatedTimestamp": make.timestamp(at)}
    return make.plan({"main": ["a", "b"]}, done, next_step) | time | fields


def fatal(at=None):
    return plan(1, "FATAL_ERROR", at)


def instance(running="", **plans):
    return make.instance("data/i", running, **plans)


def ready(status, message=""):
    conditions = [make.condition("Ready", status, message=message)]
    return edit(instance(deploy=plan(2)), {"status.conditions": conditions})


def aggregated(item, **status):
    return edit(item, {"status.aggregatedStatus": status})


# fmt: off
CASES = [
    Case("wrong type", "unknown UnreadableStatus", None, edit(instance(deploy=plan(2)), {STEP: 1})),
    Case("strange step", "unknown UnknownValue", None, edit(instance(deploy=plan(2)), {STEP: "ODD"})),
    Case("backup hides a fatal upgrade", "failed RolloutFailed", 0.5,
         instance(deploy=plan(2, at=1), upgrade=fatal(2), backup=plan(2, at=3))),
    Case("entry missing", "progressing PlanScheduled", None, instance("update", deploy=plan(2))),
    Case("entry never run", "progressing PlanScheduled", 0,
         instance("deploy", deploy=plan(0, status="NEVER_RUN"))),
    Case("entry of the previous run", "progressing PlanScheduled", 0,
         edit(instance("deploy", deploy=plan(2, uid="old")), {"spec.planExecution.uid": "new"})),
    Case("no status", "progressing NotStarted", None, edit(instance(), {"status": None})),
    Case("nothing ran", "progressing NotStarted", None, instance(deploy=plan(0, status="NEVER_RUN"))),
    Case("fatal", "failed PlanFailed", 0.5, instance(deploy=fatal())),
    Case("fatal wins a tie", "failed PlanFailed", 0.5, instance(deploy=plan(2, at=5), update=fatal(5))),
    Case("no time ties with the newest", "failed PlanFailed", 0.5,
         instance(deploy=plan(2, at=5), update=fatal())),
    Case("fatal cleanup", "failed CleanupFailed", 0.5,
         instance("cleanup", deploy=fatal(1), cleanup=fatal(2))),
    Case("step in error", "degraded StepRetrying", 0.5, instance("deploy", deploy=plan(1, "ERROR"))),
    Case("pending", "progressing PlanPending", 0, instance("deploy", deploy=plan(0, "PENDING"))),
    Case("running", "progressing PlanRunning", 0.5, instance("deploy", deploy=plan(1))),
    Case("no steps", "progressing PlanRunning", None, instance("deploy", deploy=plan(1, phases=[]))),
    Case("active plan name", "progressing PlanRunning", 0.5,
         aggregated(instance(deploy=plan(2, at=9), update=plan(1, at=1)), activePlanName="update")),
    Case("aggregated status picks the plan", "converged PlanComplete", 1,
         aggregated(instance(deploy=plan(2, at=1), update=fatal()), status="COMPLETE")),
    Case("deleting", "progressing Deleting", 1,
         edit(instance(deploy=plan(2)), {"metadata.deletionTimestamp": make.timestamp(0)})),
    Case("not ready", "degraded ResourcesNotReady", 1, ready(False, f"{JOB_POD}, statefulset x lags")),
    Case("not ready, no cause", "degraded ResourcesNotReady", 1, ready(False)),
    Case("only finished Job pods", "converged PlanComplete", 1, ready(False, f"{JOB_POD}, {JOB_POD}")),
    Case("readiness unknown", "unknown ReadinessUnknown", None, ready("Unknown")),
    Case("repaired by a later rollout", "converged PlanComplete", 1,
         instance(deploy=fatal(1), update=plan(2, at=2))),
    Case("lost IN_PROGRESS entry", "converged PlanComplete", 1,
         instance(backup=plan(1, at=1), deploy=plan(2, at=2))),
]

from exporter.demo import objects as make
from tests.support import dump_index, edit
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


def version(templates=None, tasks=(), **steps):
    """`deploy` applies a.yaml and then b.yaml. Each other plan has one step of these tasks."""
    plans = {
        "deploy": [
            {"name": "a", "tasks": ["a"]},
            {"name": "b", "tasks": ["b", *(t["name"] for t in tasks)]},
        ]
    }
    plans |= {name: [{"name": "b", "tasks": list(each)}] for name, each in steps.items()}
    spec = {
        "version": "2.0",
        "plans": {
            name: {"phases": [{"name": "main", "steps": each}]} for name, each in plans.items()
        },
        "tasks": [
            *({"name": n, "kind": "Apply", "spec": {"resources": [f"{n}.yaml"]}} for n in "abc"),
            *tasks,
        ],
        "parameters": [{"name": "EXTRA", "default": "false"}],
        "templates": templates or {},
    }
    return make.kube("kudo.dev/v1beta1", "OperatorVersion", "data/app-2.0", spec=spec)


def versioned(running="", parameters=None, **plans):
    changes = {"spec.operatorVersion": {"name": "app-2.0"}, "spec.parameters": parameters or {}}
    return edit(instance(running, **(plans or {"deploy": plan(2)})), changes)


def owned(item, **changes):
    return edit(
        item,
        {"metadata.ownerReferences": [{"kind": "Instance", "uid": "uid-Instance-i"}], **changes},
    )


def web(available=2, desired=2, kind="Deployment", of="2.0", applied=None, **changes):
    made = make.workload(kind, "data/web", "heritage=kudo", available, desired)
    made["spec"]["template"]["metadata"] = {
        "labels": {"heritage": "kudo"},
        "annotations": {"kudo.dev/operator-version": of},
    }
    made["metadata"]["annotations"] = {"kudo.dev/last-applied-configuration": applied or "{}"}
    return owned(made, **changes)


def child(running="", **plans):
    return owned(make.instance("data/i-zk", running, **plans))


WELL = versioned()
TOGGLE = {
    "name": "extra",
    "kind": "Toggle",
    "spec": {"parameter": "EXTRA", "resources": ["extra.yaml"]},
}
CHILD = {"name": "zk", "kind": "KudoOperator", "spec": {"package": "zk"}}
LISTED = dump_index(
    "kudo.dev/OperatorVersion", "apps/Deployment", "apps/StatefulSet", "apps/DaemonSet"
)
MANAGER = make.workload("StatefulSet", "kudo/manager", "app=kudo-manager")
CONDITIONAL = "{{ if .Params.X }}\nkind: Deployment\n{{ end }}\n{{/*\nkind: Deployment\n*/}}\nspec:\n  kind: Deployment\n"
GONE_POD = "pod data/web-6d55cc-24pvj is not running yet: Running"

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
    Case("a failed pod was replaced", "converged PlanComplete", 1, ready(False, "pod data/job-x7k2p is not running yet: Failed")),
    Case("a failed pod of its own name", "degraded ResourcesNotReady", 1, ready(False, "pod data/helper is not running yet: Failed")),
    Case("a workload's pod is gone", "converged PlanComplete", 1, ready(False, GONE_POD), web()),
    Case("with no such workload", "degraded ResourcesNotReady", 1, ready(False, GONE_POD)),
    Case("a failed child", "degraded DependencyNotReady", 1, instance(deploy=plan(2)), child(deploy=fatal()), says="i-zk is failed"),
    Case("a child updates", "progressing DependencyNotReady", 1, instance(deploy=plan(2)), child("deploy", deploy=plan(1))),
    Case("a child cannot be read", "unknown DependencyNotReady", None, instance(deploy=plan(2)), child(deploy=plan(2, status=7))),
    Case("its own owner", "converged PlanComplete", 1, owned(instance(deploy=plan(2)))),
    Case("the webhook missed the end", "unknown WebhookMissed", None, edit(ready(True), {"spec.planExecution": {"planName": "deploy", "status": "COMPLETE"}})),
    Case("an abandoned rollout", "degraded RolloutFailed", 0.5, instance(update=plan(1, "ERROR", 1), backup=plan(2, at=2))),
    Case("a later plan did less", "failed RolloutFailed", 0.5, versioned(deploy=fatal(1), update=plan(2, at=2)), version(update="a"), says="has applied b.yaml"),
    Case("a custom plan mended it", "converged PlanComplete", 1, versioned(deploy=fatal(1), tune=plan(2, at=2)), version(tune="b")),
    Case("the mend is running", "progressing PlanRunning", 0.5, versioned("tune", deploy=fatal(1), tune=plan(1, at=2)), version(tune="b")),
    Case("an earlier plan is no mend", "failed RolloutFailed", 0.5, versioned(tune=plan(2, at=1), deploy=fatal(2), other=plan(2, at=3)), version(tune="b")),
    Case("a toggle is off", "converged PlanComplete", 1, versioned(deploy=fatal(1), tune=plan(2, at=2)), version(tasks=[TOGGLE], tune="b")),
    Case("a toggle is on", "failed RolloutFailed", 0.5, versioned(parameters={"EXTRA": "true"}, deploy=fatal(1), tune=plan(2, at=2)), version(tasks=[TOGGLE], tune="b")),
    Case("a fatal backup leaves nothing", "converged PlanComplete", 1, versioned(backup=fatal(1), deploy=plan(2, at=2)), version(backup="c")),
    Case("no version", "degraded VersionMissing", 1, WELL, LISTED, MANAGER),
    Case("a version that cannot be read", "unknown UnreadableVersion", None, WELL, edit(version(), {"spec.tasks": 1})),
    Case("which costs only its own rules", "degraded ResourcesNotReady", 1, WELL, edit(version(), {"spec.tasks": 1}), web(1), says="not checked against"),
    Case("a misspelt parameter", "degraded UnknownParameter", 1, versioned(parameters={"EXTAR": "1"}), version(), says="EXTAR"),
    Case("a deleted child", "degraded DependencyMissing", 1, WELL, version(tasks=[CHILD]), says="i-zk"),
    Case("a child that is well", "converged PlanComplete", 1, WELL, version(tasks=[CHILD]), child(deploy=plan(2))),
    Case("a deleted workload", "degraded WorkloadMissing", 1, WELL, version({"a.yaml": "kind: StatefulSet"}), web(), LISTED, MANAGER),
    Case("a tenant's copy", "degraded WorkloadMissing", 1, WELL, version({"a.yaml": "kind: Deployment"}), web(**{"metadata.namespace": "x"}), LISTED, MANAGER),
    Case("workloads that are not sure", "converged PlanComplete", 1, WELL, version({"a.yaml": CONDITIONAL}), LISTED, MANAGER),
    Case("an upgrade that applied nothing", "degraded VersionNotApplied", 1, WELL, version(), web(of="1.0")),
    Case("one is left at the old version", "converged PlanComplete", 1, WELL, version(), web(of="1.0"), web(kind="StatefulSet"), says="Deployment web has version 1.0"),
    Case("scaled to zero by hand", "degraded WorkloadChanged", 1, WELL, web(0, 0, applied='{"spec":{"replicas":2}}')),
    Case("scaled to zero by KUDO", "converged PlanComplete", 1, WELL, web(0, 0, applied='{"spec":{"replicas":0}}')),
    Case("an annotation that cannot be read", "unknown UnreadableWorkload", None, WELL, web(0, 0, applied="{")),
    Case("a DaemonSet rolls", "progressing RollingOut", 1, WELL, web(kind="DaemonSet", **{"status.updatedNumberScheduled": 1})),
    Case("a DaemonSet crashes", "degraded ResourcesNotReady", 1, WELL, web(0, kind="DaemonSet")),
    Case("a step waits", "progressing PlanRunning", 0.5, instance("deploy", deploy=plan(1)), web(1), says="waiting for Deployment web: 1 of 2"),
    Case("lost IN_PROGRESS entry", "converged PlanComplete", 1,
         instance(backup=plan(1, at=1), deploy=plan(2, at=2))),
]

from exporter.demo import objects as make
from exporter.demo.objects import condition
from tests.support import GONE, dump_index, edit
from tests.tables.case import Case

# Everything was made at 1000. The pool finished `old` at 2000, and rendered `new` at 3000.
NOW = dump_index("machineconfiguration.openshift.io", time=make.timestamp(9000))
RENDERED = [
    make.machine_config(f"rendered-{n}", "", at) for n, at in (("old", 2000), ("new", 3000))
]
CHRONY = make.machine_config("chrony", "w", 1000)
PODS = make.kubelet_config("pods", "w", maxPods=400, systemReserved={"cpu": "1"})
REJECTED = make.kubelet_config("bad", "w", "Error: clusterDomain is not allowed to be set")
NAMING = 'reconciliation failed between current config "x" and base config "chrony": disks'


def pool(updated, *conditions, name="w", machines=4, had=(), sources=("chrony",), **changes):
    made = make.pool(name, updated, machines, "rendered-new", *sources)
    if updated < machines:
        finished = {"name": "rendered-old", "source": [{"name": each} for each in had]}
        made["status"]["configuration"] = finished
    made["status"]["conditions"] += conditions
    return edit(made, changes)


def edited(at):
    times = [{"time": make.timestamp(each)} for each in (1000, at)] if at else []
    return edit(CHRONY, {"metadata.generation": 2, "metadata.managedFields": times})


def runtime(name, **settings):
    made = make.kubelet_config(name, "w") | {"kind": "ContainerRuntimeConfig"}
    return edit(made, {"spec.kubeletConfig": GONE, "spec.containerRuntimeConfig": settings})


def delivered(*configs, updated=4):
    """Their generated MachineConfigs sort in this order."""
    names = [f"99-w-generated{f'-{n}' * bool(n)}" for n in range(len(configs))]
    generated = [make.machine_config(n, "w", 1000, c) for n, c in zip(names, configs, strict=True)]
    return [*configs, *generated, pool(updated, sources=names)]


def case(about, expected, progress, *items, says=""):
    return Case(about, expected, progress, *items, *RENDERED, NOW, says=says)


def unrenderable(message):
    return condition("RenderDegraded", message=message)


INFRA = pool(
    3,
    name="infra",
    machines=3,
    **{"spec.machineConfigSelector": pool(4)["spec"]["machineConfigSelector"]},
)
# fmt: off
CASES = [
    case("a pool's spec is unreadable", "unknown Unreadable", None, CHRONY, pool(4, **{"spec.paused": "no"})),
    case("its pool has no counts", "unknown Unreadable", None, CHRONY, pool(4, **{"status.machineCount": GONE})),
    case("another pool's status is unreadable", "converged Applied", 1, CHRONY, pool(4), pool(1, name="other", sources=["x"], status=7)),
    case("a misspelt role", "failed NoPool", 0, make.machine_config("typo", "wroker", 1000), pool(4), CHRONY, says="its role is wroker"),
    case("named by the error", "failed RenderFailed", 0, edited(4000), pool(4, unrenderable(NAMING)), says="disks"),
    case("named in one of two pools", "degraded RenderFailed", 3 / 7, edited(4000), pool(4, unrenderable(NAMING)), INFRA),
    case("no culprit is named", "failed RenderBlocked", 0, edited(4000), pool(4, unrenderable("invalid Ignition"))),
    case("blocked in one of two pools", "degraded RenderBlocked", 3 / 7, edited(4000), pool(4), INFRA, REJECTED, says="KubeletConfig bad"),
    case("an empty selector blocks every pool", "failed RenderBlocked", 0, edited(4000), pool(4), edit(REJECTED, {"spec.machineConfigPoolSelector": {}})),
    case("a missing one blocks none", "converged Applied", 1, edited(4000), pool(4), edit(REJECTED, {"spec.machineConfigPoolSelector": GONE})),
    case("untouched in a blocked pool", "converged Applied", 1, CHRONY, pool(4), REJECTED),
    case("edited at an unknown time, in a blocked pool", "failed RenderBlocked", 0, edited(None), pool(4), REJECTED),
    case("new", "progressing NotRendered", 0, CHRONY, pool(4, sources=["other"]), make.machine_config("other", "w", 1000)),
    case("edited 59 seconds ago", "progressing NotRendered", 0, edited(8941), pool(4)),
    case("a harmless edit, a minute later", "converged Applied", 1, edited(8940), pool(4)),
    case("no node took it", "failed PoolDegraded", 0, CHRONY, pool(0, condition("Degraded"))),
    case("one node did not", "degraded PoolDegraded", 0.75, CHRONY, pool(3, condition("Degraded"))),
    case("older than what degraded the pool", "converged Applied", 1, CHRONY, pool(3, condition("Degraded"), had=["chrony"])),
    case("paused", "progressing Paused", 0.25, CHRONY, pool(1, **{"spec.paused": True})),
    case("updating", "progressing Updating", 5 / 7, CHRONY, pool(2), INFRA, says="5 of 7 nodes have it"),
    case("an edit of what every node had", "progressing Updating", 0.25, edited(2500), pool(1, had=["chrony"])),
    case("the counts are of the last rollout", "progressing Updating", 0, CHRONY, pool(3, **{"metadata.generation": 2})),
    case("an empty pool", "converged NoNodes", 1, CHRONY, pool(0, machines=0)),

    case("no selector", "failed NoPool", 0, edit(PODS, {"spec.machineConfigPoolSelector": GONE}), pool(4), CHRONY),
    case("an empty selector", "failed NoPool", 0, edit(PODS, {"spec.machineConfigPoolSelector": {}}), pool(4), CHRONY),
    case("no pool has its label", "failed NoPool", 0, make.kubelet_config("pods", "none"), pool(4), CHRONY),
    case("edited", "progressing NotObserved", None, *delivered(edit(PODS, {"metadata.generation": 2}))),
    case("its pool was labelled since", "progressing NotObserved", None, make.kubelet_config("pods", "w", "Error: could not find any MachineConfigPool"), pool(4), CHRONY),
    case("rejected", "failed Rejected", 0, REJECTED, pool(4), CHRONY, says="clusterDomain"),
    case("rejected before 4.22", "failed Rejected", 0, edit(REJECTED, {"status.conditions.0.status": "False"}), pool(4), CHRONY),
    case("not accepted", "failed Rejected", 0, edit(PODS, {"status.conditions": [condition("Accepted", False)]}), pool(4), CHRONY),
    case("mended", "converged Applied", 1, *delivered(edit(PODS, {"status.conditions": [condition("Failure"), condition("Success")]}))),
    Case("no MachineConfigs are known", "unknown NotChecked", None, PODS, pool(4)),
    case("nothing was generated", "failed NotDelivered", 0, PODS, pool(4), CHRONY),
    case("a second pool got its label", "degraded NotDelivered", 4 / 6, *delivered(PODS), pool(2, name="late", machines=2, sources=["x"], **{"metadata.labels.pool": "w"})),
    case("wiped by a later one", "failed Overridden", 0, *delivered(PODS, make.kubelet_config("later", "w", maxPods=400)), says="later replaces its systemReserved.cpu"),
    case("repeated by a later one", "converged Applied", 1,
         *delivered(PODS, make.kubelet_config("later", "w", maxPods=400, systemReserved={"cpu": "1", "memory": "1Gi"}))),
    case("rolling out", "progressing Updating", 0.5, *delivered(PODS, updated=2)),
    case("another field", "converged Applied", 1, *delivered(runtime("pids", pidsLimit=1), runtime("log", logLevel="debug"))),
    case("another value", "failed Overridden", 0, *delivered(runtime("pids", pidsLimit=1), runtime("more", pidsLimit=2))),
    case("its own value again", "converged Applied", 1, *delivered(*(runtime(f"r{n}", pidsLimit=v) for n, v in enumerate((1, 2, 1))))),
]

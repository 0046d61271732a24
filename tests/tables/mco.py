from exporter.demo import objects as make
from exporter.demo.objects import condition
from tests.support import GONE, edit
from tests.tables.case import Case

UPDATED, BEGUN = condition("Updated"), [condition("Updated", False), condition("UpdatePrepared")]
SETTLED = make.node("n", "new", "new", UPDATED)
FULL, HALF = make.pool("w", 4, 4, "new"), make.pool("w", 2, 4, "new")
SYNC = {"poolSynchronizerType": "PinnedImageSets", "machineCount": 4, "updatedMachineCount": 1}


def settled(*conditions):
    return make.node("n", "new", "new", UPDATED, *conditions)


def moving(*conditions):
    return make.node("n", "old", "new", *BEGUN, *conditions)


def pinning(*conditions, **fields):
    sets = [{"name": "set", "desiredGeneration": 2, "currentGeneration": 1, **fields}]
    return edit(settled(*conditions), {"status.pinnedImageSets": sets})


def flagged(pool, *types):
    conditions = pool["status"]["conditions"] + [condition(each) for each in types]
    return edit(pool, {"status.conditions": conditions})


def configuration(*conditions, observed=1):
    status = {"observedGeneration": observed, "conditions": list(conditions)}
    return make.kube("operator.openshift.io/v1", "MachineConfiguration", "cluster", status=status)


def saying(message):
    return edit(CORDONED, {"status.conditions.1.message": message})


def machine_config(name, role="w"):
    return make.kube(
        "machineconfiguration.openshift.io/v1", "MachineConfig", name, {"labels": {"role": role}}
    )


operator = make.cluster_operator
NO_POOL = {"spec.pool.name": "not-yet-set"}
CORDONED = edit(
    HALF,
    {
        "status.updatedMachineCount": 4,
        "status.readyMachineCount": 3,
        "status.configuration.name": "new",
    },
)
SELECTING = edit(
    FULL,
    {
        "spec.machineConfigSelector.matchLabels": {"role": "w"},
        "spec.configuration.source": [{"name": "a"}],
    },
)

# fmt: off
CASES = [
    Case("no conditions", "progressing NoStatus", 0, edit(SETTLED, {"status": GONE})),
    Case("Windows", "converged NoPool", 1, edit(SETTLED, {"status": GONE, **NO_POOL})),
    Case("lost its role", "converged NoPool", 1, edit(settled(condition("Resumed")), NO_POOL)),
    Case("no pool, but degraded", "degraded NodeDegraded", None, edit(settled(condition("NodeDegraded")), NO_POOL)),
    Case("its pool finished without it", "degraded LeftBehind", None, SETTLED, make.pool("worker", 2, 2, "newer")),
    Case("its pool has yet to pick it", "converged Updated", 1, SETTLED, make.pool("worker", 1, 2, "newer")),
    Case("its pool's status is old", "converged Updated", 1,
         SETTLED, edit(make.pool("worker", 2, 2, "newer"), {"metadata.generation": 2})),
    Case("no Updated", "unknown Unreadable", None, make.node("n", "new", "new", condition("Resumed"))),
    Case("no configVersion", "unknown Unreadable", None, edit(SETTLED, {"status.configVersion": GONE})),
    Case("wrong type", "unknown Unreadable", None, edit(SETTLED, {"status.conditions.0.status": True})),
    Case("never configured", "failed NodeDegraded", 0,
         edit(settled(condition("NodeDegraded")), {"status.configVersion.current": GONE})),
    Case("drift", "degraded NodeDegraded", None, settled(condition("NodeDegraded"))),
    Case("drain errors", "degraded StepFailing", 0.2,
         moving(condition("Drained", "Unknown", message="error: Node Drain has not succeeded"))),
    Case("pull failed", "degraded StepFailing", 0.2,
         moving(condition("ImagePulledFromRegistry", False, message="Failed to pull"))),
    Case("old error text", "converged Updated", 1, settled(condition("Drained", False, message="Error"))),
    Case("pinning failed", "degraded PinnedImagesFailing", None,
         pinning(lastFailedGeneration=2, lastFailedGenerationError="no space")),
    Case("pinning flagged", "degraded PinnedImagesFailing", None,
         pinning(condition("PinnedImageSetsDegraded"))),
    Case("pinning is slow", "progressing PinningImages", None,
         pinning(condition("PinnedImageSetsDegraded"), lastFailedGeneration=2,
                 lastFailedGenerationErrors=["requeue: timeout"])),
    Case("release image", "degraded ReleaseImageDegraded", None,
         settled(condition("InternalReleaseImageDegraded"))),
    Case("only new nodes get it", "converged IrreconcilableChanges", 1,
         edit(SETTLED, {"status.irreconcilableChanges": [{"fieldPath": "storage"}]})),
    Case("new config", "progressing NotStarted", 0, edit(SETTLED, {"spec.configVersion.desired": "x"})),
    Case("new image", "progressing NotStarted", 0, edit(SETTLED, {"spec.configImage.desiredImage": "x"})),
    Case("status knows first", "progressing NotStarted", 0,
         edit(SETTLED, {"status.configVersion.desired": "x"})),
    Case("placeholder", "converged Updated", 1,
         edit(SETTLED, {"status.configVersion.desired": "not-yet-set"})),
    Case("draining", "progressing Updating", 0.2, moving(condition("Drained", "Unknown"))),
    Case("both kinds of phase 3", "progressing Updating", 0.6,
         moving(*map(condition, ("UpdateExecuted", "RebootedNode", "UpdatePostActionComplete")))),
    Case("a step alone", "progressing Updating", None, settled(condition("Uncordoned", "Unknown"))),
    Case("prefetching", "progressing PinningImages", None,
         settled(condition("PinnedImageSetsProgressing"))),

    Case("no conditions", "progressing NoStatus", None, edit(FULL, {"status.conditions": []})),
    Case("count missing", "unknown Unreadable", None, edit(FULL, {"status.machineCount": GONE})),
    Case("wrong type", "unknown Unreadable", None, edit(FULL, {"spec.paused": "no"})),
    Case("render", "degraded RenderFailed", None, flagged(FULL, "RenderDegraded")),
    Case("build", "degraded BuildFailed", None, flagged(FULL, "ImageBuildDegraded")),
    Case("all degraded", "failed AllNodesDegraded", 0,
         edit(make.pool("w", 0, 4, "new"), {"status.degradedMachineCount": 4})),
    Case("one degraded", "degraded NodeDegraded", 0.5, edit(HALF, {"status.degradedMachineCount": 1})),
    Case("a named type", "degraded PinnedImageSetsDegraded", 1,
         flagged(FULL, "Degraded", "PinnedImageSetsDegraded")),
    Case("summary alone", "degraded Degraded", 1, flagged(FULL, "Degraded")),
    Case("a type we do not know", "degraded Degraded", 1, flagged(FULL, "FutureDegraded")),
    Case("generation ahead", "progressing StatusStale", None, edit(FULL, {"metadata.generation": 2})),
    Case("names differ", "progressing StatusStale", None, edit(FULL, {"spec.configuration.name": "x"})),
    Case("paused", "progressing Paused", 0.5, edit(HALF, {"spec.paused": True})),
    Case("paused with nothing to do", "converged Updated", 1, edit(FULL, {"spec.paused": True})),
    Case("updating", "progressing Updating", 0.5, HALF),
    Case("pinning", "progressing PinningImages", 0.25,
         edit(FULL, {"spec.pinnedImageSets": [{"name": "s"}], "status.poolSynchronizersStatus": [SYNC]})),
    Case("nothing to pin", "converged Updated", 1, edit(FULL, {"status.poolSynchronizersStatus": [SYNC]})),
    Case("building", "progressing Building", None, edit(FULL, {"status.conditions.1.status": "True"})),
    Case("cordoned by hand", "converged NodesUnavailable", 1,
         edit(FULL, {"status.readyMachineCount": 3, "status.conditions.1.status": "True"})),
    Case("cordoned at the end of a rollout", "converged NodesUnavailable", 1,
         edit(CORDONED, {"status.configuration.name": "old"})),
    Case("all ready, and the names still differ", "progressing Updating", 1,
         edit(CORDONED, {"status.configuration.name": "old", "status.readyMachineCount": 4})),
    Case("build interrupted", "degraded BuildInterrupted", None,
         saying("Pool update stopped due to OS image build being interrupted (mosb: b)")),
    Case("building beside a cordon", "progressing Building", None,
         saying("Pool is waiting for a new OS image build to start (mosc: b)")),
    Case("all rendered", "converged Updated", 1, SELECTING, machine_config("a"), machine_config("b", "other")),
    Case("one not rendered", "progressing NotRendered", None,
         SELECTING, machine_config("a"), machine_config("b"), says="lacks b"),
    Case("one deleted", "progressing NotRendered", None, SELECTING, machine_config("b", "other"), says="still has a"),
    Case("MachineConfigs not known", "converged Updated", 1, SELECTING),
    Case("empty", "converged Updated", 1, make.pool("w", 0, 0, "new")),

    Case("wrong type", "unknown Unreadable", None, configuration(observed="1")),
    Case("boot images fail", "degraded BootImageUpdateDegraded", None,
         configuration(condition("BootImageUpdateDegraded"))),
    Case("a default 4.16", "converged NothingDeclared", 1, edit(configuration(), {"status": GONE})),
    Case("settings before 4.17", "unknown NoStatus", None,
         edit(configuration(), {"status": GONE, "spec.managedBootImages": {"machineManagers": []}})),
    Case("generation ahead", "progressing StatusStale", None, configuration(observed=0)),
    Case("boot images update", "progressing BootImageUpdating", None,
         configuration(condition("BootImageUpdateProgressing"))),
    Case("observed", "converged Observed", 1, configuration()),

    Case("no conditions", "progressing NoStatus", None, edit(operator(), {"status": GONE}), FULL),
    Case("one is missing", "unknown Unreadable", None, edit(operator(), {"status.conditions.2": GONE}), FULL),
    Case("one is Unknown", "unknown Unreadable", None, operator(condition("Degraded", "Unknown")), FULL),
    Case("unavailable", "failed Unavailable", None,
         operator(condition("Available", False, "MachineConfigDaemonFailed")), FULL, says="MachineConfigDaemonFailed"),
    Case("a task fails", "degraded Degraded", None, operator(condition("Degraded")), FULL),
    Case("installing", "progressing Installing", None, operator(condition("Available", False)), FULL),
    Case("upgrading", "progressing Upgrading", None, operator(condition("Progressing")), FULL),
    Case("waiting", "progressing WaitingForPools", None, edit(operator(), {"status.extension.lastSyncError": "x"}), FULL),
    Case("not upgradeable", "converged AsExpected", 1, operator(condition("Upgradeable", False)), FULL),
]

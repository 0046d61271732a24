from exporter.demo import objects as make
from exporter.demo.objects import condition
from tests.support import GONE, edit
from tests.tables import core
from tests.tables.case import Case

DELETING = {"metadata.deletionTimestamp": make.timestamp(0)}
WELL, HALF = make.model("ml/a", 2, 2), make.model("ml/b", 1, 2, "ScheduleFailed")
DEAD, DEAD_TOO = make.model("ml/b", 0, 2, "ModelFailed"), make.model("ml/a", 0, 2, "ModelFailed")
UNCOUNTED = edit(HALF, {"status.availableReplicas": GONE})
CHAIN, STALLED = make.pipeline("ml/p", "ab"), make.pipeline("ml/p", "ab", models_ready=False)
ONLY_A = make.pipeline("ml/p", "a")
NEW, OLD = "StatefulSetOrDeploymentReady", "StatefulSetReady"
ACTIVE, UNREADY = condition("ExperimentReady"), condition("CandidatesReady", False)
UNSUBMITTED = condition("ModelReady", False, "rpc error")


def model(available, desired, word="", error=""):
    return make.model("ml/m", available, desired, word, error)


def server(*conditions, replicas=2):
    return make.seldon("Server", "ml/s", {"replicas": 2}, *conditions, replicas=replicas)


def pipeline(*said):
    return edit(ONLY_A, {"status.conditions.0": condition(*said)})


def experiment(*conditions, names="ab", **spec):
    spec["candidates"] = [{"name": name} for name in names]
    return make.seldon("Experiment", "ml/e", spec, *conditions)


def server_set(ready, desired=2, **changes):
    made = make.workload(
        "StatefulSet", "ml/s", "app.kubernetes.io/name=seldon-server", ready, desired
    )
    return edit(made, changes)


def on_server(item, generation=1):
    return edit(item, {"status.selector": "server=s", "metadata.generation": generation})


def at(seconds, *said):
    return condition(*said) | {"lastTransitionTime": make.timestamp(seconds)}


SERVER = server(condition(NEW))
SHORT_SERVER = server(condition(NEW, False, "StatefulSet replicas does not match desired replicas"))
OVERFULL = edit(SERVER, {"status.loadedModels": 2})
NO_IMAGE = edit(
    core.pod("ImagePullBackOff", server_set(0)),
    {"metadata.namespace": "ml", "metadata.labels": {"seldon-server-name": "s"}},
)
BAD_LIMITS = model(2, 2, "ModelFailed", "scaling spec is invalid")
INACTIVE = condition("ExperimentReady", False)

# fmt: off
CASES = [
    Case("cannot unload", "degraded TerminateFailed", 0.5,
         edit(model(1, 2, "ModelTerminateFailed"), DELETING)),
    Case("deleted", "progressing Terminating", 1, edit(WELL, DELETING)),
    Case("terminated", "progressing Terminating", 0, model(0, 2, "ModelTerminated")),
    Case("no status", "progressing NoStatus", 0, edit(WELL, {"status": GONE})),
    Case("no ModelReady", "unknown Unreadable", None, edit(WELL, {"status.conditions.0.type": "Ready"})),
    Case("state unknown", "unknown Unreadable", None, model(2, 2, "ModelStateUnknown")),
    Case("wrong type", "unknown Unreadable", None, edit(WELL, {"spec.replicas": "2"})),
    Case("negative count", "unknown Unreadable", None, model(-1, 2)),
    Case("nothing scheduled", "failed ScheduleFailed", 0, model(0, 2, "ScheduleFailed")),
    Case("nothing loaded", "failed ModelFailed", 0, DEAD),
    Case("half scheduled", "degraded ScheduleFailed", 0.5, HALF),
    Case("one failed", "degraded ModelFailed", 0.5, model(1, 2, "ModelFailed")),
    Case("count not known", "degraded ScheduleFailed", None, UNCOUNTED),
    Case("another Model has the field", "failed ScheduleFailed", 0, UNCOUNTED, WELL),
    Case("a Model elsewhere has the field", "degraded ScheduleFailed", None, UNCOUNTED, make.model("x/a", 1, 1)),
    Case("no server", "failed ScheduleFailed", 0, edit(UNCOUNTED, {"status.selector": "server="})),
    Case("gateway field", "failed ScheduleFailed", 0, edit(UNCOUNTED, {"status.modelgwReady": "x"})),
    Case("operator retries", "degraded SchedulerUnreachable", 1, model(2, 2, "ModelProgressing", "rpc")),
    Case("loading", "progressing Loading", 0.5, model(1, 2, "ModelProgressing")),
    Case("scaled down", "converged ScaledToZero", 1, model(0, 0, "ModelScaledDown")),
    Case("available", "converged Available", 1, WELL),
    Case("before 2.9", "converged Available", 1, edit(WELL, {"status.availableReplicas": GONE})),
    Case("desired from minReplicas", "converged Available", 1, edit(WELL, {"spec": {"minReplicas": 2}})),
    Case("desired defaults to one", "converged Available", 1, edit(model(1, 1), {"spec": {}})),
    Case("available while loading", "progressing Loading", 0.5, model(1, 2)),
    Case("at its minimum", "degraded PartiallyScheduled", 0.5,
         edit(model(1, 2), {"status.replicas": 1, "spec.minReplicas": 1})),
    Case("ready with no word", "converged Available", 1, edit(WELL, {"status.conditions.0.message": GONE})),
    Case("not ready with no word", "unknown Unreadable", None, edit(DEAD, {"status.conditions.0.message": GONE})),
    Case("scaled up", "converged Autoscaled", 1, edit(model(3, 2), {"spec.maxReplicas": 3})),
    Case("above its maximum", "progressing StatusStale", 1, edit(model(4, 2), {"spec.maxReplicas": 3})),
    Case("scaled down before 2.9", "converged Autoscaled", 1,
         edit(model(1, 2), {"status.replicas": 1, "status.availableReplicas": GONE, "spec.minReplicas": 1})),
    Case("spec raised", "progressing StatusStale", 0.5, edit(model(1, 2), {"status.replicas": 1})),
    Case("spec lowered", "progressing StatusStale", 1, model(3, 2)),
    Case("created at zero", "converged ScaledToZero", 1, edit(model(0, 0), {"status": GONE})),
    Case("created at zero, and a restart", "converged ScaledToZero", 1, model(0, 0, "ModelStateUnknown")),
    Case("at zero with a minimum", "progressing NoStatus", 1, edit(model(0, 0), {"status": GONE, "spec.minReplicas": 1})),
    Case("limits mended", "converged Available", 1, BAD_LIMITS),
    Case("limits still broken", "degraded ModelFailed", 1, edit(BAD_LIMITS, {"spec.minReplicas": 3})),
    Case("the old version serves", "degraded UpdateFailed", 0, on_server(DEAD, 2), OVERFULL, says="earlier version"),
    Case("the surplus is counted", "failed ModelFailed", 0, on_server(DEAD, 2), OVERFULL, on_server(WELL)),
    Case("never edited", "failed ModelFailed", 0, on_server(DEAD), OVERFULL),
    Case("one pod is dead", "degraded ServerNotReady", 0.5, on_server(WELL), SHORT_SERVER, server_set(1)),
    Case("every pod is dead", "failed ServerNotReady", 0, on_server(WELL), SHORT_SERVER, server_set(0)),
    Case("enough pods are left", "converged Available", 1, on_server(model(1, 1)), SHORT_SERVER, server_set(1)),
    Case("a namesake elsewhere", "converged Available", 1, on_server(WELL), server_set(2), server_set(0, **{"metadata.namespace": "x"})),

    Case("no conditions", "progressing NoStatus", None, server()),
    Case("scaled, and its StatefulSet is not", "progressing StatusStale", None, SERVER, server_set(1, 1)),
    Case("an edit rolls out", "progressing RollingOut", 0, SERVER, server_set(2, **{"status.updatedReplicas": 0})),
    Case("a pod starts", "progressing PodsUnavailable", 0.5, SHORT_SERVER, server_set(1)),
    Case("an image cannot be pulled", "failed ImagePull", 0, SHORT_SERVER, server_set(0), NO_IMAGE, says="pod web-1"),
    Case("rolled out", "converged Ready", 1, SERVER, server_set(2)),
    Case("only Ready", "unknown Unreadable", None, server(condition("Ready"))),
    Case("neither True nor False", "unknown Unreadable", None, server(condition(NEW, "Unknown"))),
    Case("wrong type", "unknown Unreadable", None, server(condition(NEW), replicas="2")),
    Case("leftover condition", "converged Ready", 1, server(condition(OLD, False), condition(NEW))),
    Case("old condition", "converged Ready", 1, server(condition(OLD))),
    Case("count differs", "progressing StatusStale", None, server(condition(NEW), replicas=1)),
    Case("pods starting", "progressing PodsNotReady", None,
         server(condition(NEW, False, "StatefulSet replicas does not match desired replicas"))),
    Case("never reconciled", "failed ReconcileError", 0, server(condition(NEW, False, "x"), replicas=0)),
    Case("edit not reconciled", "degraded ReconcileError", None, server(condition(NEW, False, "x"))),

    Case("deleted", "progressing Terminating", 1, edit(ONLY_A, DELETING), WELL),
    Case("no status", "progressing NoStatus", 1, edit(ONLY_A, {"status": None}), WELL),
    Case("not submitted", "degraded SubmitError", 1, experiment(UNSUBMITTED, names="a"), WELL),
    Case("submitted since", "converged Ready", 1, experiment(UNSUBMITTED, ACTIVE, names="a"), WELL),
    Case("none of its own", "unknown Unreadable", None, experiment(condition("Ready")), WELL),
    Case("wrong type", "unknown Unreadable", None, edit(ONLY_A, {"spec.steps": "a"}), WELL),
    Case("failed, in reason", "failed PipelineFailed", 0,
         pipeline("PipelineReady", False, "PipelineFailed"), WELL),
    Case("failed, in message", "failed PipelineFailed", 0,
         pipeline("PipelineGwReady", False, "why", "PipelineFailed"), WELL),
    Case("no engines", "failed NoDataPlane", 0,
         pipeline("PipelineReady", False, "PipelineCreate", "no dataflow engines available"), WELL),
    Case("step failed", "failed MemberFailed", 0, STALLED, WELL, DEAD),
    Case("all candidates failed", "failed MemberFailed", 0, experiment(ACTIVE, UNREADY), DEAD, DEAD_TOO),
    Case("one candidate failed", "degraded MemberFailed", 0, experiment(ACTIVE, UNREADY), WELL, DEAD),
    Case("ModelsReady stays True", "failed MemberFailed", 0, CHAIN, WELL, DEAD),
    Case("old version answers", "degraded MemberDegraded", 0, CHAIN, WELL, on_server(DEAD, 2), OVERFULL),
    Case("never accepted", "failed SubmitError", 0, experiment(UNSUBMITTED | {"reason": "FailedPrecondition"}, names="a"), WELL),
    Case("an edit was refused", "degraded SubmitError", 1, experiment(at(9, "ModelReady", False), at(5, "ExperimentReady"), names="a"), WELL),
    Case("a later edit was accepted", "converged Ready", 1, experiment(at(5, "ModelReady", False), at(9, "ExperimentReady"), names="a"), WELL),
    Case("refused again", "degraded SubmitError", 1, experiment(at(5, "ModelReady", False), at(9, "ExperimentReady"), names="a", default="x"), WELL),
    Case("first candidate missing", "failed NoRoute", 0, experiment(INACTIVE, names="xa"), WELL),
    Case("later candidate missing", "degraded MemberMissing", 0, experiment(INACTIVE, names="ax"), WELL),
    Case("step at half", "degraded MemberDegraded", 0.5, CHAIN, WELL, HALF),
    Case("mirror at half", "degraded MemberDegraded", 0.5,
         experiment(ACTIVE, names="a", mirror={"name": "b"}), WELL, HALF),
    Case("over a Pipeline", "degraded MemberDegraded", 0.5,
         experiment(ACTIVE, names="p", resourceType="pipeline"), CHAIN, WELL, HALF),
    Case("step in another namespace", "degraded MemberMissing", 0, CHAIN, WELL, make.model("x/b", 1, 1)),
    Case("step at zero", "degraded MemberScaledToZero", 0, CHAIN, WELL, make.model("ml/b", 0, 0)),
    Case("gateway down", "degraded ModelGatewayDown", 1,
         make.pipeline("ml/p", "a", False), edit(WELL, {"status.modelgwReady": "ModelFailed(x) "})),
    Case("operator retries", "degraded SchedulerUnreachable", 1,
         pipeline("PipelineReady", False, "rpc error", "PipelineCreating"), WELL),
    Case("Models not listed", "unknown MemberUnknown", None, CHAIN),
    Case("step loading", "progressing Waiting", 0.5, CHAIN, WELL, make.model("ml/b", 1, 2)),
    Case("being created", "progressing Waiting", 1,
         pipeline("PipelineReady", False, "PipelineCreating"), WELL),
    Case("ready", "converged Ready", 1, ONLY_A, WELL),
]

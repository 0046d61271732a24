from exporter.demo import objects as make
from tests.support import GONE, dump_index, edit
from tests.tables.case import Case

RUNNING, DONE = make.action_set("k/r", "db", 0, 1), make.action_set("k/r", "db", 0, 4)
ACTION = "status.actions.0"
PHASE = f"{ACTION}.phases.3.state"


def deferring(state):
    return edit(DONE, {f"{ACTION}.deferPhase": {"name": "clean", "state": state}})


def artifact(**fields):
    return edit(DONE, {f"{ACTION}.artifacts": {"dump": fields}})


def written(item, seconds=100):
    return edit(item, {"metadata.managedFields": [{"time": make.timestamp(seconds)}]})


def operator_pod(started, name="operator-1", namespace="k"):
    running = {"name": "c", "state": {"running": {"startedAt": make.timestamp(started)}}}
    labels = {"labels": {"app": "kanister-operator"}}
    return make.kube(
        "v1",
        "Pod",
        f"{namespace}/{name}",
        labels,
        spec={"containers": [{"name": "c", "image": "i"}]},
        status={"containerStatuses": [running]},
    )


def dated(seconds):
    return dump_index(time=make.timestamp(seconds))


def available(seconds):
    return edit(
        OPERATOR,
        {
            "status.conditions": [
                make.condition("Available") | {"lastTransitionTime": make.timestamp(seconds)}
            ]
        },
    )


OPERATOR = make.workload("Deployment", "k/operator", "app=kanister-operator")
UNSEEN = written(edit(DONE, {"status": GONE}))
STOPPED = written(edit(RUNNING, {
    f"{ACTION}.phases": [{"name": name, "state": "pending", "progress": {}} for name in "ab"],
    f"{ACTION}.deferPhase": {"name": "thaw", "state": "pending"},
}))  # fmt: skip
UNRENDERED = artifact(keyValue={"p": "{{ .Phases.dump.Output.p }}"})
TWO_UNRENDERED = written(
    edit(
        UNRENDERED,
        {
            "spec.actions": DONE["spec"]["actions"] * 2,
            "status.actions": UNRENDERED["status"]["actions"] * 2,
        },
    )
)
# It was last written at 100. Five minutes, and a second for the one set, have passed after 401.
BUSY, QUIET = dated(401), dated(402)
BURIED = '{"pod":"j"}: it failed: {"message":"outer","file":"pod.go","cause":{"message":"disk\\r\\nfull"}}'

# fmt: off
CASES = [
    Case("no status", "progressing NotStarted", None, edit(DONE, {"status": GONE})),
    Case("wrong type", "unknown UnreadableStatus", None, edit(DONE, {"status.actions": {}})),
    Case("no state", "unknown UnknownValue", None, edit(DONE, {"status": {}})),
    Case("strange state", "unknown UnknownValue", None, edit(DONE, {"status.state": "Complete"})),
    Case("complete hides a failure", "failed PhaseFailed", 0.75, edit(DONE, {PHASE: "failed"})),
    Case("deferPhase failed", "failed DeferPhaseFailed", 1, deferring("failed")),
    Case("no Blueprint", "failed SetupFailed", None, edit(DONE, {"status": {"state": "failed"}})),
    Case("failed with no target", "failed SetupFailed", None,
         edit(DONE, {"spec": {}, "status": {"state": "failed"}})),
    Case("an error alone", "failed ActionFailed", 1, edit(DONE, {"status.error.message": "render"})),
    Case("strange phase", "unknown UnknownValue", None, edit(DONE, {PHASE: "paused"})),
    Case("pending", "progressing Pending", 0.25, edit(RUNNING, {"status.state": "pending"})),
    Case("running", "progressing Running", 0.25, RUNNING),
    Case("running at 100", "progressing Running", 1, edit(DONE, {"status.state": "running"})),
    Case("deferPhase pending", "progressing DeferPhasePending", 1, deferring("pending")),
    Case("no actions", "degraded NoActions", None,
         edit(DONE, {"spec.actions": [], "status.actions": GONE})),
    Case("an action is missing", "degraded Incomplete", 1,
         edit(DONE, {"spec.actions": DONE["spec"]["actions"] * 2})),
    Case("a phase never ran", "degraded Incomplete", 0.75, edit(DONE, {PHASE: "pending"})),
    Case("template left", "degraded ArtifactNotRendered", 1, UNRENDERED),
    Case("snapshot template left", "degraded ArtifactNotRendered", 1, artifact(kopiaSnapshot="{{toJson .Time}}")),
    Case("braces on purpose", "converged Complete", 1, artifact(keyValue={"p": "{{ .Release.Namespace }} .Time"})),
    Case("empty values", "degraded ArtifactEmpty", 1, artifact(keyValue={"p": "", "q": "<no value>"})),
    Case("an empty snapshot", "degraded ArtifactEmpty", 1, artifact()),
    Case("an optional value", "converged Complete", 1, artifact(keyValue={"p": "a", "q": ""})),
    Case("several end together", "progressing Finishing", 1, TWO_UNRENDERED, BUSY),
    Case("and never finish", "degraded ArtifactNotRendered", 1, TWO_UNRENDERED, QUIET),
    Case("another action", "degraded SpecChanged", 1, edit(DONE, {"spec.actions.0.name": "restore"})),
    Case("another object", "degraded SpecChanged", 1, edit(DONE, {"spec.actions.0.object": {"kind": "PVC", "name": "db"}})),
    Case("another Blueprint", "degraded SpecChanged", 1, edit(DONE, {"spec.actions.0.blueprint": "other"})),
    Case("no spec", "failed InvalidSpec", None, edit(UNSEEN, {"spec": GONE}), says="delete it"),
    Case("an unknown kind", "failed InvalidSpec", None, edit(UNSEEN, {"spec.actions.0.object.kind": "Pod"})),
    Case("a generic object", "progressing NotStarted", None, edit(UNSEEN, {"spec.actions.0.object": {"apiVersion": "v1", "resource": "pods"}})),
    Case("not quiet yet", "progressing NotStarted", None, UNSEEN, OPERATOR, BUSY),
    Case("quiet", "failed NotPickedUp", None, UNSEEN, OPERATOR, QUIET, says="next start"),
    Case("another set adds a second", "progressing NotStarted", None, UNSEEN, make.action_set("k/other", "x", 0, 4), OPERATOR, QUIET),
    Case("another namespace", "failed NotPickedUp", None, UNSEEN, edit(OPERATOR, {"metadata.namespace": "ops"}), QUIET, says="serve only ops"),
    Case("in a file with no time", "progressing NotStarted", None, UNSEEN, OPERATOR),
    Case("the operator is just back", "progressing NotStarted", None, UNSEEN, available(300), QUIET),
    Case("the operator is down", "progressing NotStarted", None, UNSEEN, edit(OPERATOR, {"status.availableReplicas": 0}), QUIET),
    Case("a restart", "failed Orphaned", 0, STOPPED, OPERATOR, operator_pod(102), BUSY, says="the deferPhase thaw did not run; it will"),
    Case("a restart before its deferPhase", "failed Orphaned", 1, written(deferring("pending")), OPERATOR, operator_pod(102)),
    Case("within the clocks' margin", "progressing Running", 0, STOPPED, OPERATOR, operator_pod(101), BUSY),
    Case("the old pod still runs", "progressing Running", 0, STOPPED, OPERATOR, operator_pod(102), operator_pod(1, "old"), BUSY),
    Case("a tenant's pod", "progressing Running", 0, STOPPED, OPERATOR, operator_pod(102, namespace="x"), BUSY),
    Case("nothing runs", "failed Abandoned", 0, STOPPED, QUIET, says="never started: backup of db"),
    Case("its deferPhase runs", "progressing Running", 0, edit(STOPPED, {"status.progress.runningPhase": "thaw"}), QUIET),
    Case("a repeated name", "progressing Running", 0, edit(STOPPED, {f"{ACTION}.phases.1.name": "a"}), QUIET),
    Case("before 0.97", "progressing Running", 0, edit(STOPPED, {f"{ACTION}.phases.1.progress": GONE}), QUIET),
    Case("a buried cause", "failed ActionFailed", 1, edit(DONE, {"status.error.message": BURIED}), says="failed: it failed: outer: disk full"),
    Case("a cause that is cut off", "failed ActionFailed", 1, edit(DONE, {"status.error.message": BURIED[:-3]}), says='{"message":"outer"'),
    Case("JSON is no template", "converged Complete", 1, artifact(kopiaSnapshot='{"a":{"b":1}}')),
    Case("empty deferPhase", "converged Complete", 1,
         edit(DONE, {f"{ACTION}.deferPhase": {"name": "", "state": ""}})),
]

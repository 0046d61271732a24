from exporter.demo import objects as make
from tests.support import GONE, edit
from tests.tables.case import Case

RUNNING, DONE = make.action_set("k/r", "db", 0, 1), make.action_set("k/r", "db", 0, 4)
ACTION = "status.actions.0"
PHASE = f"{ACTION}.phases.3.state"


def deferring(state):
    return edit(DONE, {f"{ACTION}.deferPhase": {"name": "clean", "state": state}})


def artifact(**fields):
    return edit(DONE, {f"{ACTION}.artifacts": {"dump": fields}})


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
    Case("template left", "degraded ArtifactNotRendered", 1, artifact(keyValue={"p": "{{ .Out }}"})),
    Case("snapshot template left", "degraded ArtifactNotRendered", 1, artifact(kopiaSnapshot="{{ .X }}")),
    Case("JSON is no template", "converged Complete", 1, artifact(kopiaSnapshot='{"a":{"b":1}}')),
    Case("empty deferPhase", "converged Complete", 1,
         edit(DONE, {f"{ACTION}.deferPhase": {"name": "", "state": ""}})),
]

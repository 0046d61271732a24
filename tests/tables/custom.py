from pathlib import Path

from exporter.demo import objects as make
from exporter.demo.objects import condition
from exporter.systems.custom import KINDS, RULES
from tests.support import GONE, edit
from tests.tables.case import Case

BY_CONVENTION = {KINDS: ("queues.example.com",)}
BY_RULE = {RULES: (str(Path(__file__).with_name("rules.yaml")),)}
EDITED = {"metadata.generation": 3}


def having(*conditions, path="shop/web", **status):
    status["conditions"] = list(conditions)
    return make.kube("example.com/v1", "Queue", path, spec={"replicas": 4}, status=status)


READY = having(condition("Ready"))


def usual(about, expected, progress, item, says=""):
    return Case(about, expected, progress, item, says=says, settings=BY_CONVENTION)


def database(phase="Online", **status):
    status = {"phase": phase, "onlineShards": 4, "note": "as noted"} | status
    return make.kube("example.com/v1", "Database", "shop/db", spec={"shards": 4}, status=status)


def ruled(about, expected, progress, item, says=""):
    return Case(about, expected, progress, item, says=says, settings=BY_RULE)


# fmt: off
CASES = [
    usual("deleted", "progressing Terminating", None, edit(READY, {"metadata.deletionTimestamp": make.timestamp(1)})),
    usual("suspended", "progressing Paused", None, edit(having(condition("Stalled")), {"spec.suspend": True})),
    usual("paused", "progressing Paused", None, edit(READY, {"spec.paused": True})),
    usual("paused is no boolean", "converged Ready", 1, edit(READY, {"spec.paused": "never"})),
    usual("no status", "progressing NoStatus", None, edit(READY, {"status": GONE})),
    usual("status of another type", "progressing NoStatus", None, edit(READY, {"status": "fine"})),
    usual("bad metadata", "unknown Unreadable", None, edit(READY, {"metadata.generation": "x"})),
    usual("old status", "progressing StatusStale", None, edit(having(condition("Stalled"), observedGeneration=2), EDITED), "generation 2 of 3"),
    usual("old condition", "progressing StatusStale", None, edit(having(condition("Ready") | {"observedGeneration": 2}), EDITED)),
    usual("old side condition", "converged Ready", 1, edit(having(condition("Ready"), condition("Issuing") | {"observedGeneration": 1}), EDITED)),
    usual("hash as generation", "converged Ready", 1, edit(having(condition("Ready"), observedGeneration="5c1f"), EDITED)),
    usual("generation 0", "converged Ready", 1, edit(having(condition("Ready"), observedGeneration=0), EDITED)),
    usual("stalled", "failed Failed", None, having(condition("Ready"), condition("Stalled", True, "Invalid", "no such issuer")), "Invalid; no such issuer"),
    usual("failed", "failed Failed", None, having(condition("Failed"))),
    usual("deadline", "failed Failed", 0.25, having(condition("Progressing", False, "ProgressDeadlineExceeded"), availableReplicas=1)),
    usual("rollout ended", "converged Ready", 1, having(condition("Available"), condition("Progressing", False))),
    usual("a bad type", "degraded Degraded", None, having(condition("Ready", False), condition("ReplicaFailure"))),
    usual("a bad type is false", "converged Ready", 1, having(condition("Ready"), condition("SyncError", False))),
    usual("one good type is false", "degraded NotReady", None, having(condition("Synced"), condition("Ready", False), condition("Reconciling"))),
    usual("false as a boolean", "degraded NotReady", None, having(condition("Synced"), {"type": "Ready", "status": False})),
    usual("reconciling", "progressing Reconciling", None, having(condition("Ready"), condition("Reconciling"))),
    usual("good type unknown", "progressing Reconciling", None, having(condition("Ready", "Unknown"))),
    usual("short", "degraded PartiallyAvailable", 0.75, having(condition("Available"), availableReplicas=3, readyReplicas=4)),
    usual("short of ready ones", "degraded PartiallyAvailable", 0.5, having(readyReplicas=2)),
    usual("rolling", "progressing RollingOut", 1, having(condition("Available"), availableReplicas=4, updatedReplicas=1)),
    usual("updated alone", "converged Ready", 1, having(condition("Available"), updatedReplicas=1)),
    usual("untidy", "converged Ready", 1, having(7, {"type": "Failed"}, {"status": "False"}, condition("Ready"), readyReplicas="few")),
    usual("a stalled release keeps Ready's message", "failed Failed", None,
          having(condition("Stalled", True, "RetriesExceeded"), condition("Ready", False, message="no such image")), "no such image"),
    usual("a phase that says failed", "degraded Degraded", None, having(condition("Ready"), phase="PartiallyFailed"), "status.phase is PartiallyFailed"),
    usual("health in capitals", "degraded Degraded", None, having(ceph={"health": "HEALTH_ERR"}), "status.ceph.health"),
    usual("a phase that is under way", "progressing Reconciling", None, having(phase="Provisioning")),
    usual("a phase that is past", "converged Ready", 1, having(condition("Ready"), lastPhase="Failed")),
    usual("a phase that denies its word", "converged Ready", 1, having(condition("Ready"), state="NoError")),
    usual("a negative type", "degraded Degraded", None, having(condition("Ready"), condition("ConfigInvalid"))),
    usual("a listener failed", "degraded NotReady", None,
          having(condition("Ready"), listeners=[{"conditions": [condition("Programmed", False)]}]), "status.listeners[0]"),
    usual("a type that only ends well", "degraded NotReady", None, having(condition("BrokersReady", False))),
    usual("an error field", "degraded Degraded", None, having(errorMessage="no quota"), "no quota"),
    usual("no hint says well", "unknown NoConvention", None, having(condition("BrokersReady"), phase="Healthy")),
    usual("a phase alone", "unknown NoConvention", None, having(phase="Running"), "--rules"),

    ruled("current", "converged Ready", 1, database(), "as noted"),
    ruled("in progress comes first", "progressing Reconciling", 0, database("Creating", onlineShards=0)),
    ruled("failed before degraded", "failed Failed", 0.25, database("Broken", onlineShards=1)),
    ruled("degraded before current", "degraded Degraded", 0.5, database(onlineShards=2)),
    ruled("nothing is true", "progressing Reconciling", 1, database("Odd")),
    ruled("progress above 1", "converged Ready", 1, database(onlineShards=9)),
    ruled("a missing field", "unknown RuleError", None, edit(database(), {"status.phase": GONE}), "inProgress failed"),
    ruled("the wrong type", "unknown RuleError", None, database(note=7), "message gave int, and not a string"),
    ruled("no status yet", "progressing NoStatus", None, edit(database(), {"status": GONE})),
    ruled("old status", "progressing StatusStale", None, edit(database(observedGeneration=1), EDITED)),
    ruled("paused", "progressing Paused", None, edit(database("Broken"), {"spec.suspend": True})),

    ruled("Flux takes -1 for stale", "progressing StatusStale", None, database(observedGeneration=-1)),
    ruled("and one that is ahead", "progressing StatusStale", None, database(observedGeneration=2)),
]

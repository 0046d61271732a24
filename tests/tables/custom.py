from pathlib import Path

from exporter.demo import objects as make
from exporter.demo.objects import condition
from exporter.systems.custom import KINDS, RULES
from tests.support import GONE, edit
from tests.tables.case import Case
from tools.setup import ROOT

BY_CONVENTION = {KINDS: ("certificates.cert-manager.io",)}
BY_RULE = {RULES: (str(Path(__file__).with_name("rules.yaml")), str(ROOT / "examples/rules.yaml"))}
READY = make.certificate("shop/web", condition("Ready"))
EDITED = {"metadata.generation": 3}


def having(*conditions, **status):
    made = make.certificate("shop/web", *conditions)
    return made | {"spec": {"replicas": 4}, "status": made["status"] | status}


def usual(about, expected, progress, item, says=""):
    return Case(about, expected, progress, item, says=says, settings=BY_CONVENTION)


def database(phase="Online", **status):
    status = {"phase": phase, "onlineShards": 4, "note": "as noted"} | status
    return make.kube("example.com/v1", "Database", "shop/db", spec={"shards": 4}, status=status)


def application(health, sync, **status):
    status |= {"health": {"status": health}, "sync": {"status": sync}}
    return make.kube("argoproj.io/v1alpha1", "Application", "argocd/shop", spec={}, status=status)


def backup(phase, **status):
    return make.kube("velero.io/v1", "Backup", "velero/nightly", status={"phase": phase, **status})


def postgres(phase, **status):
    return make.kube(
        "postgresql.cnpg.io/v1",
        "Cluster",
        "shop/pg",
        spec={"instances": 4},
        status={"phase": phase, **status},
    )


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

    ruled("synced", "converged Ready", 1, application("Healthy", "Synced")),
    ruled("out of sync", "degraded Degraded", None, application("Healthy", "OutOfSync"), "sync OutOfSync"),
    ruled("syncing", "progressing Reconciling", None, application("Missing", "OutOfSync", operationState={"phase": "Running"})),
    ruled("never applied", "failed Failed", None, application("Missing", "OutOfSync")),
    ruled("no repository", "degraded Degraded", None, application("Healthy", "Unknown", conditions=[{"type": "ComparisonError", "message": "no such ref"}]), "no such ref"),
    ruled("completed", "converged Ready", 1, backup("Completed")),
    ruled("running", "progressing Reconciling", 0.25, backup("InProgress", progress={"itemsBackedUp": 1, "totalItems": 4})),
    ruled("partly failed", "degraded Degraded", None, backup("FinalizingPartiallyFailed")),
    ruled("invalid", "failed Failed", None, backup("FailedValidation", validationErrors=["no location"]), "no location"),
    ruled("healthy", "converged Ready", 1, postgres("Cluster in healthy state", readyInstances=4)),
    ruled("healthy but short", "progressing Reconciling", 0.75, postgres("Cluster in healthy state", readyInstances=3)),
    ruled("failing over", "degraded Degraded", 0.5, postgres("Failing over", readyInstances=2)),
    ruled("unrecoverable", "failed Failed", 0, postgres("Cluster is unrecoverable and needs manual intervention", phaseReason="no volume"), "no volume"),
    ruled("hibernating", "converged Ready", 0, postgres("Cluster in healthy state", conditions=[condition("cnpg.io/hibernation")])),
]

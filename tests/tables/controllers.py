from exporter.demo import objects as make
from exporter.model.settings import KINDS
from tests.support import GONE, edit
from tests.tables import gatekeeper, kanister, kudo, mco, seldon
from tests.tables.case import Case

MCO = "openshift-machine-config-operator/machine-config"
OPERATOR_LABEL = "control-plane=v2-controller-manager"
DOWN, RUNNING = "failed ControllerDown", "converged ControllerRunning"
GATEKEEPER = make.workload(
    "Deployment", "gatekeeper-system/webhook", "gatekeeper.sh/operation=webhook"
)
ENVOY_DOWN = make.workload("Deployment", "ml/envoy", "app.kubernetes.io/name=seldon-envoy", 0)
INSTANCE = kudo.instance(deploy=make.plan({"p": ["s"]}, 1))


def operator(available, desired=2, namespace="seldon"):
    return make.workload("Deployment", f"{namespace}/operator", OPERATOR_LABEL, available, desired)


def scheduler(available, namespace="ml"):
    return make.workload(
        "StatefulSet",
        f"{namespace}/scheduler",
        "app.kubernetes.io/name=seldon-scheduler",
        available,
    )


def manager(available):
    return make.workload("StatefulSet", "kudo/manager", "app=kudo-manager", available)


def daemon(available):
    return make.workload("DaemonSet", f"{MCO}-daemon", available=available, desired=4)


def app(about, expected, progress, changes, kind="Deployment", available=4):
    """A workload of four replicas that runs no operator."""
    item = edit(make.workload(kind, "shop/web", available=available, desired=4), changes)
    return Case(about, expected, progress, item, settings={KINDS: (f"{kind}.apps",)})


STUCK = {"status.conditions": [make.condition("Progressing", False, "ProgressDeadlineExceeded")]}
REFUSED = {"status.conditions": [make.condition("ReplicaFailure", True, "FailedCreate", "quota")]}
ONE_NEW = {"status.updatedReplicas": 1}
NO_PODS = {"status": {"observedGeneration": 1}}

# fmt: off
CASES = [
    Case("wrong type", "unknown Unreadable", None, edit(operator(2), {"status.replicas": "2"}), seldon.WELL),
    Case("crash-looping", DOWN, 0, edit(operator(0), {"status.availableReplicas": GONE}), seldon.WELL),
    Case("scaled to zero", DOWN, 0, operator(0, 0), seldon.WELL, says="scaled to zero"),
    Case("edited", "progressing StatusStale", None, edit(operator(2), {"metadata.generation": 2}), seldon.WELL),
    Case("half updated", "progressing RollingOut", 0.5, edit(operator(2), {"status.updatedReplicas": 1}), seldon.WELL),
    Case("old replicas remain", "progressing RollingOut", 1, edit(operator(2), {"status.replicas": 3}), seldon.WELL),
    Case("one short", "progressing PodsUnavailable", 0.5, operator(1), seldon.WELL),
    Case("running", RUNNING, 1, operator(2), seldon.WELL),
    Case("Seldon's scheduler", DOWN, 0, scheduler(0), seldon.WELL),
    Case("Seldon's Envoy", DOWN, 0, ENVOY_DOWN, operator(2), seldon.WELL, says="no request"),
    Case("KUDO's manager", DOWN, 0, manager(0), INSTANCE),
    Case("with ready replicas alone", RUNNING, 1, edit(manager(1), {"status.availableReplicas": GONE}), INSTANCE),
    Case("Kanister's operator", DOWN, 0, make.workload("Deployment", "k/operator", "app=kanister-operator", 0), kanister.DONE),
    Case("Gatekeeper's audit", DOWN, 0,
         make.workload("Deployment", "gatekeeper-system/audit", "gatekeeper.sh/operation=audit", 0), *gatekeeper.FLEET),
    Case("the MCO's controller", DOWN, 0, make.workload("Deployment", f"{MCO}-controller", available=0), mco.FULL),
    Case("a node is away", "progressing PodsUnavailable", 0.75, daemon(3), mco.FULL),
    Case("being deleted", "progressing Terminating", None, edit(operator(2), {"metadata.deletionTimestamp": make.timestamp(0)}), seldon.WELL),
    app("running", "converged Available", 1, {}),
    app("no updated count", "converged Available", 1, {"status.updatedReplicas": GONE}, "ReplicaSet"),
    app("held by a partition", "converged Available", 1, ONE_NEW | {"spec.updateStrategy.rollingUpdate.partition": 3}, "StatefulSet"),
    app("never seen", "progressing StatusStale", None, {"status": {}}),
    app("scaled to zero", "converged ScaledToZero", 1, NO_PODS | {"spec.replicas": 0}),
    app("on no node", "converged NoNodes", 1, NO_PODS, "DaemonSet"),
    app("an old deadline", "converged Available", 1, STUCK),
    app("only old pods serve", "degraded DeadlineExceeded", 0, STUCK | ONE_NEW | {"status.replicas": 5}),
    app("never started", "failed DeadlineExceeded", 0, STUCK, available=0),
    app("over quota", "degraded PodsRefused", 0.5, REFUSED, available=2),
    app("no quota at all", "failed PodsRefused", 0, REFUSED, available=0),
    app("paused", "progressing Paused", 0.25, ONE_NEW | {"spec.paused": True}),
    app("updated by hand", "progressing AwaitingDeletion", 0.25, ONE_NEW | {"spec.updateStrategy.type": "OnDelete"}, "StatefulSet"),
    Case("rolling", "progressing RollingOut", 0.25, edit(daemon(4), {"status.updatedNumberScheduled": 1}), mco.FULL),
]

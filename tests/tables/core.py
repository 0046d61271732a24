from exporter.demo import objects as make
from exporter.model.settings import KINDS
from tests.support import dump_index, edit
from tests.tables.case import Case

REVISION = "deployment.kubernetes.io/revision"
READY = make.condition("Ready")
ADDRESS = {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}
LISTED = dump_index("/Pod", "apps", "discovery.k8s.io/EndpointSlice", "storage.k8s.io/StorageClass")


def owned_by(owner, **metadata):
    return {
        "ownerReferences": [{"kind": owner["kind"], "uid": owner["metadata"]["uid"]}],
        **metadata,
    }


def pod(waiting="", owner=None, name="web-1", field="containerStatuses", metadata=None, **status):
    state = {"waiting": {"reason": waiting, "message": "the kubelet's words"}}
    status = ({field: [{"name": "app", "state": state}]} if waiting else {}) | status
    return make.kube(
        "v1",
        "Pod",
        f"shop/{name}",
        owned_by(owner, **(metadata or {})) if owner else {},
        status=status,
    )


def replica_set(owner, revision):
    metadata = owned_by(owner, annotations={REVISION: revision})
    return make.kube("apps/v1", "ReplicaSet", f"shop/web-r{revision}", metadata)


def workload(kind, available, **annotations):
    made = make.workload(kind, "shop/web", available=available, desired=2)
    return edit(made, {"metadata.annotations": annotations})


def job(*conditions, spec=None, **status):
    status["conditions"] = list(conditions)
    return make.kube("batch/v1", "Job", "shop/migrate", spec=spec or {}, status=status)


def claim(phase, storage_class="fast", held="1Gi", **annotations):
    spec = {"storageClassName": storage_class, "resources": {"requests": {"storage": "1024Mi"}}}
    status = {"phase": phase, "capacity": {"storage": held}}
    return make.kube(
        "v1",
        "PersistentVolumeClaim",
        "shop/data",
        {"annotations": annotations},
        spec=spec,
        status=status,
    )


def volume(phase):
    return make.kube("v1", "PersistentVolume", "disk", status={"phase": phase})


def service(status=None, **spec):
    spec = {"selector": {"app": "x"}, "ports": [{"port": 80}]} | spec
    return make.kube("v1", "Service", "shop/front", spec=spec, status=status or {})


def endpoints(ready=True, ports=({"port": 80},), path="shop/front-1"):
    labels = {"labels": {"kubernetes.io/service-name": path.partition("/")[2].rpartition("-")[0]}}
    listed = [{"addresses": ["192.0.2.9"], "conditions": {"ready": ready}}]
    return make.kube(
        "discovery.k8s.io/v1",
        "EndpointSlice",
        path,
        labels,
        addressType="IPv4",
        endpoints=listed,
        ports=list(ports),
    )


def conditioned(version, kind, path):
    return lambda *conditions: make.kube(
        version, kind, path, status={"conditions": [make.condition(*each) for each in conditions]}
    )


def budget(observed=1, **counts):
    return make.kube(
        "policy/v1",
        "PodDisruptionBudget",
        "shop/b",
        status={"observedGeneration": observed, **counts},
    )


def case(about, expected, progress, subject, *others, says="", index=LISTED):
    kind = f"{subject['kind']}.{subject['apiVersion'].rpartition('/')[0]}".removesuffix(".")
    return Case(
        about, expected, progress, subject, *others, index, says=says, settings={KINDS: (kind,)}
    )


autoscaler = conditioned("autoscaling/v2", "HorizontalPodAutoscaler", "shop/scaler")
definition = conditioned("apiextensions.k8s.io/v1", "CustomResourceDefinition", "as.a.io")
runtime = conditioned("mlops.seldon.io/v1alpha1", "SeldonRuntime", "ml/r")
api_service = conditioned("apiregistration.k8s.io/v1", "APIService", "v1.a.io")

HALF, NONE = (workload("Deployment", available, **{REVISION: "2"}) for available in (1, 0))
OLD, NEW = (replica_set(HALF, revision) for revision in "12")
SET = workload("StatefulSet", 1)
DAEMON = workload("DaemonSet", 1, **{"deprecated.daemonset.template.generation": "2"})
CRASHED = [{"name": "app", "restartCount": 1, "state": {"terminated": {"exitCode": 3}}}]
NO_NODE = [make.condition("PodScheduled", False, "Unschedulable", "0/3 nodes")]
LATE = make.kube(
    "storage.k8s.io/v1", "StorageClass", "fast", volumeBindingMode="WaitForFirstConsumer"
)
CAUSES = {
    "InvalidImage": pod("InvalidImageName"),
    "ImagePull": pod("ErrImageNeverPull", field="initContainerStatuses"),
    "ContainerConfig": pod("CreateContainerConfigError"),
    "CrashLoop": pod(containerStatuses=CRASHED),
    "Unschedulable": pod(conditions=NO_NODE),
}
SHORT = "progressing PodsUnavailable"

# fmt: off
CASES = [
    *(case(f"{cause} with one left", f"degraded {cause}", 0.5, HALF, NEW, edit(item, {"metadata.ownerReferences": owned_by(NEW)["ownerReferences"]}), says="pod web-1") for cause, item in CAUSES.items()),
    *(case(cause, f"failed {cause}", 0, item) for cause, item in CAUSES.items()),
    case("none left", "failed ImagePull", 0, NONE, NEW, pod("ImagePullBackOff", NEW), says="the kubelet's words"),
    case("an earlier revision's pod", SHORT, 0.5, HALF, OLD, NEW, pod("CrashLoopBackOff", OLD)),
    case("a pod that is being deleted", SHORT, 0.5, HALF, NEW, pod("CrashLoopBackOff", NEW, metadata={"deletionTimestamp": make.timestamp(0)})),
    case("a pod of another namespace", SHORT, 0.5, SET, edit(pod("CrashLoopBackOff", SET), {"metadata.namespace": "other"})),
    case("any revision's pod", "degraded CrashLoop", 0.5, SET, pod("CrashLoopBackOff", SET)),
    case("the current generation's pod", "degraded CrashLoop", 0.5, DAEMON, pod("CrashLoopBackOff", DAEMON, metadata={"labels": {"pod-template-generation": "2"}})),
    case("an earlier generation's pod", SHORT, 0.5, DAEMON, pod("CrashLoopBackOff", DAEMON, metadata={"labels": {"pod-template-generation": "1"}})),
    case("wrong type", "unknown Unreadable", None, pod(phase=3)),
    case("being deleted", "progressing Terminating", None, edit(pod(conditions=[READY]), {"metadata.deletionTimestamp": make.timestamp(0)})),
    case("succeeded", "converged Complete", 1, pod(phase="Succeeded")),
    case("failed", "failed Failed", 0, pod(phase="Failed", containerStatuses=CRASHED), says="exited with 3"),
    case("ready", "converged Available", 1, pod(conditions=[READY])),
    case("starting", SHORT, None, pod("ContainerCreating")),
    case("failed", "failed Failed", 0, job(make.condition("Failed", True, "BackoffLimitExceeded")), says="BackoffLimitExceeded"),
    case("about to fail", "failed Failed", 0, job(make.condition("FailureTarget"))),
    case("complete", "converged Complete", 1, job(make.condition("Complete"))),
    case("suspended", "progressing Paused", None, job(spec={"suspend": True})),
    case("no pod starts", "failed ImagePull", 0, job(), pod("ErrImagePull", job())),
    case("one pod does not start", "degraded ImagePull", None, job(ready=1), pod("ErrImagePull", job())),
    case("running", "progressing Running", 0.25, job(spec={"completions": 4}, succeeded=1)),
    case("lost", "failed Lost", 0, claim("Lost")),
    case("growing", "progressing Resizing", None, claim("Bound", held="1G")),
    case("bound", "converged Bound", 1, claim("Bound")),
    case("no class", "failed NoStorageClass", 0, claim("Pending", "")),
    case("a misspelt class", "failed NoStorageClass", 0, claim("Pending", "fats"), LATE),
    case("classes that were not read", "progressing Provisioning", None, claim("Pending"), index=dump_index()),
    case("no consumer", "converged AwaitingConsumer", 1, claim("Pending"), LATE),
    case("a consumer", "progressing Provisioning", None, claim("Pending", **{"volume.kubernetes.io/selected-node": "n"}), LATE),
    case("not reclaimed", "failed Failed", 0, volume("Failed")),
    case("free", "converged Exists", 1, volume("Available")),
    case("released", "progressing Provisioning", None, volume("Released")),
    case("no address", "progressing AddressPending", None, make.kube("networking.k8s.io/v1", "Ingress", "shop/i")),
    case("an address", "converged Available", 1, make.kube("networking.k8s.io/v1", "Ingress", "shop/i", status=ADDRESS)),
    case("no address", "progressing AddressPending", None, service(type="LoadBalancer"), endpoints()),
    case("an address", "converged Available", 1, service(ADDRESS, type="LoadBalancer"), endpoints()),
    case("a misspelt port", "progressing NoEndpoints", None, service(), endpoints(ports=())),
    case("no port declared", "converged Available", 1, service(ports=[]), endpoints(ports=())),
    case("scaled to zero", "converged ScaledToZero", 1, service(), make.workload("Deployment", "shop/web", available=0, desired=0)),
    case("a misspelt selector", "progressing NoEndpoints", None, service()),
    case("headless and unready", "progressing NoEndpoints", None, service(clusterIP="None"), endpoints(ready=False)),
    case("headless", "converged Exists", 1, service(clusterIP="None")),
    case("no selector", "converged Exists", 1, service(selector={})),
    case("no target", "failed NoTarget", 0, autoscaler(("AbleToScale", False, "FailedGetScale"))),
    case("at zero", "converged ScaledToZero", 1, autoscaler(("ScalingActive", False, "ScalingDisabled"))),
    case("no metrics", "degraded NoMetrics", None, autoscaler(("ScalingActive", False, "FailedGetResourceMetric"))),
    case("active", "converged Available", 1, autoscaler(("ScalingActive",))),
    case("new", "progressing NoStatus", None, autoscaler()),
    case("new", "progressing StatusStale", None, budget(0)),
    case("too few", SHORT, None, budget(expectedPods=3, currentHealthy=1, desiredHealthy=2)),
    case("no pods", "converged Available", 1, budget(desiredHealthy=2)),
    case("a name is taken", "failed NamesRejected", 0, definition(("NamesAccepted", False), ("Established",))),
    case("established", "converged Available", 1, definition(("Established",))),
    case("new", "progressing NoStatus", None, definition()),
    case("down", "failed Unavailable", 0, api_service(("Available", False))),
    case("up", "converged Available", 1, api_service(("Available",))),
    case("new", "progressing NoStatus", None, api_service()),
    case("no conditions", "progressing NoStatus", None, runtime()),
    case("a component is down", SHORT, None, runtime(("EnvoyReady", False))),
    case("a component is disabled", "converged Available", 1, runtime(("EnvoyReady",), ("Ready", "Unknown"))),
    case("exists", "converged Exists", 1, make.kube("mlops.seldon.io/v1alpha1", "ServerConfig", "ml/c")),
    case("exists", "converged Exists", 1, make.kube("batch/v1", "CronJob", "shop/nightly")),
]

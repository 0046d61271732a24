"""Builds objects of each system, in the shapes that their controllers write."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from exporter.model.shapes import rfc3339

Json: TypeAlias = dict[str, Any]

_ADMISSION = "admissionregistration.k8s.io/v1"
_MCO = "machineconfiguration.openshift.io/v1"
_ROLE = "machineconfiguration.openshift.io/role"
_GENERATED_BY = "machineconfiguration.openshift.io/generated-by-controller-version"
CERT_MANAGER_LABELS = {
    "app.kubernetes.io/name": "cert-manager",
    "app.kubernetes.io/component": "controller",
}
NEVER_CALLED = {"name": "never", "expression": "request.userInfo.username == 'nobody'"}


def timestamp(seconds: float) -> str:
    return rfc3339(seconds)


def condition(name: str, status: object = True, reason: str = "", message: str = "") -> Json:
    return {"type": name, "status": str(status), "reason": reason, "message": message}


def kube(version: str, kind: str, path: str, metadata: Json | None = None, **body: Any) -> Json:
    """`path` is a name, or `namespace/name`."""
    namespace, _, name = path.rpartition("/")
    identity = {"name": name, "uid": f"uid-{kind}-{name}", "generation": 1}
    identity |= {"namespace": namespace} if namespace else {}
    return {"apiVersion": version, "kind": kind, "metadata": identity | (metadata or {}), **body}


def gatekeeper_pod(name: str, *operations: str, namespace: str = "gatekeeper-system") -> Json:
    arguments = [f"--operation={each}" for each in operations]
    return kube(
        "v1",
        "Pod",
        f"{namespace}/{name}",
        {"labels": {"gatekeeper.sh/operation": "audit" if "audit" in operations else "webhook"}},
        spec={"containers": [{"name": "manager", "image": "gatekeeper", "args": arguments}]},
        status={"conditions": [condition("Ready")]},
    )


def rule(resource: str, **more: object) -> Json:
    """`resource` is as kubectl spells it, such as `deployments.apps`."""
    name, _, group = resource.partition(".")
    names = {"apiGroups": [group], "apiVersions": ["*"], "resources": [name]}
    return names | {"operations": ["CREATE", "UPDATE"], **more}


def admission_policy(name: str, *rules: Json, **spec: Any) -> Json:
    spec = {
        "matchConstraints": {"resourceRules": list(rules)},
        "validations": [{"expression": "object.metadata.?labels.violates.orValue('') == ''"}],
    } | spec
    return kube(_ADMISSION, "ValidatingAdmissionPolicy", name, spec=spec)


def binding(name: str, policy: str, **spec: Any) -> Json:
    spec = {"policyName": policy, "validationActions": ["Deny"]} | spec
    return kube(_ADMISSION, "ValidatingAdmissionPolicyBinding", name, spec=spec)


def hook(name: str, client_config: Json, *rules: Json, **more: Any) -> Json:
    fixed = {"admissionReviewVersions": ["v1"], "sideEffects": "None", "failurePolicy": "Ignore"}
    return {"name": name, "clientConfig": client_config, "rules": list(rules)} | fixed | more


def configuration(name: str, *hooks: Json, sort: str = "Validating") -> Json:
    return kube(_ADMISSION, f"{sort}WebhookConfiguration", name, webhooks=list(hooks))


def webhooks() -> list[Json]:
    """They cover everything, but no user meets their condition, so they are never called."""
    made = []
    for sort, path in (("Validating", "/v1/admit"), ("Mutating", "/v1/mutate")):
        name, client = f"{sort.lower()}.gatekeeper.sh", {"url": f"https://127.0.0.1:1{path}"}
        own = hook(name, client, rule("*.*"), matchConditions=[NEVER_CALLED])
        made.append(configuration("gatekeeper", own, sort=sort))
        made[-1]["metadata"]["labels"] = {"gatekeeper.sh/system": "yes"}
    return made


def _held(policy: Json, uid_field: str, pods: Iterable[str], **entry: Any) -> Json:
    entry |= {uid_field: policy["metadata"]["uid"], "observedGeneration": 1}
    return policy | {"status": {"byPod": [{"id": pod, **entry} for pod in pods]}}


def template(kind: str, pods: Iterable[str]) -> Json:
    spec = {"crd": {"spec": {"names": {"kind": kind}}}}
    made = kube("templates.gatekeeper.sh/v1", "ConstraintTemplate", kind.lower(), spec=spec)
    return _held(made, "templateUID", pods)


def constraint(
    kind: str, name: str, pods: Iterable[str], action: str = "deny", **spec: Any
) -> Json:
    spec["enforcementAction"] = action
    made = kube("constraints.gatekeeper.sh/v1beta1", kind, name, spec=spec)
    return _held(made, "constraintUID", pods, enforced=True)


def mutator(name: str, pods: Iterable[str]) -> Json:
    made = kube("mutations.gatekeeper.sh/v1", "Assign", name, spec={})
    return _held(made, "mutatorUID", pods, enforced=True)


def config(pods: Iterable[str], path: str = "gatekeeper-system/config", **spec: Any) -> Json:
    made = kube("config.gatekeeper.sh/v1alpha1", "Config", path, spec=spec)
    return _held(made, "configUID", pods)


def seldon(kind: str, path: str, spec: Json, *conditions: Json, **status: Any) -> Json:
    status["conditions"] = list(conditions)
    return kube("mlops.seldon.io/v1alpha1", kind, path, spec=spec, status=status)


def model(path: str, available: int, desired: int, word: str = "", error: str = "") -> Json:
    ready = condition("ModelReady", not word, error, word or "ModelAvailable")
    counts = {"replicas": desired, "availableReplicas": available}
    return seldon("Model", path, {"replicas": desired}, ready, **counts)


def pipeline(path: str, steps: Iterable[str], models_ready: bool = True) -> Json:
    spec = {"steps": [{"name": name} for name in steps]}
    ready = condition("PipelineReady", reason="PipelineReady")
    return seldon("Pipeline", path, spec, ready, condition("ModelsReady", models_ready))


def _staged(names: Iterable[str], done: int, words: tuple[str, str, str]) -> dict[str, str]:
    """Each name's word: the first for those done, the second for the next, else the third."""
    return {name: words[(place >= done) + (place > done)] for place, name in enumerate(names)}


def plan(phases: Mapping[str, Sequence[str]], done: int, next_step: str = "IN_PROGRESS") -> Json:
    words = ("COMPLETE", next_step, "PENDING")
    steps = _staged((step for each in phases.values() for step in each), done, words)

    def overall(names: Iterable[str]) -> str:
        found = {steps[name] for name in names}
        mixed = "FATAL_ERROR" if "FATAL_ERROR" in found else "IN_PROGRESS"
        return found.pop() if found in ({"COMPLETE"}, {"PENDING"}) else mixed

    return {
        "status": overall(steps),
        "phases": [
            {
                "name": name,
                "status": overall(each),
                "steps": [{"name": step, "status": steps[step]} for step in each],
            }
            for name, each in phases.items()
        ],
    }


def instance(path: str, running: str = "", **plans: Json) -> Json:
    spec = {"planExecution": {"planName": running} if running else {}}
    return kube("kudo.dev/v1beta1", "Instance", path, spec=spec, status={"planStatus": plans})


def action_set(path: str, subject: str, created: float, done: int, error: str = "") -> Json:
    """A backup of `subject` in four phases."""
    state = "failed" if error else "running" if done < 4 else "complete"
    phases = _staged(("quiesce", "dump", "upload", "verify"), done, ("complete", state, "pending"))
    target = {"kind": "StatefulSet", "namespace": "shop", "name": subject}
    action = {"name": "backup", "blueprint": "database", "object": target}
    return kube(
        "cr.kanister.io/v1alpha1",
        "ActionSet",
        path,
        {"creationTimestamp": timestamp(created)},
        spec={"actions": [action]},
        status={
            "state": state,
            "actions": [action | {"phases": [{"name": n, "state": s} for n, s in phases.items()]}],
            "error": {"message": error},
            "progress": {"percentCompleted": str(done * 25)},
        },
    )


def node(name: str, current: str, desired: str, *conditions: Json) -> Json:
    return kube(
        _MCO,
        "MachineConfigNode",
        name,
        spec={"pool": {"name": "worker"}, "configVersion": {"desired": desired}},
        status={
            "configVersion": {"current": current, "desired": desired},
            "conditions": list(conditions),
        },
    )


def pool(name: str, updated: int, machines: int, target: str, *sources: str) -> Json:
    """With `sources`, it selects the MachineConfigs of its role, and has rendered these."""
    finished = updated == machines
    spec: Json = {"configuration": {"name": target, "source": [{"name": n} for n in sources]}}
    spec |= {"machineConfigSelector": {"matchLabels": {_ROLE: name}}} if sources else {}
    return kube(
        _MCO,
        "MachineConfigPool",
        name,
        {"labels": {"pool": name}},
        spec=spec,
        status={
            "observedGeneration": 1,
            "configuration": {"name": target if finished else f"rendered-{name}-earlier"},
            "conditions": [condition("Updated", finished), condition("Updating", not finished)],
            "machineCount": machines,
            "updatedMachineCount": updated,
            "readyMachineCount": updated,
            "unavailableMachineCount": int(not finished),
            "degradedMachineCount": 0,
        },
    )


def machine_config(name: str, role: str, created: float, owner: Json | None = None) -> Json:
    metadata: Json = {"labels": {_ROLE: role}, "creationTimestamp": timestamp(created)}
    if owner:
        identity = {field: owner["metadata"][field] for field in ("name", "uid")}
        metadata["ownerReferences"] = [{"apiVersion": _MCO, "kind": owner["kind"], **identity}]
        metadata["annotations"] = {_GENERATED_BY: "4.22"}
    return kube(_MCO, "MachineConfig", name, metadata)


def kubelet_config(name: str, pool: str, error: str = "", **settings: Any) -> Json:
    spec = {"machineConfigPoolSelector": {"matchLabels": {"pool": pool}}, "kubeletConfig": settings}
    said = condition("Failure" if error else "Success", message=error)
    status = {"observedGeneration": 1, "conditions": [said]}
    return kube(_MCO, "KubeletConfig", name, spec=spec, status=status)


def cluster_operator(*conditions: Json) -> Json:
    """A healthy one, but for these conditions."""
    healthy = (
        condition("Available"),
        condition("Degraded", False),
        condition("Progressing", False),
    )
    status = {"conditions": list({each["type"]: each for each in (*healthy, *conditions)}.values())}
    return kube("config.openshift.io/v1", "ClusterOperator", "machine-config", status=status)


def certificate(path: str, *conditions: Json) -> Json:
    status = {"conditions": list(conditions)}
    spec = {"secretName": "tls", "issuerRef": {"name": "ca"}}
    return kube("cert-manager.io/v1", "Certificate", path, spec=spec, status=status)


def issuer(path: str, *, ready: bool = True) -> Json:
    said = ("Verified", "") if ready else ("ErrGetKeyPair", 'the secret "ca-key" was not found')
    status = {"conditions": [condition("Ready", ready, *said)]}
    return kube("cert-manager.io/v1", "Issuer", path, spec={}, status=status)


def workload(
    kind: str, path: str, label: str = "app=x", available: int = 1, desired: int = 1
) -> Json:
    key, _, value = label.partition("=")
    labels = {"labels": {key: value}}
    pod = {"metadata": labels, "spec": {"containers": [{"name": "manager", "image": "manager"}]}}
    spec: Json = {"selector": {"matchLabels": labels["labels"]}, "template": pod}
    if kind == "DaemonSet":
        names = ("desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled")
        status = dict.fromkeys(names, desired) | {
            "numberReady": available,
            "numberAvailable": available,
        }
    else:
        spec["replicas"] = desired
        status = dict.fromkeys(("replicas", "updatedReplicas"), desired)
        status |= dict.fromkeys(("readyReplicas", "availableReplicas"), available)
    return kube("apps/v1", kind, path, labels, spec=spec, status=status | {"observedGeneration": 1})

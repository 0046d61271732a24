from exporter.demo import objects as make
from tests.support import dump_index, edit, ignoring
from tests.tables.case import Case
from tests.tables.gatekeeper_links import CLIENT, bundle, namespace

GROUP = "admissionregistration.k8s.io"
VERBS = ["create", "update", "delete", "list"]


def api(version, *resources):
    """Each resource is its plural and kind, with a third word if it is cluster-scoped."""
    listed = [
        {"name": name, "kind": kind, "namespaced": not scope, "verbs": VERBS}
        for name, kind, *scope in map(str.split, resources)
    ]
    heading = {"apiVersion": "v1", "kind": "APIResourceList"}
    return heading | {"groupVersion": version, "resources": listed}


OWN_KINDS = ("AdmissionPolicy", "AdmissionPolicyBinding", "WebhookConfiguration")
DISCOVERY = [
    api("v1", "pods Pod", "services Service", "configmaps ConfigMap", "secrets Secret"),
    api("v1", "namespaces Namespace cluster"),
    api("apps/v1", "deployments Deployment", "statefulsets StatefulSet"),
    api("discovery.k8s.io/v1", "endpointslices EndpointSlice"),
    *(api(f"autoscaling/{v}", "horizontalpodautoscalers Scaler") for v in ("v1", "v2")),
    api(
        f"{GROUP}/v1",
        *(
            f"validating{k.lower()}s Validating{k} cluster".replace("cys", "cies")
            for k in OWN_KINDS
        ),
    ),
]
LISTED = (GROUP, "/Namespace", "/Service", "/ConfigMap", "discovery.k8s.io")
NAMESPACES = [namespace("a", env="prod"), namespace("b", env="prod"), namespace("c")]
WORLD = [dump_index(*LISTED, discovery=True), *DISCOVERY, *NAMESPACES]
PODS, DEPLOYMENTS = make.rule("pods"), make.rule("deployments.apps")
OLD_SCALERS = make.rule("horizontalpodautoscalers.autoscaling", apiVersions=["v1"])
PRODUCTION = {"namespaceSelector": {"matchLabels": {"env": "prod"}}}
NOT_PRODUCTION = {"matchExpressions": [{"key": "env", "operator": "NotIn", "values": ["prod"]}]}
UNDEFINED = "ERROR: <input>:1:12: undefined field 'replicaz'\n | object.spec.replicaz\n | ...^\n"


def policy(*rules, constraints=None, **spec):
    made = make.admission_policy("p", *(rules or [PODS]), **spec)
    made["spec"]["matchConstraints"] |= constraints or {}
    return made


def binding(name="b", **spec):
    return make.binding(name, "p", **spec)


def taking(kind="ConfigMap", *rules, expression="params.data.max != ''", **spec):
    param = {"apiVersion": "v1", "kind": kind}
    return policy(*rules, paramKind=param, validations=[{"expression": expression}], **spec)


def referring(action="Deny", match=None, **ref):
    return binding(paramRef=ref | {"parameterNotFoundAction": action}, matchResources=match or {})


def param(place, **labels):
    return make.kube("v1", "ConfigMap", f"{place}/limits", {"labels": labels})


def warned(subject, *kinds, generation=1):
    text = "\n".join(f"{kind}: {UNDEFINED}" for kind in kinds)
    warnings = [{"fieldRef": "spec.validations[0].expression", "warning": text}]
    status = {"observedGeneration": generation, "typeChecking": {"expressionWarnings": warnings}}
    return subject | {"status": status}


def hook(*rules, service="guard", ca=CLIENT["caBundle"], **more):
    client = {"service": {"namespace": "a", "name": service}, "caBundle": ca}
    return make.hook(f"{service}.example.com", client, *(rules or [PODS]), **more)


def hooks(*each):
    return make.configuration("w", *each)


def endpoints(**conditions):
    labels = {"labels": {"kubernetes.io/service-name": "guard"}}
    body = {"endpoints": [{"conditions": conditions}], "ports": [{"name": "https"}]}
    return make.kube("discovery.k8s.io/v1", "EndpointSlice", "a/guard-1", labels, **body)


SERVICE = make.kube("v1", "Service", "a/guard", spec={"ports": [{"name": "https", "port": 443}]})
SERVED = [SERVICE, endpoints(), *WORLD]
OFF = [{"name": "off", "expression": " false "}]
DEPLOYMENT, POD = "apps/v1, Kind=Deployment", "/v1, Kind=Pod"
GONE = referring(name="gone", namespace="a")
TO_COME = make.rule("gizmos.example.com")

# fmt: off
CASES = [
    Case("wrong type", "unknown UnreadableStatus", None, binding(validationActions=1), policy(), *WORLD),
    Case("no policies in the file", "unknown PolicyUnreadable", None, binding()),
    Case("its policy cannot be read", "unknown PolicyUnreadable", None, binding(), policy(failurePolicy=1), *WORLD),
    Case("renamed", "failed PolicyMissing", 0, binding(), *WORLD),
    Case("no such param kind", "failed ParamKindMissing", 0, GONE, taking("Limit"), *WORLD, says="is refused"),
    Case("a param kind in lower case", "converged Enforced", 1, referring(name="limits", namespace="a"), taking("configmap"), param("a"), *WORLD),
    Case("misspelt", "failed MatchesNothing", 0, binding(), policy(make.rule("deploymnets.apps")), *WORLD, says="write deployments.apps"),
    Case("capitals, with no discovery", "failed MatchesNothing", 0, binding(), policy(make.rule("Pods"))),
    Case("nothing in common", "failed NotCovered", 0, binding(matchResources={"resourceRules": [DEPLOYMENTS]}), policy(PODS, TO_COME), *WORLD),
    Case("all is excluded", "failed NotCovered", 0, binding(matchResources={"excludeResourceRules": [make.rule("*.*")]}), policy(), *WORLD),
    Case("namespace selectors contradict", "failed NotCovered", 0, binding(matchResources=PRODUCTION), policy(constraints={"namespaceSelector": NOT_PRODUCTION}), *WORLD),
    Case("object selectors contradict", "failed NotCovered", 0, binding(matchResources={"objectSelector": {"matchLabels": {"env": "prod"}}}), policy(constraints={"objectSelector": NOT_PRODUCTION}), *WORLD),
    Case("no param", "failed ParamMissing", 0, GONE, taking(), *WORLD, says="is refused; there is no ConfigMap gone in a"),
    Case("no param, ignored", "failed ParamMissing", 0, GONE, taking(failurePolicy="Ignore"), *WORLD, says="admitted unchecked"),
    Case("no paramRef, and a guard", "converged Enforced", 1, binding(), taking(expression="params == null || params.data.ok"), *WORLD),
    Case("no paramRef, and a field of that name", "converged Enforced", 1, binding(), taking(expression="object.spec.params == 1"), *WORLD),
    Case("switched off", "failed MatchesNothing", 0, binding(), policy(matchConditions=OFF), *WORLD),
    Case("a param in one of three", "degraded ParamPartlyMissing", 1 / 3, referring(name="limits"), taking(), param("a"), *WORLD, says="2 of the 3"),
    Case("a param only where it does not select", "failed ParamMissing", 0, referring(name="limits", match={"namespaceSelector": NOT_PRODUCTION}), taking(), param("a"), *WORLD),
    Case("a cluster-scoped request beside others", "degraded ParamPartlyMissing", 1, referring("Allow", name="limits"), taking("ConfigMap", PODS, make.rule("namespaces")), *map(param, "abc"), *WORLD, says="is refused"),
    Case("one entry is a mistake", "degraded PartlyMatches", 1, binding(), policy(PODS, make.rule("deployments")), *WORLD),
    Case("it names more than its policy", "degraded PartlyCovered", 1, binding(matchResources={"resourceRules": [PODS, DEPLOYMENTS]}), policy(), *WORLD),
    Case("Exact", "degraded PartlyCovered", 1, binding(), policy(OLD_SCALERS, constraints={"matchPolicy": "Exact"}), *WORLD, says="autoscaling/v2"),
    Case("no kind has the field", "degraded TypeError", 1, binding(), warned(policy(PODS, DEPLOYMENTS), DEPLOYMENT, POD), *WORLD, says="replicaz"),
    Case("one kind has the field", "converged Enforced", 1, binding(), warned(policy(PODS, DEPLOYMENTS), POD), *WORLD),
    Case("a warning about an earlier version", "converged Enforced", 1, binding(), warned(policy(), POD, generation=0), *WORLD),
    Case("accepting one finding shows the next", "degraded TypeError", 1, ignoring(binding(), "PartlyMatches"), warned(policy(PODS, make.rule("deployments")), POD), *WORLD),
    Case("a CRD to come", "converged Idle", 1, binding(), policy(TO_COME), *WORLD),
    Case("no optional param", "converged Idle", 1, referring("Allow", namespace="a", selector={"matchLabels": {"x": "y"}}), taking(), param("a", x="z"), param("b", x="y"), *WORLD),
    Case("a selected param", "converged Enforced", 1, referring(namespace="a", selector={"matchLabels": {"x": "y"}}), taking(), param("a", x="y"), *WORLD),
    Case("it warns", "converged NotDenying", 1, binding(validationActions=["Warn"]), policy(), *WORLD),

    Case("no bindings in the file", "unknown BindingsUnreadable", None, policy()),
    Case("its binding may be the unreadable one", "unknown BindingsUnreadable", None, policy(), binding(validationActions=1), *WORLD),
    Case("unbound", "failed NoBinding", 0, policy(), *WORLD),
    Case("of Kubescape's library", "converged Idle", 1, edit(policy(), {"metadata.labels": {"controlId": "C-1"}}), *WORLD),
    Case("one of two bindings works", "degraded UnderEnforced", 0.5, taking(), GONE, binding("b2", paramRef={"name": "limits", "namespace": "a"}), binding("b3", matchResources={"namespaceSelector": {"matchLabels": {"x": "y"}}}), param("a"), *WORLD),

    Case("a selector of the wrong type", "unknown UnreadableStatus", None, hooks(hook(objectSelector=1)), *SERVED),
    Case("no Service", "failed WebhookUnreachable", 0, hooks(hook()), *WORLD, says="are admitted unchecked"),
    Case("expired", "failed WebhookUnreachable", 0, hooks(hook(ca=bundle(2001), failurePolicy="Fail")), *SERVED, says="are refused", now=2e9),
    Case("not ready", "failed WebhookUnreachable", 0, hooks(hook()), SERVICE, endpoints(ready=False), *WORLD),
    Case("being deleted, and serving", "converged Enforced", 1, hooks(hook()), SERVICE, endpoints(ready=False, serving=True), *WORLD),
    Case("the API server itself", "converged Enforced", 1, hooks(edit(hook(), {"clientConfig": {"service": {"namespace": "default", "name": "kubernetes"}}})), *WORLD),
    Case("one of two hooks", "degraded PartlyUnreachable", 0.5, hooks(hook(), hook(service="gone")), *SERVED),
    Case("left over", "failed Leftover", 0, hooks(hook(TO_COME)), *WORLD),
    Case("a mistake and a false condition", "failed MatchesNothing", 0, hooks(hook(make.rule("pod")), hook(service="off", matchConditions=OFF)), *SERVED),
    Case("for objects that no hook sees", "failed MatchesNothing", 0, hooks(hook(make.rule(f"*.{GROUP}"))), *SERVED, says="never sends"),
    Case("a mistake beside a rule", "degraded PartlyMatches", 1, hooks(hook(PODS, make.rule("deployment.apps"))), *SERVED),
    Case("another hook covers it", "converged Enforced", 1, hooks(hook(PODS, make.rule("deployment.apps")), hook(DEPLOYMENTS) | {"name": "other"}), *SERVED),
    Case("Exact, for a hook", "degraded PartlyCovered", 1, hooks(hook(OLD_SCALERS, matchPolicy="Exact")), *SERVED),
    Case("nobody has opted in", "converged Idle", 1, hooks(hook(ca="", namespaceSelector={"matchLabels": {"x": "y"}})), *SERVED),
]

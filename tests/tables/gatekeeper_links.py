"""Policies that every replica holds, where the rest of the way from a request decides."""

import base64
import json
from datetime import UTC, datetime

import trustme

from exporter.demo import objects as make
from tests.support import EVERYONE, GONE, REPLICAS, dump_index, edit, ignoring
from tests.tables.case import Case
from tests.tables.gatekeeper import (
    ARGS,
    AUDIT_POD,
    ENFORCED,
    HELD,
    MUTATING,
    PODS,
    SHORT,
    TEMPLATE,
    UNDER,
    VALIDATING,
    entries,
    reported,
)
from tools.rig.webhook import ca_bundle

ADMISSION = "admissionregistration.k8s.io"
UNREACHABLE, NOT_COVERED = "failed WebhookUnreachable", "failed NotCovered"
PARTLY_COVERED, NO_MATCH = "degraded PartlyCovered", "failed MatchesNothing"
BY_BINDING = "converged EnforcedByBinding"


def api(version, *resources):
    """Each resource is `plural Kind`, with `cluster` after it if it has no namespace."""
    listed = [
        {"name": name, "kind": kind, "namespaced": not rest}
        for name, kind, *rest in map(str.split, resources)
    ]
    return {
        "apiVersion": "v1",
        "kind": "APIResourceList",
        "groupVersion": version,
        "resources": listed,
    }


def namespace(name, **labels):
    return make.kube("v1", "Namespace", name, {"labels": labels})


def bundle(*years):
    """CAs that expire in these years. The dumps here are of 1970, unless they say otherwise."""
    ends = [datetime(year, 1, 1, tzinfo=UTC) for year in years]
    pems = [trustme.CA().issue_cert("ca.test", not_after=end).cert_chain_pems[0] for end in ends]
    return base64.b64encode(b"".join(pem.bytes() for pem in pems)).decode()


STATUS_KINDS = (
    "Constraint",
    "ConstraintTemplate",
    "Mutator",
    "ExpansionTemplate",
    "Config",
    "Provider",
)
DISCOVERY = [
    api("v1", "pods Pod", "pods/exec PodExecOptions", "services Service", "namespaces Namespace cluster"),
    api("apps/v1", "deployments Deployment"),
    api("networking.k8s.io/v1", "ingresses Ingress"),
    api("rbac.authorization.k8s.io/v1", "clusterroles ClusterRole cluster"),
    api("constraints.gatekeeper.sh/v1beta1", "needslabel NeedsLabel cluster"),
    api("status.gatekeeper.sh/v1beta1", *(f"{k.lower()}podstatuses {k}PodStatus" for k in STATUS_KINDS)),
    api(f"{ADMISSION}/v1", "validatingadmissionpolicies ValidatingAdmissionPolicy cluster",
        "validatingadmissionpolicybindings ValidatingAdmissionPolicyBinding cluster"),
    api("syncset.gatekeeper.sh/v1alpha1", "syncsets SyncSet cluster"),
]  # fmt: skip
LISTED = ("/Service", "/Namespace", ADMISSION, "syncset.gatekeeper.sh", "status.gatekeeper.sh")
INDEX = dump_index(*LISTED, discovery=True)
SERVICE = make.kube(
    "v1",
    "Service",
    "gatekeeper-system/hook",
    spec={
        "selector": {"gatekeeper.sh/operation": "webhook"},
        "ports": [{"port": 443, "targetPort": 443}],
    },
)
REFERENCE = {"namespace": "gatekeeper-system", "name": "hook", "path": "/v1/admit"}
CLIENT = {"service": REFERENCE, "caBundle": ca_bundle(trustme.CA())}
HOOK = edit(VALIDATING, {"webhooks.0.clientConfig": CLIENT})
CA = "clientConfig.caBundle"
SKIP_EXEMPT = {"matchExpressions": [{"key": "exempt", "operator": "DoesNotExist"}]}


def cluster(hook=None, service=None, pods=PODS, template=None, index=INDEX, labelled=True):
    """A healthy install, with changes to its hook, Service and template. GONE leaves the Service out."""
    changes = {f"webhooks.0.{path}": value for path, value in (hook or {}).items()}
    changes |= {} if labelled else {"metadata.labels": {}}
    return [
        *(index, *DISCOVERY, *pods, MUTATING, edit(HOOK, changes), edit(TEMPLATE, template or {})),
        *(namespace("default"), namespace("shop"), namespace("payments", exempt="yes")),
        *([] if service is GONE else [edit(SERVICE, service or {})]),
    ]


def without(*unlisted):
    return dump_index(*(each for each in LISTED if each not in unlisted), discovery=True)


def matching(*kinds, action="deny", **match):
    """Each kind is `group/Kind`."""
    selectors = [{"apiGroups": [g], "kinds": [k]} for g, _, k in (e.rpartition("/") for e in kinds)]
    return make.constraint("NeedsLabel", "p", EVERYONE, action, match={"kinds": selectors, **match})


def excluding(*names, process="webhook"):
    return make.config(
        EVERYONE, match=[{"excludedNamespaces": list(names), "processes": [process]}]
    )


def rego(text, needs=None):
    notes = {} if needs is None else {"metadata.gatekeeper.sh/requires-sync-data": needs}
    return {
        "spec.targets": [{"rego": f"package p\nviolation[1] {{\n{text}\n}}"}],
        "metadata.annotations": notes,
    }


def sync_set(*kinds):
    return make.kube("syncset.gatekeeper.sh/v1alpha1", "SyncSet", "s", spec={"gvks": list(kinds)})


def assign(name="m", value="a", **spec):
    pods = {"groups": [""], "versions": ["v1"], "kinds": ["Pod"]}
    spec = {
        "applyTo": [pods],
        "location": "spec.x",
        "parameters": {"assign": {"value": value}},
    } | spec
    return edit(make.mutator(name, EVERYONE), {"spec": spec})


def scoped(*points, action="deny"):
    actions = [{"action": action, "enforcementPoints": [{"name": point} for point in points]}]
    return make.constraint("NeedsLabel", "p", EVERYONE, "scoped", scopedEnforcementActions=actions)


def generation(policy, state):
    status = {"enforcementPoint": "vap.k8s.io", "state": state, "observedGeneration": 1}
    return edit(policy, {"status.byPod.0.enforcementPointsStatus": [status]})


def owned(kind, owner, **body):
    owners = {"ownerReferences": [{"uid": owner["metadata"]["uid"]}]}
    return make.kube(f"{ADMISSION}/v1", f"ValidatingAdmission{kind}", "generated", owners, **body)


def release(tag):
    return [edit(pod, {"spec.containers.0.image": f"opa/gatekeeper:{tag}"}) for pod in PODS]


def recreated_status(pod, written):
    labels = {"internal.gatekeeper.sh/config-name": "config"}
    metadata = {"labels": labels, "managedFields": [{"time": make.timestamp(written)}]}
    status = {"id": pod, "configUID": "earlier", "observedGeneration": 1}
    path = f"gatekeeper-system/{pod}"
    return make.kube(
        "status.gatekeeper.sh/v1beta1", "ConfigPodStatus", path, metadata, status=status
    )


WELL = cluster()
IN_PAYMENTS = matching("/Pod", namespaces=["payments"])
INGRESS = {"group": "networking.k8s.io", "version": "v1", "kind": "Ingress"}
OLD_INGRESS = {"group": "extensions", "version": "v1beta1", "kind": "Ingress"}
NEEDS = [
    [
        {"groups": [k["group"]], "versions": [k["version"]], "kinds": ["Ingress"]}
        for k in (INGRESS, OLD_INGRESS)
    ]
]
NEEDS_INGRESS = rego("data.inventory", f'"{json.dumps(NEEDS)}"\n')
WATCH_ERROR = [
    {"message": "error establishing watches: error for gvk: extensions/v1beta1, Kind=Ingress: x"}
]
CALLS_SIGNER = rego('r := external_data({"keys": [k], "provider": "x"})')
PROVIDER = reported("externaldata", "Provider", "providerUID", active=True)
GENERATED = owned("Policy", TEMPLATE)
BOUND = [GENERATED, owned("PolicyBinding", HELD, spec={"policyName": "generated"})]
VAP_ONLY = scoped("vap.k8s.io")
DELETED = {"metadata.deletionTimestamp": make.timestamp(0)}
RECREATED = edit(make.config([]), {"metadata.creationTimestamp": make.timestamp(100)})
NO_GENERATE = [edit(AUDIT_POD, {ARGS: ["--operation=audit"]}), *PODS[1:]]
NO_DATA_FLAG = [
    edit(pod, {"spec.containers.0.command": ["--enable-external-data=false"]}) for pod in PODS
]
IN_2030 = INDEX | {"time": "2030-01-01T00:00:00Z"}

# fmt: off
CASES = [
    Case("every link works", ENFORCED, 1, matching("/Pod", namespaces=["shop"]), *WELL),
    Case("being deleted", "failed Terminating", 0, edit(HELD, DELETED), *WELL),
    Case("its template is being deleted", "failed TemplateMissing", 0, HELD, *cluster(template=DELETED)),
    Case("of another name", "failed Ignored", 0, make.config(EVERYONE, "gatekeeper-system/x"), *WELL),
    Case("in another namespace", "failed Ignored", 0, make.config(EVERYONE, "shop/config"), *WELL),
    Case("switched off", "failed FeatureDisabled", 0, PROVIDER, *cluster(pods=NO_DATA_FLAG)),
    Case("switched off on one pod", ENFORCED, 1, PROVIDER, *cluster(pods=[*PODS[:3], NO_DATA_FLAG[3]])),
    Case("nobody makes its CRD", "failed NoConstraintKind", 0,
         make.template("Fresh", []), *cluster(pods=NO_GENERATE), says="--operation=generate"),
    Case("its CRD is on its way", "progressing NotLoaded", 0, make.template("Fresh", []), *WELL),
    Case("written since it was made again", ENFORCED, 1,
         RECREATED, *(recreated_status(pod, 100) for pod in EVERYONE), *WELL),
    Case("not written since it was made again", "progressing NotLoaded", 0,
         RECREATED, *(recreated_status(pod, 99) for pod in EVERYONE), *WELL, says="restart of the pod"),

    Case("no CA", UNREACHABLE, 0, HELD, *cluster({CA: GONE}), says="admits everything"),
    Case("no CA, failing closed", UNREACHABLE, 0,
         HELD, *cluster({CA: GONE, "failurePolicy": "Fail"}), says="refuses even compliant"),
    Case("a CA that is plain text", UNREACHABLE, 0, HELD, *cluster({CA: "dGV4dA=="}), says="no PEM"),
    Case("a CA that is not base64", ENFORCED, 1, HELD, *cluster({CA: "!"}), says="cannot be read as PEM"),
    Case("a CA of the wrong type", ENFORCED, 1, HELD, *cluster({CA: [1]}), says="cannot be read as PEM"),
    Case("an expired CA", UNREACHABLE, 0,
         HELD, *cluster({CA: bundle(2028, 2029)}, index=IN_2030), says="expired on 2029-01-01"),
    Case("one valid CA of two", ENFORCED, 1, HELD, *cluster({CA: bundle(2031, 2029)}, index=IN_2030)),
    Case("no Service", UNREACHABLE, 0, HELD, *cluster(service=GONE), says="gatekeeper-system/hook does not"),
    Case("Services not known", ENFORCED, 1, HELD, *cluster(service=GONE, index=without("/Service"))),
    Case("an unreadable Service", ENFORCED, 1, HELD, *cluster(service={"spec": 1}), says="was not checked"),
    Case("another port", UNREACHABLE, 0, HELD, *cluster(service={"spec.ports.0.port": 80}), says="no port 443"),
    Case("nobody selected", UNREACHABLE, 0, HELD, *cluster(service={"spec.selector": {"a": "b"}})),
    Case("no selector", ENFORCED, 1, HELD, *cluster(service={"spec.selector": GONE})),
    Case("an external name", ENFORCED, 1, HELD, *cluster(service={"spec": {"type": "ExternalName"}})),
    Case("a port name that no pod has", UNREACHABLE, 0, HELD, *cluster(service={"spec.ports.0.targetPort": "web"})),
    Case("another target port", UNREACHABLE, 0, HELD, *cluster(service={"spec.ports.0.targetPort": 9443})),
    Case("a sidecar may own the port", ENFORCED, 1, HELD, *cluster(
        service={"spec.ports.0.targetPort": 9443},
        pods=[edit(p, {"spec.containers": [*p["spec"]["containers"], {"name": "proxy"}]}) for p in PODS])),
    Case("the lagging pod is no endpoint", ENFORCED, 1, SHORT, *cluster(
        pods=[*PODS[:3], edit(PODS[3], {"metadata.labels": {"gatekeeper.sh/operation": "canary"}})])),
    Case("the audit pod is an endpoint", UNDER, 3 / 4, HELD, *cluster(
        pods=[edit(AUDIT_POD, {"metadata.labels": {"gatekeeper.sh/operation": "webhook"}}), *PODS[1:]])),
    Case("no label, but our Service", ENFORCED, 1, HELD, *cluster(labelled=False)),
    Case("no label, and another's Service", "failed WebhookUnregistered", 0,
         HELD, *cluster(service={"spec.selector": {"a": "b"}}, labelled=False)),
    Case("no label, and Services not known", "failed WebhookUnregistered", 0,
         HELD, *cluster(service=GONE, index=without("/Service"), labelled=False), says="let the exporter read"),

    Case("its resource is not sent", NOT_COVERED, 0,
         matching("apps/Deployment"), *cluster({"rules.0.resources": ["pods"]}), says="CREATE or UPDATE of Deployment"),
    Case("its scope is not sent", NOT_COVERED, 0, matching("/Pod"), *cluster({"rules.0.scope": "Cluster"})),
    Case("one of two kinds is sent", PARTLY_COVERED, 1,
         matching("/Pod", "apps/Deployment"), *cluster({"rules.0.apiGroups": ["apps"]})),
    Case("a future kind is not sent", ENFORCED, 1,
         matching("/Pod", "x.example/Widget"), *cluster({"rules.0.apiGroups": [""]})),
    Case("two hooks add up", ENFORCED, 1, matching("/Pod", "apps/Deployment"),
         edit(HOOK, {"metadata.name": "second", "webhooks.0.rules.0.apiGroups": [""]}),
         *cluster({"rules.0.apiGroups": ["apps"]})),
    Case("no CREATE", PARTLY_COVERED, 1, HELD, *cluster({"rules.0.operations": ["UPDATE"]})),
    Case("no UPDATE", ENFORCED, 1, HELD, *cluster({"rules.0.operations": ["CREATE"]})),
    Case("DELETE among others", PARTLY_COVERED, 1,
         HELD, *cluster(template={"spec.targets": [{"operations": ["CREATE", "DELETE"]}]}), says="DELETE"),
    Case("a star is no subresource", NOT_COVERED, 0,
         matching("/PodExecOptions"), *cluster({"rules.0.operations": ["*"]})),
    Case("CONNECT is sent", ENFORCED, 1, matching("/PodExecOptions"),
         *cluster({"rules.0.operations": ["CONNECT"], "rules.0.resources": ["pods/*"]})),
    Case("its namespace is not selected", NOT_COVERED, 0, IN_PAYMENTS, *cluster({"namespaceSelector": SKIP_EXEMPT})),
    Case("its namespaces, by a star", NOT_COVERED, 0,
         matching("/Pod", namespaces=["pay*"]), *cluster({"namespaceSelector": SKIP_EXEMPT})),
    Case("it names no namespace", ENFORCED, 1, HELD, *cluster({"namespaceSelector": SKIP_EXEMPT})),
    Case("no namespace is selected", NOT_COVERED, 0,
         HELD, *cluster({"namespaceSelector": {"matchLabels": {"opt": "in"}}}), says="every namespace"),
    Case("a cluster-scoped kind needs no namespace", ENFORCED, 1,
         matching("rbac.authorization.k8s.io/ClusterRole"), excluding("*"), *WELL),
    Case("an unreadable selector", ENFORCED, 1, IN_PAYMENTS,
         *cluster({"namespaceSelector": {"matchExpressions": [{"key": "a", "operator": "Like"}]}}),
         says="namespaceSelector of validating.gatekeeper.sh cannot be read"),
    Case("excluded by the Config", NOT_COVERED, 0, IN_PAYMENTS, excluding("*ments"), *WELL),
    Case("excluded from the audit", ENFORCED, 1, IN_PAYMENTS, excluding("payments", process="audit"), *WELL),
    Case("excluded before it exists", ENFORCED, 1, matching("/Pod", namespaces=["later"]), excluding("later"), *WELL),
    Case("excluded, but a dry run", "converged NotDenying", 1, matching("/Pod", action="dryrun", namespaces=["payments"]),
         excluding("payments"), *WELL, says="dryrun, so it refuses nothing"),
    Case("a warning", "converged NotDenying", 1, matching("/Pod", action="warn"), *WELL, says="warn, so it refuses nothing"),
    Case("excluded from mutation", NOT_COVERED, 0,
         assign(match={"namespaces": ["payments"]}), excluding("payments", process="mutation-webhook"), *WELL),

    Case("the wrong group", NO_MATCH, 0, matching("/Deployment"), *WELL, says='write Deployment in the group "apps"'),
    Case("no such group", NO_MATCH, 0, matching("core/*"), *WELL),
    Case("a group whose discovery failed", ENFORCED, 1,
         matching("batch/Job"), *cluster(index=INDEX | {"failedGroups": ["batch"]})),
    Case("no discovery", ENFORCED, 1, matching("/Deployment"), *cluster(index=INDEX | {"discovery": False})),
    Case("one kind misspelt", "degraded PartlyMatches", 1, matching("/Pod", "apps/Deployments"), *WELL),
    Case("one kind removed", ENFORCED, 1, matching("/Pod", "policy/PodSecurityPolicy"), *WELL),
    Case("an old group beside the new", ENFORCED, 1, matching("extensions/Ingress", "/Pod"), *WELL),
    Case("a mistake that another entry mends", ENFORCED, 1, matching("/Deployment", "apps/Deployment"), *WELL),
    Case("an unreadable match", ENFORCED, 1,
         edit(HELD, {"spec.match": {"kinds": "Pod"}}), *WELL, says="its match cannot be read"),
    Case("a later one differs", "failed Overridden", 0, assign(), assign("n", "b"), *WELL, says="Assign/n"),
    Case("the last one agrees", ENFORCED, 1, assign(), assign("n", "b"), assign("o"), *WELL),
    Case("a later one selects other labels", ENFORCED, 1,
         assign(), assign("n", "b", match={"labelSelector": {"matchLabels": {"a": "b"}}}), *WELL),
    Case("a later one has a path test", ENFORCED, 1, assign(),
         assign("n", parameters={"assign": {"value": "b"}, "pathTests": [{"subPath": "spec.x"}]}), *WELL),

    Case("nothing synced", "failed DataNotSynced", 0, HELD, *cluster(template=NEEDS_INGRESS),
         says="no Config or SyncSet syncs networking.k8s.io/v1 Ingress"),
    Case("only an unserved version synced", "failed DataNotSynced", 0,
         HELD, sync_set(OLD_INGRESS), *cluster(template=NEEDS_INGRESS)),
    Case("synced by a SyncSet", ENFORCED, 1, HELD, sync_set(INGRESS), *cluster(template=NEEDS_INGRESS)),
    Case("SyncSets not known", ENFORCED, 1,
         HELD, *cluster(template=NEEDS_INGRESS, index=without("syncset.gatekeeper.sh"))),
    Case("an annotation that is not JSON", ENFORCED, 1,
         HELD, *cluster(template=rego("data.inventory", "[[")), says="requires-sync-data cannot be read"),
    Case("inventory after a string with a hash", "failed DataNotSynced", 0,
         HELD, *cluster(template=rego('x := "#"; data.inventory'))),
    Case("a second rule needs no data", "degraded DataNotSynced", 1,
         HELD, *cluster(template=rego("data.inventory }\nviolation[2] { true")), says="too little or too much"),
    Case("no generate pod before 3.18", ENFORCED, 1, make.template("Fresh", EVERYONE),
         *cluster(pods=[edit(each, {"spec.containers.0.image": "gatekeeper:v3.13.0"}) for each in NO_GENERATE])),
    Case("inventory in a comment", ENFORCED, 1, HELD, *cluster(template=rego("x := 1 # data.inventory"))),
    Case("no Provider", "failed ProviderMissing", 0, HELD, *cluster(template=CALLS_SIGNER), says="Provider x"),
    Case("a Provider", ENFORCED, 1, HELD, PROVIDER, *cluster(template=CALLS_SIGNER)),
    Case("all served", ENFORCED, 1, sync_set(INGRESS), *WELL),
    Case("one unserved", "degraded PartlySynced", 1, sync_set(INGRESS, OLD_INGRESS), *WELL, says="extensions/v1beta1"),
    Case("being deleted", "failed Terminating", 0, edit(sync_set(INGRESS), DELETED), *WELL),
    Case("one sync fails", "degraded PartlySynced", 1,
         entries(make.config(EVERYONE, sync={"syncOnly": [INGRESS, OLD_INGRESS]}), errors=WATCH_ERROR), *WELL),
    Case("its only sync fails", "failed Rejected", 0,
         entries(make.config(EVERYONE, sync={"syncOnly": [OLD_INGRESS]}), errors=WATCH_ERROR), *WELL),

    Case("bound", BY_BINDING, 1, VAP_ONLY, *BOUND, *WELL),
    Case("bound to a policy that is gone", "failed NoBinding", 0, generation(VAP_ONLY, "generated"), BOUND[1], *WELL),
    Case("waiting", "progressing BindingPending", 0, generation(VAP_ONLY, "waiting"), *WELL),
    Case("not yet seen by the generate pod", "progressing BindingPending", 0, edit(VAP_ONLY, {"status": {}}), *WELL),
    Case("generated, and bindings not known", BY_BINDING, 1,
         generation(VAP_ONLY, "generated"), *cluster(index=without(ADMISSION))),
    Case("bound, and matches nothing", NO_MATCH, 0,
         edit(VAP_ONLY, {"spec.match": matching("/Pods")["spec"]["match"]}), *BOUND, *WELL),
    Case("bound, webhook unreachable", BY_BINDING, 1, HELD, *BOUND, *cluster({CA: GONE})),
    Case("bound template, webhook down", BY_BINDING, 1, TEMPLATE, *BOUND, HELD, *cluster(pods=[AUDIT_POD])),
    Case("bound and excluded, in 3.21", BY_BINDING, 1,
         IN_PAYMENTS, excluding("payments"), *BOUND, *cluster(pods=release("v3.21.1"))),
    Case("bound and excluded, in 3.22", NOT_COVERED, 0,
         IN_PAYMENTS, excluding("payments"), *BOUND, *cluster(pods=release("v3.22.0"))),
    Case("bound and excluded, with no tag", NOT_COVERED, 0, IN_PAYMENTS, excluding("payments"), *BOUND, *WELL),
    Case("scoped away, but bound", "degraded StaleBinding", 1, scoped("audit.gatekeeper.sh"), *BOUND, *WELL),

    Case("a misspelt action", "failed UnknownAction", 0, matching(action="Deny"), *WELL, says="'Deny'"),
    Case("a misspelt scoped action", "failed UnknownAction", 0, scoped("*", action="block"), *WELL),
    Case("a dry run with no audit", "degraded NotAudited", 1, matching(action="dryrun"), *cluster(pods=PODS[1:])),
    Case("for the audit alone, with none", "failed NoReadyReplicas", 0,
         scoped("audit.gatekeeper.sh"), *cluster(pods=PODS[1:])),
    Case("a rejected edit", "failed Rejected", 0,
         edit(entries(HELD, errors=[{"message": "bad"}], observedGeneration=2), {"metadata.generation": 2}),
         *WELL, says="the earlier version may still run"),
    Case("its template was rejected", "degraded TemplateNotCurrent", 0, HELD,
         *cluster(template={"status": entries(TEMPLATE, errors=[{"message": "bad"}])["status"]}),
         says="its template needslabel was rejected"),

    Case("an accepted finding", "degraded PartlyMatches", 1,
         ignoring(matching("/Pod", "apps/Deployments"), "PartlyMatches"), *WELL),
    Case("an accepted finding hides no other", "failed DataNotSynced", 0,
         ignoring(edit(HELD, {"status.byPod": make.constraint("NeedsLabel", "p", REPLICAS)["status"]["byPod"]}), "NotAudited"),
         *cluster(template=NEEDS_INGRESS)),
]

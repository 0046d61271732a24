"""A working policy and webhook, broken in each way of the tables. Dry runs are the truth."""

import json
import re

import pytest
import trustme

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.support import edit
from tests.tables.admission import OFF, OLD_SCALERS, TO_COME
from tests.tables.gatekeeper_links import bundle
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.crds import crd
from tools.rig.etcd import write_to_etcd
from tools.rig.exporter import Exporter
from tools.rig.process import Process, eventually
from tools.rig.webhook import StandInWebhook, ca_bundle
from tools.setup.programs import program

pytestmark = pytest.mark.programs

# The API server then picks a hook's endpoint itself, which here is on loopback.
ROUTING = "--enable-aggregator-routing"
MAPS, ACCOUNTS = make.rule("configmaps"), make.rule("serviceaccounts")
LIMITS = {"paramKind": {"apiVersion": "example.com/v1", "kind": "Limit"}}
TARGET = {
    "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "x"},
    "maxReplicas": 1,
}
REQUESTS = {
    "map": make.kube("v1", "ConfigMap", "a/x"),
    "map in b": make.kube("v1", "ConfigMap", "b/x"),
    "account": make.kube("v1", "ServiceAccount", "a/x"),
    **{
        f"scaler {v}": make.kube(f"autoscaling/{v}", "HorizontalPodAutoscaler", "a/x", spec=TARGET)
        for v in ("v1", "v2")
    },
}
# What becomes of a compliant request and of a violating one.
ENFORCES, ADMITS, REFUSES = (True, False), (True, True), (False, False)


def only(case):
    """Every case sees its own requests alone, so all can be broken at once."""
    return {"matchLabels": {"case": case}}


def param(name, **more):
    return {"paramRef": {"name": name, "parameterNotFoundAction": "Deny", **more}}


def policy(*rules, bindings=({},), constraints=None, **spec):
    def build(case, _):
        made = make.admission_policy(case, *(rules or [MAPS]), **spec)
        made["spec"]["matchConstraints"] |= {"objectSelector": only(case), **(constraints or {})}
        bound = (make.binding(case + "-2" * n, case, **each) for n, each in enumerate(bindings))
        return [made, *bound]

    return build


def webhook(*hooks):
    def build(case, pod):
        def one(place, *, rules=(MAPS,), service="guard", port=443, ca=None, **more):
            reference = {"namespace": "hooks", "name": service, "port": port}
            client = {"service": reference, "caBundle": pod["caBundle"] if ca is None else ca}
            name = f"{case}.{place}.example.com"
            return make.hook(name, client, *rules, objectSelector=only(case), **more)

        return [make.configuration(case, *(one(n, **each) for n, each in enumerate(hooks)))]

    return build


def within(*namespaces):
    chosen = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": namespaces}
    return {"matchResources": {"namespaceSelector": {"matchExpressions": [chosen]}}}


def narrowed(*rules):
    return [{"matchResources": {"resourceRules": rules}}]


TYPO = [{"expression": "!has(object.metadata.labelz)"}]
# The objects, the reason of the one that is named for the case (a binding before its policy), and
# what the API server does.
# fmt: off
CASES = {
    "works": (policy(), "Enforced", {"map": ENFORCES}),
    "warns": (policy(bindings=[{"validationActions": ["Warn"]}]), "NotDenying", {"map": ADMITS}),
    "idle": (policy(bindings=[within("nowhere")]), "Idle", {"map": ADMITS}),
    "unbound": (policy(bindings=()), "NoBinding", {"map": ADMITS}),
    "renamed": (policy(bindings=[{"policyName": "old"}]), "PolicyMissing", {"map": ADMITS}),
    "no-kind": (policy(paramKind={"apiVersion": "example.com/v1", "kind": "Quota"}, bindings=[param("x")]), "ParamKindMissing", {"map": REFUSES}),
    "misspelt": (policy(make.rule("configmap")), "MatchesNothing", {"map": ADMITS}),
    "off": (policy(matchConditions=OFF), "MatchesNothing", {"map": ADMITS}),
    "disjoint": (policy(bindings=narrowed(ACCOUNTS)), "NotCovered", {"map": ADMITS, "account": ADMITS}),
    "contradicts": (policy(bindings=[{"matchResources": {"objectSelector": only("other")}}]), "NotCovered", {"map": ADMITS}),
    "param": (policy(**LIMITS, bindings=[param("limit", namespace="a")]), "Enforced", {"map": ENFORCES, "map in b": ENFORCES}),
    "no-param": (policy(**LIMITS, bindings=[param("gone", namespace="a")]), "ParamMissing", {"map": REFUSES}),
    "no-param-open": (policy(**LIMITS, failurePolicy="Ignore", bindings=[param("gone", namespace="a")]), "ParamMissing", {"map": ADMITS}),
    "some-params": (policy(**LIMITS, bindings=[param("limit") | within("a", "b")]), "ParamPartlyMissing", {"map": ENFORCES, "map in b": REFUSES}),
    "one-misspelt": (policy(MAPS, make.rule("serviceaccount")), "PartlyMatches", {"map": ENFORCES, "account": ADMITS}),
    "names-more": (policy(bindings=narrowed(MAPS, ACCOUNTS)), "PartlyCovered", {"map": ENFORCES, "account": ADMITS}),
    "exact": (policy(OLD_SCALERS, constraints={"matchPolicy": "Exact"}), "PartlyCovered", {"scaler v1": ENFORCES, "scaler v2": ADMITS}),
    "equivalent": (policy(OLD_SCALERS), "Enforced", {"scaler v1": ENFORCES, "scaler v2": ENFORCES}),
    "typo": (policy(MAPS | {"apiVersions": ["v1"]}, validations=TYPO), "TypeError", {"map": ADMITS}),
    "half": (policy(**LIMITS, failurePolicy="Ignore", bindings=[param("limit", namespace="a") | within("a"), param("gone", namespace="a") | within("b")]),
             "Enforced", {"map": ENFORCES, "map in b": ADMITS}),

    "hook": (webhook({}), "Enforced", {"map": ENFORCES}),
    "no-ca": (webhook({"ca": ""}), "WebhookUnreachable", {"map": ADMITS}),
    "expired-ca": (webhook({"ca": bundle(2001)}), "WebhookUnreachable", {"map": ADMITS}),
    "no-service": (webhook({"service": "gone", "failurePolicy": "Fail"}), "WebhookUnreachable", {"map": REFUSES}),
    "no-port": (webhook({"port": 8443}), "WebhookUnreachable", {"map": ADMITS}),
    "unready": (webhook({"service": "unready"}), "WebhookUnreachable", {"map": ADMITS}),
    "portless": (webhook({"service": "portless"}), "WebhookUnreachable", {"map": ADMITS}),
    "one-hook": (webhook({}, {"rules": [ACCOUNTS], "service": "gone"}), "PartlyUnreachable", {"map": ENFORCES, "account": ADMITS}),
    "leftover": (webhook({"rules": [TO_COME], "service": "gone", "failurePolicy": "Fail"}), "Leftover", {"map": ADMITS}),
    "hook-misspelt": (webhook({"rules": [make.rule("ConfigMap")]}), "MatchesNothing", {"map": ADMITS}),
    "hook-off": (webhook({"matchConditions": OFF}), "MatchesNothing", {"map": ADMITS}),
    "hook-one-misspelt": (webhook({"rules": [MAPS, make.rule("sa")]}), "PartlyMatches", {"map": ENFORCES, "account": ADMITS}),
    "hook-exact": (webhook({"rules": [OLD_SCALERS], "matchPolicy": "Exact"}), "PartlyCovered", {"scaler v1": ENFORCES, "scaler v2": ADMITS}),
    "hook-idle": (webhook({"namespaceSelector": only("none"), "service": "unready", "failurePolicy": "Fail"}), "Idle", {"map": ADMITS}),
    # No object shows these two. The API server's counters do.
    "wrong-ca": (webhook({"ca": ca_bundle(trustme.CA())}), "Enforced", {"map": ADMITS}),
    "wrong-ca-closed": (webhook({"ca": ca_bundle(trustme.CA()), "failurePolicy": "Fail"}), "Enforced", {"map": REFUSES}),
}
# fmt: on


def backend(name, port, *, is_ready=True):
    """Only etcd takes an endpoint on loopback."""
    service = make.kube(
        "v1", "Service", f"hooks/{name}", spec={"ports": [{"name": "s", "port": 443}]}
    )
    return service, make.kube(
        "discovery.k8s.io/v1",
        "EndpointSlice",
        f"hooks/{name}",
        {"labels": {"kubernetes.io/service-name": name}},
        addressType="IPv4",
        endpoints=[
            {
                "addresses": ["127.0.0.1"],
                "conditions": dict.fromkeys(("ready", "serving"), is_ready),
            }
        ],
        ports=[{"name": "s", "port": port}] * bool(port),
    )


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("admission")
    with ApiServer(folder, ROUTING) as server, StandInWebhook() as pod:
        cluster, admin = Cluster(server), server.kubeconfig(folder / "admin", "admin")
        cluster.install([crd("example.com", "v1", "Limit", namespaced=True)])
        cluster.create(
            make.kube("example.com/v1", "Limit", "a/limit", {"annotations": {"k": "hush"}})
        )
        cluster.ensure_namespace("b")
        port = pod.server_port
        for service, endpoints in (
            backend("guard", port),
            backend("unready", port, is_ready=False),
            backend("portless", 0),
        ):
            cluster.create(service)
            write_to_etcd(cluster, [endpoints])
        for case, (build, *_) in CASES.items():
            cluster.replay(build(case, pod.client_config))
        type_checker = [
            program("kube-controller-manager"),
            f"--kubeconfig={admin}",
            "--controllers=validatingadmissionpolicy-status-controller",
            *("--secure-port=0", "--leader-elect=false"),
        ]
        manager = Process(type_checker, folder / "manager.log")
        try:
            yield cluster, admin
        finally:
            manager.stop()


def answer(kubeconfig, *flags):
    result = invoke("check", "--kubeconfig", kubeconfig, "-o=json", *flags)
    return json.loads(result.stdout)


def reasons(objects):
    by_kind = sorted(objects, key=lambda each: each["kind"])
    return {each["name"]: each["reason"] for each in by_kind}


def effect(cluster, case, request):
    def is_admitted(**labels):
        item = edit(REQUESTS[request], {"metadata.labels": {"case": case, **labels}})
        url = cluster.server.url + cluster.path(item).removesuffix("/x")
        return cluster.session.post(url, params={"dryRun": "All"}, json=item, timeout=30).ok

    return is_admitted(), is_admitted(violates="yes")


def test_each_verdict_follows_what_the_api_server_does(broken):
    cluster, admin = broken

    def has_settled():
        found = reasons(answer(admin)["objects"])
        seen = {
            case: (found[case], {request: effect(cluster, case, request) for request in effects})
            for case, (_, _, effects) in CASES.items()
        }
        assert seen == {case: each[1:] for case, each in CASES.items()}
        return True

    eventually(has_settled, seconds=60)
    objects = answer(admin)["objects"]
    (half,) = [
        e for e in objects if (e["name"], e["kind"]) == ("half", "ValidatingAdmissionPolicy")
    ]
    assert (half["reason"], half["progress"], half["cause"]["name"]) == (
        "UnderEnforced",
        0.5,
        "half-2",
    )
    for each in objects:
        if said := re.search("(?:is|are) (refused|admitted unchecked)", each["detail"]):
            outcome = REFUSES if said[1] == "refused" else ADMITS
            assert outcome in CASES[each["name"].removesuffix("-2")][2].values(), each

    saved = invoke("dump", "--kubeconfig", admin).stdout
    assert json.loads(invoke("check", "-f-", "-o=json", input=saved).stdout)["objects"] == objects
    assert not re.search("hush|labelz\\)|orValue", saved)

    counters = cluster.request("GET", "/metrics")
    assert re.search(r'webhook_fail_open_count\{name="wrong-ca\.0', counters)
    refused = re.findall(
        r'rejection_count\{error_type="calling_webhook_error",name="([^.]+)', counters
    )
    assert set(refused) == {"no-service", "wrong-ca-closed"}


def test_what_nobody_asked_for_may_be_forbidden(broken, tmp_path):
    cluster, _ = broken
    cluster.grant("reader", [("example.com", "limits")])
    reader = cluster.server.kubeconfig(tmp_path / "reader")
    found = answer(reader, "--kind=limits.example.com")
    assert (found["problems"], len(found["notCovered"])) == ([], 4)
    found = answer(reader, "--kind=limits.example.com", "--system=admission")
    assert [each["reason"] for each in found["problems"]] == ["WatchDown"] * 4


def test_serve_reads_a_param_only_while_a_binding_refers_to_it(broken, tmp_path):
    cluster, _ = broken
    joined = [("", "namespaces"), ("", "services"), ("discovery.k8s.io", "endpointslices")]
    cluster.grant("reader", [("admissionregistration.k8s.io", "*"), ("example.com", "*"), *joined])
    reader = cluster.server.kubeconfig(tmp_path / "reader")
    maps = {"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}
    made, bound = policy(**maps, bindings=[param("later", namespace="b")])("late", None)

    with Exporter(tmp_path, "serve", "--kubeconfig", reader, "--discovery.interval=1h") as exporter:

        def reason():
            return exporter.scrape().labels("state", "reason", name="late", kind=bound["kind"])

        first = exporter.ready().scrape()
        assert (first.healthy, first.select("state", reason="NotChecked")) == (True, [])
        cluster.replay([made, bound])
        eventually(lambda: exporter.scrape().value("watch_errors_total", resource="configmaps"))
        assert reason() == ["NotChecked"]
        cluster.grant("reader", [("", "configmaps")], "b")
        eventually(lambda: reason() == ["ParamMissing"])
        cluster.create(make.kube("v1", "ConfigMap", "b/later"))
        eventually(lambda: reason() == ["Enforced"])
        cluster.delete(bound)
        eventually(lambda: not exporter.scrape().select("watch_up", resource="configmaps"))
    cluster.delete(made)

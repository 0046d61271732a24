"""The Helm chart, installed on the real API server."""

import json

import pytest

from exporter import __version__
from exporter.demo.story import scene
from tests.alerts.promtool import ALERTS, GROUPS
from tests.support import CHART
from tools.rig.crds import constraint_crd, crd
from tools.setup import ROOT

pytestmark = pytest.mark.programs

ALL_ON = {name: {"enabled": True} for name in ("serviceMonitor", "prometheusRule", "dashboards")}


def container(deployment):
    return deployment["spec"]["template"]["spec"]["containers"][0]


NARROW = {
    "namespaces": ["fraud", "streaming", "kanister"],
    "gatekeeper": {"namespace": "gatekeeper-system"},
}


@pytest.mark.parametrize("values", [ALL_ON, NARROW], ids=["whole cluster", "namespaces"])
def test_it_installs_and_its_service_account_reads_all_five_systems(
    cluster, helm, start, tmp_path, values
):
    monitoring = [
        crd("monitoring.coreos.com", "v1", kind, namespaced=True)
        for kind in ("ServiceMonitor", "PrometheusRule")
    ]
    cluster.install([*monitoring, *map(constraint_crd, ("K8sRequiredLabels", "K8sAllowedRepos"))])
    cluster.replay(
        item
        for item in scene(0, 0)
        if item["kind"] != "ActionSet" or "-4" in item["metadata"]["name"]
    )
    cluster.ensure_namespace("watch")
    restricted = {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}
    cluster.request("PATCH", "/api/v1/namespaces/watch", restricted)
    release = (
        "--kubeconfig",
        cluster.server.kubeconfig(tmp_path / "admin", "admin"),
        "-n",
        "watch",
    )
    helm("install", "convergence-exporter", CHART, *release, values=values)
    try:
        deployment = cluster.request(
            "GET", "/apis/apps/v1/namespaces/watch/deployments/convergence-exporter"
        )
        pod = {"metadata": {"name": "probe"}, "spec": deployment["spec"]["template"]["spec"]}
        assert cluster.request("POST", "/api/v1/namespaces/watch/pods?dryRun=All", pod)
        token = cluster.token_for("watch", pod["spec"]["serviceAccountName"])
        config = cluster.server.kubeconfig(tmp_path / "own", {"token": token})
        found = start(*container(deployment)["args"], "--kubeconfig", config).ready().scrape()
        assert found.healthy
        assert {up for _, up in found.select("optional_read_up")} == {1}
        assert set(found.labels("state", "system")) == {
            "gatekeeper",
            "seldon",
            "kudo",
            "kanister",
            "mco",
        }
        assert found.select("state", state="unknown") == []
        assert len(found.select("controller_desired_replicas")) == 10
    finally:
        helm("uninstall", "convergence-exporter", *release)
        cluster.uninstall(map(constraint_crd, ("K8sRequiredLabels", "K8sAllowedRepos")))


def granted(roles):
    return {
        (role["metadata"].get("namespace"), name)
        for role in roles
        for rule in role["rules"]
        for name in rule["resources"]
    }


def test_rbac_is_the_least_for_what_was_chosen(render):
    kudo = render({"systems": ["kudo"], "namespaces": ["a", "b"]})
    assert "ClusterRole" not in kudo
    assert granted(kudo["Role"]) == {(n, r) for n in "ab" for r in ("instances", "statefulsets")}
    assert kudo["Role"][0]["rules"][0]["verbs"] == ["list", "watch"]
    apart = render({"systems": ["kudo"], "kudo": {"controllerNamespaces": ["k"]}})
    assert granted(apart["Role"] + apart["ClusterRole"]) == {
        ("k", "statefulsets"),
        (None, "instances"),
    }
    assert "--kudo.controller-namespace=k" in container(apart["Deployment"][0])["args"]
    (mco,) = render({"systems": ["mco"]})["ClusterRole"]
    unnamed = {
        name for rule in mco["rules"] if "resourceNames" not in rule for name in rule["resources"]
    }
    assert all(name.startswith("machineconfig") for name in unnamed)
    audit = render(
        {"systems": ["gatekeeper"], "gatekeeper": {"namespace": "gk", "auditOnly": True}}
    )
    assert ("gk", "pods") in granted(audit["Role"])
    assert not [
        name for _, name in granted(audit["ClusterRole"]) if "pod" in name or "webhook" in name
    ]


def test_the_probes_role_is_granted_only_when_it_is_on(render):
    assert "Role" not in render({})
    (role,) = render({"gatekeeper": {"probe": "shop"}})["Role"]
    assert role["metadata"]["namespace"] == "shop"
    assert [(rule["resourceNames"], rule["verbs"]) for rule in role["rules"]] == [
        (["convergence-probe"], ["create", "patch"])
    ]


def test_a_packaged_chart_holds_the_repositorys_own_rules_and_dashboards(helm, render, tmp_path):
    helm("lint", CHART, values=ALL_ON)
    helm("package", CHART, "--destination", tmp_path)
    made = render(ALL_ON, tmp_path / f"convergence-exporter-{__version__}.tgz")
    assert made["PrometheusRule"][0]["spec"]["groups"] == GROUPS
    shipped = {
        name: json.loads(text) for each in made["ConfigMap"] for name, text in each["data"].items()
    }
    assert shipped == {
        f"convergence-{f.name}": json.loads(f.read_text()) for f in ROOT.glob("dashboards/*")
    }
    assert {each["metadata"]["labels"]["grafana_dashboard"] for each in made["ConfigMap"]} == {"1"}
    assert made["ServiceMonitor"][0]["spec"]["endpoints"][0]["honorLabels"] is True
    assert container(made["Deployment"][0])["image"].endswith(f":{__version__}")
    assert made["PodDisruptionBudget"][0]["spec"]["maxUnavailable"] == 1


def test_each_alert_has_a_switch_a_delay_and_labels(render):
    alerts = {
        "GatekeeperAuditDown": {"enabled": False},
        "GatekeeperUnderEnforced": {"for": "9m", "labels": {"team": "policy", "tier": 1}},
    }
    chosen = {
        "enabled": True,
        "alerts": alerts,
        "alertLabels": {"team": "ops"},
        "runbookBaseUrl": "https://git.example/",
    }
    groups = render(
        {"prometheusRule": chosen, "dashboards": {"grafanaUrl": "https://grafana.example/"}}
    )["PrometheusRule"][0]["spec"]["groups"]
    rules = [rule for group in groups for rule in group["rules"]]
    changed = [
        (r["for"], r["labels"]) for r in rules if r.get("alert") == "GatekeeperUnderEnforced"
    ]
    assert changed == [
        ("9m", {"severity": s, "team": "policy", "tier": "1"}) for s in ("critical", "warning")
    ]
    assert {rule["alert"] for rule in ALERTS} - {rule.get("alert") for rule in rules} == {
        "GatekeeperAuditDown"
    }
    assert rules[-1]["annotations"]["dashboard_url"].startswith("https://grafana.example/d/")
    assert rules[-1]["labels"]["team"] == "ops"
    assert rules[-1]["annotations"]["runbook_url"].startswith(
        "https://git.example/docs/runbooks.md#"
    )
    assert not any("labels" in rule for rule in rules if "record" in rule)


def test_web_config_reaches_the_pod_the_probes_and_the_service_monitor(render):
    login = {"basicAuth": {"password": {"name": "login", "key": "password"}}}
    web = {"existingSecret": "web", "tls": True}
    made = render({"webConfig": web, "serviceMonitor": {"enabled": True, "endpoint": login}})
    exporter = container(made["Deployment"][0])
    assert (
        f"--web.config.file={exporter['volumeMounts'][0]['mountPath']}/web-config.yaml"
        in exporter["args"]
    )
    assert (
        made["Deployment"][0]["spec"]["template"]["spec"]["volumes"][0]["secret"]["secretName"]
        == "web"
    )
    assert exporter["readinessProbe"]["httpGet"] == {
        "path": "/readyz",
        "port": "http",
        "scheme": "HTTPS",
    }
    assert (
        made["ServiceMonitor"][0]["spec"]["endpoints"][0].items()
        >= (login | {"scheme": "https"}).items()
    )
    mutual = render({"webConfig": web | {"clientCertificates": True}})
    assert "tcpSocket" in container(mutual["Deployment"][0])["livenessProbe"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"systems": ["argo"]}, '"argo" is not one of'),
        ({"prometheusRule": {"enabled": True, "alerts": {"Typo": {}}}}, 'no alert "Typo"'),
        (
            {"prometheusRule": {"enabled": True, "alerts": {"KudoPlanStuck": {"for": "soon"}}}},
            "not a duration",
        ),
        ({"webConfig": {"tls": True}}, "tls needs existingSecret"),
    ],
)
def test_a_mistake_in_the_values_is_named(render, values, cause):
    with pytest.raises(ValueError, match=cause):
        render(values)

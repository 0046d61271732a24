"""The Helm chart, installed on the real API server."""

import json
import shutil
import subprocess
from urllib.parse import quote_plus

import pytest
import yaml

from exporter.demo import objects as make
from exporter.demo.story import scene
from exporter.model.version import __version__
from tests.alerts.promtool import ALERTS, ALL_GROUPS, hurried_rules
from tests.support import CHART, load
from tests.tables import controllers
from tests.tables import gatekeeper as gk
from tools.rig.crds import constraint_crd, crd
from tools.rig.monitoring import Prometheus, job
from tools.rig.process import direct_session, eventually
from tools.setup import ROOT
from tools.setup.programs import program

pytestmark = pytest.mark.programs

ALL_ON = {name: {"enabled": True} for name in ("serviceMonitor", "prometheusRule", "dashboards")}
CERTIFICATES = {"kinds": ["certificates.cert-manager.io"]}
EXTRAS = {
    "image": {"registry": "registry.example.com", "digest": f"sha256:{'a' * 64}"},
    "commonLabels": {"team": "ops", "tier": 1},
    "env": [{"name": "TZ", "value": "UTC"}],
    "service": {"annotations": {"on": "service"}},
    "serviceAccount": {"annotations": {"on": "account"}},
    "networkPolicy": {"enabled": True, "from": [{"podSelector": {}}], "egress": [{}]},
    "rbac": {"extraRules": [{"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}]},
    "topologySpreadConstraints": [
        {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}
    ],
    "prometheusRelease": "stack",
    "serviceMonitor": {"enabled": True, "sampleLimit": 2_000_000},
    "prometheusRule": {"enabled": True, "alertAnnotations": {"owner": "ops"}},
}


def container(deployment):
    return deployment["spec"]["template"]["spec"]["containers"][0]


NARROW = {
    "namespaces": ["fraud", "streaming", "kanister", "shop"],
    "gatekeeper": {"namespace": "gatekeeper-system"},
}


@pytest.mark.parametrize("values", [ALL_ON | EXTRAS, NARROW], ids=["whole cluster", "namespaces"])
def test_it_installs_and_its_service_account_reads_every_system(
    cluster, helm, start, tmp_path, values
):
    monitoring = [
        crd("monitoring.coreos.com", "v1", kind, namespaced=True)
        for kind in ("ServiceMonitor", "PrometheusRule")
    ]
    monitoring += [
        crd("cert-manager.io", "v1", kind, namespaced=True) for kind in ("Certificate", "Issuer")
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
        unread = {
            (each["system"], each["resource"])
            for each, up in found.select("optional_read_up")
            if not up
        }
        # With Roles alone, the catalog's cluster-wide reads are not granted.
        assert {system for system, _ in unread} <= ({"custom"} if values is NARROW else set()), (
            unread
        )
        assert set(found.labels("state", "system")) == {
            "gatekeeper",
            "admission",
            "seldon",
            "kudo",
            "kanister",
            "mco",
            "custom",
        }
        assert found.select("state", state="unknown") == []
        assert len(found.select("controller_desired_replicas")) == 10
    finally:
        helm("uninstall", "convergence-exporter", *release)
        cluster.clear()
        cluster.uninstall(monitoring)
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
    read = ("instances", "operatorversions", "deployments", "statefulsets", "daemonsets")
    assert granted(kudo["Role"]) == {(n, r) for n in "ab" for r in read}
    assert kudo["Role"][0]["rules"][0]["verbs"] == ["list", "watch"]
    apart = render({"systems": ["kudo"], "kudo": {"controllerNamespaces": ["k"]}})
    assert granted(apart["Role"] + apart["ClusterRole"]) == {
        ("k", "statefulsets"),
        (None, "mutatingwebhookconfigurations"),
        *((None, each) for each in read),
    }
    assert "--kudo.controller-namespace=k" in container(apart["Deployment"][0])["args"]
    params = {"systems": ["admission"], "admission": {"paramKinds": ["limits.example.com"]}}
    assert (None, "limits") in granted(render(params)["ClusterRole"])
    with pytest.raises(ValueError, match="not Secrets"):
        render({"admission": {"paramKinds": ["secrets"]}})
    (mco,) = render({"systems": ["mco"]})["ClusterRole"]
    unnamed = {
        name for rule in mco["rules"] if "resourceNames" not in rule for name in rule["resources"]
    }
    assert {name for name in unnamed if not name.startswith("machineconfig")} == {
        "kubeletconfigs",
        "containerruntimeconfigs",
    }
    audit = render(
        {"systems": ["gatekeeper"], "gatekeeper": {"namespace": "gk", "auditOnly": True}}
    )
    assert ("gk", "pods") in granted(audit["Role"])
    assert not [
        name for _, name in granted(audit["ClusterRole"]) if "pod" in name or "webhook" in name
    ]


def test_the_probes_role_and_policy_come_unless_it_is_skipped(render):
    probing = {"Role", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}
    made = render({})
    assert (made["Role"][0]["metadata"]["namespace"], probing - made.keys()) == ("default", set())
    assert not probing & render({"skip": ["probe"]}).keys()
    (role,) = render({"gatekeeper": {"probe": "shop"}})["Role"]
    assert role["metadata"]["namespace"] == "shop"
    assert [(rule["resourceNames"], rule["verbs"]) for rule in role["rules"]] == [
        (["convergence-probe"], ["create", "patch"])
    ]


def test_a_skipped_check_is_not_granted_and_an_address_opens_the_page(render):
    def granted(made):
        return {name for rule in made["ClusterRole"][0]["rules"] for name in rule["resources"]}

    usual, made = (
        render({}),
        render({"skip": ["endpointslices"], "externalUrl": "https://c.example"}),
    )
    assert granted(usual) - granted(made) == {"endpointslices"}
    before, after = (set(container(each["Deployment"][0])["args"]) for each in (usual, made))
    assert after - before == {"--skip=endpointslices", "--web.public-page"}


def test_a_packaged_chart_holds_the_repositorys_own_rules_and_dashboards(helm, render, tmp_path):
    helm("lint", CHART, values=ALL_ON)
    helm("package", CHART, "--destination", tmp_path)
    made = render(ALL_ON | CERTIFICATES, tmp_path / f"convergence-exporter-{__version__}.tgz")
    assert made["PrometheusRule"][0]["spec"]["groups"] == ALL_GROUPS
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
            "KudoPlanStuck.for",
        ),
        ({"webConfig": {"tls": True}}, "tls needs existingSecret"),
        ({"kinds": ["*.toolkit.fluxcd.io"]}, "List each kind as PLURAL.GROUP"),
        ({"kinds": ["secrets"]}, "Secrets are refused"),
        ({"rules": [{"kind": "A"}]}, "each needs apiVersion, and current, rows or static"),
        ({"replicas": 3}, "replicas"),
        ({"replicaCount": "two"}, "replicaCount"),
        ({"namespaces": "shop"}, "namespaces"),
        ({"serviceMonitor": {"enable": True}}, "enable"),
        ({"serviceMonitor": {"interval": 30}}, "interval"),
        ({"prometheusRule": {"enabled": "false"}}, "enabled"),
        ({"prometheusRule": {"alerts": {"KudoPlanStuck": {"delay": "5m"}}}}, "delay"),
        ({"gatekeeper": {"auditonly": True}}, "auditonly"),
        ({"image": {"pullPolicy": "always"}}, "pullPolicy"),
        ({"log": {"level": "verbose"}}, "level"),
        ({"resources": {"limit": {}}}, "limit"),
        ({"externalUrl": "status.example"}, "externalUrl"),
    ],
)
def test_a_mistake_in_the_values_is_named(render, values, cause):
    with pytest.raises(ValueError, match=cause):
        render(values)


def test_what_its_peers_have(render):
    made = render(ALL_ON | EXTRAS)
    everything = [item for items in made.values() for item in items]
    assert {each["metadata"]["labels"]["tier"] for each in everything} == {"1"}
    released = {each["kind"] for each in everything if "release" in each["metadata"]["labels"]}
    assert released == {"ServiceMonitor", "PrometheusRule"}
    (deployment,), (policy,) = made["Deployment"], made["NetworkPolicy"]
    image = f"registry.example.com/convergence-exporter:{__version__}@sha256:{'a' * 64}"
    assert (container(deployment)["image"], container(deployment)["env"]) == (image, EXTRAS["env"])
    (spread,) = deployment["spec"]["template"]["spec"]["topologySpreadConstraints"]
    assert spread["topologyKey"] == "zone"
    assert (
        spread["labelSelector"] == deployment["spec"]["selector"] == policy["spec"]["podSelector"]
    )
    assert policy["spec"]["policyTypes"] == ["Ingress", "Egress"]
    assert made["Service"][0]["metadata"]["annotations"] == {"on": "service"}
    assert made["ServiceAccount"][0]["metadata"]["annotations"] == {"on": "account"}
    assert made["ServiceMonitor"][0]["spec"]["sampleLimit"] == 2_000_000
    assert (None, "nodes") in granted(made["ClusterRole"])
    rules = made["PrometheusRule"][0]["spec"]["groups"][0]["rules"]
    assert rules[-1]["annotations"]["owner"] == "ops"


def test_kinds_and_rules_get_exactly_their_reads(render, tmp_path):
    values = {"systems": ["kanister"], "namespaces": ["shop"], **CERTIFICATES}
    values["clusterScopedKinds"] = ["clusterissuers.cert-manager.io"]
    rules = [{"apiVersion": "a.io/v1", "kind": k, "current": "true"} for k in ("Policy", "Class")]
    rules.append({"apiVersion": "b.io/v1", "static": True})
    text = yaml.safe_dump_all([rules[:1], {"healthCheckExprs": rules[1:]}])
    made = render(values | {"rules": text})
    assert granted(made["ClusterRole"]) == {(None, "clusterissuers")}
    (own,) = render({"systems": ["kanister"], "namespaces": ["shop"]})["Role"]
    added = [rule for rule in made["Role"][0]["rules"] if rule not in own["rules"]]
    assert {(r["apiGroups"][0], *r["resources"]) for r in added} == {
        ("cert-manager.io", "certificates"),
        ("b.io", "*"),
        ("a.io", "policies"),
        ("a.io", "classes"),
    }
    assert yaml.safe_load(made["ConfigMap"][0]["data"]["rules.yaml"]) == rules
    exporter = container(made["Deployment"][0])
    assert f"--rules={exporter['volumeMounts'][0]['mountPath']}/rules.yaml" in exporter["args"]
    assert render(values | {"rules": rules}) == made


def test_a_core_kind_gets_the_reads_that_explain_it_unless_they_are_waived(render):
    def more(**values):
        made = render({"systems": ["admission"], **values})
        return {name for _, name in granted(made["ClusterRole"])}

    kinds = ["deployments.apps"]
    assert more(kinds=kinds) - more() == {"deployments", "replicasets", "pods"}
    assert "pods" not in more(kinds=kinds, skip=["pods"])


def test_the_catalog_is_granted_less_what_is_excluded(render):
    def reads(made):
        rules = made["ClusterRole"][0]["rules"]
        return {f"{name}.{rule['apiGroups'][0]}" for rule in rules for name in rule["resources"]}

    usual = reads(render({"systems": ["custom"]}))
    made = render(
        {"systems": ["custom"], "excludeKinds": ["*.velero.io", "issuers.cert-manager.io"]}
    )
    velero = {each for each in usual if each.endswith(".velero.io")}
    assert {"backups.velero.io", "clusterpolicies.kyverno.io", "deployments.apps"} <= usual
    assert usual - reads(made) == {*velero, "issuers.cert-manager.io"}
    assert "--exclude-kind=*.velero.io" in container(made["Deployment"][0])["args"]
    assert [each for each in usual if each.startswith(("*", "secrets."))] == []


def test_values_as_set_on_the_command_line_are_taken(render):
    lenient = {
        "image": {"tag": 7},
        "replicaCount": "3",
        "podDisruptionBudget": {"maxUnavailable": "50%"},
        "log": {"level": "WARN"},
        "serviceMonitor": {"enabled": "true", "labels": {"tier": 1}},
        "global": {"anything": 1},
    }
    assert container(render(lenient)["Deployment"][0])["image"] == "convergence-exporter:7"


@pytest.mark.parametrize("folder", ["alerts", "dashboards"])
def test_it_holds_real_files_and_fails_without_them(render, tmp_path, folder):
    assert [path for path in CHART.rglob("*") if path.is_symlink()] == []
    chart = shutil.copytree(CHART, tmp_path / "chart", ignore=shutil.ignore_patterns(folder))
    with pytest.raises(ValueError, match=f"has no .*{folder}/"):
        render(ALL_ON, chart)


def test_with_an_external_url_an_alert_links_to_its_runbook_and_its_object(
    render, listen, tmp_path
):
    items = [
        make.model("ml/m", 0, 1, "ModelFailed"),
        gk.SHORT,
        *gk.FLEET,
        make.action_set("k/r", "db", 0, 1, "full"),
    ]
    store = load([*items, controllers.operator(0)])
    url = listen(store).url
    made = render({"externalUrl": url, "prometheusRule": {"enabled": True}})
    rules = hurried_rules(tmp_path, made["PrometheusRule"][0]["spec"]["groups"])
    expected = {
        "SeldonModelUnavailable": "objects/seldon/Model/m?namespace=ml",
        "GatekeeperUnderEnforced": "objects/gatekeeper/NeedsLabel/p",
        "GatekeeperReplicaBehind": "",
        "KanisterActionFailing": "?system=kanister&namespace=k&q="
        + quote_plus("target=backup/database/statefulset/shop/db"),
        "ConvergenceControllerDown": "objects/seldon/Deployment/operator?namespace=seldon",
    }
    with Prometheus(tmp_path, [job(url.split("/")[2])], rule_files=rules) as prometheus:

        def links():
            alerts = prometheus.api("v1/alerts")["data"]["alerts"]
            found = {each["labels"]["alertname"]: each["annotations"] for each in alerts}
            return found.keys() >= expected.keys() and found

        found = eventually(links)
    for alert, path in expected.items():
        assert found[alert]["status_page_url"] == url + path
        assert found[alert]["runbook_url"] == f"{url}runbooks#{alert.lower()}"
        assert direct_session().get(url + path).ok


def test_the_workflows_pass_actionlint():
    workflows = sorted(ROOT.glob(".github/workflows/*.yaml"))
    assert len(workflows) == 2
    subprocess.run([program("actionlint"), *workflows], check=True)

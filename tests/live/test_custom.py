"""Any other kind, on a real API server."""

import json
import time

import pytest

from exporter.demo import objects as make
from tests.support import edit
from tests.tables import custom
from tools.rig.crds import crd
from tools.rig.exporter import run
from tools.rig.process import eventually

QUEUES = crd("example.com", "v1", "Queue", namespaced=True)
QUEUES["spec"]["names"]["shortNames"] = ["qu"]
CERT_MANAGER = [crd("cert-manager.io", "v1", k, namespaced=True) for k in ("Certificate", "Issuer")]
DATABASES = crd("example.com", "v1", "Database", namespaced=True)
NAMESAKES = [
    crd("db.example.com", "v1", "Cluster", namespaced=True),
    crd("mesh.example.com", "v1", "Cluster"),
    crd("mesh.example.com", "v1", "Setting", subresource=False),
]


@pytest.fixture
def install(cluster):
    yield cluster.install
    cluster.clear()
    cluster.uninstall([QUEUES, DATABASES, *NAMESAKES, *CERT_MANAGER])


def with_ready(version, path, ready):
    return make.kube(
        version, "Cluster", path, status={"conditions": [make.condition("Ready", ready)]}
    )


def test_kinds_come_and_go_and_two_of_one_name_are_judged_apart(
    cluster, install, kubeconfig, serve
):
    exporter = serve(kubeconfig, "--system=custom", "--kind=*.example.com", "-n", "shop").ready()
    assert "serves no kind under example.com" in exporter.get("/").text
    install(NAMESAKES)
    cluster.create(with_ready("db.example.com/v1", "shop/main", False))
    cluster.create(with_ready("db.example.com/v1", "other/main", True))
    cluster.create(with_ready("mesh.example.com/v1", "main", True))
    cluster.create(make.kube("mesh.example.com/v1", "Setting", "plain", spec={}))

    def states():
        return sorted(
            (each["kind"], each["state"]) for each, _ in exporter.scrape().select("state")
        )

    both = [("Cluster.db.example.com", "degraded"), ("Cluster.mesh.example.com", "converged")]
    eventually(lambda: states() == both)
    assert "Ready is False" in exporter.get("/objects/custom/Cluster.db.example.com/main").text
    assert exporter.get("/objects/custom/Cluster/main").status_code == 404
    cluster.uninstall(NAMESAKES[:1])
    eventually(lambda: states() == both[1:] and exporter.scrape().healthy, seconds=45)


def test_check_finds_a_kind_that_it_was_not_told_of(cluster, install, kubeconfig):
    install([QUEUES])
    cluster.create(custom.READY)
    cluster.create(custom.having(make.condition("Ready", False), path="shop/old"))
    cluster.grant("reader", [("example.com", "queues")])

    def check(*arguments, **details):
        return run("check", "--kubeconfig", kubeconfig, *arguments, **details)

    assert check("--wait=20s", "Queue/web").returncode == 0
    assert check("qu/old").returncode == 1
    assert "1 of 2 objects converged" in check("queues").stdout
    assert "did you mean queues.example.com?" in check("queus/web").stderr
    manifest = json.dumps(edit(custom.READY, {"metadata.name": "old"}))
    assert "NotReady" in check("-m-", input=manifest).stdout


def test_a_dump_gives_the_clusters_verdicts_by_a_rule(cluster, install, kubeconfig, tmp_path):
    install([DATABASES])
    cluster.create(custom.database(onlineShards=1))
    cluster.create(make.model("ml/a", 1, 1))
    flags, file = [f"--rules={custom.BY_RULE[custom.RULES][0]}"], tmp_path / "dump.json"
    file.write_text(run("dump", "--kubeconfig", kubeconfig, *flags).stdout)
    live = run("check", "--kubeconfig", kubeconfig, *flags).stdout
    assert "25%" in live
    assert run("check", "-f", file, *flags).stdout == live
    assert run("check", "-f", file).stdout == live


def test_a_dump_keeps_a_null_that_a_rule_can_see(cluster, install, kubeconfig, tmp_path):
    install([DATABASES])
    cluster.create(custom.database(error=None))
    rule = {"apiVersion": "example.com/v1", "kind": "Database", "current": "status.error == null"}
    (tmp_path / "rules.json").write_text(json.dumps([rule]))
    saved = run("dump", "--kubeconfig", kubeconfig, "--rules", tmp_path / "rules.json").stdout
    assert run("check", "-f-", "Database/db", input=saved).returncode == 0


def test_an_operator_that_is_installed_while_it_serves_is_judged_with_no_flag(
    cluster, install, kubeconfig, serve
):
    exporter = serve(kubeconfig).ready()
    assert exporter.scrape().select("watch_up", system="custom") == []
    install(CERT_MANAGER)
    valid = make.certificate("shop/web", make.condition("Ready"))
    issuer = cluster.create(make.issuer("shop/ca", ready=False))
    cluster.create(make.certificate("shop/new", make.condition("Ready", False)))
    cluster.create(valid)

    def verdicts():
        rows = exporter.get("/api/v1/objects?system=custom").json()["objects"]
        return {row["name"]: (row["reason"], (row["cause"] or {}).get("name")) for row in rows}

    expected = {"ca": ("NotReady", None), "new": ("Issuing", "ca"), "web": ("Ready", None)}
    eventually(lambda: verdicts() == expected)

    # No event comes when it expires.
    cluster.set_status(edit(valid, {"status.notAfter": make.timestamp(time.time() + 3)}))
    eventually(lambda: verdicts()["web"] == ("Expired", "ca"))

    cluster.set_status(make.issuer("shop/ca"), issuer)
    operator = make.workload("Deployment", "cert-manager/cert-manager", available=0)
    cluster.create(edit(operator, {"metadata.labels": make.CERT_MANAGER_LABELS}))
    eventually(lambda: verdicts()["new"] == ("Issuing", "cert-manager"))
    assert verdicts()["cert-manager"] == ("ControllerDown", None)

    cluster.uninstall(CERT_MANAGER)
    eventually(lambda: not verdicts() and exporter.scrape().healthy, seconds=45)


def test_a_forbidden_kind_of_the_catalog_fails_only_if_it_was_asked_for(cluster, install, check):
    install(CERT_MANAGER)
    cluster.create(make.issuer("shop/ca"))
    cluster.grant("reader", [("cert-manager.io", "issuers")])
    others = ("--exclude-kind=*.gatekeeper.sh", "--exclude-kind=*.seldon.io")
    others += tuple(f"--exclude-kind=*.{g}" for g in ("kudo.dev", "kanister.io", "openshift.io"))
    code, _, answer = check(*others)
    assert code == 0
    assert "certificates.cert-manager.io" in answer["notCovered"]
    assert check(*others, "--kind=certificates.cert-manager.io")[0] == 1

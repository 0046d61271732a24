"""Any other kind, on a real API server."""

import json

import pytest

from exporter.demo import objects as make
from tests.support import edit
from tests.tables import custom
from tools.rig.crds import crd
from tools.rig.exporter import run
from tools.rig.process import eventually

CERTIFICATES = crd("cert-manager.io", "v1", "Certificate", namespaced=True)
CERTIFICATES["spec"]["names"]["shortNames"] = ["cert"]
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
    cluster.uninstall([CERTIFICATES, DATABASES, *NAMESAKES])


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
    install([CERTIFICATES])
    cluster.create(custom.READY)
    cluster.create(make.certificate("shop/old", make.condition("Ready", False)))
    cluster.grant("reader", [("cert-manager.io", "certificates")])

    def check(*arguments, **details):
        return run("check", "--kubeconfig", kubeconfig, *arguments, **details)

    assert check("--wait=20s", "Certificate/web").returncode == 0
    assert check("cert/old").returncode == 1
    assert "1 of 2 objects converged" in check("certificates").stdout
    assert "did you mean certificates.cert-manager.io?" in check("certifcates/web").stderr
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

"""The API server and etcd themselves go away, on a pair of this file's own."""

import shutil
import threading
import time

import pytest

from exporter.demo import objects as make
from tests.faults.healing import SELDON, assert_heals, models_down
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.process import eventually
from tools.rig.relay import Forged


@pytest.fixture(scope="module")
def started_cluster(tmp_path_factory):
    with ApiServer(tmp_path_factory.mktemp("mortal")) as server:
        yield Cluster(server)


def test_down_at_start_then_killed_and_restarted(cluster, kubeconfig, serve):
    cluster.create(make.model("ml/a", 1, 2))
    cluster.server.stop()
    exporter = serve(kubeconfig)
    eventually(lambda: "Connection refused" in exporter.log)
    assert exporter.scrape().value("discovery_up") == 0
    assert exporter.scrape().select("system_installed") == []
    assert [exporter.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
    cluster.server.start()
    assert_heals(exporter, kubeconfig)

    cluster.server.stop()
    eventually(lambda: models_down(exporter) and exporter.scrape().value("discovery_up") == 0)
    assert exporter.scrape().value("seldon_available_replicas") == 1
    assert exporter.get("/readyz").ok
    assert "cannot read models" in str(exporter.get("/api/v1/objects").json()["warnings"])
    cluster.server.start()
    cluster.set_status(make.model("ml/a", 2, 2))
    assert_heals(exporter, kubeconfig)
    assert "Seldon Core 2: not installed" not in exporter.log


def test_etcd_restored_behind_a_link_that_never_broke(
    cluster, kubeconfig, relay, relayed, serve, tmp_path
):
    """The relay plays a load balancer that hides the restart, so only the slow relist can tell."""
    server, restoring = cluster.server, threading.Event()
    cluster.create(make.model("ml/kept", 1, 1))
    server.stop()
    shutil.copytree(server.etcd_data, tmp_path / "backup")
    server.start()
    for number in range(300):
        cluster.create(make.model(f"ml/lost-{number}", 1, 1))
    exporter = serve(relayed, SELDON, "--watch.timeout=3s", "--discovery.interval=1h").ready()
    assert len(exporter.scrape().select("state")) == 301

    def silence(seconds):
        time.sleep(seconds)
        yield from ()

    relay.intercept = lambda request: Forged(chunks=silence(2)) if restoring.is_set() else None
    restoring.set()
    time.sleep(3.5)  # until the real watches have ended
    server.stop()
    shutil.rmtree(server.etcd_data)
    shutil.copytree(tmp_path / "backup", server.etcd_data)
    server.start()
    restoring.clear()
    assert_heals(exporter, kubeconfig, SELDON, seconds=60)
    assert exporter.scrape().labels("state", "name") == ["kept"]

"""The cluster's CRDs, discovery, permissions and objects go wrong."""

import sys
import time

import pytest

from exporter.demo import objects as make
from exporter.model import limits
from tests.faults.healing import SELDON, assert_heals, models_down
from tests.support import EVERYONE, edit, gatekeeper_fleet
from tests.tables.gatekeeper import pod_status
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.crds import ALL_CRDS, CRDS, crd
from tools.rig.etcd import write_to_etcd
from tools.rig.exporter import run
from tools.rig.process import eventually
from tools.rig.relay import Forged

GATEKEEPER = "--system=gatekeeper"
EVERYTHING_BUT_PODS = [(each["spec"]["group"], "*") for each in CRDS["gatekeeper"] + CRDS["seldon"]]
EVERYTHING_BUT_PODS += [("admissionregistration.k8s.io", "*"), ("", "services"), ("", "namespaces")]


def test_a_crd_is_created_changed_versioned_and_deleted_ten_times(cluster, kubeconfig, serve):
    def fickle(versions):
        return crd("constraints.gatekeeper.sh", versions, "Fickle", "fickle")

    def shows(*names):
        found = exporter.scrape()
        return found.labels("state", "name", kind="Fickle") == list(names) and found.healthy

    def footprint():
        return exporter.usage.num_threads(), exporter.usage.num_fds()

    cluster.replay([*gatekeeper_fleet(), make.template("Fickle", EVERYONE)])
    exporter, sizes = serve(kubeconfig, GATEKEEPER).ready(), []
    time.sleep(2)
    threads, sockets = footprint()
    for _ in range(10):
        cluster.install([fickle("v1beta1")])
        write_to_etcd(cluster, [make.constraint("Fickle", "a", EVERYONE)])
        eventually(lambda: shows("a"))
        cluster.request("PATCH", cluster.path(fickle("v1")), {"spec": fickle("v1beta1 v1")["spec"]})
        write_to_etcd(cluster, [make.constraint("Fickle", "b", EVERYONE)])
        eventually(lambda: shows("a", "b"))
        cluster.uninstall([fickle("v1")])
        eventually(lambda: shows() and not exporter.scrape().select("watch_up", resource="fickle"))
        sizes.append(exporter.usage.memory_info().rss)
    eventually(lambda: footprint()[0] <= threads and footprint()[1] <= sockets)
    assert sizes[-1] - sizes[2] < 3 * limits.MIB
    assert_heals(exporter, kubeconfig, GATEKEEPER)


def test_a_resource_moves_to_a_new_version_when_the_old_one_ends(cluster, kubeconfig, serve):
    cluster.create(make.model("ml/a", 1, 1))
    exporter = serve(kubeconfig, SELDON).ready()
    moved = crd("mlops.seldon.io", "v1alpha1 v1", "Model", namespaced=True)
    moved["spec"]["versions"][0]["served"] = False
    try:
        cluster.request("PATCH", cluster.path(moved), {"spec": moved["spec"]})
        cluster.install([moved])
        cluster.create(make.model("ml/b", 1, 1) | {"apiVersion": "mlops.seldon.io/v1"})
        assert_heals(exporter, kubeconfig, SELDON)
        assert exporter.scrape().labels("state", "name") == ["a", "b"]
    finally:
        cluster.uninstall([moved])


@pytest.fixture
def break_group(cluster):
    """Hands a group's version to a service that does not exist, as a dead metrics server does."""
    made = []

    def breaking(version, group):
        spec = {"group": group, "version": version, "groupPriorityMinimum": 1, "versionPriority": 1}
        spec["service"] = {"namespace": "default", "name": "absent"}
        name = f"{version}.{group}"
        made.append(
            cluster.create(make.kube("apiregistration.k8s.io/v1", "APIService", name, spec=spec))
        )

    yield breaking
    for each in made:
        cluster.delete(each)


def test_a_broken_group_is_not_taken_for_an_uninstalled_one(
    cluster, kubeconfig, serve, break_group
):
    cluster.uninstall(CRDS["kudo"])
    cluster.create(make.model("ml/a", 1, 1))
    break_group("v1", "unrelated.example")
    exporter = serve(kubeconfig).ready()
    assert exporter.scrape().value("discovery_up") == 1
    assert exporter.scrape().value("system_installed", system="kudo") == 0
    break_group("v9", "kudo.dev")
    eventually(lambda: exporter.scrape().value("discovery_up") == 0)
    assert exporter.scrape().value("system_installed", system="kudo") is None
    cluster.set_status(make.model("ml/a", 0, 1))
    eventually(lambda: exporter.scrape().value("seldon_available_replicas") == 0)


def test_without_aggregated_discovery_and_with_one_group_failing(
    cluster, kubeconfig, relay, relayed, serve
):
    failing = []

    def as_an_old_server(request):
        request.headers["Accept"] = "application/json"
        return Forged(503) if request.path in failing else None

    relay.intercept = as_an_old_server
    cluster.replay([*gatekeeper_fleet(), make.instance("data/kafka"), make.model("ml/a", 1, 1)])
    exporter = serve(relayed).ready()
    assert_heals(exporter, kubeconfig)
    failing.append("/apis/kudo.dev/v1beta1")
    eventually(lambda: exporter.scrape().value("discovery_up") == 0)
    assert exporter.scrape().value("system_installed", system="kudo") == 1
    assert exporter.scrape().value("state", name="kafka") == 1
    failing.clear()
    assert_heals(exporter, kubeconfig)


def test_a_resource_is_forbidden_then_granted_then_forbidden(cluster, kubeconfig, serve):
    flags = (GATEKEEPER, SELDON, "--skip=controllers", "--skip=probe", "--skip=statefulsets")
    cluster.grant("reader", EVERYTHING_BUT_PODS)
    cluster.replay([*gatekeeper_fleet(), make.model("ml/a", 1, 1)])
    exporter = serve(kubeconfig, *flags, "--watch.timeout=2s").ready()
    eventually(lambda: exporter.scrape().value("watch_errors_total", cause="forbidden") >= 3)
    assert exporter.scrape().labels("state", "reason") == ["Available", "ReplicasUnreadable"]
    lines = [line for line in exporter.log.splitlines() if "pods" in line]
    assert ["permission to list and watch" in line for line in lines] == [
        True
    ] * 2  # Once a system.
    refused = run("check", "--kubeconfig", kubeconfig, *flags)
    assert (refused.returncode, "cannot read pods" in refused.stderr) == (1, True)
    assert run("check", "--kubeconfig", kubeconfig, *flags, "model/a").returncode == 0

    cluster.grant("reader", [("*", "*")])
    assert_heals(exporter, kubeconfig, *flags)

    cluster.grant("reader", EVERYTHING_BUT_PODS)
    eventually(lambda: exporter.scrape().value("watch_up", resource="pods") == 0)
    assert exporter.scrape().labels("state", "reason") == ["Available", "Enforced"]
    assert not models_down(exporter)


@pytest.mark.programs
def test_broken_objects_and_dead_pods_statuses_count_for_nothing(serve, tmp_path):
    reporting = make.constraint("NeedsLabel", "p", ["any"])
    statuses = (None, {}, "broken", {"conditions": 7})
    models = [edit(make.model(f"ml/m{n}", 1, 1), {"status": statuses[n % 4]}) for n in range(1000)]
    with ApiServer(tmp_path) as server:  # its own, as deleting so much would take minutes
        cluster = Cluster(server)
        cluster.install(ALL_CRDS)
        cluster.replay(gatekeeper_fleet())
        write_to_etcd(cluster, [make.constraint("NeedsLabel", "p", []), *models])
        write_to_etcd(
            cluster, (pod_status(reporting, f"dead-{number}") for number in range(35_000))
        )
        exporter = serve(server.kubeconfig(tmp_path / "k", "admin")).ready()
        found = exporter.scrape()
        assert len(exporter.log.splitlines()) < 10
    assert found.value("gatekeeper_enforcing_replicas", name="p", role="webhook") == 0
    assert len(found.select("gatekeeper_replica_enforcing", name="p")) == 4
    counts = {labels["state"]: n for labels, n in found.select("objects", kind="Model") if n}
    assert counts == {"progressing": 500, "unknown": 500}


SABOTAGE = """
from exporter.cli import main
from exporter.store import Feed

apply = Feed.apply
def dying(self, item, *, deleted):
    if "poison" in repr(item):
        raise %s
    apply(self, item, deleted=deleted)
Feed.apply = dying
main()
"""


@pytest.mark.parametrize("error", ["ZeroDivisionError", "SystemExit"])
def test_a_watch_thread_that_dies_is_down_and_then_restarted(cluster, kubeconfig, serve, error):
    exporter = serve(kubeconfig, SELDON, command=[sys.executable, "-c", SABOTAGE % error]).ready()
    cluster.create(make.model("ml/poison", 1, 1))
    eventually(lambda: models_down(exporter))
    assert_heals(exporter, kubeconfig, SELDON)
    assert exporter.scrape().value("watch_errors_total", cause="internal") == 1
    assert error in exporter.log

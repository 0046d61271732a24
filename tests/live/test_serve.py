"""`serve` on a real API server, when nothing goes wrong."""

import signal
import subprocess

import pytest

from exporter.demo import objects as make
from tests.support import EVERYONE, edit, gatekeeper_fleet
from tools.rig.crds import CRDS, constraint_crd
from tools.rig.exporter import fresh_check
from tools.rig.monitoring import Prometheus, job
from tools.rig.process import eventually
from tools.setup.programs import program

UNDER_ENFORCED = (
    "convergence_gatekeeper_enforcing_replicas < convergence_gatekeeper_expected_replicas"
)


def test_prometheus_finds_a_new_kind_of_policy_that_one_replica_lacks(
    cluster, kubeconfig, serve, tmp_path
):
    cluster.replay(gatekeeper_fleet())
    exporter = serve(kubeconfig, "--discovery.interval=1h").ready()
    with Prometheus(tmp_path, [job(exporter.address)]) as prometheus:
        eventually(lambda: prometheus.query("convergence_gatekeeper_expected_replicas"))
        assert prometheus.query(UNDER_ENFORCED) == []

        cluster.install([constraint_crd("NeedsOwner")])
        cluster.create(make.template("NeedsOwner", EVERYONE))
        cluster.create(make.constraint("NeedsOwner", "owner", EVERYONE[:-1]))
        eventually(lambda: prometheus.query(f"({UNDER_ENFORCED}) == 2"))
        (found,) = prometheus.query(UNDER_ENFORCED)
        assert {"kind": "NeedsOwner", "name": "owner"}.items() <= found["metric"].items()

        cluster.set_status(make.constraint("NeedsOwner", "owner", EVERYONE))
        eventually(lambda: not prometheus.query(UNDER_ENFORCED))
        assert prometheus.query('convergence_state{name="owner", state="converged"}')
    cluster.uninstall([constraint_crd("NeedsOwner")])


def test_a_change_arrives_by_watch_and_a_scrape_asks_the_server_nothing(
    cluster, relay, relayed, start
):
    cluster.create(make.model("ml/a", 2, 2))
    exporter = start("serve", "--kubeconfig", relayed, "--system=seldon", "--discovery.interval=1h")
    eventually(lambda: exporter.scrape().value("seldon_available_replicas") == 2)
    kinds_and_workloads = 4 + 3
    eventually(lambda: len({r.path for r in relay.requests if r.is_watch}) == kinds_and_workloads)
    cluster.set_status(make.model("ml/a", 1, 2))
    eventually(lambda: exporter.scrape().value("seldon_available_replicas") == 1)
    assert exporter.scrape().value("watch_events_total", resource="models") == 1
    lists = [each for each in relay.requests if "models" in each.path and not each.is_watch]
    assert {each.query["limit"] for each in lists} == {"250"}
    watches = [each for each in relay.requests if each.is_watch]
    assert all(
        each.query["allowWatchBookmarks"] and each.query["resourceVersion"] for each in watches
    )
    assert len([each for each in relay.requests if each.path == "/apis"]) == 1


def test_a_burst_of_events_arrives_whole_and_in_order(cluster, kubeconfig, serve):
    exporter = serve(kubeconfig, "--system=seldon").ready()
    cluster.create(make.model("ml/a", 0, 300))
    for available in range(1, 301):
        cluster.set_status(make.model("ml/a", available, 300))
    eventually(lambda: exporter.scrape().value("state", state="converged"), seconds=10)
    assert exporter.scrape().value("watch_events_total", resource="models") == 302


def test_a_routine_end_is_resumed_with_no_list_and_no_error(cluster, relay, relayed, serve):
    exporter = serve(relayed, "--system=kudo", "--watch.timeout=2s").ready()
    made = cluster.create(make.instance("data/a", deploy=make.plan({"p": ["s"]}, 1)))
    version = int(made["metadata"]["resourceVersion"])

    def resumed():
        watches = [each for each in relay.requests if each.is_watch]
        return [each for each in watches if int(each.query["resourceVersion"]) >= version]

    eventually(lambda: len(resumed()) >= 2)
    assert all(each.is_watch or each.path == "/apis" for each in relay.requests[-3:])
    assert exporter.scrape().select("watch_errors_total") == []


def test_systems_are_found_as_they_come_and_go(cluster, kubeconfig, serve):
    cluster.uninstall(CRDS["kudo"])
    exporter = serve(kubeconfig).ready()
    assert exporter.scrape().value("system_installed", system="kudo") == 0
    assert exporter.scrape().value("system_installed", system="mco") == 1

    cluster.install(CRDS["kudo"])
    cluster.create(make.instance("data/kafka"))
    eventually(lambda: exporter.scrape().value("state", name="kafka"))
    assert exporter.scrape().value("system_installed", system="kudo") == 1

    cluster.uninstall(CRDS["kudo"])
    eventually(lambda: exporter.scrape().value("system_installed", system="kudo") == 0, seconds=15)
    after = exporter.scrape()
    assert after.select("objects", system="kudo") == after.select("watch_up", system="kudo") == []


def test_a_kind_with_no_pod_status_crd_is_not_reported(cluster, kubeconfig):
    cluster.uninstall([crd for crd in CRDS["gatekeeper"] if "configpod" in crd["metadata"]["name"]])
    config = make.kube("config.gatekeeper.sh/v1alpha1", "Config", "gatekeeper-system/config")
    cluster.replay([*gatekeeper_fleet(), config])
    assert fresh_check(kubeconfig).labels("state", "reason", kind="Config") == ["NotReported"]


def test_namespaces_need_only_roles(cluster, kubeconfig, serve):
    cluster.grant("reader", [])
    for namespace in ("one", "two"):
        cluster.grant("reader", [("mlops.seldon.io", "*")], namespace)
    cluster.replay(make.model(f"{namespace}/m", 1, 1) for namespace in ("one", "two", "three"))
    found = (
        serve(kubeconfig, "--system=seldon", "--namespace=one", "--namespace=two").ready().scrape()
    )
    assert found.labels("state", "namespace") == ["one", "two"]
    assert found.value("watch_up", resource="models") == 1
    partly = serve(kubeconfig, "--system=seldon", "--namespace=one", "--namespace=three").ready()
    assert partly.scrape().value("watch_up", resource="models") == 0
    assert partly.scrape().labels("state", "namespace") == ["one"]


def test_bad_objects_cost_no_other_its_series_in_a_list_or_a_watch(cluster, kubeconfig, serve):
    abyss = {}
    for _ in range(450):  # twice past our limit, and within what this test's own encoder takes
        abyss = {"down": [abyss]}

    def add_all(prefix):
        good = make.model(f"ml/{prefix}-good", 1, 1)
        for name, changes in {
            "typed": {"status.replicas": "many"},
            "null": {"status.conditions": None},
            "deep": {"spec.extra": abyss},
        }.items():
            bad = good | {"metadata": {"namespace": "ml", "name": f"{prefix}-{name}"}}
            made = cluster.create(edit(bad, {k: v for k, v in changes.items() if v is not abyss}))
            if name == "deep":
                cluster.request("PATCH", cluster.path(made), {"spec": {"extra": abyss}})
        cluster.create(good)

    add_all("listed")
    exporter = serve(kubeconfig, "--system=seldon").ready()
    add_all("watched")
    eventually(lambda: exporter.scrape().value("state", name="watched-good", state="converged"))
    reasons = {labels["name"]: labels["reason"] for labels, _ in exporter.scrape().select("state")}
    expected = {"good": "Available", "typed": "Unreadable", "null": "NoStatus", "deep": "Available"}
    assert reasons == {f"{p}-{n}": r for p in ("listed", "watched") for n, r in expected.items()}


def test_a_live_scrape_passes_promtool(cluster, kubeconfig, serve):
    cluster.replay(gatekeeper_fleet())
    text = serve(kubeconfig, "--object-label=app.kubernetes.io/name").ready().scrape().text
    checked = subprocess.run(
        [program("promtool"), "check", "metrics"], input=text, text=True, capture_output=True
    )
    assert "process_resident_memory_bytes" in text
    assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly_even_with_the_link_frozen(relay, relayed, serve, number):
    exporter = serve(relayed).ready()
    relay.flowing.clear()
    exporter.popen.send_signal(number)
    assert exporter.popen.wait(timeout=2) == 0
    assert "Traceback" not in exporter.log

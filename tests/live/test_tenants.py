"""A tenant who copies an operator's labels affects nothing outside their own namespace."""

import time

import pytest

from exporter.demo import objects as make
from exporter.model import limits
from tests.support import edit, ignoring
from tests.tables import controllers, seldon
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links
from tools.rig.exporter import run
from tools.rig.process import eventually


def manager(namespace, available):
    return make.workload("StatefulSet", f"{namespace}/{namespace}", "app=kudo-manager", available)


def kudo_webhook(namespace):
    name = "kudo-manager-instance-admission-webhook-config"
    changes = {"metadata.name": name, "metadata.labels": {}}
    service = {"service": {"namespace": namespace, "name": "kudo"}}
    return edit(
        gk.MUTATING,
        changes
        | {
            "webhooks.0.clientConfig": service,
            "webhooks.0.rules": [make.rule("instances.kudo.dev")],
        },
    )


def test_a_dead_impostor_is_not_judged_or_saved(cluster, check, serve, kubeconfig):
    impostors = [
        manager("tenant", 0),
        make.workload("Deployment", "tenant/tenant", "gatekeeper.sh/operation=audit", 0),
        make.workload("Deployment", "tenant/tenant-k", "app=kanister-operator", 0),
        controllers.scheduler(0, "tenant"),
        gk.TENANT,
    ]
    cluster.replay(impostors)
    time.sleep(1.05)  # They are the oldest, too.
    cluster.replay(
        [controllers.INSTANCE, manager("kudo-system", 1), *gk.FLEET, controllers.GATEKEEPER]
    )
    code, _, answer = check()
    assert (code, [each for each in answer["objects"] if each["namespace"] == "tenant"]) == (0, [])
    assert "tenant" not in serve(kubeconfig).ready().scrape().text
    assert '"namespace":"tenant"' not in run("dump", "--kubeconfig", kubeconfig).stdout


def test_a_running_impostor_does_not_hide_a_dead_operator(cluster, check):
    cluster.create(controllers.operator(0))
    time.sleep(1.05)
    cluster.replay([seldon.WELL, controllers.operator(2, namespace="a-tenant")])
    code, _, answer = check("Model/a")
    assert (code, [each["reason"] for each in answer["problems"]]) == (1, ["StatusFrozen"])


def test_the_webhooks_namespace_decides_and_shows_a_deleted_operator(
    cluster, check, serve, kubeconfig
):
    cluster.replay([controllers.INSTANCE, manager("tenant", 1), kudo_webhook("platform")])
    assert [each["reason"] for each in check("--system=kudo")[2]["problems"]] == [
        "ControllerMissing"
    ]
    exporter = serve(kubeconfig).ready()
    cluster.create(manager("platform", 1))
    eventually(
        lambda: exporter.scrape().labels("controller_desired_replicas", "name") == ["platform"]
    )
    assert exporter.scrape().select("problem") == []


def test_an_operators_owner_cannot_accept_its_outage_for_others(cluster, check, serve, kubeconfig):
    cluster.replay([controllers.INSTANCE, ignoring(manager("kudo-system", 0))])
    assert (check()[0], check("Instance/i")[0]) == (1, 1)
    assert serve(kubeconfig).ready().scrape().select("ignored") == []


@pytest.mark.parametrize("flag", ["--other=", "--operation="])
def test_fifty_large_pods_take_little_memory(cluster, serve, kubeconfig, flag):
    cluster.replay([*gk.PODS, links.HOOK, links.SERVICE, gk.TEMPLATE, gk.HELD])
    without = serve(kubeconfig, "--system=gatekeeper").ready().peak_mib
    heavy = edit(gk.TENANT, {gk.ARGS: [f"{flag}{n}" for n in range(limits.MIB // 16)]})
    cluster.replay(edit(heavy, {"metadata.name": f"heavy-{n}"}) for n in range(50))
    exporter = serve(kubeconfig, "--system=gatekeeper").ready()
    assert exporter.scrape().labels("state", "reason", name="p") == ["Enforced"]
    assert exporter.peak_mib < without + 60

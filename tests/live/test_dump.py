"""`dump` against a real API server. test_replay.py compares it with `serve` in every scenario."""

import json

from exporter.demo import objects as make
from tests.support import edit
from tests.tables import controllers, mco
from tests.tables import gatekeeper as gk
from tools.rig.exporter import run
from tools.rig.process import eventually


def test_it_shows_that_a_webhook_was_deleted_and_holds_no_environment(cluster, kubeconfig):
    secret = {
        "spec.containers.0.env": [{"name": "TOKEN", "value": "hunter2"}],
        "metadata.annotations": {"kubectl.kubernetes.io/last-applied-configuration": "hunter2"},
    }
    cluster.replay([*(edit(pod, secret) for pod in gk.PODS), gk.TEMPLATE, gk.HELD])
    saved = run("dump", "--kubeconfig", kubeconfig)
    assert (saved.returncode, saved.stderr) == (0, "")
    assert "hunter2" not in saved.stdout
    items = json.loads(saved.stdout)["items"]
    assert items[0]["kind"] == "DumpIndex"
    assert "WebhookUnregistered" in run("check", "-f", "-", input=saved.stdout).stdout


def test_what_could_not_be_read_fails_the_dump_and_its_check(cluster, kubeconfig):
    cluster.create(make.model("ml/a", 1, 1))
    cluster.grant("reader", [("mlops.seldon.io", "models")])
    saved = run("dump", "--kubeconfig", kubeconfig, "--system=seldon")
    checked = run("check", "-f", "-", input=saved.stdout)
    for result in (saved, checked):
        assert result.returncode == 1
        assert "cannot read servers.mlops.seldon.io" in result.stderr


def test_machine_configs_are_read_and_saved_as_metadata_alone(cluster, relay, relayed, serve):
    secret = edit(mco.machine_config("a"), {"spec.config": {"passwd": "hunter2"}})
    cluster.replay([mco.SELECTING, secret, make.cluster_operator(), controllers.daemon(4)])
    other = make.workload("DaemonSet", "openshift-machine-config-operator/other", available=0)
    cluster.replay([other, edit(make.cluster_operator(), {"metadata.name": "dns"})])
    exporter = serve(relayed, "--system=mco").ready()
    names = ["a", "machine-config", "machine-config-daemon", "w"]
    assert exporter.scrape().labels("state", "name", state="converged") == names
    cluster.create(edit(secret, {"metadata.name": "b"}))
    eventually(lambda: exporter.scrape().labels("state", "reason", name="w") == ["NotRendered"])

    saved = run("dump", "--kubeconfig", relayed, "--system=mco").stdout
    assert "hunter2" not in saved
    assert "NotRendered" in run("check", "-f", "-", input=saved).stdout

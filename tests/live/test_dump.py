"""`dump` against a real API server. test_replay.py compares it with `serve` in every scenario."""

import json

from exporter.demo import objects as make
from tests.support import edit
from tests.tables import gatekeeper as gk
from tools.rig.exporter import run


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
    pod = next(item for item in items if item["kind"] == "Pod")
    assert {key for write in pod["metadata"]["managedFields"] for key in write} == {"time"}
    assert "WebhookUnregistered" in run("check", "-f", "-", input=saved.stdout).stdout


def test_what_could_not_be_read_fails_the_dump_and_its_check(cluster, kubeconfig):
    cluster.create(make.model("ml/a", 1, 1))
    cluster.grant("reader", [("mlops.seldon.io", "models")])
    saved = run("dump", "--kubeconfig", kubeconfig, "--system=seldon")
    checked = run("check", "-f", "-", input=saved.stdout)
    for result in (saved, checked):
        assert result.returncode == 1
        assert "cannot read servers.mlops.seldon.io" in result.stderr

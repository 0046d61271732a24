"""`check` against a real API server."""

import json
import os
import pty
import subprocess

from exporter.demo import objects as make
from tests.support import EVERYONE, gatekeeper_fleet
from tools.rig.crds import constraint_crd
from tools.rig.exporter import COMMAND, run
from tools.rig.process import clean_environment


def test_it_lists_once_and_never_watches(cluster, relay, relayed):
    assert "nothing to judge" in run("check", "--kubeconfig", relayed).stderr
    cluster.create(make.model("ml/a", 1, 2))
    relay.requests.clear()
    result = run("check", "--kubeconfig", relayed)
    assert result.returncode == 1
    assert result.stdout.splitlines()[-1] == "0 of 1 object converged; 1 progressing"
    assert not any(request.is_watch for request in relay.requests)


def test_a_resource_that_may_not_be_listed_fails_the_check_even_with_nothing_else(
    cluster, kubeconfig
):
    cluster.grant("reader", [])
    result = run("check", "--kubeconfig", kubeconfig, "--system=kudo", "-o", "json")
    assert result.returncode == 1
    assert "cannot read instances.kudo.dev" in json.loads(result.stdout)["warnings"][0]


def test_wait_blocks_until_a_policy_of_a_new_kind_is_on_every_replica(cluster, kubeconfig):
    cluster.replay([*gatekeeper_fleet(), make.model("ml/unrelated", 0, 1, "ModelFailed")])
    ours, terminal = pty.openpty()
    command = [*COMMAND, "check", f"--kubeconfig={kubeconfig}", "--wait=2m", "k8spolicies/owner"]
    environment = clean_environment() | {"COLUMNS": "200"}

    def shows(text):
        shown = b""
        while text not in shown:
            shown += os.read(ours, 4096)

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as gate:
        os.close(terminal)
        shows(b"k8spolicies/owner does not exist")
        cluster.install([constraint_crd("K8sPolicy")])
        cluster.create(make.template("K8sPolicy", EVERYONE))
        cluster.create(make.constraint("K8sPolicy", "owner", EVERYONE[:-1]))
        shows(b"2 of 3 webhook replicas")
        assert gate.poll() is None
        cluster.set_status(make.constraint("K8sPolicy", "owner", EVERYONE))
        assert gate.communicate(timeout=30)[0].endswith(b"1 of 1 object converged\n")
    os.close(ours)
    cluster.uninstall([constraint_crd("K8sPolicy")])
    assert gate.returncode == 0


def test_wait_says_what_is_missing_when_time_is_up(cluster, kubeconfig):
    cluster.replay([*gatekeeper_fleet(), make.constraint("NeedsLabel", "p", EVERYONE[:-1])])
    result = run("check", "--kubeconfig", kubeconfig, "--wait=4s", "NEEDSLABEL/p", "Model/absent")
    assert result.returncode == 1
    assert "timed out after 4s" in result.stderr
    assert "Model/absent does not exist" in result.stderr
    assert "webhook-c has not reported it" in result.stdout
    assert "\x1b" not in result.stderr + result.stdout

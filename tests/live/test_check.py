"""`check` against a real API server."""

import json
import os
import pty
import subprocess
import sys
import time
from pathlib import Path

from exporter.demo import objects as make
from tests.support import EVERYONE, edit, gatekeeper_fleet
from tests.tables import controllers
from tests.tables import gatekeeper as gk
from tools.rig.crds import constraint_crd
from tools.rig.exporter import COMMAND, run
from tools.rig.process import clean_environment, eventually
from tools.rig.relay import Forged
from tools.setup.programs import program

OPERATORS = [controllers.GATEKEEPER, controllers.operator(2)]


def test_it_lists_once_and_never_watches(cluster, relay, relayed):
    assert "nothing to judge" in run("check", "--kubeconfig", relayed).stderr
    cluster.replay([make.model("ml/a", 1, 2), controllers.operator(2)])
    relay.requests.clear()
    result = run("check", "--kubeconfig", relayed)
    assert result.returncode == 1
    assert result.stdout.splitlines()[-1] == "1 of 2 objects converged; 1 progressing"
    assert not any(request.is_watch for request in relay.requests)


def test_a_resource_that_may_not_be_listed_fails_the_check_even_with_nothing_else(
    cluster, kubeconfig
):
    cluster.grant("reader", [])
    result = run("check", "--kubeconfig", kubeconfig, "--system=kudo", "-o", "json")
    assert result.returncode == 1
    assert "cannot read instances.kudo.dev" in json.loads(result.stdout)["warnings"][0]


def test_wait_blocks_until_a_policy_of_a_new_kind_is_on_every_replica(cluster, kubeconfig):
    cluster.replay(
        [*gatekeeper_fleet(), *OPERATORS, make.model("ml/unrelated", 0, 1, "ModelFailed")]
    )
    ours, terminal = pty.openpty()
    command = [*COMMAND, "check", f"--kubeconfig={kubeconfig}", "--wait=1m", "k8spolicies/owner"]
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


def test_manifests_that_kubectl_refused_fail_the_gate(cluster, kubeconfig):
    cluster.replay([*gatekeeper_fleet(), *OPERATORS, gk.HELD, make.model("ml/a", 1, 1)])

    def gate(*manifests):
        arguments = ("--kubeconfig", kubeconfig, "--wait=4s", "-m-")
        return run("check", *arguments, input=json.dumps(manifests))

    assert gate(gk.HELD, make.model("ml/a", 1, 1)).returncode == 0
    misspelt = edit(gk.HELD, {"apiVersion": "constraints.gatekeeper.io/v1beta1"})
    refused = gate(
        gk.HELD, make.constraint("NoTemplate", "x", ()), misspelt, make.model("b/a", 1, 1)
    )
    assert refused.returncode == 1
    assert gate(gk.HELD, edit(make.model("ml/a", 1, 1), {"kind": "Modle"})).returncode == 1
    assert refused.stdout.endswith("1 of 4 objects converged; 3 missing\n")
    assert "Model.mlops.seldon.io/a does not exist in b" in refused.stderr


def test_a_manifest_with_no_namespace_takes_the_contexts_and_needs_only_a_role(cluster, kubeconfig):
    cluster.create(make.model("team/a", 1, 1))
    cluster.grant("reader", [])
    cluster.grant("reader", [("mlops.seldon.io", "*")], "team")
    config = json.loads(kubeconfig.read_text())
    kubeconfig.write_text(json.dumps(edit(config, {"contexts.0.context.namespace": "team"})))
    manifest = json.dumps(make.kube("mlops.seldon.io/v1alpha1", "Model", "a"))
    assert run("check", "--kubeconfig", kubeconfig, "-m-", input=manifest).returncode == 0


def test_wait_does_not_pass_on_a_frozen_pods_watch(cluster, relay, relayed):
    cluster.replay(
        [*gatekeeper_fleet(), *OPERATORS, make.constraint("NeedsLabel", "p", EVERYONE[:-1])]
    )

    def is_pods_watch(request):
        return request.is_watch and request.path.endswith("/pods")

    def silence():
        time.sleep(60)
        yield b""

    relay.intercept = lambda request: Forged(200, silence()) if is_pods_watch(request) else None
    command = [*COMMAND, "check", f"--kubeconfig={relayed}", "--wait=8s", "NeedsLabel/p"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=clean_environment()
    ) as gate:
        eventually(lambda: any(map(is_pods_watch, relay.requests)))
        time.sleep(2)
        cluster.create(make.gatekeeper_pod("webhook-new", "webhook"))
        cluster.set_status(make.constraint("NeedsLabel", "p", EVERYONE))
        assert "3 of 4 webhook replicas" in gate.communicate()[0]
    assert gate.returncode == 1


def test_fail_fast_stops_at_a_rejected_policy(cluster, kubeconfig):
    cluster.replay([*gatekeeper_fleet(), gk.entries(gk.HELD, errors=[{"message": "bad rego"}])])
    result = run("check", "--kubeconfig", kubeconfig, "--wait=4m", "--fail-fast", "NeedsLabel/p")
    assert result.returncode == 1
    assert "only an edit can mend NeedsLabel/p" in result.stderr


def test_it_says_why_a_named_object_was_not_read_and_reads_no_other_system(cluster, relay, relayed):
    cluster.replay([make.model("ml/a", 1, 1), make.instance("data/i")])
    cluster.grant("reader", [("mlops.seldon.io", "*")])

    def check(*arguments):
        return run("check", "--kubeconfig", relayed, *arguments)

    assert check("--wait=1m", "Model/a").returncode == 0
    assert not [each for each in relay.requests if "kudo" in each.path or "pods" in each.path]
    assert "Instance/i was not read: cannot read instances.kudo.dev" in check("Instance/i").stderr
    assert "Model/a does not exist in other" in check("Model/a", "-n", "other").stderr
    manifest = json.dumps(make.model("ml/a", 1, 1))
    elsewhere = run("check", "--kubeconfig", relayed, "-n", "other", "-m-", input=manifest)
    assert elsewhere.returncode == 0


def test_it_works_as_a_kubectl_plugin(cluster, kubeconfig):
    cluster.replay([make.model("ml/a", 1, 1), *OPERATORS])
    environment = clean_environment() | {"PATH": str(Path(sys.executable).parent)}
    for words in (["check", "Model/a"], ["Model/a"]):
        command = [program("kubectl"), "convergence", *words, "--kubeconfig", kubeconfig]
        printed = subprocess.check_output(command, env=environment, text=True)
        assert printed.endswith("1 of 1 object converged\n")


def test_a_named_deployment_reads_nothing_but_deployments(cluster, relay, relayed):
    dead = make.workload(
        "Deployment", "gatekeeper-system/audit", "gatekeeper.sh/operation=audit", 0, 0
    )
    cluster.replay([*gatekeeper_fleet(), dead, make.workload("Deployment", "shop/x")])
    result = run("check", "--kubeconfig", relayed, "Deployment/x")
    assert (result.returncode, result.stderr) == (0, "")
    lists = {each.path.rpartition("/")[2] for each in relay.requests if "limit" in each.query}
    assert lists == {"deployments"}
    assert "ControllerDown" in run("check", "--kubeconfig", relayed, "Deployment/audit").stdout


def test_systems_that_need_one_resource_share_its_watch(cluster, relay, relayed, serve):
    web = make.workload("Deployment", "ml/web")
    cluster.replay([make.model("ml/a", 1, 1), web])
    exporter = serve(relayed, "--kind=deployments.apps").ready()
    for label, systems in (("v2-controller-manager", ["custom", "seldon"]), (None, ["custom"])):
        cluster.request(
            "PATCH", cluster.path(web), {"metadata": {"labels": {"control-plane": label}}}
        )
        eventually(lambda s=systems: exporter.scrape().labels("state", "system", name="web") == s)
    watched = [each.path for each in relay.requests if each.is_watch]
    assert watched.count("/apis/apps/v1/deployments") == 1
    assert sum(path.endswith("/mutatingwebhookconfigurations") for path in watched) == 1

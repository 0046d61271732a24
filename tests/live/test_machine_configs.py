"""A gate on a declared machine config, on a real API server."""

import json

import pytest

from exporter.demo import objects as make
from tests.cli.test_machine_configs import CASES, SECRET, with_body
from tests.support import edit
from tools.rig.exporter import COMMAND, run
from tools.rig.process import Process, eventually
from tools.rig.recorded import write_recorded

FLAGS = ("--skip=controllers", "--skip=clusteroperators")


def test_a_wait_ends_when_every_node_has_it(cluster, kubeconfig, request, tmp_path):
    config = with_body(make.machine_config("50-chrony", "worker", 0))
    manifest = tmp_path / "config.json"
    manifest.write_text(json.dumps(edit(config, {"metadata": {"name": "50-chrony"}})))
    cluster.create(make.pool("worker", 2, 2, "old", "other"))
    cluster.create(config)
    command = [*COMMAND, "check", "--kubeconfig", kubeconfig, *FLAGS, "--wait=60s", "-m", manifest]
    gate = Process(command, tmp_path / "gate.log")
    request.addfinalizer(gate.stop)
    eventually(lambda: "NotRendered" in gate.log)

    rolling = make.pool("worker", 1, 2, "new", "50-chrony")
    cluster.request("PATCH", cluster.path(rolling), {"spec": rolling["spec"]})
    cluster.set_status(edit(rolling, {"status.observedGeneration": 2}))
    eventually(lambda: "1 of 2 nodes have it" in gate.log)
    assert gate.popen.poll() is None

    finished = make.pool("worker", 2, 2, "new", "50-chrony")
    cluster.set_status(edit(finished, {"status.observedGeneration": 2}))
    assert gate.popen.wait(20) == 0
    assert SECRET not in gate.log


@pytest.mark.parametrize(
    ("case", "name", "reason"),
    [
        ("render-culprit-named", "MachineConfig/50-disk", "RenderFailed"),
        ("kubelet-edit-rejected", "KubeletConfig/max-pods", "Rejected"),
        ("two-kubeletconfigs", "KubeletConfig/max-pods", "Overridden"),
    ],
)
def test_fail_fast_stops_and_a_dump_holds_no_setting(cluster, kubeconfig, case, name, reason):
    flags = ("--kubeconfig", kubeconfig, *FLAGS)
    with write_recorded(cluster, list(map(with_body, CASES[case].items))):
        result = run("check", *flags, "--wait=1h", "--fail-fast", name)
        saved = run("dump", *flags).stdout
    assert (result.returncode, reason in result.stdout) == (1, True)
    assert name.partition("/")[2] in saved
    assert [text for text in (SECRET, '"maxPods":400', '"debug"') if text in saved] == []


def test_a_gate_on_a_pool_needs_no_right_to_the_two_new_kinds(cluster, check):
    cluster.create(make.pool("worker", 2, 2, "new"))
    cluster.create(make.kubelet_config("pods", "worker"))
    older = ("machineconfigpools", "machineconfignodes", "machineconfigs", "machineconfigurations")
    cluster.grant("reader", [("*", each) for each in older])
    assert check(*FLAGS, "machineconfigpool/worker")[0] == 0
    code, _, answer = check(*FLAGS, "kubeletconfig/pods")
    assert (code, "403" in answer["problems"][0]["detail"]) == (1, True)

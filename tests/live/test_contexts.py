"""Several contexts in one check."""

import json
import time

import pytest

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.cli.test_errors import assert_refused
from tools.rig.process import free_port
from tools.rig.relay import Forged


@pytest.fixture
def fleet(cluster, relay, kubeconfig):
    """`east` and `west` are the one server, and `gone` is a port on which nothing listens."""
    config = json.loads(kubeconfig.read_text())
    (direct,) = config["clusters"]
    servers = {
        "east": cluster.server.url,
        "west": relay.url,
        "gone": f"https://127.0.0.1:{free_port()}",
    }
    config["clusters"] = [
        {"name": n, "cluster": direct["cluster"] | {"server": s}} for n, s in servers.items()
    ]
    config["contexts"] = [
        {"name": n, "context": {"cluster": n, "user": "rig", "namespace": n}} for n in servers
    ]
    kubeconfig.write_text(json.dumps(config))
    cluster.replay(
        [
            make.workload("Deployment", "east/web"),
            make.workload("Deployment", "west/web", available=0),
        ]
    )
    manifest = json.dumps(make.kube("apps/v1", "Deployment", "web"))
    return lambda *words: invoke("check", "--kubeconfig", kubeconfig, "-m-", *words, input=manifest)


def test_each_context_is_judged_in_its_own_namespace(fleet):
    result = fleet("--context=west", "--context=east")
    rows = [line.split()[:4] for line in result.stdout.splitlines() if "Deployment" in line]
    assert rows == [
        ["progressing", "west", "Deployment.apps", "west"],
        ["converged", "east", "Deployment.apps", "east"],
    ]
    assert (result.returncode, fleet("--context=east").returncode) == (1, 0)


@pytest.mark.parametrize("waiting", [(), ("--wait=3s",)])
def test_a_cluster_that_cannot_be_reached_fails_and_costs_no_other_its_rows(fleet, waiting):
    assert fleet("--context=east", "--context=gone", *waiting).returncode == 1
    answer = json.loads(fleet("--all-contexts", "-o=json", *waiting).stdout)
    assert sorted(each["context"] for each in answer["objects"]) == ["east", "west"]
    assert [(each["context"], each["reason"]) for each in answer["problems"]] == [
        ("gone", "NoAnswer")
    ]


def test_with_no_answer_from_any_there_is_none(fleet):
    assert_refused(
        fleet("--context=gone", "--context=misspelt"), "gone: cannot reach", "misspelt: "
    )


def test_request_timeout_ends_a_list_that_hangs(fleet, relay):
    def hang(request):
        return (
            Forged(200, iter(lambda: time.sleep(0.2) or b" ", None))
            if "limit" in request.query
            else None
        )

    relay.intercept = hang
    result = fleet("--context=west", "--request-timeout=1s")
    assert (result.returncode, "came too slowly" in result.stderr) == (1, True)

import json
import subprocess

import pytest

from tests.support import CHART
from tools.rig.exporter import run
from tools.rig.process import clean_environment
from tools.setup.programs import program


@pytest.fixture
def check(kubeconfig):
    """Runs the real command, and gives its exit code, each object's reason, and its whole JSON."""

    def checking(*arguments, config=kubeconfig, **details):
        source = () if "-f" in arguments else ("--kubeconfig", config)
        result = run("check", *source, "-o", "json", *arguments, **details)
        assert result.stdout, result.stderr
        answer = json.loads(result.stdout)
        return (
            result.returncode,
            {each["name"]: each["reason"] for each in answer["objects"]},
            answer,
        )

    return checking


@pytest.fixture
def admin(cluster, tmp_path):
    return cluster.server.kubeconfig(tmp_path / "admin", "admin")


@pytest.fixture
def kubectl(admin, tmp_path):
    def running(*words, input=None):
        command = [program("kubectl"), "--kubeconfig", admin, *words]
        environment = clean_environment() | {"HOME": str(tmp_path)}
        result = subprocess.run(
            command, input=input, capture_output=True, text=True, env=environment
        )
        assert not result.returncode, result.stderr
        return result.stdout

    return running


@pytest.fixture
def installed(cluster, admin, helm, start, tmp_path):
    """Installs the chart, and runs its container's command as its service account."""
    release = ("--kubeconfig", admin, "-n", "links")
    cluster.ensure_namespace("links")

    def install(**gatekeeper):
        values = {"systems": ["gatekeeper"], "fullnameOverride": "e", "gatekeeper": gatekeeper}
        helm("install", "e", CHART, *release, values=values)
        deployment = cluster.request("GET", "/apis/apps/v1/namespaces/links/deployments/e")
        own = cluster.server.kubeconfig(
            tmp_path / "own", {"token": cluster.token_for("links", "e")}
        )
        arguments = deployment["spec"]["template"]["spec"]["containers"][0]["args"]
        return start(*arguments, "--kubeconfig", own).ready(), own

    yield install
    helm("uninstall", "e", *release)

import json

import pytest

from tests.support import CHART
from tools.rig.exporter import run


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
def installed(cluster, helm, start, tmp_path):
    """Installs the chart, and runs its container's command as its service account."""
    admin = cluster.server.kubeconfig(tmp_path / "admin", "admin")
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

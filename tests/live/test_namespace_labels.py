"""A namespace's label stands in for one that an object lacks."""

import pytest

from exporter.demo import objects as make
from tests.support import edit
from tools.rig.process import eventually

PLAN = make.plan({"p": ["s"]}, 1)


@pytest.fixture
def label(cluster):
    own = edit(make.instance("teams/own", deploy=PLAN), {"metadata.labels": {"team": "search"}})
    cluster.replay([make.instance("teams/bare", deploy=PLAN), own])

    def set_label(team):
        cluster.request(
            "PATCH", "/api/v1/namespaces/teams", {"metadata": {"labels": {"team": team}}}
        )

    set_label("payments")
    return set_label


def teams(exporter):
    objects = exporter.get("/api/v1/objects").json()["objects"]
    return {each["name"]: each["labels"].get("team") for each in objects}


def test_an_objects_own_label_wins_and_the_namespaces_is_followed(kubeconfig, serve, label):
    exporter = serve(kubeconfig, "--system=kudo", "--object-label=team").ready()
    assert teams(exporter) == {"bare": "payments", "own": "search"}
    label("mobile")
    eventually(lambda: teams(exporter)["bare"] == "mobile")
    assert 'label_team="mobile"' in exporter.get("/metrics").text


def test_forbidden_namespaces_cost_no_object_its_verdict(cluster, kubeconfig, serve, label):
    groups = ("kudo.dev", "apps", "admissionregistration.k8s.io", "apiextensions.k8s.io")
    cluster.grant("reader", [(group, "*") for group in groups])
    exporter = serve(kubeconfig, "--system=kudo", "--object-label=team").ready()
    assert teams(exporter) == {"bare": None, "own": "search"}
    objects = exporter.get("/api/v1/objects").json()["objects"]
    assert "NotChecked" not in {each["reason"] for each in objects}

"""What `check -f` makes of a dump's index."""

import json

import pytest

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.support import dump_index, edit
from tools.setup import ROOT

MODEL = make.model("ml/a", 1, 1)
SELDON = dump_index("mlops.seldon.io", clusterUID="east")


def test_a_dump_in_the_first_format_still_opens():
    """`dump` wrote this file. Never write it again: add one for each new format."""
    result = invoke("check", "-f", ROOT / "tests/release/dump-v1.json", "-o", "json")
    found = {each["name"]: each["reason"] for each in json.loads(result.stdout)["objects"]}
    assert found == {
        "needslabel": "Enforced",
        "p": "MatchesNothing",
        "m": "WebhookUnregistered",
        "a": "Available",
        "gatekeeper": "Enforced",
    }
    (problem,) = json.loads(result.stdout)["problems"]
    assert (problem["reason"], problem["subject"]) == (
        "WatchDown",
        "syncsets.syncset.gatekeeper.sh",
    )


def test_a_dump_that_holds_only_what_verdicts_read_still_opens():
    """Release 0.3.0 wrote this file, from a cluster with these five faults."""
    file = ROOT / "tests/release/dump-0.3.0.json"
    objects = json.loads(invoke("check", "-f", file, "--object-label=team", "-ojson").stdout)[
        "objects"
    ]
    unwell = {each["name"]: each for each in objects if each["state"] != "converged"}
    assert {name: each["reason"] for name, each in unwell.items()} == {
        "p": "UnderEnforced",
        "r": "PhaseFailed",
        "b": "PolicyMissing",
        "ca": "NotReady",
        "web": "Issuing",
    }
    assert (unwell["web"]["cause"]["name"], unwell["r"]["labels"]) == ("ca", {"team": "storage"})
    assert len(objects) == 10


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ([SELDON], [dump_index("kudo.dev", clusterUID="west")], "dumps of different clusters"),
        ([SELDON], [SELDON | {"time": make.timestamp(60)}], "two dumps of the same kinds"),
        ([], [edit(MODEL, {"metadata.uid": "other"})], "with different UIDs"),
        ([], [SELDON | {"apiVersion": "convergence-exporter/v2"}], "only a later release"),
        ([], [SELDON | {"listed": 1}], "its DumpIndex cannot be read"),
    ],
)
def test_files_that_cannot_be_one_cluster_are_refused(saved, first, second, cause):
    files = saved([*first, MODEL], "one.json"), saved(second, "two.json")
    result = invoke("check", "-f", files[0], "-f", files[1])
    assert result.returncode == 2
    assert cause in result.stderr


def test_parts_of_one_cluster_are_joined(saved):
    kudo = [dump_index("kudo.dev", clusterUID="east"), make.instance("data/i")]
    result = invoke("check", "-f", saved([SELDON, MODEL], "a.json"), "-f", saved(kudo, "b.json"))
    assert result.stdout.endswith("1 of 2 objects converged; 1 progressing\n")


def test_the_probe_is_refused_for_a_dump(saved):
    result = invoke("check", "-f", saved([MODEL]), "--gatekeeper.probe=shop")
    assert (result.returncode, "needs a cluster" in result.stderr) == (2, True)


def test_a_dump_of_whole_objects_has_its_other_kinds_judged_unasked(saved):
    index = dump_index("mlops.seldon.io", "cert-manager.io/Certificate", server="127.0.0.1:1")
    file = saved([index, MODEL, make.certificate("shop/old", make.condition("Ready", False))])
    assert "Certificate.cert-manager.io" in invoke("check", "-f", file).stdout
    assert invoke("check", "-f", file, "--system=seldon").returncode == 0

"""The recordings and the reported cases, and their originals where ../shared is present."""

import json

import pytest

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.support import (
    RECORDINGS,
    REPORTED,
    SHARED,
    Scenario,
    assert_as_expected,
    load,
    recording,
    scrape,
)
from tools.setup import ROOT

# Gatekeeper's corrections overrule what these two expect.
CORRECTED = ("delete-and-exec", "lenient-actions")
ORIGINALS = [
    each
    for each in (*SHARED.glob("systems/gatekeeper/end-to-end/*/"), *SHARED.glob("cases/*/"))
    if each.name not in CORRECTED
]


@pytest.mark.parametrize(
    "case", [*RECORDINGS, *REPORTED, *map(Scenario, sorted(ORIGINALS))], ids=str
)
def test_case(case):
    expected = case.expected
    kinds = [f"--kind={each}" for each in expected.get("kinds", ())]
    result = invoke("check", "-f", case.file, "-o", "json", *kinds)
    objects = json.loads(result.stdout)["objects"]
    assert_as_expected(objects, expected["objects"])
    assert not {each["name"] for each in objects} & set(expected.get("absent", ()))
    unwell = any(
        "converged" not in (each.get("states") or [each["state"]]) and not each.get("superseded")
        for each in expected["objects"]
    )
    assert result.returncode == expected.get("exit", int(unwell or "stale_replicas" in expected))


def test_a_replica_with_a_deleted_constraint_is_named_but_fails_no_named_object():
    file = recording("deleted-still-denies").file
    result = invoke("check", "-f", file)
    assert result.stderr.splitlines()[-1].startswith(
        "problem: the Gatekeeper pod gatekeeper-controller-manager-1b still enforces the deleted "
        "ForbidsLabel/no-test"
    )
    assert result.stdout.endswith("converged; 1 other problem\n")
    assert invoke("check", "-f", file, "ForbidsLabel/no-debug").returncode == 0


@pytest.mark.parametrize(
    "case", [c for c in REPORTED if c.system == "kanister" and "observed" in c.expected], ids=str
)
def test_what_was_observed_of_kanisters_targets(case):
    observed, found = case.expected["observed"], scrape(case.load())
    for name, failing in observed.get("targetFailing", {}).items():
        assert found.value("kanister_target_failing", object_name=name) == failing
    for action, name in map(str.split, observed.get("targetsWithNoSuccess", ())):
        target = {"action": action, "object_name": name}
        assert found.value("kanister_target_failing", **target) == 1
        assert not found.select("kanister_target_last_success_timestamp_seconds", **target)
    if "exitWithManifest" in observed:
        manifests = json.dumps([each for each in case.items if each["kind"] == "ActionSet"])
        result = invoke("check", "-f", case.file, "-m-", input=manifests)
        assert (result.returncode, "applied again" in result.stderr) == (
            observed["exitWithManifest"],
            True,
        )


def test_a_good_action_stays_a_success_after_its_failed_set_is_superseded():
    items = Scenario(ROOT / "tests/cases/kanister-one-action-fails").items
    (failed,) = [each for each in items if each["kind"] == "ActionSet"]
    (action,) = [each for each in failed["spec"]["actions"] if each["object"]["name"] == "oc"]
    retry = make.action_set("kanister/retry", "oc", 2e9, 4)
    retry["spec"]["actions"], retry["status"]["actions"][0] = (
        [action],
        retry["status"]["actions"][0] | action,
    )
    store = load([*items, retry])
    assert [row.name for row in store.answer().rows if row.superseded] == [
        failed["metadata"]["name"]
    ]
    successes = scrape(store).labels(
        "kanister_target_last_success_timestamp_seconds", "object_name"
    )
    assert (successes, [v for _, v in scrape(store).select("kanister_target_failing")]) == (
        ["oa", "ob", "oc"],
        [0, 0, 0],
    )


@pytest.mark.parametrize(
    ("case", "name", "said"),
    [
        ("seldon-envoy-down", "Model/scorer", "no request to Model/scorer is answered"),
        ("seldon-scheduler-waits-for-a-server", "Model/scorer", "waiting for the Server extra"),
        ("kudo-webhook-absent", "Instance/app", "an edit of Instance/app runs no plan"),
    ],
)
def test_a_gate_on_an_object_that_looks_well_fails(case, name, said):
    result = invoke("check", "-f", ROOT / "tests/cases" / case / "cluster.json", name)
    assert (result.returncode, said in result.stdout + result.stderr) == (1, True)

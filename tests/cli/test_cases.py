"""The recordings and the reported cases, and their originals where ../shared is present."""

import json

import pytest

from tests.cli.in_process import invoke
from tests.support import RECORDINGS, REPORTED, SHARED, Scenario, assert_as_expected, recording

ORIGINALS = [*SHARED.glob("systems/gatekeeper/end-to-end/*/"), *SHARED.glob("cases/*/")]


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

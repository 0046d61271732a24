"""The recordings and the reported cases, and their originals where ../shared is present."""

import json

import pytest

from tests.cli.in_process import invoke
from tests.support import RECORDINGS, REPORTED, SHARED, Scenario, outline, recording

ORIGINALS = [*SHARED.glob("systems/gatekeeper/end-to-end/*/"), *SHARED.glob("cases/*/")]


@pytest.mark.parametrize(
    "case", [*RECORDINGS, *REPORTED, *map(Scenario, sorted(ORIGINALS))], ids=str
)
def test_case(case):
    result, expected = invoke("check", "-f", case.file, "-o", "json"), case.expected
    objects = json.loads(result.stdout)["objects"]
    found, wanted = outline(objects), outline(expected["objects"])
    assert {key: found.get(key) for key in wanted} == wanted
    assert not {name for _, _, name in found} & set(expected.get("absent", ()))
    reasons = {(each["kind"], each["name"]): each["reason"] for each in objects}
    stated = {(e["kind"], e["name"]): e["reason"] for e in expected["objects"] if "reason" in e}
    assert {key: reasons[key] for key in stated} == stated
    unwell = any(state != "converged" and not old for state, _, old in wanted.values())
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

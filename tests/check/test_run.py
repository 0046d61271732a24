"""`check` as a function, with no command line."""

import pytest

from exporter.check.errors import CheckError
from exporter.check.run import Request, run_check
from exporter.check.targets import Target
from exporter.live import Config
from tests.support import scenario

FILES = [str(scenario("seldon/one-of-two-serving").file)]


def test_it_fails_on_the_objects_that_the_scenario_expects():
    assessment = run_check(Config(), Request(files=FILES))
    objects = scenario("seldon/one-of-two-serving").expected["objects"]
    unwell = {each["name"] for each in objects if each["state"] != "converged"}
    assert (assessment.passed, {row.name for row in assessment.failing}) == (False, unwell)


def test_a_named_object_that_is_not_there_is_a_problem():
    assessment = run_check(Config(), Request([Target("Model", "absent")], files=FILES))
    assert [each.reason for each in assessment.answer.problems] == ["ObjectMissing"]


def test_nothing_to_judge_is_no_answer():
    with pytest.raises(CheckError, match="nothing to judge"):
        run_check(Config(systems=("kudo",)), Request(files=FILES))

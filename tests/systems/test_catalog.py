"""The catalog's rules over its own cases, and what rules are built from."""

from datetime import datetime

import pytest

from exporter.check.expectations import judge_cases
from exporter.demo import objects as make
from exporter.live import Config
from exporter.systems.custom import catalog
from exporter.systems.custom.rules.expressions import Expression
from exporter.systems.custom.rules.named_fields import named_fields
from exporter.systems.custom.rules.schedules import next_run
from tests.cli.in_process import invoke
from tests.support import dump_index, load, verdict_of


@pytest.mark.parametrize("file", catalog.rule_files(), ids=lambda file: file.name)
def test_an_operators_cases_hold_and_reach_each_of_its_verdicts(file):
    rules = catalog.rules_of_file(file)
    for rule in rules:
        rule.check()
    cases, _ = judge_cases(Config(), str(file).replace(".rules.", ".cases."))
    assert [each for each in cases if not each.holds] == []
    reached = {(each.subject.split()[0], *each.found.split()[:2]) for each in cases}
    rows = [(rule.kinds, row) for rule in rules for row in rule.entry.rows]
    decided = {  # Several rules may share a row.
        row
        for kinds, row in rows
        for kind, *verdict in reached
        if verdict == [row.state, row.reason] and (kind in kinds or not kinds)
    }
    # A file of cases holds Kyverno's webhook configurations, so the next test has that row.
    assert [row for _, row in rows if row not in decided and row.reason != "NotChecked"] == []


def test_a_kyverno_policy_is_not_well_by_its_own_word():
    rules = [{"match": {"any": [{"resources": {"kinds": ["Pod"]}}]}, "validate": {"deny": {}}}]
    status = {"conditions": [make.condition("Ready")]}
    policy = make.kube("kyverno.io/v1", "ClusterPolicy", "p", spec={"rules": rules}, status=status)
    assert verdict_of(load([policy]), "p").reason == "NotChecked"
    no_hooks = dump_index("kyverno.io", "admissionregistration.k8s.io")
    assert verdict_of(load([policy, no_hooks]), "p").reason == "WebhookUnreachable"


def test_there_are_twenty_two_operators_of_which_eight_were_run():
    operators = [catalog.rules_of_file(file)[-1].entry.operator for file in catalog.rule_files()]
    assert (len(operators), sum(each.run for each in operators)) == (22, 8)


@pytest.mark.thorough
def test_rules_test_runs_the_catalog_when_it_is_given_no_file():
    total = sum(file.read_text().count("expect:") for file in catalog.case_files())
    assert invoke("rules", "test").stdout == f"{total} of {total} cases as expected\n"


# 2026-03-04 is a Wednesday.
@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("0 2 * * *", "03-05T02:00"),
        ("@hourly", "03-04T11:00"),
        ("@weekly", "03-08T00:00"),
        ("@every 1h30m", "03-04T12:00"),
        ("CRON_TZ=Asia/Tokyo 0 21 * * *", "03-04T12:00"),
        ("0 0 ? * FRI", "03-06T00:00"),
        # In Go either day field is enough once both are limited, and a step limits one.
        ("0 0 */10 * 5", "03-06T00:00"),
    ],
)
def test_schedules_as_velero_reads_them(schedule, expected):
    def moment(text):
        return int(datetime.fromisoformat(f"2026-{text}Z").timestamp())

    assert next_run(schedule, moment("03-04T10:30")) == moment(expected)


@pytest.mark.parametrize("schedule", ["", "* * * * * *", "0 0 30 2 *", "TZ=Nowhere/Land @daily"])
def test_a_schedule_that_cannot_be_followed_is_named(schedule):
    with pytest.raises(ValueError, match="cannot be followed"):
        next_run(schedule, 1_000_000)


@pytest.mark.parametrize(
    ("expression", "paths"),
    [
        ("status.phase == 'spec.password'", ["status.phase"]),
        (
            "metadata.labels['app'] + spec[?\"x\"].y.orValue('')",
            ["metadata.labels.app", "spec.x.y"],
        ),
        ("status.items.all(i, i.ok) // spec", ["status.items.ok"]),
        ("status.list[0].phase == spec[status.key]", ["spec", "status.key", "status.list.phase"]),
    ],
)
def test_only_the_fields_that_a_rule_names_are_kept(expression, paths):
    found = named_fields({}, [Expression("test", expression, {}).tree])
    assert sorted(".".join(path) for path in found) == paths

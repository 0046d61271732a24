"""The format of rules, and the commands for their authors."""

import json

import pytest
import yaml

from exporter.demo import objects as make
from exporter.demo.objects import condition
from tests.cli.in_process import invoke
from tests.cli.test_errors import assert_refused
from tests.support import dump_index, edit
from tests.tables.custom import database

FOR_DATABASES = {"apiVersion": "example.com/v1", "kind": "Database"}
ROWS = [
    {"state": "failed", "reason": "Broken", "when": "status.phase == 'Broken'", "says": "it broke"},
    {"state": "converged", "reason": "Online", "when": "status.onlineShards == spec.shards"},
]


@pytest.fixture
def judge(saved):
    def judging(items, *rules):
        files = ("-f", saved(items), "--rules", saved(json.dumps(rules), "rules.json"))
        result = invoke("check", "-o=json", *files)
        assert result.stdout, result.stderr
        return {each["name"]: each for each in json.loads(result.stdout)["objects"]}

    return judging


def named(name, item):
    return edit(item, {"metadata.name": name})


def test_rows_give_their_own_reason_and_words(judge):
    items = [database(), named("bad", database("Broken")), named("slow", database(onlineShards=1))]
    rule = {"rows": ROWS, "message": "status.note", "progress": "share(status.onlineShards, 4)"}
    found = judge(items, FOR_DATABASES | rule)
    assert {name: (row["reason"], row["progress"]) for name, row in found.items()} == {
        "db": ("Online", 1),
        "bad": ("Broken", 1),
        "slow": ("Reconciling", 0.25),
    }
    assert found["bad"]["detail"] == "it broke: as noted"


def test_a_rule_with_no_kind_covers_its_group_but_for_a_kind_that_has_its_own(judge):
    queue = make.kube("example.com/v1", "Queue", "shop/q", status={"phase": "Online"})
    other = make.kube("other.example.com/v1", "Queue", "shop/far", status={"phase": "Online"})
    group = {"apiVersion": "example.com/v1", "current": "status.phase == 'Online'"}
    found = judge([queue, other, database()], group, FOR_DATABASES | {"rows": ROWS})
    assert {name: row["reason"] for name, row in found.items()} == {"q": "Ready", "db": "Online"}


def test_a_users_rule_replaces_the_catalogs(judge):
    issuer = make.kube(
        "cert-manager.io/v1", "Issuer", "a/ca", status={"conditions": [condition("Ready", False)]}
    )
    own = {"apiVersion": "cert-manager.io/v1", "kind": "Issuer", "current": "isFalse('Ready')"}
    assert judge([issuer], FOR_DATABASES | {"static": True})["ca"]["state"] == "failed"
    assert judge([issuer], own)["ca"]["state"] == "converged"


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("sets.contains([1, 2, 'a'], ['a', 1.0])", True),
        ("sets.contains([1], [true])", False),
        ("sets.equivalent([1, 1, 2], [2, 1])", True),
        ("sets.intersects([{'a': 1}], [{'a': 1}, 2])", True),
        ("sets.intersects([], [])", False),
        ("passed(seconds('1970-01-01T00:16:39Z'))", True),
        ("passed(seconds('1970-01-01T00:16:41Z'))", False),
        ("passed(seconds(''))", False),
        ("seconds('1h30m') == 5400", True),
    ],
)
def test_functions(judge, test, holds):
    items = [dump_index(time=make.timestamp(1000)), database()]
    found = judge(items, FOR_DATABASES | {"current": test})
    assert found["db"]["reason"] == ("Ready" if holds else "Reconciling")


@pytest.mark.parametrize(
    ("switch", "reason"),
    [
        ({}, "StatusStale"),
        ({"checkGeneration": False}, "Online"),
        ({"suspended": "status.note == 'as noted'"}, "Paused"),
        ({"static": True, "rows": []}, "Exists"),
    ],
)
def test_what_comes_before_the_rows(judge, switch, reason):
    old = edit(database(observedGeneration=1), {"metadata.generation": 2})
    assert judge([old], FOR_DATABASES | {"rows": ROWS} | switch)["db"]["reason"] == reason


def test_a_rule_reads_the_facts_of_what_it_needs_and_folds_under_it(judge):
    def client(name, wanted):
        return make.kube("example.com/v1", "Client", f"shop/{name}", spec={"database": wanted})

    where = "'Database', metadata.namespace, spec.database"
    rows = [
        {"state": "failed", "reason": "Missing", "when": f"missing({where})"},
        {"state": "degraded", "reason": "CutOff", "when": f"get({where}).phase != 'Online'"},
        {"state": "converged", "reason": "Connected"},
    ]
    items = [dump_index("example.com"), database(), named("bad", database("Broken"))]
    found = judge(
        [*items, client("a", "db"), client("b", "bad"), client("c", "gone")],
        FOR_DATABASES | {"rows": ROWS, "facts": {"phase": "status.phase"}},
        {"apiVersion": "example.com/v1", "kind": "Client", "rows": rows, "needs": f"ref({where})"},
    )
    assert [(found[n]["reason"], (found[n]["cause"] or {}).get("name")) for n in "abc"] == [
        ("Connected", None),
        ("CutOff", "bad"),
        ("Missing", None),
    ]


@pytest.mark.parametrize(
    ("test", "limit"),
    [
        ("status.list.all(a, status.list.all(b, a + b >= 0))", "10,000 steps"),
        ("status.note.replace('', status.note).size() > 0", "128 MiB"),
    ],
)
def test_a_dear_rule_costs_only_the_object_on_which_it_is_dear(judge, test, limit):
    large = named("large", database(list=list(range(200)), note="x" * 50_000))
    found = judge([database(list=[1]), large], FOR_DATABASES | {"current": test})
    assert (found["db"]["reason"], found["large"]["reason"]) == ("Ready", "RuleError")
    assert f"the limit of {limit}" in found["large"]["detail"]


def test_a_rule_that_doubles_its_text_is_refused_at_the_start(saved):
    variables = {"v0": "'text'"} | {f"v{n + 1}": f"v{n} + v{n}" for n in range(30)}
    rule = FOR_DATABASES | {"variables": variables, "current": "v30 != ''"}
    file = saved(json.dumps([rule]), "rules.json")
    assert_refused(invoke("serve", "--rules", file), "Database", "128 MiB")


def test_rules_test_names_each_case_that_does_not_hold(saved):
    rules = ("--rules", saved(json.dumps([FOR_DATABASES | {"rows": ROWS}]), "rules.json"))
    right = database() | {"expect": "converged"}
    wrong = named("bad", database("Broken")) | {"expect": "failed Stalled"}

    def run(*cases):
        return invoke("rules", "test", *rules, saved(yaml.safe_dump_all(cases), "cases.yaml"))

    assert (run(right).returncode, run(right).stdout) == (0, "1 of 1 case as expected\n")
    result = run(right, wrong)
    assert result.returncode == 1
    assert "Database shop/bad: expected failed Stalled, but got failed Broken" in result.stdout
    assert_refused(run(database()), "nothing is tested")
    assert_refused(run(database() | {"expect": "fine"}), "`expect` must begin with")


def test_rules_explain_shows_the_deciding_row_and_what_it_saw(saved):
    rules = saved(json.dumps([FOR_DATABASES | {"rows": ROWS}]), "rules.json")
    arguments = ("rules", "explain", "--rules", rules, "-f", saved([database(secret="hunter2")]))
    printed = invoke(*arguments, "Database/db", env={"COLUMNS": "200"}).stdout
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert "rows[0].when false failed Broken status.phase == 'Broken'" in lines
    assert "rows[1].when decides converged Online status.onlineShards == spec.shards" in lines
    assert "status.onlineShards 4" in lines
    assert "hunter2" not in printed
    assert_refused(invoke(*arguments, "Database/other"), "other")

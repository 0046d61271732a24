"""--kind and --rules, on saved files."""

import codecs
import json
import os
import subprocess
import sys

import pytest
import yaml

from exporter.demo import objects as make
from exporter.model import limits
from tests.cli.in_process import invoke
from tests.cli.test_errors import assert_refused
from tests.support import edit, ignoring
from tests.tables import custom, seldon

RULE = "- {apiVersion: example.com/v1, kind: Database, current: \"status.phase == 'Online'\"}\n"
EXPIRED = custom.having(make.condition("Ready", False), path="shop/old")


def judged(*arguments):
    result = invoke("check", "-o", "json", *arguments)
    answer = json.loads(result.stdout)
    return {(each["kind"], each["name"]): each["reason"] for each in answer["objects"]}, answer


def test_a_kind_outside_the_catalog_must_be_asked_for_and_imports_no_cel(saved):
    file = saved([seldon.WELL, EXPIRED])
    assert invoke("check", "-f", file).returncode == 0
    script = (
        "import sys; from exporter import cli;"
        f"code = cli.run(['check', '-f', {str(file)!r}, '--kind=queues.example.com']);"
        "print(code, 'cel_expr_python' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.endswith("1 False\n")


def test_a_wildcard_takes_groups_under_it_but_no_kind_without_a_status_or_of_a_system(saved):
    ready = {"status": {"conditions": [make.condition("Ready")]}}
    file = saved(
        [
            make.kube("seldon.io/v1", "Top", "a", None, **ready),
            make.kube("x.seldon.io/v1", "Under", "b", None, **ready),
            make.kube("notseldon.io/v1", "Beside", "c", None, **ready),
            make.kube("x.seldon.io/v1", "Settings", "d", spec={}),
            seldon.WELL,
        ]
    )
    kinds = {kind for kind, _ in judged("-f", file, "--kind=*.seldon.io")[0]}
    assert kinds == {"Top.seldon.io", "Under.x.seldon.io", "Model"}


def test_a_kind_that_is_not_there_fails_and_suggests_the_nearest(saved):
    file = saved([seldon.WELL, EXPIRED])
    result = invoke("check", "-f", file, "--kind=queus.example.com")
    assert result.returncode == 1
    assert "no kind queus.example.com; did you mean queue" in result.stderr


def test_namespace_ignore_and_since_work_as_for_the_others(saved):
    when = "2026-01-02T03:04:05Z"
    issuer = make.kube("example.com/v1", "Broker", "ca", status=custom.READY["status"])
    elsewhere = edit(EXPIRED, {"metadata.namespace": "other", "metadata.name": "far"})
    old = ignoring(edit(EXPIRED, {"status.conditions.0.lastTransitionTime": when}))
    arguments = ("-f", saved([old, elsewhere, issuer]), "--kind=*.example.com", "-n", "shop")
    found, answer = judged(*arguments)
    assert {name for _, name in found} == {"old", "ca"}
    assert answer["objects"][0]["since"] == when
    assert invoke("check", *arguments).returncode == 0


def test_yaml_gives_a_rule_the_numbers_that_json_does(saved):
    items = [custom.database(onlineShards=2, note="10")]
    file_of_rules = f"--rules={custom.BY_RULE[custom.RULES][0]}"
    as_yaml = judged("-f", saved(yaml.safe_dump_all(items), "a.yaml"), file_of_rules)
    assert as_yaml == judged("-f", saved(items), file_of_rules)
    assert list(as_yaml[0].values()) == ["Degraded"]


def test_a_rule_that_fails_costs_only_its_object(saved):
    bad = edit(custom.database(), {"metadata.name": "bad", "status": {"other": 2**70}})
    found, _ = judged("-f", saved([custom.database(), bad]), "--rules", saved(RULE, "rules.yaml"))
    assert {name: reason for (_, name), reason in found.items()} == {
        "db": "Ready",
        "bad": "RuleError",
    }


@pytest.mark.parametrize(
    "content",
    [
        RULE.replace("\n", "\r\n"),
        codecs.BOM_UTF8 + RULE.encode(),
        RULE.encode("utf-16"),
        f"---\n# Ours\nhealthCheckExprs:\n  {RULE}---\n",
        json.dumps(yaml.safe_load(RULE)),
    ],
    ids=["CRLF", "mark", "UTF-16", "under its key", "JSON"],
)
def test_rules_as_people_save_them(saved, content):
    file_of_rules = saved(content, "rules.yaml")
    assert (
        invoke("check", "-f", saved([custom.database()]), "--rules", file_of_rules).returncode == 0
    )


BAD_RULES = {
    "syntax": (RULE.replace("'Online'", ""), "Database: current: 1:17: Syntax error"),
    "unknown key": (RULE.replace("}", ", faild: 'true'}"), "Database: unknown key `faild`"),
    "two rules": (RULE + RULE.replace("/v1", "/v2"), "a rule for Database.example.com already"),
    "two spellings": (
        RULE + RULE.replace("Database", "databases"),
        "a rule for Database.example.com already",
    ),
    "no current": (
        "- {apiVersion: a.io/v1, kind: A}",
        "A: it needs `current`, `rows` or `static`",
    ),
    "no such function": (
        RULE.replace("status.phase", "isReady(1)"),
        "Database: current: 1:8: no function isReady",
    ),
    "a reason that is no word": (
        "- {apiVersion: a.io/v1, kind: A, rows: [{state: failed, reason: 'not so'}]}",
        "rows[0].reason",
    ),
    "a row's syntax": (
        "- {apiVersion: a.io/v1, kind: A, rows: [{state: failed, reason: A, when: 'a =='}]}",
        "A: rows[0].when: 1:5: Syntax error",
    ),
    "no dash": ("- kind: A\n  kind: B\n", "line 1 has kind twice"),
    "not YAML": ("- a: [}\n", "not valid YAML at line 1"),
    "no list": ("current: x", "must be a list of rules"),
    "empty": ("", "holds no rule"),
    "large": (" " * (limits.RULES_BYTES + 1), "limit of 1 MiB"),
}


@pytest.mark.parametrize("name", BAD_RULES)
def test_a_bad_rules_file_gives_one_line(saved, name):
    content, cause = BAD_RULES[name]
    file_of_rules = saved(content, "rules.yaml")
    assert_refused(invoke("serve", "--rules", file_of_rules), file_of_rules, cause)


def test_a_rule_cannot_read_secrets(saved):
    file_of_rules = saved("- {apiVersion: v1, kind: Secret, current: 'true'}", "rules.yaml")
    assert_refused(invoke("serve", "--rules", file_of_rules), "Secrets are refused")


def test_rules_from_a_pipe_serve_a_check_of_manifests(saved):
    reading, writing = os.pipe()
    os.write(writing, RULE.encode())
    os.close(writing)
    file = saved([custom.database()])
    result = invoke("check", "-f", file, "-m", file, f"--rules=/dev/fd/{reading}")
    os.close(reading)
    assert (result.returncode, result.stdout.splitlines()[1].split()[-1]) == (0, "Ready")


@pytest.mark.parametrize("spelling", ["database", "databases", "DATABASE"])
def test_a_rules_kind_is_spelled_as_for_kubectl(saved, spelling):
    rule = saved(RULE.replace("Database", spelling), "rules.yaml")
    found, _ = judged("-f", saved([custom.database("Broken")]), "--rules", rule)
    assert found == {("Database.example.com", "db"): "Reconciling"}


def test_a_file_from_kubectl_may_lack_a_rules_kind_but_not_misspell_it(saved):
    file = saved([seldon.WELL, custom.database()])
    for kind, code in (("Queue", 0), ("Databse", 1)):
        result = invoke("check", "-f", file, "--rules", saved(RULE.replace("Database", kind), "r"))
        assert (result.returncode, f"no kind {kind}.example.com" in result.stderr) == (code, True)

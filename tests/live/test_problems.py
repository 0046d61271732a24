"""A problem of no object is the same in the exit code, the JSON, the page and the scrape."""

import json
import time

import pytest

from exporter.demo import objects as make
from tests.support import edit
from tests.tables import controllers, custom
from tools.rig.crds import crd
from tools.rig.etcd import write_to_etcd
from tools.rig.exporter import run

OPERATOR = make.workload("Deployment", "k/operator", "app=kanister-operator")
RULE = {"apiVersion": "example.com/v1", "kind": "Database", "current": "status.phase == 'Online'"}


@pytest.fixture
def assert_problem(check, serve, kubeconfig):
    def asserting(reason, *flags):
        code, _, answer = check(*flags)
        assert (code, [each["reason"] for each in answer["problems"]]) == (1, [reason])
        assert {each["state"] for each in answer["objects"]} == {"converged"}
        exporter = serve(kubeconfig, *flags).ready()
        assert exporter.get("/api/v1/objects").json()["problems"] == answer["problems"]
        assert exporter.scrape().labels("problem", "reason") == [reason]
        page = exporter.get("/").text
        assert (reason in page, "All is well" in page) == (True, False)
        saved = run("dump", "--kubeconfig", kubeconfig, *flags).stdout
        assert check("-f", "-", input=saved)[2]["problems"] == answer["problems"]
        return answer["problems"][0]["detail"]

    return asserting


@pytest.fixture
def rules(tmp_path):
    def writing(**changes):
        (tmp_path / "rules.yaml").write_text(json.dumps([RULE | changes]))
        return f"--rules={tmp_path / 'rules.yaml'}"

    return writing


@pytest.fixture
def kinds(cluster):
    made = [crd("example.com", "v1", "Database", namespaced=True)]
    made += [
        crd("vault.example", "v1", k, namespaced=True, subresource=False)
        for k in ("Backup", "Note")
    ]
    cluster.install(made)
    yield
    cluster.uninstall(made)


def failed_backup(**status):
    return make.kube(
        "vault.example/v1", "Backup", "vault/nightly", status={"phase": "Failed", **status}
    )


def test_an_operator_that_was_deleted(cluster, assert_problem, check):
    cluster.create(controllers.INSTANCE)
    detail = assert_problem("ControllerMissing")
    assert "--kudo.controller-selector" in detail and "--skip controllers" in detail
    assert (check("Instance/i")[0], check("--skip=controllers")[0]) == (1, 0)


def test_a_kind_that_is_misspelt_or_not_served(cluster, kinds, assert_problem, rules):
    cluster.replay([controllers.INSTANCE, controllers.manager(1)])
    detail = assert_problem("KindNotServed", "--kind=databses.example.com")
    assert "did you mean databases.example.com?" in detail
    assert_problem("KindNotServed", rules(kind="Queue"))
    assert_problem("KindNotServed", "--kind=*.valero.io")


def test_a_backup_that_is_overdue(cluster, assert_problem):
    """The API server sets creation times itself, so the old run is written straight into etcd."""
    run_today = cluster.create(make.action_set("k/today", "db", 0, 4))
    cluster.create(OPERATOR)
    cluster.delete(run_today)
    del run_today["metadata"]["resourceVersion"]
    began = make.timestamp(time.time() - 13 * 86400)
    write_to_etcd(cluster, [edit(run_today, {"metadata.creationTimestamp": began})])
    assert "backup of statefulset shop/db is overdue" in assert_problem("BackupOverdue")


@pytest.mark.parametrize("spelling", ["database", "databases"])
def test_a_rule_is_used_however_its_kind_is_spelled(cluster, kinds, check, rules, spelling):
    ready = {"conditions": [make.condition("Ready")]}
    cluster.create(custom.database("Broken", **ready))
    assert check(rules(kind=spelling))[:2] == (1, {"db": "Reconciling"})


def test_a_dump_records_its_kinds_and_rules(cluster, kinds, check, rules, kubeconfig):
    backup = failed_backup(conditions=[make.condition("Ready", False)])
    cluster.replay(
        [custom.database("Broken"), backup, controllers.INSTANCE, controllers.manager(1)]
    )
    flags = ("--kind=backups.vault.example", rules())
    saved = run("dump", "--kubeconfig", kubeconfig, *flags).stdout
    assert check("-f", "-", input=saved) == check(*flags) == check("-f", "-", *flags, input=saved)
    other = run("check", "-f", "-", rules(current="!has(status.note)"), input=saved)
    assert (other.returncode, "the dump lacks fields" in other.stderr) == (2, True)
    unsaved = check("-f", "-", "--kind=notes.vault.example", input=saved)[2]["problems"]
    assert [each["reason"] for each in unsaved] == ["KindNotServed"]


def test_a_wildcard_takes_a_kind_whose_status_is_no_subresource(cluster, kinds, check):
    new = make.kube("vault.example/v1", "Backup", "vault/new")
    note = make.kube("vault.example/v1", "Note", "vault/note", spec={})
    cluster.replay([failed_backup(), new, note])
    code, reasons, answer = check("--kind=*.vault.example")
    assert (code, reasons) == (1, {"nightly": "Degraded", "new": "NoStatus"})
    assert any(
        "none of the notes.vault.example has a status" in each for each in answer["warnings"]
    )

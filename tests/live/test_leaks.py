"""Secrets that objects hold reach no output, and the page reaches nobody who was not let in."""

import json
import re

import pytest

from exporter.demo import objects as make
from tests.support import edit
from tests.tables import controllers, custom
from tests.tables import gatekeeper as gk
from tools.rig.crds import crd
from tools.rig.exporter import run
from tools.rig.process import eventually

SECRET = "hunter2"
ERROR = f'Get "https://me:{SECRET}@store.example/a?sig={SECRET}": refused'
NOTED = {"metadata.annotations": {"note": SECRET}}
RULE = {"apiVersion": "example.com/v1", "kind": "Database", "message": "status.note"}
RULE["current"] = "status.onlineShards == spec.shards"


@pytest.fixture
def flags(cluster, tmp_path):
    kinds = [crd("example.com", "v1", kind, namespaced=True) for kind in ("Database", "Queue")]
    cluster.install(kinds)
    (tmp_path / "rules.yaml").write_text(json.dumps([RULE]))
    yield ("--kind=queues.example.com", f"--rules={tmp_path / 'rules.yaml'}")
    cluster.uninstall(kinds)


def backup(name, password, error=""):
    outputs = {"phases.0.output": {"key": SECRET}, "artifacts": {"a": {"keyValue": {"k": SECRET}}}}
    changes = {f"status.actions.0.{path}": value for path, value in outputs.items()}
    changes["spec.actions.0.options"] = {"password": password}
    changes["spec.actions.0.artifacts"] = {"from": {"keyValue": {"k": SECRET}}}
    return edit(make.action_set(f"k/{name}", "db", ord(name), 1 if error else 4, error), changes)


def test_a_dump_holds_only_what_verdicts_read_and_gives_the_same_ones(
    cluster, flags, check, kubeconfig
):
    pod = {gk.ARGS: ["--operation=webhook", "--token", SECRET, f"--key={SECRET}"]}
    pod["spec.containers.0.env"] = [{"name": "TOKEN", "value": SECRET}]
    container = {"args": [SECRET], "env": [{"name": "TOKEN", "value": SECRET}]}
    manager = {f"spec.template.spec.containers.0.{key}": value for key, value in container.items()}
    items = [
        *(edit(each, pod) for each in gk.PODS),
        *(*gk.HOOKS, gk.TEMPLATE, edit(gk.HELD, {"spec.parameters": {"key": SECRET}})),
        edit(gk.MUTATOR, {"spec.parameters.assign.value": SECRET}),
        edit(controllers.manager(1), manager),
        edit(controllers.INSTANCE, {"spec.parameters": {"PASSWORD": SECRET}}),
        edit(make.model("ml/m1", 1, 1), {"spec.storageUri": f"s3://{SECRET}/model"}),
        *(backup("a", SECRET, "full"), backup("b", f"{SECRET}!", "full"), backup("c", SECRET)),
        edit(custom.READY, {"spec.password": SECRET, "status.token": SECRET}),
        edit(custom.database(onlineShards=1), {"spec.password": SECRET, "status.token": SECRET}),
    ]
    cluster.replay(edit(item, NOTED | {"metadata.labels.team": "a"}) for item in items)
    saved = run("dump", "--kubeconfig", kubeconfig, *flags).stdout
    assert SECRET not in saved
    for choice in ((), ("-l", "team=a"), ("--object-label=team",)):
        assert check("-f", "-", *choice, input=saved) == check(*flags, *choice)
    superseded = {
        each["name"] for each in check("-f", "-", input=saved)[2]["objects"] if each["superseded"]
    }
    assert superseded == {"a"}
    again = run("dump", "--kubeconfig", kubeconfig, "--system=kanister").stdout
    digests = [set(re.findall(r'"password":"(\w+)"', text)) for text in (saved, again)]
    assert len(digests[0] | digests[1]) == 4  # Two passwords, and each dump has its own salt.


def test_no_output_has_the_user_the_password_or_the_query_of_a_url(
    cluster, flags, kubeconfig, serve
):
    cluster.replay(gk.FLEET)
    exporter = serve(kubeconfig, *flags).ready()
    exporter.scrape()
    plan = edit(make.plan({"p": ["s"]}, 0, "FATAL_ERROR"), {"phases.0.steps.0.message": ERROR})
    failing = [
        gk.entries(gk.HELD, errors=[{"message": ERROR}]),
        make.model("ml/m", 0, 1, "ModelFailed", ERROR),
        make.instance("data/i", deploy=plan),
        make.action_set("k/r", "db", 0, 1, ERROR),
        make.node(
            "n",
            "old",
            "new",
            make.condition("Updated", False),
            make.condition("Drained", "Unknown", "", f"Error: {ERROR}"),
        ),
        custom.having(make.condition("Ready", False, "Failed", ERROR)),
        custom.database(onlineShards=1, note=ERROR),
    ]
    cluster.replay(failing)
    eventually(lambda: exporter.log.count("https://store.example/a") == len(failing))
    objects = exporter.get("/api/v1/objects").json()["objects"]
    paths = [f"/objects/{each['system']}/{each['kind']}/{each['name']}" for each in objects]
    outputs = [exporter.get(path).text for path in ("/", "/api/v1/objects", "/metrics", *paths)]
    for command in (["check"], ["check", "Instance/i"], ["dump"]):
        result = run(*command, "--kubeconfig", kubeconfig, *flags)
        assert "https://store.example/a" in result.stdout
        outputs += [result.stdout, result.stderr]
    assert [text for text in (*outputs, exporter.log) if SECRET in text] == []


def test_a_rebound_name_gets_the_metrics_alone_unless_the_page_is_public(
    cluster, kubeconfig, serve
):
    cluster.replay([*gk.FLEET, gk.SHORT])
    rebound = {"headers": {"Host": "rebound.example:10074"}}
    private, public = serve(kubeconfig).ready(), serve(kubeconfig, "--web.public-page").ready()
    for path in ("/", "/api/v1/objects", "/objects/gatekeeper/NeedsLabel/p"):
        refusal = private.get(path, **rebound)
        assert (refusal.status_code, "--web.public-page" in refusal.text) == (403, True)
        assert "UnderEnforced" in private.get(path).text
        assert "UnderEnforced" in public.get(path, **rebound).text
    assert all(private.get(path, **rebound).ok for path in ("/metrics", "/healthz", "/readyz"))

"""Each suggested command, with the real kubectl on a real API server."""

import html
import json
import re
import shlex

import pytest

from exporter.demo import objects as make
from exporter.model.shapes import IGNORE_ANNOTATION
from tests.support import EVERYONE, edit, gatekeeper_fleet, load
from tests.tables import TABLES, controllers, seldon
from tests.web.kubectl import kubectl
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.crds import ALL_CRDS, crd, crds_of
from tools.rig.process import eventually, free_port
from tools.rig.recorded import write_recorded

BLUEPRINTS = crd("cr.kanister.io", "v1alpha1", "Blueprint", namespaced=True)


def commands_for(store, name):
    row = next(row for row in store.answer().rows if row.name == name)
    return [each for each in store.explain(row).commands if each.words[1] != "kudo"]  # a plugin


def form_of(command):
    verb, what, *rest = *command.words[1:], ""
    flags = [word.partition("=")[0] for word in rest if word.startswith("-")]
    return verb, "" if verb == "logs" else what.partition("/")[0], *flags


def name_of(item):
    return item.get("metadata", {}).get("name")


def pod_of(workload):
    template, namespace = workload["spec"]["template"], workload["metadata"]["namespace"]
    return make.kube(
        "v1", "Pod", f"{namespace}/its-pod", template["metadata"], spec=template["spec"]
    )


def can_be_recorded(case):
    """The other core kinds get the same commands, and etcd has keys of other forms for them."""
    groups = {each["apiVersion"].rpartition("/")[0] for each in case.items}
    return not groups & {
        "batch",
        "autoscaling",
        "policy",
        *(f"{g}.k8s.io" for g in ("networking", "apiextensions", "apiregistration")),
    }


def named_by(command, items):
    """What a command names that no verdict reads, and so no table holds."""
    words = command.words
    if words[1:3] == ("get", "node"):
        return [make.kube("v1", "Node", words[3])]
    if words[1] == "logs" and "/" in words[2]:
        return [
            pod_of(each)
            for each in items
            if words[2].endswith(f"/{name_of(each)}") and "selector" in each.get("spec", {})
        ][:1]
    if words[2:] and words[2].startswith("blueprints."):
        path = f"{words[-1]}/{words[2].partition('/')[2]}"
        return [make.kube("cr.kanister.io/v1alpha1", "Blueprint", path)]
    return []


@pytest.fixture(scope="module")
def own_cluster(tmp_path_factory):
    """The cases leave kinds behind, and take their Namespaces with them."""
    with ApiServer(tmp_path_factory.mktemp("commands")) as server:
        cluster = Cluster(server)
        cluster.install([*ALL_CRDS, BLUEPRINTS])
        yield cluster


@pytest.mark.programs
@pytest.mark.parametrize("system", TABLES)
def test_every_form_of_command_runs_on_the_objects_that_it_is_about(own_cluster, tmp_path, system):
    cluster, tried, failures = own_cluster, set(), []
    for case in (
        each for each in TABLES[system] if each.state != "unknown" and can_be_recorded(each)
    ):
        new = {form_of(c): c for c in commands_for(case.load(), case.name)}
        new = [command for form, command in new.items() if form not in tried]
        if not new:
            continue
        tried.update(map(form_of, new))
        items = [*case.items, *(item for command in new for item in named_by(command, case.items))]
        cluster.install(crds_of(items))
        for item in items:
            cluster.ensure_namespace(item.get("metadata", {}).get("namespace", ""))
        with write_recorded(cluster, items):
            for command in new:
                result = kubectl(cluster, tmp_path, command.words)
                failures += [(command.line, result.stderr)] * bool(result.returncode)
    assert tried
    assert failures == []


def suggested(exporter, path, verb):
    page = exporter.get(f"/objects/{path}").text
    lines = map(html.unescape, re.findall("<code>(.*?)</code>", page))
    return [shlex.split(line) for line in lines if line.startswith(f"kubectl {verb}")]


def test_a_second_acceptance_keeps_both_reasons_and_goes_to_the_cluster_that_was_read(
    cluster, serve, tmp_path
):
    path = cluster.server.kubeconfig(tmp_path / "two", "admin")
    config = json.loads(path.read_text())
    nowhere = {"server": f"https://127.0.0.1:{free_port()}"}
    config["clusters"].append({"name": "other", "cluster": nowhere})
    config["contexts"].append({"name": "other", "context": {"cluster": "other", "user": "rig"}})
    path.write_text(json.dumps(config | {"current-context": "other"}))
    excluding = make.config(EVERYONE, match=[{"excludedNamespaces": ["a"], "processes": ["*"]}])
    policy = make.constraint("NeedsLabel", "p", EVERYONE, match={"namespaces": ["a"]})
    policy = edit(policy, {"metadata.annotations": {IGNORE_ANNOTATION: "PartlyMatches"}})
    cluster.ensure_namespace("a")
    cluster.replay([*gatekeeper_fleet(), excluding, policy])
    exporter = serve(path, "--context=rig", "--system=gatekeeper", "--skip=probe").ready()
    (accept,) = eventually(lambda: suggested(exporter, "gatekeeper/NeedsLabel/p", "annotate"))
    assert kubectl(cluster, tmp_path, accept).returncode == 0
    annotations = cluster.request("GET", cluster.path(policy))["metadata"]["annotations"]
    assert annotations[IGNORE_ANNOTATION] == "PartlyMatches,NotCovered"
    assert kubectl(cluster, tmp_path, accept[:-1]).returncode != 0


def lines_for(system, reason):
    cases = (case for case in TABLES[system] if case.reason == reason)
    return [[each.line for each in commands_for(case.load(), case.name)] for case in cases]


def test_a_command_looks_where_the_cause_is():
    logs = [
        line for lines in lines_for("seldon", "ModelFailed") for line in lines if "logs" in line
    ]
    assert logs
    assert all("-l seldon-server-name=" in line for line in logs)
    podless = edit(controllers.operator(0), {"status.replicas": 0})
    assert "logs" not in str(commands_for(load([podless, seldon.DEAD]), "operator"))
    unsynced = lines_for("gatekeeper", "DataNotSynced")
    assert unsynced
    assert all("syncsets" in " ".join(lines) for lines in unsynced)
    (misrouted,) = (c for c in TABLES["gatekeeper"] if c.about == "the audit pod is an endpoint")
    commands = " ".join(each.line for each in commands_for(misrouted.load(), misrouted.name))
    assert "get services,endpointslices,pods" in commands
    assert "delete" not in commands

"""What `check` is asked about, and how it prints that."""

import contextlib
import json
import os
import pty
import subprocess

import pytest
import yaml

from exporter.demo import objects as make
from exporter.demo.story import scene
from tests.cli.in_process import invoke
from tests.cli.test_errors import assert_refused
from tests.support import dump_index, edit, scenario
from tests.tables import controllers, mco
from tools.rig.exporter import COMMAND
from tools.rig.process import clean_environment

WELL = edit(make.model("ml/well", 2, 2), {"metadata.labels": {"team": "a"}})
HALF = edit(make.model("ml/half", 1, 2, "ScheduleFailed"), {"metadata.labels": {"team": "b"}})
RUNS = [
    dump_index(),
    make.action_set("k/bad", "db", 1, 1, "full"),
    make.action_set("k/ok", "db", 2, 4),
]


@pytest.fixture
def check(saved):
    file = saved([WELL, HALF, *RUNS, mco.FULL, controllers.operator(2)])
    return lambda *arguments, **details: invoke("check", "-f", file, *arguments, **details)


@pytest.mark.parametrize(
    ("arguments", "names", "code"),
    [
        ("models", ["half", "well"], 1),
        ("actionsets,mcp", ["ok", "w", "bad"], 0),
        ("models.v1alpha1.mlops.seldon.io/well", ["well"], 0),
        ("mcp/w", ["w"], 0),
        ("-l team=a", ["well"], 0),
        ("models -l team!=a", ["half"], 1),
        ("--problems", ["half"], 1),
        ("models -n other mcp", ["w"], 1),
    ],
)
def test_what_is_chosen(check, arguments, names, code):
    result = check("-o", "json", *arguments.split())
    assert [each["name"] for each in json.loads(result.stdout)["objects"]] == names
    assert result.returncode == code


def test_a_selector_that_matches_nothing_is_no_pass(check):
    assert_refused(check("-l", "team=c"), "nothing to judge")


def test_manifests_name_their_objects_in_their_namespaces(check, saved):
    folder = saved(
        yaml.safe_dump_all([WELL, controllers.operator(2)]), "manifests/sub/all.yaml"
    ).parent.parent
    saved("", "manifests/empty.yaml")
    saved("replicas: 3", "manifests/values.yaml")
    saved(
        "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}",
        "manifests/kustomization.yaml",
    )
    result = check("-m", folder)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "2 of 2 objects converged")
    assert "saved objects are not compared with their manifests" in result.stderr

    saved(json.dumps(edit(WELL, {"metadata.namespace": "staging"})), "manifests/staging.json")
    result = check("-m", folder)
    assert result.returncode == 1
    assert "Model.mlops.seldon.io/well is not in the saved files in staging" in result.stderr


def test_a_manifest_with_no_namespace_takes_the_flags(check):
    manifest = json.dumps(make.kube("mlops.seldon.io/v1alpha1", "Model", "well"))
    assert check("-m-", input=manifest).returncode == 1
    assert check("-m-", "-n", "ml", input=manifest).returncode == 0


APP = json.dumps([WELL, make.workload("Deployment", "ml/app")])
MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n---\n"


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        ("", 1, "Deployment.apps/app is not in the saved files"),
        (
            "--exclude-kind=deployments",
            0,
            "skipped what --exclude-kind leaves out: Deployment.apps (1)",
        ),
        ("--exclude-kind=*.apps", 0, "skipped what --exclude-kind leaves out: Deployment.apps (1)"),
        ("--system=seldon", 0, "skipped what --system leaves out: Deployment.apps (1)"),
        ("--system=custom", 1, "skipped what --system leaves out: Model.mlops.seldon.io (1)"),
    ],
)
def test_a_declared_object_is_skipped_only_when_a_flag_says_so(check, flags, code, said):
    result = check("-m-", *flags.split(), input=APP)
    assert (result.returncode, said in result.stderr) == (code, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            MAP + "apiVersion: v1\nmetadata: {name: c}\ndata: {}",
            "input: document 2: it has no kind",
        ),
        (MAP + "kind: ConfigMap\nmetadata: {name: c}", "document 2: it has no apiVersion"),
        (MAP + "Error: release not found", "document 2: it has no kind"),
        (MAP + "{apiVersion: v1, kind: List, items: [{data: {}}]}", "document 2: it has no kind"),
        (MAP * 2 + "apiVersion: v1\nkind: Pod", "document 3: the Pod has no name"),
        (MAP.replace("name:", "generateName:"), "as with generateName"),
        (MAP.replace("name: c", "name: 12"), "is not text: put it in quotes"),
        (MAP.replace("name: c", "name: .."), "not one that Kubernetes allows"),
        (MAP + "kind: [", "not valid JSON or YAML at line 6, in document 2"),
        (MAP.replace("name: c", "annotations: {helm.sh/hook: test}, name: c"), "Helm hooks"),
        ("", "no such manifest"),
    ],
)
def test_manifests_that_cannot_be_waited_for(check, text, cause):
    assert_refused(check("-m-", input=text), cause)


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ("-o=name models", "model.mlops.seldon.io/half model.mlops.seldon.io/well"),
        ("-oname --problems", "model.mlops.seldon.io/half"),
        ("-o name model well", "model.mlops.seldon.io/well"),
        ("-o name -l=team=a", "model.mlops.seldon.io/well"),
        ("-o name -n=other -A --request-timeout=5s model/well", "model.mlops.seldon.io/well"),
        ("-o name deploy operator", "deployment.apps/operator"),
        (
            "-o name actionsets mcp",
            "actionset.cr.kanister.io/ok machineconfigpool.machineconfiguration.openshift.io/w",
        ),
    ],
)
def test_it_takes_what_people_type_for_kubectl(check, arguments, printed):
    assert check(*arguments.split()).stdout.split() == printed.split()


def test_a_word_after_a_kind_that_is_neither_a_name_nor_a_kind_is_missing(check):
    result = check("model", "well", "absent")
    assert (result.returncode, "model/absent is not in the saved files" in result.stderr) == (
        1,
        True,
    )


def test_wide_adds_the_system_and_every_detail(check):
    heading, row, detail = check("-o", "wide", "-l", "team=a").stdout.splitlines()[:3]
    assert (heading.split()[-2:], row.split()[-2:]) == (["SYSTEM", "SINCE"], ["seldon", "-"])
    assert detail.startswith("  └ 2 of 2 replicas available")


def test_it_says_why_an_object_was_not_read(check):
    assert "was not read: --system leaves out seldon" in check("--system=mco", "Model/well").stderr
    assert "does not exist" not in check("Model/absent", "Nonsense/x").stderr


def test_one_named_object_prints_in_depth():
    file = scenario("gatekeeper/two-of-three").file
    lines = invoke("check", "-f", file, "NeedsLabel/pods-need-cost-center").stdout.splitlines()
    pod = "gatekeeper-controller-manager-58b7d9c64f-tl6vd"
    assert lines[lines.index("Replicas") + 2].split()[:3] == [pod, "webhook", "no:"]
    assert f"  kubectl logs {pod} --tail=50 -n gatekeeper-system" in lines
    assert "Runbook: GatekeeperUnderEnforced" in lines


@pytest.mark.parametrize(
    "names", [[], ["K8sRequiredLabels/must-have-owner"], ["ActionSet/backup-orders-4"]]
)
def test_at_80_columns_only_a_command_is_longer(saved, names):
    result = invoke("check", "-f", saved(scene(0, 9e8)), *names, env={"COLUMNS": "80"})
    lines = [line for line in result.stdout.splitlines() if not line.startswith("  kubectl ")]
    assert 40 < max(map(len, lines)) <= 80
    assert all(name.partition("/")[2] in result.stdout for name in names)


def test_on_a_terminal_the_problems_come_last(saved):
    file = saved([HALF, *(make.model(f"ml/m{n}", 1, 1) for n in range(30))])
    ours, terminal = pty.openpty()
    command = [*COMMAND, "check", "-f", file]
    subprocess.run(command, stdout=terminal, stderr=terminal, env=clean_environment())
    os.close(terminal)
    printed = b""
    with contextlib.suppress(OSError):  # Linux ends a closed terminal's output with an error.
        while chunk := os.read(ours, 65536):
            printed += chunk
    os.close(ours)
    shown = printed.decode().splitlines()
    assert "half" in shown[-4]
    assert shown[-1] == "30 of 31 objects converged; 1 degraded"

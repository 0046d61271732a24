"""Which objects a dead controller freezes, and what `check` says of it."""

import json

import pytest

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.support import dump_index, edit, ignoring
from tests.tables import gatekeeper, kanister, mco, seldon
from tests.tables.controllers import MCO, operator, scheduler


@pytest.mark.parametrize(
    ("workloads", "cause"),
    [
        ([operator(0)], "Deployment seldon/operator"),
        ([operator(2), scheduler(0)], "StatefulSet ml/scheduler"),
        ([operator(2), operator(0, namespace="ml")], "Deployment ml/operator"),
        ([operator(1), scheduler(1)], None),
        ([operator(2), scheduler(0, "other")], None),
        ([operator(0), operator(2, namespace="ml")], None),
        ([ignoring(operator(0))], "Deployment seldon/operator"),
        ([operator(2), ignoring(scheduler(0))], None),
        (
            [operator(0, namespace="seldon-mesh"), operator(2, namespace="a")],
            "Deployment seldon-mesh/operator",
        ),
        ([operator(2), operator(0, namespace="tenant")], None),
    ],
)
def test_a_named_object_fails_while_a_workload_that_serves_it_is_down(saved, workloads, cause):
    result = invoke("check", "-f", saved([seldon.WELL, *workloads]), "-n", "ml", "Model/a")
    assert result.returncode == bool(cause)
    assert (f"Model/a may be frozen: {cause} is down" in result.stderr) == bool(cause)


def problems_of(file, *flags):
    answer = json.loads(invoke("check", "-f", file, "-o", "json", *flags).stdout)
    return [(each["reason"], each["namespace"], each["subject"]) for each in answer["problems"]]


def test_a_workload_that_a_list_lacks_is_a_problem_that_names_the_ways_out(saved):
    renamed = make.workload("Deployment", "seldon/operator", "app=mine")
    file = saved([dump_index("apps"), seldon.WELL, renamed])
    result = invoke("check", "-f", file)
    assert problems_of(file) == [("ControllerMissing", "", "Deployment")]
    assert "--seldon.controller-selector" in result.stderr
    assert "--skip controllers" in result.stderr
    assert invoke("check", "-f", file, "Model/a").returncode == result.returncode == 1
    for way_out in ("--seldon.controller-selector=app=mine", "--skip=controllers"):
        assert invoke("check", "-f", file, way_out).returncode == 0


def test_a_file_from_kubectl_cannot_show_that_a_workload_is_missing(saved):
    result = invoke("check", "-f", saved([seldon.WELL, make.workload("Deployment", "ml/app")]))
    assert (result.returncode, "whether it runs is not known" in result.stderr) == (0, True)


def test_each_of_the_mcos_workloads_is_needed(saved):
    names = {"Deployment": ["operator"], "DaemonSet": ["daemon", "server"]}
    workloads = [make.workload(kind, f"{MCO}-{name}") for kind in names for name in names[kind]]
    file = saved([dump_index("apps"), mco.FULL, *workloads])
    assert problems_of(file) == [("ControllerMissing", "", "Deployment/machine-config-controller")]


def test_kanisters_operator_counts_in_its_own_namespace_and_may_only_claim_another(saved):
    elsewhere = make.workload("Deployment", "tenant/operator", "app=kanister-operator", 0)
    items = [dump_index("apps"), kanister.DONE]
    assert problems_of(saved([*items, elsewhere])) == [("ControllerMissing", "k", "Deployment")]
    variable = {"spec.template.spec.containers.0.env": [{"name": "POD_NAMESPACE", "value": "k"}]}
    result = invoke("check", "-f", saved([*items, edit(elsewhere, variable)]))
    assert (result.returncode, "may be anyone's" in result.stderr) == (0, True)
    assert "tenant" not in result.stdout


def test_workloads_alone_do_not_make_a_system_installed(saved):
    assert invoke("check", "-f", saved([operator(0)])).returncode == 2


def test_an_audit_only_install_may_keep_its_webhook_deployment_at_zero(saved):
    label = "gatekeeper.sh/operation=webhook"
    unused = make.workload("Deployment", "gatekeeper-system/webhook", label, 0, 0)
    file = saved([gatekeeper.AUDIT_POD, gatekeeper.TEMPLATE, unused])
    answer = json.loads(invoke("check", "-f", file, "--gatekeeper.audit-only", "-o", "json").stdout)
    assert [each["state"] for each in answer["objects"]] == ["converged"]

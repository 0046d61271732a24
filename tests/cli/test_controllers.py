"""Which objects a dead controller freezes, and what `check` says of it."""

import json

import pytest

from exporter.demo import objects as make
from tests.cli.in_process import invoke
from tests.support import dump_index, ignoring
from tests.tables import gatekeeper, seldon
from tests.tables.controllers import operator, scheduler


@pytest.mark.parametrize(
    ("workloads", "cause"),
    [
        ([operator(0)], "Deployment seldon/operator"),
        ([operator(2), scheduler(0)], "StatefulSet ml/scheduler"),
        ([operator(2), operator(0, namespace="ml")], "Deployment ml/operator"),
        ([operator(1), scheduler(1)], None),
        ([operator(2), scheduler(0, "other")], None),
        ([operator(0), operator(2, namespace="ml")], None),
        ([ignoring(operator(0))], None),
    ],
)
def test_a_named_object_fails_while_a_workload_that_serves_it_is_down(saved, workloads, cause):
    result = invoke("check", "-f", saved([seldon.WELL, *workloads]), "-n", "ml", "Model/a")
    assert result.returncode == bool(cause)
    assert (f"Model/a may be frozen: {cause} is down" in result.stderr) == bool(cause)


def test_finding_no_workload_names_the_flag_and_fails_nothing(saved):
    renamed = make.workload("Deployment", "seldon/operator", "app=mine", available=0)
    file = saved([dump_index("apps"), seldon.WELL, scheduler(1), renamed])
    result = invoke("check", "-f", file)
    assert (result.returncode, result.stderr.count("warning")) == (0, 1)
    assert "no Deployment of Seldon Core 2 was found" in result.stderr
    assert "--seldon.controller-selector" in result.stderr
    assert invoke("check", "-f", file, "--seldon.controller-selector=app=mine").returncode == 1


def test_workloads_alone_do_not_make_a_system_installed(saved):
    assert invoke("check", "-f", saved([operator(0)])).returncode == 2


def test_an_audit_only_install_may_keep_its_webhook_deployment_at_zero(saved):
    label = "gatekeeper.sh/operation=webhook"
    unused = make.workload("Deployment", "gatekeeper-system/webhook", label, 0, 0)
    file = saved([gatekeeper.AUDIT_POD, gatekeeper.TEMPLATE, unused])
    answer = json.loads(invoke("check", "-f", file, "--gatekeeper.audit-only", "-o", "json").stdout)
    assert [each["state"] for each in answer["objects"]] == ["converged"]

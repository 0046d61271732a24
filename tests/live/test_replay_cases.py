"""The recorded cases on a real API server, and through `dump`."""

import json
import re

import pytest

from tests.cli.in_process import invoke
from tests.support import REPORTED, assert_as_expected
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.crds import ALL_CRDS, crd, crds_of
from tools.rig.recorded import write_recorded

pytestmark = pytest.mark.programs
CASES = [
    each
    for each in REPORTED
    if re.search("Real[:,] |Recorded from the real", each.expected["about"])
]


@pytest.fixture(scope="module")
def own_cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    with ApiServer(folder) as server:
        cluster = Cluster(server)
        cluster.install(
            [*ALL_CRDS, crd("mlops.seldon.io", "v1alpha1", "SeldonRuntime", namespaced=True)]
        )
        cluster.grant("reader", [("*", "*")])
        yield cluster, server.kubeconfig(folder / "kubeconfig")


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_cluster_and_its_dump_give_the_verdicts_of_the_files(own_cluster, case):
    cluster, kubeconfig = own_cluster
    flags = ("--kubeconfig", kubeconfig, "--system", case.system)
    if case.system == "custom":
        cluster.install(crds_of(case.items))
        flags += ("--system=admission",) * any("webhooks" in each for each in case.items)
    with write_recorded(cluster, case.items):
        live = json.loads(invoke("check", *flags, "-o=json").stdout)["objects"]
        saved = invoke("dump", *flags).stdout
    assert_as_expected(live, case.expected["objects"])
    assert json.loads(invoke("check", "-f-", "-o=json", input=saved).stdout)["objects"] == live

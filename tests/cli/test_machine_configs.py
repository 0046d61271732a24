"""The recorded MachineConfigs, KubeletConfigs and ContainerRuntimeConfigs, from files."""

import io
import json
import tarfile

import pytest
import yaml

from tests.cli.in_process import invoke
from tests.support import REPORTED, assert_as_expected, edit, scrape

CASES = {
    each.folder.name.removeprefix("mco-"): each
    for each in REPORTED
    if "nodesThatHaveIt" in each.expected.get("observed", ())
}
SECRET = "hunter2"


@pytest.mark.parametrize("name", CASES)
def test_the_reasons_and_no_count_above_the_nodes_that_really_had_it(name):
    observed, store = CASES[name].expected["observed"], CASES[name].load()
    rows = {f"{row.kind}/{row.name}": row for row in store.answer().rows if "Pool" not in row.kind}
    assert {key: row.verdict.reason for key, row in rows.items()} == observed["reasons"]
    for config, nodes in observed["nodesThatHaveIt"].items():
        assert scrape(store).value("mco_config_updated_nodes", name=config) <= len(nodes)


def test_seven_of_nine():
    found = scrape(CASES["seven-of-nine"].load())
    counts = [found.value(f"mco_config_{n}", name="50-chrony") for n in ("updated_nodes", "nodes")]
    assert counts == [7, 9]
    result = invoke("check", "-f", CASES["seven-of-nine"].file, "mc/50-chrony")
    assert (result.returncode, "7 of 9 nodes have it" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("seven-of-nine", {"50-chrony": "worker"}),
        ("kubelet-edit-rejected", {"50-chrony": "max-pods", "worker": "max-pods"}),
        ("render-culprit-named", dict.fromkeys(("55-innocent", "worker", "infra"), "50-disk")),
    ],
)
def test_one_fault_is_the_cause_of_the_rest(name, causes):
    rows = CASES[name].load().answer().rows
    assert {row.name: row.cause.name for row in rows if row.cause} == causes


def test_a_named_config_whose_pools_are_empty_passes_with_a_warning():
    file = CASES["compact-cluster"].file
    result = invoke("check", "-f", file, "MachineConfig/50-kata")
    assert (result.returncode, "no node has MachineConfig/50-kata" in result.stderr) == (0, True)
    assert "50-kata" not in invoke("check", "-f", file).stderr


def test_the_offer_to_accept_says_that_the_controller_erases_it():
    def printed(case, name):
        return invoke("check", "-f", CASES[case].file, name).stdout

    assert "erases this annotation" in printed("two-kubeletconfigs", "KubeletConfig/max-pods")
    assert "accept it\n" in printed("role-misspelt", "MachineConfig/50-chrony")


def with_body(item):
    if item["kind"] != "MachineConfig":
        return item
    annotations = item["metadata"].get("annotations", {})
    annotations = annotations | {"kubectl.kubernetes.io/last-applied-configuration": SECRET}
    return edit(item, {"spec.config.passwd": SECRET, "metadata.annotations": annotations})


@pytest.mark.parametrize("name", ["two-kubeletconfigs", "kubelet-edit-rejected"])
def test_a_must_gather_gives_the_same_and_no_body_is_shown(name, tmp_path):
    case, archive = CASES[name], tmp_path / "must-gather.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        for item in map(with_body, case.items[1:]):
            folder = f"{item['apiVersion'].partition('/')[0]}/{item['kind'].lower()}s"
            text = yaml.safe_dump(item, explicit_start=True).encode()
            path = f"must-gather/image/cluster-scoped-resources/{folder}/{item['metadata']['name']}"
            member = tarfile.TarInfo(f"{path}.yaml")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text))
    printed = invoke("check", "-f", archive, "-o=json").stdout
    assert_as_expected(json.loads(printed)["objects"], case.expected["objects"])
    assert SECRET not in printed + invoke("check", "-f", archive, "mc/99-worker-ssh").stdout

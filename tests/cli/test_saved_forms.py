"""`check -f` on what people really save."""

import gzip
import json
import os
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml

from exporter.demo import objects as make
from exporter.dumps import loading
from exporter.dumps.reading import read_files
from exporter.kube.selectors import Selector
from exporter.model import limits
from tests.cli.in_process import invoke
from tests.cli.test_errors import assert_refused
from tests.support import edit, load, new_store, scenario, scrape

NAMES = "gatekeeper/webhook-unregistered kanister/failure-then-success kudo/fatal-then-recovered"
NAMES += " mco/paused-pools seldon/partial-carried-up"
ITEMS = [item for name in NAMES.split() for item in scenario(name).items]
AS_LIST = {"apiVersion": "v1", "items": ITEMS, "kind": "List"}
AS_JSON, AS_YAML = json.dumps(AS_LIST, indent=4), yaml.dump(AS_LIST, Dumper=yaml.CSafeDumper)


def typed_list(item):
    bare = {key: value for key, value in item.items() if key not in ("kind", "apiVersion")}
    return {"apiVersion": item["apiVersion"], "kind": f"{item['kind']}List", "items": [bare]}


FORMS = {
    "YAML list": AS_YAML,
    "YAML documents": "---\n" + yaml.dump_all(ITEMS, Dumper=yaml.CSafeDumper) + "---\n# end\n",
    "flow YAML": yaml.dump(AS_LIST, Dumper=yaml.CSafeDumper, default_flow_style=True),
    "unquoted YAML": re.sub(r"'([-\dT:Z.]+|True|False|yes)'", r"\1", AS_YAML),
    "YAML's own timestamps": re.sub(r"'([-\d]{10})T([\d:]{8})Z'", r"\1 \2+00:00", AS_YAML),
    "concatenated JSON": "".join(map(json.dumps, ITEMS)),
    "JSON array": json.dumps(ITEMS),
    "typed lists": "\n".join(json.dumps(typed_list(item)) for item in ITEMS),
    "everything twice": AS_JSON + AS_JSON,
    "two files with marks, joined": AS_JSON.encode("utf-8-sig") * 2,
    "mark and CRLF": AS_YAML.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell JSON": AS_JSON.replace("\n", "\r\n").encode("utf-16"),
    "PowerShell YAML": AS_YAML.replace("\n", "\r\n").encode("utf-16"),
}


def read(*paths):
    store = new_store()
    files = read_files(map(str, paths), store.systems)
    loading.load(files, store)
    return store, files


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_scrape(saved, form):
    store, dump = read(saved(FORMS[form], "dump.txt"))
    assert scrape(store).text == scrape(load(ITEMS)).text
    assert dump.problems == []


def test_yaml_numbers_as_names_and_merged_anchors(saved):
    store, _ = read(
        saved(
            "kind: ModelList\napiVersion: mlops.seldon.io/v1alpha1\nitems:\n"
            "- &first {metadata: {name: 1.10, namespace: 007}, spec: {replicas: 3}}\n"
            "- {<<: *first, metadata: {name: no, namespace: 007}}\n"
        )
    )
    found = scrape(store).select("seldon_desired_replicas", namespace="007")
    assert {labels["name"]: value for labels, value in found} == {"1.10": 3, "no": 3}


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_copies_the_newer_counts(saved, order):
    old = edit(make.model("ml/a", 2, 2), {"metadata.resourceVersion": "99"})
    new = edit(make.model("ml/a", 1, 2), {"metadata.resourceVersion": "100"})
    store, _ = read(saved([old, new][::order]))
    assert scrape(store).value("seldon_available_replicas") == 1


def test_a_must_gather_with_unrelated_files(saved, tmp_path):
    folder = "gather/cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools"
    saved(yaml.safe_dump(make.pool("worker", 3, 3, "new")), f"{folder}/worker.yaml")
    saved("2026-01-01 starting\n", "gather/pods/logs/current.log")
    saved('{"members": [1, 2]}', "gather/etcd_info/member_list.json")
    saved(
        "apiVersion: v1\nmetadata: {name: prod}\nbaseDomain: example\n",
        "gather/install-config.yaml",
    )
    saved(yaml.safe_dump(make.kube("v1", "ConfigMap", "x/y")), "gather/configmaps.yaml")
    (tmp_path / "gather/loop").symlink_to(tmp_path / "gather")
    result = invoke("check", "-f", tmp_path / "gather")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "1 of 1 object converged")

    saved("", f"{folder}/master.yaml")
    result = invoke("check", "-f", tmp_path / "gather")
    assert result.returncode == 1
    assert "master.yaml: it is empty" in result.stderr
    assert "worker" in result.stdout


@pytest.mark.parametrize("change", [{"metadata.name": 7}, {"kind": None}, {"apiVersion": []}])
def test_an_object_that_cannot_be_identified_fails_the_check(saved, change):
    _, dump = read(saved([make.model("ml/a", 1, 1), edit(make.model("ml/b", 0, 1), change)]))
    (gap,) = dump.problems
    assert "has no readable" in gap.detail


@pytest.mark.parametrize(
    ("selector", "matches"),
    [
        ("", True),
        ("a.io/tier", True),
        ("!a.io/tier", False),
        ("a.io/tier=web,app==x", True),
        ("a.io/tier!=web", False),
        ("absent!=web", True),
        ("a.io/tier in (db, web),app notin (y)", True),
        ("app in (y)", False),
        ("app=", False),
    ],
)
def test_selectors_filter_a_dump_as_the_api_server_would(selector, matches):
    assert Selector(selector).matches({"a.io/tier": "web", "app": "x"}) is matches


FAILED = json.dumps(make.model("ml/bad", 0, 1, "ModelFailed", "défaut"), ensure_ascii=False)


@pytest.fixture
def healthy(saved):
    return saved([make.model("ml/a", 1, 1)], "gather/well.json").parent


@pytest.mark.parametrize(
    "content",
    [
        FAILED.encode()[: FAILED.encode().index(b"\xc3") + 1],
        FAILED.encode("latin-1"),
        FAILED.encode("utf-16")[:-1],
        gzip.compress(FAILED.encode()),
        "{{ not yaml",
        "",
    ],
    ids=[
        "cut inside a character",
        "another encoding",
        "cut UTF-16",
        "compressed",
        "other",
        "empty",
    ],
)
def test_a_file_that_cannot_be_read_fails_the_check(saved, healthy, content):
    saved(content, "gather/objects.json")
    result = invoke("check", "-f", healthy)
    assert (result.returncode, "cannot read" in result.stderr) == (1, True)


def test_links_are_followed_and_one_that_leads_nowhere_fails_the_check(saved, healthy):
    (healthy / "linked").symlink_to(saved(FAILED, "elsewhere/bad.json").parent)
    assert "ModelFailed" in invoke("check", "-f", healthy).stdout
    (healthy / "linked/bad.json").unlink()
    assert invoke("check", "-f", healthy).returncode == 0
    (healthy / "models.json").symlink_to("absent.json")
    assert invoke("check", "-f", healthy).returncode == 1


def packed(folder, form):
    return Path(shutil.make_archive(str(folder), form, folder.parent, folder.name))


@pytest.mark.parametrize("form", ["tar", "gztar", "xztar", "zip"])
def test_an_archive_reads_as_its_folder_and_a_cut_one_is_refused(saved, healthy, form):
    saved(FAILED, "gather/deep/bad.json")
    saved("a line\n" * 999, "gather/pod.log")
    archive = packed(healthy, form)
    assert invoke("check", "-f", archive).stdout == invoke("check", "-f", healthy).stdout != ""
    whole = archive.read_bytes()
    for size in (1024, 2048) if form == "tar" else (len(whole) // 2,):
        archive.write_bytes(whole[:size])
        assert_refused(invoke("check", "-f", archive), archive, "cut off")


def test_a_link_in_an_archive_to_what_it_lacks_fails_the_check(healthy):
    (healthy / "same.json").symlink_to("well.json")
    assert invoke("check", "-f", packed(healthy, "tar")).returncode == 0
    for name in ("other.json", "folder"):
        (healthy / name).symlink_to(f"../../elsewhere/{name}")
        assert invoke("check", "-f", packed(healthy, "tar")).returncode == 1
        (healthy / name).unlink()


@pytest.mark.parametrize(
    ("limit", "words"), [("ARCHIVE_BYTES", "MiB"), ("ARCHIVE_MEMBERS", "members")]
)
def test_an_archive_past_a_limit_is_refused(healthy, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 1)
    assert_refused(invoke("check", "-f", packed(healthy, "zip")), "the limit of", words)


def test_a_stream_may_mix_json_and_yaml(saved):
    file = saved(f"{FAILED}\n---\n{yaml.safe_dump(make.model('ml/a', 1, 1))}")
    assert invoke("check", "-f", file).stdout.endswith("1 of 2 objects converged; 1 failed\n")


@pytest.mark.parametrize("form", [None, "gztar", "zip"])
def test_packed_files_within_a_folder_or_an_archive_are_read(saved, healthy, form):
    saved(b"\0\5\xff", "gather/._objects.json")
    inner = packed(saved([make.instance("data/inner")], "inner/a.json").parent, "gztar")
    inner.rename(healthy / inner.name)
    saved(gzip.compress(FAILED.encode()), "gather/objects.json.gz")
    result = invoke("check", "-f", packed(healthy, form) if form else healthy)
    assert result.stdout.endswith("1 of 3 objects converged; 1 failed; 1 progressing\n")
    assert invoke("check", "-f", healthy, "-m", healthy).returncode == 0


def test_a_hard_link_in_a_tar_is_read(saved, healthy):
    os.link(saved(FAILED, "gather/a.txt"), healthy / "b.json")
    archive = packed(healthy, "gztar")
    with tarfile.open(archive) as opened:
        assert opened.getmember("gather/b.json").islnk()
    assert "ModelFailed" in invoke("check", "-f", archive).stdout


def without_checksum(whole, _):
    data = gzip.compress(whole)
    return data[:-8] + bytes(byte ^ 1 for byte in data[-8:-4]) + data[-4:]


# Each is given a tar, and the offset of the header of its last member, which has failed.
DAMAGE = {
    "checksum.tar.gz": without_checksum,
    "zeroed header.tar": lambda whole, at: whole[:at] + bytes(512) + whole[at + 512 :],
    "garbled header.tar": lambda whole, at: whole[:at] + b"x" * 512 + whole[at + 512 :],
    "cut between members.tar": lambda whole, at: whole[:at],
    "cut and padded.tar": lambda whole, at: whole[:at] + bytes(512),
    "cut before packing.tar.gz": lambda whole, at: gzip.compress(whole[:at]),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_tar_is_refused(saved, healthy, name):
    saved(FAILED, "gather/z.json")
    archive = packed(healthy, "tar")
    with tarfile.open(archive) as opened:
        offset = opened.getmember("gather/z.json").offset
    damaged = saved(DAMAGE[name](archive.read_bytes(), offset), name)
    assert_refused(invoke("check", "-f", damaged), damaged, "cut off, damaged")


def test_a_damaged_archive_in_a_folder_costs_no_other_file_its_verdicts(saved, healthy):
    saved(gzip.compress(b"{}"), "gather/chart.tgz")
    result = invoke("check", "-f", healthy)
    assert result.stdout.endswith("1 of 1 object converged; 1 source could not be read\n")


def test_a_zip_whose_names_are_not_what_it_claims_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("é.json", FAILED)
    whole = (tmp_path / "a.zip").read_bytes()
    (tmp_path / "a.zip").write_bytes(whole.replace("é.json".encode(), b"\xff\xfe.json"))
    assert_refused(invoke("check", "-f", tmp_path / "a.zip"), "a.zip", "damaged")

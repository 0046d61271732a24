"""`check -f` on what people really save."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from exporter.demo import objects as make
from exporter.dumps import read_dump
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
    return store, read_dump(map(str, paths), store)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_scrape(saved, form):
    store, dump = read(saved(FORMS[form], "dump.txt"))
    assert scrape(store).text == scrape(load(ITEMS)).text
    assert dump.gaps == []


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
    saved("{{ not yaml", "gather/chart.yaml")
    saved('{"members": [1, 2]}', "gather/etcd_info/member_list.json")
    saved("", "gather/empty.json")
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
    (gap,) = dump.gaps
    assert "has no readable" in gap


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
    ],
    ids=["cut inside a character", "another encoding", "cut UTF-16", "compressed"],
)
def test_a_file_that_cannot_be_decoded_and_may_be_ours_fails_the_check(saved, healthy, content):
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


@pytest.mark.parametrize(
    "content", ["apps: [unclosed", "apiVersion: apps/v1\n{", b"apps: caf\xe9 "]
)
def test_an_unrelated_bad_file_that_mentions_apps_is_only_a_warning(saved, healthy, content):
    saved(content, "gather/apps/notes.yaml")
    result = invoke("check", "-f", healthy)
    assert (result.returncode, "cannot read" in result.stderr) == (0, True)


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


def test_cut_json_is_not_parsed_again_as_yaml(saved, monkeypatch):
    monkeypatch.setattr(yaml, "parse", None)
    assert_refused(invoke("check", "-f", saved(FAILED[:-9])), "cut off")


def test_a_stream_may_mix_json_and_yaml(saved):
    file = saved(f"{FAILED}\n---\n{yaml.safe_dump(make.model('ml/a', 1, 1))}")
    assert invoke("check", "-f", file).stdout.endswith("1 of 2 objects converged; 1 failed\n")


def test_a_packed_file_in_a_folder_fails_the_check_if_its_path_is_ours(saved, healthy):
    saved(b"\0\5\xff", "gather/._models.mlops.seldon.io.json")
    saved(gzip.compress(b"{}"), "gather/chart.tgz")
    result = invoke("check", "-f", healthy, "-m", healthy)
    assert (result.returncode, "chart.tgz: it is packed" in result.stderr) == (0, True)
    saved(gzip.compress(FAILED.encode()), "gather/models.mlops.seldon.io.json.gz")
    assert invoke("check", "-f", healthy).returncode == 1

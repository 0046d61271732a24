"""Helpers that many tests share."""

import copy
import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from exporter.demo import objects as make
from exporter.dumps import loading
from exporter.dumps.documents import unwrap
from exporter.dumps.reading import read_files
from exporter.dumps.saved import SavedFiles
from exporter.exposition.blocks import as_text
from exporter.model import DryRun, Settings
from exporter.model.health import WatchHealth
from exporter.model.resources import Stream
from exporter.model.settings import KINDS
from exporter.store import Store
from exporter.systems import SYSTEMS, build_systems
from tools.rig.scrape import Scrape
from tools.setup import ROOT

SHARED = ROOT.parent / "shared"
CHART = ROOT / "charts/convergence-exporter"
REPLICAS = ["webhook-a", "webhook-b", "webhook-c"]
EVERYONE = ["audit-a", *REPLICAS]
GONE = ...
MOCKED_SERVER = "http://127.0.0.1:1"


@dataclass
class Scenario:
    folder: Path

    def __str__(self):
        return f"{self.system}/{self.folder.name}"

    @property
    def system(self):
        if self.folder.parent.name in ("recordings", "end-to-end"):
            return "gatekeeper"
        if self.folder.parent.name == "cases":
            word = self.folder.name.partition("-")[0]
            others = {
                "bundle": "gatekeeper",
                "archive": "mco",
                "core": "custom",
                "catalog": "custom",
            }
            return others.get(word, word)
        return self.folder.parts[-3 if self.folder.parent.name == "scenarios" else -2]

    @property
    def file(self):
        return next(self.folder.glob("cluster*"))

    @property
    def items(self):
        return json.loads(self.file.read_text())["items"]

    def load(self):
        store = new_store({KINDS: tuple(self.expected.get("kinds", ()))})
        loading.load(read_files([str(self.file)], store.systems), store)
        return store

    @property
    def expected(self):
        return json.loads((self.folder / "expected.json").read_text())


def scenario(name):
    return Scenario(ROOT / "tests/scenarios" / name)


OWN_SCENARIOS = [Scenario(each) for each in sorted(ROOT.glob("tests/scenarios/*/*/"))]
SCENARIOS = OWN_SCENARIOS + [
    each
    for each in map(Scenario, sorted(SHARED.glob("systems/*/scenarios/*/")))
    if str(each) not in map(str, OWN_SCENARIOS)
]
RECORDINGS = [Scenario(each) for each in sorted(ROOT.glob("tests/recordings/*/"))]
REPORTED = [Scenario(each) for each in sorted(ROOT.glob("tests/cases/*/"))]


def recording(name):
    return Scenario(ROOT / "tests/recordings" / name)


def outline(objects):
    """The part of `check -o json` that a scenario's expected.json gives."""
    return {
        (each["kind"], each["namespace"], each["name"]): (
            each["state"],
            each["progress"] and round(each["progress"], 3),
            each.get("superseded", False),
        )
        for each in objects
    }


def assert_as_expected(objects, expected):
    """`objects` of `check -o json` against those of a case, whose fields count where given."""
    found = {(each["kind"], each["namespace"], each["name"]): each for each in objects}
    for wanted in expected:
        got = found[wanted["kind"], wanted["namespace"], wanted["name"]]
        assert got["state"] in (wanted.get("states") or [wanted["state"]]), got
        assert got["reason"] == wanted.get("reason", got["reason"]), got
        # The catalog's cases do not say whether a run that ended well has been replaced.
        if "superseded" in wanted or got["state"] != "converged" or got["system"] != "custom":
            assert got["superseded"] == wanted.get("superseded", False), got
        if "cause" in wanted:
            cause = got["cause"] and f"{got['cause']['kind']}/{got['cause']['name']}"
            assert cause == wanted["cause"], got
        if "progress" in wanted:
            assert got["progress"] == pytest.approx(wanted["progress"], abs=0.001), got


def edit(item, changes):
    """A copy with fields set by dotted path, as in `{"status.byPod.0.enforced": GONE}`."""
    item = copy.deepcopy(item)
    for path, value in changes.items():
        *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
        holder = item
        for part in parents:
            holder = holder[part] if isinstance(holder, list) else holder.setdefault(part, {})
        if value is GONE:
            del holder[last]
        else:
            holder[last] = copy.deepcopy(value)
    return item


def ignoring(item, reasons="true"):
    return edit(item, {"metadata.annotations": {"convergence-exporter/ignore": reasons}})


def dump_index(*listed, **fields):
    """Each of `listed` is a group, or `group/Kind`."""
    entries = [dict(zip(("group", "kind"), each.split("/"), strict=False)) for each in listed]
    heading = {"apiVersion": "convergence-exporter/v1", "kind": "DumpIndex"}
    return heading | {"time": make.timestamp(0), "listed": entries} | fields


def gatekeeper_fleet():
    return [
        make.gatekeeper_pod(EVERYONE[0], "audit", "status", "generate"),
        *(make.gatekeeper_pod(name, "webhook", "mutation-webhook") for name in REPLICAS),
        *make.webhooks(),
        make.template("NeedsLabel", EVERYONE),
    ]


def new_store(settings=None, labels=()):
    chosen = Settings(settings)
    return Store(build_systems(chosen), chosen, labels)


def load(items, settings=None, labels=(), unserved=(), now=None):
    store = new_store(settings, labels)
    files = SavedFiles(store.systems)
    files.add("a test", unwrap(sorted(items, key=lambda i: i["kind"] != "DumpIndex"), typed=True))
    loading.load(files, store)
    for system in store.systems if unserved else ():
        store.set_streams(system, store.streams(system), unserved)
    if now is not None:
        store.set_time(now)
    return store


def scrape(store):
    return Scrape(b"".join(as_text(store.scrape())).decode())


def verdict_of(store, name):
    (row,) = [row for row in store.answer().rows if row.name == name]
    return row.verdict


def sample_system(page):
    """The source of the first Python example on a Markdown page."""
    return re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]


def minimal_kubeconfig(path, server):
    path.write_text(
        "current-context: c\ncontexts: [{name: c, context: {cluster: k}}]\n"
        f"clusters: [{{name: k, cluster: {{server: '{server}'}}}}]"
    )
    return path


def watch_of(system, plural, **state):
    """The health of the first watch of a resource that the system declares."""
    stream, *_ = [
        Stream(resource, kind, plural)
        for resource in SYSTEMS[system].reads.resources
        for kind, its_plural in resource.kinds.items()
        if its_plural == plural and not isinstance(resource, DryRun)
    ]
    return WatchHealth(system, stream, **state)

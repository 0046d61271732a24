"""What the frame does for any system, shown on small systems made for each test."""

import subprocess
import sys
from dataclasses import replace

import pytest

from exporter import model
from exporter.check.choosing import assess
from exporter.check.selection import Selection
from exporter.check.targets import parse_targets
from exporter.demo import objects as make
from exporter.kube.conditions import Conditions
from exporter.model.health import Health, WatchHealth
from exporter.model.resources import Stream
from exporter.store import Store
from exporter.web.filters import Filter
from tests.store.fed import Fed
from tests.support import edit, scrape, verdict_of
from tools.setup import ROOT


class Cluster(model.Object, frozen=True):
    status: Conditions = Conditions()


CLUSTERS = model.Resource("db.example", {"Cluster": "clusters"}, Cluster)


def cluster(name, ready=True, group="db.example"):
    return make.kube(
        f"{group}/v1", "Cluster", name, status={"conditions": [make.condition("Ready", ready)]}
    )


def by_readiness(subject, view):
    ready = subject.status.condition("Ready", "True")
    return model.Judgement((model.converged if ready else model.failed)("Ready", ""))


def fed_with(items, judged, labels=(), **declared):
    system = model.System("own", "Own", model.Reads(judged), **declared)
    fed = Fed(items, Store([system], model.Settings(), labels))
    fed.relist(items)
    return fed


class Interruption(BaseException):
    """Stands for whatever the guard around one verdict does not catch."""


@pytest.mark.parametrize("place", ["verdict", "shared value", "summary"])
def test_whatever_raises_in_a_refresh_no_verdict_stays_old(place):
    pending = []

    def perhaps_raise(here):
        if here in pending:
            pending.clear()
            raise Interruption

    def any_failed(view):
        perhaps_raise("shared value")
        return any(each.status.condition("Ready", "False") for each in view.all(CLUSTERS))

    def judge(subject, view):
        perhaps_raise("verdict")
        return model.Judgement(
            (model.failed if view.shared(any_failed) else model.converged)("R", "")
        )

    def summarize(view):
        perhaps_raise("summary")
        return model.Summary(warnings=["failing"] * view.shared(any_failed))

    fed = fed_with([cluster(name) for name in "abc"], {CLUSTERS: judge}, summarize=summarize)
    assert fed.store.answer().counts() == {"converged": 3}
    fed.apply(cluster("b", ready=False))
    pending.append(place)
    with pytest.raises(Interruption):
        fed.store.answer()
    assert fed.store.answer().counts() == {"failed": 3}
    assert fed.store.answer().warnings == ["failing"]
    assert scrape(fed.store).labels("state", "state") == ["failed"] * 3


def test_one_kind_in_two_groups_is_judged_apart():
    others = replace(CLUSTERS, group="mesh.example")
    items = [cluster("main", ready=False), cluster("main", group="mesh.example")]
    fed = fed_with(items, dict.fromkeys((CLUSTERS, others), by_readiness))
    states = {labels["kind"]: labels["state"] for labels, _ in scrape(fed.store).select("state")}
    assert states == {"Cluster.db.example": "failed", "Cluster.mesh.example": "converged"}
    streams = fed.store.streams(fed.store.systems[0])
    health = Health(watches=[WatchHealth("own", stream, judged=True) for stream in streams])
    for name, count in (("cluster/main", 2), ("clusters.db.example/main", 1)):
        assert len(assess(fed.store, Selection(parse_targets([name])), health).answer.rows) == count
    fed.apply(items[1], deleted=True)
    assert verdict_of(fed.store, "main").state == "failed"


def test_the_answer_is_kept_until_the_next_change():
    fed = fed_with([cluster("a")], {CLUSTERS: by_readiness})
    first = fed.store.answer()
    fed.relist([cluster("a")])
    assert fed.store.answer() is first
    fed.apply(cluster("a", ready=False))
    assert fed.store.answer().counts() == {"failed": 1}


def test_an_overview_is_kept_until_what_it_read_changes_or_its_time_comes():
    def overview(view):
        names = (each.metadata.name for each in view.all(CLUSTERS))
        parts = [model.Part(None, (name,)) for name in sorted(names)]
        return model.Section("late" * view.has_passed(100), ("Name",), parts)

    fed = fed_with(
        [cluster("a")],
        {CLUSTERS: by_readiness},
        troubleshooting=model.Troubleshooting(overview=overview),
    )

    def at(seconds):
        fed.store.set_time(seconds)
        (section,) = fed.store.overviews().values()
        return section

    assert at(0) is at(99)
    fed.apply(cluster("b"))
    assert ([part.cells for part in at(99).parts], at(99).title) == ([("a",), ("b",)], "")
    assert at(100).title == "late"


def test_keywords_that_raise_cost_no_object_its_place_in_a_search():
    troubleshooting = model.Troubleshooting(
        keywords=lambda subject: {"a": "needle"}[subject.metadata.name]
    )
    store = fed_with(
        [cluster("a"), cluster("needle")], {CLUSTERS: by_readiness}, troubleshooting=troubleshooting
    ).store
    found = Filter("needle").search(store.answer().rows, store)
    assert [row.name for row in found] == ["a", "needle"]


def test_an_unreadable_object_is_unknown_without_its_systems_help():
    fed = fed_with([edit(cluster("a"), {"status": 7})], {CLUSTERS: by_readiness})
    verdict = verdict_of(fed.store, "a")
    assert (verdict.state, verdict.reason) == ("unknown", "Unreadable")
    assert "$.status" in verdict.detail


SIZE = model.Family("own_size", "Size.")
TOTAL = model.Family("own_total", "Total.", ("zone",), per_object=False, merge=max)


@pytest.mark.parametrize(
    ("sample", "cause"),
    [(SIZE(1), "convergence_own_size is not among"), (TOTAL(1, "a", "b"), "TypeError")],
)
def test_a_bad_sample_is_an_error_that_costs_one_object(sample, cause):
    def judge(subject, view):
        samples = [sample] * (subject.metadata.name == "bad")
        return model.Judgement(model.converged("Ready", ""), samples)

    fed = fed_with([cluster("bad"), cluster("good")], {CLUSTERS: judge}, families=(TOTAL,))
    assert scrape(fed.store).labels("state", "reason") == ["InternalError", "Ready"]
    assert cause in verdict_of(fed.store, "bad").detail


def test_an_undeclared_sample_in_a_summary_is_an_error_too():
    fed = fed_with(
        [cluster("a")], {CLUSTERS: by_readiness}, summarize=lambda _: model.Summary([SIZE(1)])
    )
    assert "convergence_own_size is not among" in fed.store.answer().problems[0].detail


@pytest.mark.parametrize(
    ("asked", "kept"),
    [
        (model.Keep(), (["team"], [], [])),
        (model.Keep(("a",), ("b",)), (["a", "team"], ["b"], [])),
        (model.Keep(True, True, owners=True), (["a", "b", "team"], ["a", "b", "team"], ["u"])),
    ],
)
def test_a_shape_chooses_the_metadata_that_is_kept(asked, kept):
    class Shaped(model.Object, frozen=True):
        keep = asked

    seen, pairs = [], dict.fromkeys(("a", "b", "team"), "x")
    metadata = {"labels": pairs, "annotations": pairs, "ownerReferences": [{"uid": "u"}]}
    item = make.kube("db.example/v1", "Cluster", "c", metadata)

    def judge(subject, view):
        seen.append(subject.metadata)
        return model.Judgement(model.converged("Ready", ""))

    fed_with([item], {replace(CLUSTERS, shape=Shaped): judge}, labels=("team",)).store.scrape()
    (found,) = seen
    owners = [owner.uid for owner in found.owner_references]
    assert (sorted(found.labels), sorted(found.annotations or ()), owners) == kept


def test_the_work_of_the_first_lists_is_linear_in_kinds():
    def calls(kinds):
        resource = replace(CLUSTERS, kinds={})
        system = model.System("own", "Own", model.Reads({resource: by_readiness}))
        store, events = Store([system], model.Settings()), []
        feeds = store.set_streams(system, [Stream(resource, f"K{n}", "ks") for n in range(kinds)])
        sys.setprofile(lambda *_: events.append(1))
        try:
            for feed in feeds.values():
                feed.replace([Cluster(metadata=model.Metadata("c"))])
        finally:
            sys.setprofile(None)
        assert len(store.answer().rows) == kinds
        return len(events)

    assert calls(300) < 3.1 * calls(100)


@pytest.mark.parametrize(("folder", "banned"), [("systems", True), ("model", True), ("cli", False)])
def test_the_lint_refuses_a_clock_in_a_verdict(folder, banned):
    source = "from datetime import UTC, datetime\n\nNOW = datetime.now(UTC)\n"
    command = [sys.executable, "-m", "ruff", "check", f"--stdin-filename=exporter/{folder}/x.py"]
    result = subprocess.run(command, input=source, text=True, capture_output=True, cwd=ROOT)
    assert ("TID251" in result.stdout, result.returncode) == (banned, banned)

import gc
import logging
import sys
import tracemalloc
from dataclasses import replace

import pytest

from exporter.demo import objects as make
from exporter.exposition import lines
from exporter.model import Settings, limits, shapes
from exporter.store import Store, judging
from exporter.systems import SYSTEMS
from exporter.systems.kanister import targets
from exporter.systems.seldon import composites
from tests.store.fed import Fed, key_of, raw
from tests.support import EVERYONE, edit, gatekeeper_fleet, load, scrape, verdict_of
from tests.tables.gatekeeper import HELD, POD_A, pod_status


def spied(name, items, fail_on=None):
    """A fed store of one system, and the names of the objects that it judges from now on."""
    judged = []

    def spy(judge):
        def judging(subject, view):
            judged.append(subject.metadata.name)
            if fail_on and subject.metadata.name.startswith(fail_on):
                raise ZeroDivisionError
            return judge(subject, view)

        return judging

    reads = SYSTEMS[name].reads
    system = replace(
        SYSTEMS[name], reads=replace(reads, judged={r: spy(j) for r, j in reads.judged.items()})
    )
    fed = Fed(items, Store([system], Settings()))
    fed.relist(items)
    fed.store.scrape()
    judged.clear()
    return fed, judged


def test_a_storm_of_events_is_judged_once_and_only_where_it_matters():
    others = [make.model("ml/other", 1, 1), make.pipeline("ml/elsewhere", ["other"])]
    fed, judged = spied("seldon", [make.model("ml/a", 9, 9), make.pipeline("ml/p", "a"), *others])
    for available in range(9):
        fed.apply(make.model("ml/a", available, 9))
    assert judged == []
    assert scrape(fed.store).value("progress_ratio", name="p") == 8 / 9
    assert sorted(judged) == ["a", "p"]


def test_policies_are_judged_again_only_when_the_set_of_ready_pods_changes():
    other = make.constraint("NeedsLabel", "other", EVERYONE)
    fed, judged = spied(
        "gatekeeper", [HELD, other, pod_status(HELD, "audit-a"), *gatekeeper_fleet()]
    )
    fed.apply(edit(POD_A, {"status.conditions.0.message": "probed again"}))
    fed.apply(pod_status(HELD, "webhook-a"))
    fed.store.scrape()
    assert judged == ["p"]
    fed.apply(POD_A, deleted=True)
    assert (
        scrape(fed.store).value("gatekeeper_expected_replicas", name="other", role="webhook") == 2
    )


def test_old_runs_add_no_series_and_a_new_run_leaves_other_targets_alone():
    def runs(nights):
        return [
            make.action_set(f"k/{t}-{n}", t, n * 86400, 4) for t in "abc" for n in range(nights)
        ]

    fed, judged = spied("kanister", runs(200))
    assert len(scrape(fed.store).series) == len(scrape(load(runs(3))).series)
    fed.apply(make.action_set("k/a-new", "a", 200 * 86400, 1))
    fed.store.scrape()
    assert judged == ["a-new"]
    fed.apply(make.action_set("k/a-new", "a", 200 * 86400, 4))
    assert scrape(fed.store).labels("state", "name") == ["a-new", "b-199", "c-199"]
    assert {name[0] for name in judged} == {"a"}


def test_wide_objects_cost_their_size_and_not_its_square(monkeypatch):
    decided = []
    for module, name in ((targets, "outcomes"), (composites, "assess_model")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *given, real=real: decided.append(1) or real(*given)
        )
    wide = make.action_set("k/wide", "db", 0, 4)
    wide["spec"]["actions"] = [{"name": f"backup-{number}"} for number in range(900)]
    pipelines = [make.pipeline(f"ml/p{number}", ["a"] * 50) for number in range(50)]
    found = scrape(load([wide, make.model("ml/a", 1, 1), *pipelines]))
    assert len(found.select("kanister_target_failing")) == 900
    assert len(decided) == 2


def test_a_verdict_function_that_raises_costs_one_object_and_one_log_record(caplog):
    models = [make.model(f"ml/{name}", 1, 1) for name in ("bad-1", "bad-2", "good")]
    with caplog.at_level(logging.ERROR):
        fed, _ = spied("seldon", models, fail_on="bad")
    found = scrape(fed.store)
    assert found.labels("state", "name", state="unknown", reason="InternalError") == [
        "bad-1",
        "bad-2",
    ]
    assert found.labels("state", "name", state="converged") == ["good"]
    assert len(caplog.records) == 1


def test_a_system_shows_nothing_until_each_resource_was_listed_or_failed():
    items = [HELD, *gatekeeper_fleet(), make.instance("data/a")]
    fed = Fed(items, listed=False)
    fed.relist(items, [kind for kind in fed.feeds if kind != ("", "Pod")])
    assert set(scrape(fed.store).labels("state", "system")) == {"kudo", "admission"}
    assert not fed.store.has_synced
    for feed in fed.feeds["", "Pod"]:
        feed.fail()
    assert verdict_of(fed.store, "p").reason == "ReplicasUnreadable"
    assert fed.store.has_synced


def test_a_kind_that_appears_later_does_not_hide_the_rest():
    items = [HELD, *gatekeeper_fleet()]
    fed = Fed(items)
    fed.relist(items)
    Fed([*items, make.constraint("NewKind", "n", [])], fed.store, listed=False)
    assert verdict_of(fed.store, "p").state == "converged"


def test_a_relist_shows_whole_or_not_at_all():
    old, new = make.model("ml/old", 1, 1), make.model("ml/new", 1, 1)
    fed = Fed([old])
    fed.relist([old])

    def pages():
        yield raw(new)
        assert scrape(fed.store).labels("state", "name") == ["old"]
        raise ConnectionError

    with pytest.raises(ConnectionError):
        (feed,) = fed.feeds[key_of(old)[:2]]
        feed.replace(map(feed.decode, pages()))
    assert scrape(fed.store).labels("state", "name") == ["old"]


def test_past_the_series_limit_an_object_is_unknown_and_names_the_limit():
    steps = [f"step-{n}" for n in range(limits.SERIES_PER_OBJECT)]
    store = load(
        [make.instance("d/huge", deploy=make.plan({"p": steps}, 0)), make.instance("d/ok")]
    )
    verdict = verdict_of(store, "huge")
    assert (verdict.state, verdict.reason) == ("unknown", "TooManySeries")
    assert f"limit of {limits.SERIES_PER_OBJECT}" in verdict.detail
    assert scrape(store).labels("state", "name") == ["huge", "ok"]


def test_long_names_are_clipped_and_stay_apart():
    plan = make.plan({"p": ["x" * 9000 + "1", "x" * 9000 + "2"]}, 0)
    store = load([make.instance("d/i", deploy=plan)])
    steps = scrape(store).labels("kudo_step_status", "step")
    assert [len(step) for step in steps] == [limits.LABEL_CHARACTERS] * 2
    assert len(verdict_of(store, "i").detail) == limits.DETAIL_CHARACTERS


@pytest.mark.parametrize("scraped", [True, False])
def test_objects_that_come_and_go_leave_nothing_behind(scraped):
    def batch(number):
        policy = make.constraint("NeedsLabel", f"p{number}", EVERYONE)
        run = make.action_set(f"k{number}/r", f"db{number}", number, 4)
        return [
            policy,
            pod_status(policy, "webhook-a"),
            run,
            make.pipeline(f"ml/p{number}", [f"m{number}"]),
        ]

    def churn(numbers):
        for number in numbers:
            for deleted in (False, True):
                for item in batch(number):
                    fed.apply(item, deleted)
                if scraped:
                    fed.store.scrape()
        # These caches have bounds of their own.
        for cache in (lines._OBJECT_LINES, judging._MERGING, shapes.interned.__self__):
            cache.clear()
        sys._clear_type_cache()
        gc.collect()
        return len(tracemalloc.take_snapshot().traces)

    fed = Fed([*batch(0), *gatekeeper_fleet()])
    fed.relist(gatekeeper_fleet())
    tracemalloc.start()
    try:
        early, late = churn(range(30)), churn(range(30, 130))
        for number in range(250, 450):
            fed.apply(make.pipeline(f"ml/p{number}", []))
        with_a_leak = churn([])
    finally:
        tracemalloc.stop()
    assert late < early + 50
    assert with_a_leak > late + 200  # The measure does see objects that stay.


def test_large_texts_that_came_and_went_stay_in_no_cache():
    def batch(text):
        policy = make.constraint("NeedsLabel", "p", EVERYONE, action=text)
        plans = {text: make.plan({text: [text]}, 0)}
        return [
            make.model("ml/a", 0, 1, "ModelFailed", text),
            policy,
            make.instance("d/i", **plans),
        ]

    fed = Fed([*batch("a"), *gatekeeper_fleet()])
    fed.relist(gatekeeper_fleet())
    tracemalloc.start()
    try:
        for size in (200_000, 2_000):
            for number in range(10 if size > 9999 else 100):
                for item in batch(f"{number}{'x' * size}"):
                    fed.apply(item)
                fed.store.scrape()
        for item in batch("a"):
            fed.apply(item, deleted=True)
        fed.store.scrape()
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert kept < 1_500_000  # More than 10 MB of distinct text went through.

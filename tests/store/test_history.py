"""Since when an object has been as it is, and the log of its changes."""

import json
import logging

import pytest

from exporter.demo import objects as make
from exporter.model import limits
from exporter.store.change_log import ChangeLog
from tests.store.fed import Fed
from tests.support import edit, load, scrape
from tests.tables import kudo, mco

THEN = 1_700_000_000
WELL, HALF = make.model("ml/a", 2, 2), make.model("ml/a", 1, 2, "ScheduleFailed", "no room")


def at(condition):
    return condition | {"lastTransitionTime": make.timestamp(THEN)}


@pytest.mark.parametrize(
    ("item", "since"),
    [
        (make.action_set("k/r", "db", THEN, 1, "full"), THEN),
        (kudo.instance(deploy=kudo.fatal(THEN)), THEN),
        (kudo.instance("deploy", deploy=kudo.plan(1, at=THEN)), None),
        (mco.settled(at(make.condition("NodeDegraded"))), THEN),
        (mco.settled(make.condition("NodeDegraded") | {"lastTransitionTime": "soon"}), None),
        (mco.moving(at(make.condition("Drained", "Unknown"))), None),
        (make.cluster_operator(at(make.condition("Degraded"))), THEN),
        (edit(HALF, {"status.conditions.0.lastTransitionTime": make.timestamp(THEN)}), None),
        (edit(WELL, {"metadata.deletionTimestamp": make.timestamp(THEN)}), THEN),
        (make.action_set("k/future", "db", 2**33, 1), None),
    ],
)
def test_only_a_sound_time_of_its_own_counts(item, since):
    (row,) = [row for row in load([item, mco.FULL]).answer().rows if row.needs_attention]
    assert row.since == since


@pytest.fixture
def watched(caplog):
    caplog.set_level(logging.INFO, "exporter")
    fed, clock = Fed([WELL]), [0]
    fed.apply(HALF)
    change_log = ChangeLog(fed.store, lambda: clock[0])

    def after(seconds, *items):
        clock[0] = seconds
        fed.store.set_time(THEN + seconds)
        for item in items:
            fed.apply(item)
        change_log.write()
        return fed.store.answer()

    after(0)
    return fed, after


def test_first_sight_is_a_lower_bound_and_a_change_is_exact_and_logged_once(watched, caplog):
    fed, after = watched
    at_start = after(5)
    assert (at_start.rows[0].since, at_start.rows[0].since_at_least) == (THEN, True)
    assert json.loads(at_start.as_json())["objects"][0]["since"] is None
    after(10, WELL)
    after(20, HALF)
    later = after(30, make.model("ml/a", 1, 2, "ScheduleFailed", "other words"))
    assert json.loads(later.as_json())["objects"][0]["since"] == make.timestamp(THEN + 20)
    assert caplog.messages == [
        "Model ml/a went from degraded to converged (Available): 2 of 2 replicas available",
        "Model ml/a went from converged to degraded (ScheduleFailed): "
        "1 of 2 replicas available: no room",
    ]
    assert scrape(fed.store).series == scrape(load([HALF])).series


def test_an_old_object_that_is_found_late_is_a_lower_bound_too(watched):
    old, new = (
        edit(HALF, {"metadata.name": name, "metadata.creationTimestamp": make.timestamp(created)})
        for name, created in (("old", THEN - 999), ("new", THEN + 99))
    )
    rows = watched[1](100, old, new).rows
    assert {row.name: row.since_at_least for row in rows} == {"a": True, "old": True, "new": False}


def test_history_and_the_log_are_bounded(watched, caplog):
    fed, after = watched
    for turn in range(limits.LOGGED_CHANGES + 30):
        (row,) = after(1, HALF if turn % 2 else WELL).rows
    assert len(fed.store.changes(row)) == limits.CHANGES_PER_OBJECT
    assert len(caplog.messages) == limits.LOGGED_CHANGES
    after(61)
    assert caplog.messages[-1].startswith("left out 30 changes of state")
    fed.apply(HALF, deleted=True)
    after(62)
    after(63, WELL)
    gone, back = fed.store.changes(row)[-2:]
    assert (gone.state, back.state) == (None, "converged")

"""Whatever happens, and in whatever order, the store gives the answer of one that starts afresh."""

import random

import msgspec
import pytest

from exporter import model
from exporter.model.discovery import ApiResourceList, ServedResources
from exporter.model.resources import Unread
from exporter.store import Store
from exporter.systems import build_systems
from tests.store.fed import Fed, key_of
from tests.store.test_frame import CLUSTERS, cluster, fed_with
from tests.store.test_properties import objects_of, text_of
from tests.tables import TABLES, gatekeeper_links

_DOCUMENTS = (msgspec.convert(each, ApiResourceList) for each in gatekeeper_links.DISCOVERY)
_SERVED = [resource for document in _DOCUMENTS for resource in document.api_resources()]
DISCOVERIES = [None, ServedResources(_SERVED), ServedResources(_SERVED[2:], ["apps"])]
# Around the backups' deadlines, and the years in which the tables' certificates expire.
TIMES = [0, 26 * 3600, 27 * 3600, 1.5e9, 2e9, 5e9]
STEPS = 150
# `make quick` runs the first few.
SEEDS = [pytest.param(seed, marks=[pytest.mark.thorough] * (seed >= 2)) for seed in range(40)]


class World:
    """What a cluster holds, and what has become of each read of it."""

    def __init__(self, system, seed):
        self.random, self.system = random.Random(seed), system
        self.items = objects_of(system) + objects_of("controllers")
        self.present, self.failures, self.listed = {}, {}, set()
        self.discovery, self.time = None, 0
        self.fed = self.new_store()
        for kind in self.fed.feeds:
            self.fail(kind) if self.random.random() < 0.2 else self.relist(kind)

    def new_store(self):
        settings = model.Settings()
        fed = Fed(self.items, Store(build_systems(settings, [self.system]), settings), listed=False)
        fed.store.set_discovery(self.discovery)
        fed.store.set_time(self.time)
        return fed

    def afresh(self):
        fed = self.new_store()
        for kind, feeds in fed.feeds.items():
            if kind in self.listed:
                fed.relist(list(self.present.values()), [kind])
            for feed in feeds if kind in self.failures else ():
                feed.fail(self.failures[kind])
        return fed.store

    def step(self):
        roll, kind = self.random.random(), self.random.choice(sorted(self.fed.feeds))
        if roll < 0.05:
            self.fail(kind)
        elif roll < 0.15:
            self.relist(kind)
        elif roll < 0.2:
            self.discovery = self.random.choice(DISCOVERIES)
            self.fed.store.set_discovery(self.discovery)
        elif roll < 0.25:
            self.time = self.random.choice(TIMES)
            self.fed.store.set_time(self.time)
        elif roll < 0.3:  # A page and the probe read between two refreshes.
            self.read_aside()
        else:
            self.change(deleted=roll > 0.8)

    def fail(self, kind):
        why = self.random.choice([Unread.FORBIDDEN, Unread.NEVER_LISTED])
        if why is Unread.FORBIDDEN or kind not in self.listed:
            self.failures[kind] = why
        for feed in self.fed.feeds[kind]:
            feed.fail(why)

    def relist(self, kind):
        self.failures.pop(kind, None)
        self.listed.add(kind)
        self.fed.relist(list(self.present.values()), [kind])

    def change(self, deleted):
        items = [item for item in self.items if key_of(item)[:2] in self.listed]
        if not items:
            return
        item = self.random.choice(items)
        if deleted:
            self.present.pop(key_of(item), None)
        else:
            self.present[key_of(item)] = item
        self.fed.apply(item, deleted=deleted)

    def read_aside(self):
        store = self.fed.store
        for resource in store.systems[0].reads.supporting:
            if isinstance(resource, model.DryRun):
                store.dry_run_plan(store.systems[0], resource)
        for row in store.answer().rows[:1] if self.random.random() < 0.5 else ():
            store.explain(row)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "system", [name for name in TABLES if name not in ("custom", "core", "controllers")]
)
def test_events_failures_discovery_and_time_end_as_a_fresh_store_does(system, seed):
    world = World(system, seed)
    for _ in range(STEPS):
        world.step()
        if world.random.random() < 0.25:
            fresh = world.afresh()
            assert world.fed.store.answer() == fresh.answer()
            assert world.fed.store.overviews() == fresh.overviews()
            assert text_of(world.fed.store) == text_of(fresh)


def is_ready(view, name):
    return any(
        each.status.condition("Ready", "True") for each in view.find(CLUSTERS, model.by_name, name)
    )


def follows(name, verdict_of_a):
    def judge(subject, view):
        is_well = verdict_of_a(view) if subject.metadata.name == name else True
        return model.Judgement((model.converged if is_well else model.failed)("R", ""))

    return {CLUSTERS: judge}


# The order in which dirty values are derived is that of a set, so many orders are tried.
@pytest.mark.parametrize("variant", range(12))
def test_a_shared_value_that_changes_hands_within_one_refresh_stays_tracked(variant):
    def inner(view, _):
        return is_ready(view, "switch") and view.shared(is_ready, "input")

    def outer(view, _):
        # Once the switch is off, this takes over the value just as `inner` lets go of it.
        taken_over = not is_ready(view, "switch") and view.shared(is_ready, "input")
        return view.shared(inner, variant) or taken_over

    items = [cluster(name) for name in ("a", "switch", "input")]
    fed = fed_with(items, follows("a", lambda view: view.shared(outer, variant)))
    assert fed.store.answer().counts() == {"converged": 3}
    fed.apply(cluster("switch", ready=False))
    assert fed.store.answer().counts() == {"converged": 3}
    fed.apply(cluster("input", ready=False))
    assert fed.store.answer().counts() == {"converged": 2, "failed": 1}


def test_a_clock_that_is_set_back_takes_back_what_had_passed():
    fed = fed_with([cluster("a")], follows("a", lambda view: not view.has_passed(100)))
    for now, state in ((50, "converged"), (150, "failed"), (50, "converged"), (100, "failed")):
        fed.store.set_time(now)
        assert fed.store.answer().counts() == {state: 1}

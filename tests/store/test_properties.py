"""Seeded properties of the store and the verdicts together."""

import gzip
import json
import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporter.demo import objects as make
from exporter.exposition.blocks import as_gzip, as_text
from tests.store.fed import Fed, key_of
from tests.support import GONE, OWN_SCENARIOS, edit, load, scrape
from tests.tables import TABLES

WRONG = [GONE, None, "text", "", 7, -1, 1.5, 10**400, True, [], [None], {}, {"a": []}]


def text_of(store):
    """Parsing a scrape takes many times longer than making it."""
    return b"".join(as_text(store.scrape()))


@cache
def objects_of(system):
    """Many versions of a few objects, so that events collide and joins change."""
    items = [item for case in TABLES[system] for item in case.items if "metadata" in item]
    if system == "kanister":
        items += [
            make.action_set(f"k/run-{name}", target, at, done, error)
            for name in "abcd"
            for target in ("db", "other")
            for at in (1, 2, 3)
            for done, error in ((4, ""), (1, ""), (1, "failed"))
        ]
    return list({json.dumps(item): item for item in items}.values())


def test_many_objects_give_the_same_sorted_scrape_in_any_order_and_as_gzip():
    models = [make.model(f"ml/m{n:04}", n % 3, 2) for n in range(1500)]
    fed, randomness = Fed(models), random.Random(1)
    for model in randomness.sample(models, len(models)):
        fed.apply(model)
    scrape(fed.store)
    for model in models[300:1100]:
        fed.apply(model, deleted=True)
    text = scrape(fed.store).text
    assert text == scrape(load(models[:300] + models[1100:])).text
    assert gzip.decompress(b"".join(as_gzip(fed.store.scrape()))).decode() == text


def paths(value, prefix=""):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        if "." not in str(key):
            yield f"{prefix}{key}"
            if isinstance(child, dict | list):
                yield from paths(child, f"{prefix}{key}.")


@pytest.mark.parametrize("scenario", OWN_SCENARIOS, ids=str)
def test_any_field_removed_nulled_or_retyped_costs_no_object_its_state(scenario):
    randomness, items = random.Random(str(scenario)), scenario.items
    fed = Fed(items)
    fed.relist(items)
    before = fed.store.answer().rows
    for _ in range(30):
        item = randomness.choice(items)
        identity = ("metadata", "metadata.name", "metadata.namespace")
        path = randomness.choice([each for each in paths(item) if each not in identity])
        changed = edit(item, {path: randomness.choice(WRONG)})
        fed.apply(changed, kind=key_of(item)[:2])
        rows = fed.store.answer().rows
        assert sorted(row[:4] for row in rows) == sorted(row[:4] for row in before), path
        assert "InternalError" not in {row.verdict.reason for row in rows}, path
        states = text_of(fed.store).count(b"\nconvergence_state{")
        assert states == sum(not row.superseded for row in rows)
        fed.apply(item)
    assert fed.store.answer().rows == before


@pytest.mark.parametrize("wrong", WRONG, ids=lambda wrong: repr(wrong)[:12])
@pytest.mark.parametrize("path", ["metadata", "metadata.name", "metadata.labels", "spec", "status"])
def test_a_broken_section_in_a_dump_spares_the_neighbours(path, wrong):
    good = make.model("ml/good", 1, 1)
    bad = edit(edit(make.model("ml/bad", 1, 1), {"metadata.labels": {}}), {path: wrong})
    assert scrape(load([bad, good])).value("state", name="good", state="converged") == 1


NAMES = st.text(st.sampled_from('ab"\\\n\t{}=,% é\x1b\ud800\udfff'), min_size=1, max_size=5)


@settings(max_examples=80)
@given(plan=NAMES, names=st.lists(NAMES, min_size=1, max_size=4))
def test_names_come_back_as_text_and_repeats_give_no_duplicate(plan, names):
    names += names[:1]
    steps = [{"name": name, "status": "COMPLETE"} for name in names]
    phases = [step | {"steps": steps} for step in steps]
    run = make.action_set("k/r", "db", 0, 1)
    run["status"]["actions"][0]["phases"] = [{"name": name, "state": "running"} for name in names]
    items = [
        edit(make.instance("d/i"), {"status.planStatus": {plan: steps[0] | {"phases": phases}}}),
        make.pipeline("ml/p", names),
        make.model("ml/m", 1, 1),
        run,
    ]
    fed = Fed(items)
    fed.relist(items)
    found = scrape(fed.store)

    def as_go_reads(name):
        return (
            json.loads(json.dumps(name))
            .encode("utf-16", "surrogatepass")
            .decode("utf-16", "replace")
        )

    def spelled(given):
        controls = {"\n": "\\n", "\t": "\\t", "\x1b": "\\x1b"}
        return sorted(name.translate(str.maketrans(controls)) for name in given)

    def labels(family, label):
        return sorted(value.partition("…")[0] for value in found.labels(family, label))

    read = list(map(as_go_reads, names))
    assert labels("kudo_plan_status", "plan") == spelled([as_go_reads(plan)])
    assert labels("kudo_phase_status", "phase") == spelled(set(read))
    assert labels("seldon_member_progress_ratio", "member") == spelled(set(read))
    assert labels("kanister_phase_state", "phase") == spelled(read)

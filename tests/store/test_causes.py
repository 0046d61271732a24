"""Which object is whose cause, and which are folded under it."""

import pytest

from exporter.demo import objects as make
from exporter.model import Judgement, Need, State, Verdict
from exporter.store.causes import Cause, Causes
from tests.support import ignoring, load, scrape
from tests.tables import kudo, seldon

DEAD_SERVER = [seldon.SHORT_SERVER, seldon.server_set(0)]
ABOVE_IT = [seldon.on_server(seldon.WELL), seldon.ONLY_A]


def folds(items):
    found = scrape(load(items)).select("folded")
    return {labels["name"]: labels["cause_name"] for labels, _ in found}


def test_the_cause_is_the_farthest_object_and_counts_its_dependants():
    store = load([*DEAD_SERVER, *ABOVE_IT])
    causes = {row.name: row.cause and row.cause[1:] for row in store.answer().rows}
    assert causes == {"p": ("Server", "ml", "s"), "a": ("Server", "ml", "s"), "s": None}
    assert scrape(store).value("dependants", name="s", state="failed") == 2


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([ignoring(DEAD_SERVER[0]), DEAD_SERVER[1], *ABOVE_IT], {"p": "a"}),
        ([*DEAD_SERVER, seldon.on_server(seldon.DEAD)], {}),
        ([*DEAD_SERVER, seldon.model(0, 2, "ScheduleFailed")], {"m": "s"}),
        ([seldon.pipeline("PipelineReady", False, "PipelineFailed"), seldon.DEAD_TOO], {}),
        ([seldon.CHAIN, make.model("ml/a", 1, 2)], {}),
        ([kudo.instance(deploy=kudo.plan(2)), kudo.child(deploy=kudo.fatal())], {"i": "i-zk"}),
    ],
    ids=["accepted cause", "own error", "no room", "own failure", "missing member", "child"],
)
def test_only_what_explains_the_reason_and_alerts_itself_folds(items, expected):
    assert folds(items) == expected


@pytest.mark.parametrize(
    ("needs", "expected"),
    [
        ("ab bc ca", {}),
        ("aa", {}),
        ("xa ab ba", {"x": "a"}),
        ("ab bc dc", dict.fromkeys("abd", "c")),
    ],
)
def test_a_ring_folds_nothing(needs, expected):
    unwell = Verdict(State.FAILED, "Broken", "")
    needing = {
        Cause("s", "K", "", name): Judgement(unwell, needs=[Need("K", "", "", needed)])
        for name, needed in needs.split()
    }

    def find(key):
        cause = Cause("s", "K", "", key[3])
        return cause, needing.get(cause, Judgement(unwell))

    assert {a.name: b.name for a, b in Causes(needing, find).farthest.items()} == expected

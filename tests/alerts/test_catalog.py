"""A pause, a fold, a cause that clears, and the delays that the catalog's rules set."""

import pytest

from tests.alerts import catalog
from tests.alerts.promtool import GROUPS, LATE, expect, firing, promql_test, served, timeline
from tests.support import ignoring

pytestmark = pytest.mark.programs

ISSUER, REPOSITORY = ("ca", "critical"), ("repo", "critical")
CERTIFICATES = [(f"web-{n}", "warning") for n in range(3)]

# Each story is its spans, and what fires at some minutes. A ruler may be two minutes late.
STORIES = {
    "a fold": (
        [(90, [catalog.BAD_ISSUER, *catalog.WAITING])],
        {14: [], 18: [ISSUER], 89: [ISSUER]},
    ),
    "a cause clears, and its dependants get their own ten minutes": (
        [(30, [catalog.BAD_ISSUER, *catalog.WAITING]), (30, [catalog.ISSUER, *catalog.WAITING])],
        {29: [ISSUER], 33: [], 39: [], 44: CERTIFICATES},
    ),
    "an accepted cause silences nothing": (
        [(30, [ignoring(catalog.BAD_ISSUER), *catalog.WAITING])],
        {20: CERTIFICATES},
    ),
    "suspending mends nothing": (
        [(20, [catalog.NOT_FETCHED]), (70, [catalog.SUSPENDED]), (9, [catalog.FETCHED])],
        {**{minute: [REPOSITORY] for minute in (*range(18, 30), 89)}, 97: []},
    ),
    "a pause alone": ([(99, [catalog.SUSPENDED])], {20: [], 98: []}),
    "an operator that was only read": (
        [(90, [catalog.NOT_SCALING])],
        {14: [], 19: [("web", "warning")], 89: [("web", "warning")]},
    ),
}


@pytest.mark.parametrize("groups", [GROUPS, LATE], ids=["prompt", "late"])
def test_what_fires_when(tmp_path, groups):
    inputs, checks = [], []
    for story, (spans, expected) in STORIES.items():
        inputs += timeline(*((minutes, served(items)) for minutes, items in spans), cluster=story)
        found = f"count by (name, severity) ({firing(cluster=story)})"
        for minute, alerts in expected.items():
            checks.append(expect(found, minute, *({"name": n, "severity": s} for n, s in alerts)))
    promql_test(tmp_path, inputs, checks, groups=groups)

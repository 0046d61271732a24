"""`report` on a real Prometheus with a backfilled month, two exporter replicas and a gap."""

import csv
import io
import json
import time

import pytest

from exporter.model.shapes import rfc3339
from tests.cli.in_process import invoke
from tests.cli.test_errors import assert_refused
from tools.rig.backfill import backfill
from tools.rig.monitoring import Prometheus

pytestmark = pytest.mark.programs

MINUTE, DAY = 60, 86_400
END = int(time.time()) // DAY * DAY - DAY
START = END - 30 * DAY
FORMULA = '=HYPERLINK("x");@a\x1b[2J'


def span(day, first, end):
    """In minutes from the start of that day of the month."""
    return range(START + day * DAY + first * MINUTE, START + day * DAY + end * MINUTE)


# The first crosses from one query into the next.
LAPSES = [
    (span(2, 1400, 1496), "owner", "degraded", "UnderEnforced"),
    (span(9, 0, 20), "owner", "degraded", "UnderEnforced"),
    (span(9, 20, 25), "owner", "failed", "Rejected"),
    (span(20, 7, 8), FORMULA, "failed", "Rejected"),
    (span(29, 1380, 1440), "1e5", "progressing", "NotLoaded"),
]
GAP, A_IS_BLIND, BOTH_ARE_BLIND = span(15, 600, 645), span(17, 0, 50), span(17, 30, 40)
A_RESTARTS, NO_SCRAPE = span(3, 10, 30), span(9, 10, 11)


def scrape_at(moment):
    found = {}

    def add(family, value, **labels):
        target = {"job": "exporter", "instance": replica, "cluster": "east"}
        found[f"convergence_{family}", frozenset((labels | target).items())] = value

    for replica in "ab":
        if moment in GAP or moment in NO_SCRAPE or (replica == "a" and moment in A_RESTARTS):
            continue
        is_blind = moment in (A_IS_BLIND if replica == "a" else BOTH_ARE_BLIND)
        add("watch_up", int(not is_blind), system="gatekeeper", resource="pods")
        add("system_installed", 0, system="kudo")
        add("objects", 3, system="gatekeeper", kind="NeedsLabel", state="converged")
        for when, name, state, reason in LAPSES:
            if moment in when:
                add(
                    "state",
                    1,
                    system="gatekeeper",
                    kind="NeedsLabel",
                    name=name,
                    state=state,
                    reason=reason,
                )
    return found


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """This Prometheus refuses a day of minutes, so the range must be split further."""
    folder = tmp_path_factory.mktemp("month")
    backfill(folder, START, END, scrape_at, hours_a_block=162)
    flags = ("--storage.tsdb.retention.time=90d", "--query.max-samples=8000")
    with Prometheus(folder, [], "1m", *flags) as server:
        whole = ("--since", rfc3339(START), "--until", rfc3339(END))
        yield lambda *more, at="": invoke(
            "report", f"--prometheus=http://{server.address}{at}", *whole, *more
        )


def test_each_interval_has_its_start_its_end_and_its_reason(report):
    unseen = [(GAP, "", "unseen", "NoExporter"), (BOTH_ARE_BLIND, "", "unseen", "WatchDown")]
    expected = sorted(
        (rfc3339(when.start), rfc3339(when.stop), len(when), *rest, when.stop == END)
        for when, *rest in (*LAPSES, *unseen)
    )
    fields = ("start", "end", "seconds", "name", "state", "reason", "ongoing")
    lapses = json.loads(report("-o=json").stdout)["lapses"]
    assert [tuple(each[field] for field in fields) for each in lapses] == expected
    assert {(each["cluster"], each["system"]) for each in lapses} == {("east", "gatekeeper")}


def test_the_table_for_one_object_still_shows_what_was_not_seen(report):
    result = report("--match=name=owner", "--match=reason=UnderEnforced")
    lines = [" ".join(line.split()[2:]) for line in result.stdout.splitlines()]
    assert lines[1:5] == [
        "1 h 36 min east gatekeeper NeedsLabel - owner degraded UnderEnforced",
        "20 min east gatekeeper NeedsLabel - owner degraded UnderEnforced",
        "45 min east gatekeeper - - - unseen NoExporter",
        "10 min east gatekeeper - - - unseen WatchDown",
    ]
    assert (result.returncode, "2 lapses, and 2 intervals that no" in result.stdout) == (0, True)


def test_a_name_stays_text_in_the_query_the_terminal_and_a_spreadsheet(report):
    late = ("--since", rfc3339(START + 20 * DAY))
    assert "\x1b" not in report(*late).stdout
    rows = csv.DictReader(io.StringIO(report(*late, "-o=csv").stdout))
    assert [row["name"] for row in rows] == ["'=HYPERLINK(\"x\");'@a\\x1b[2J", "'1e5"]
    found = json.loads(report(*late, "-o=json", f"--match=name={FORMULA}").stdout)["lapses"]
    assert [each["name"] for each in found] == [FORMULA]


def test_no_data_and_a_wrong_path_are_errors_and_not_a_clean_record(report):
    assert_refused(report("--match=system=kudo"), "holds no object")
    assert_refused(report(at="/prefix"), "answered 404")

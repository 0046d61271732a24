"""The link between the exporter and a real API server fails."""

import gzip
import itertools
import json
import time

import pytest

from exporter.demo import objects as make
from exporter.model import limits
from tests.faults.healing import MODELS, SELDON, assert_heals, models_down, status, watching_models
from tests.support import edit
from tools.rig.crds import CRDS
from tools.rig.process import eventually
from tools.rig.relay import Forged

HTML = b"<html><body>Please sign in</body></html>\n"


@pytest.fixture
def exporter(cluster, relay, relayed, serve):
    """Its watch has delivered an event, so a fault meets a watch that is really open."""
    cluster.create(make.model("ml/changed", 2, 2))
    running = serve(relayed, SELDON).ready()
    cluster.create(make.model("ml/deleted", 2, 2))
    eventually(lambda: running.scrape().value("state", name="deleted"))
    return running


def change_everything(cluster):
    cluster.set_status(make.model("ml/changed", 1, 2))
    cluster.delete(make.model("ml/deleted", 2, 2))
    cluster.create(make.model("ml/added", 0, 1))


def test_a_frozen_link_is_noticed_by_the_watchs_own_timeout(
    cluster, kubeconfig, relay, relayed, serve
):
    cluster.replay(make.model(f"ml/{name}", 2, 2) for name in ("changed", "deleted"))
    exporter = serve(relayed, SELDON, "--watch.timeout=3s", "--discovery.interval=1h").ready()
    relay.flowing.clear()
    change_everything(cluster)
    eventually(lambda: models_down(exporter), seconds=3 + 3 + 4)
    assert exporter.scrape().value("watch_errors_total", resource="models", cause="timeout") >= 1
    relay.mend()
    assert_heals(exporter, kubeconfig, SELDON)


def test_one_cut_is_resumed_without_a_list(cluster, kubeconfig, relay, exporter):
    relay.cut()
    relay.requests.clear()
    change_everything(cluster)
    assert_heals(exporter, kubeconfig, SELDON)
    assert {each.is_watch for each in relay.requests if each.path == MODELS} == {True}


def test_a_real_410_inside_a_200_leads_to_a_list_and_is_no_error(
    cluster, kubeconfig, relay, exporter
):
    """A CRD's new schema restarts its storage, which then knows no earlier version."""
    relay.flowing.clear()
    relay.requests.clear()
    schema = {"spec.versions.0.schema.openAPIV3Schema.description": str(time.time())}
    crd = edit(CRDS["seldon"][0], schema)
    cluster.request("PATCH", cluster.path(crd), {"spec": crd["spec"]})
    time.sleep(2)
    change_everything(cluster)
    relay.mend()
    assert_heals(exporter, kubeconfig, SELDON)
    assert [each for each in relay.requests if each.path == MODELS and not each.is_watch]
    assert exporter.scrape().select("watch_errors_total", cause="expired") == []


def test_no_scrape_sees_half_a_relist_and_an_expired_page_starts_it_again(
    cluster, kubeconfig, relay, exporter
):
    seen_between_pages = []

    def expire_the_first_token(request):
        if "continue" not in request.query:
            return None
        seen_between_pages.append(exporter.scrape())
        offer = status(410) | {"metadata": {"continue": "inconsistent"}}
        return Forged(410, [json.dumps(offer).encode()]) if len(seen_between_pages) == 1 else None

    relay.intercept = lambda request: Forged(503) if request.path == MODELS else None
    relay.cut()
    eventually(lambda: exporter.scrape().value("watch_errors_total", cause="server"))
    change_everything(cluster)
    cluster.replay(make.model(f"ml/more-{number}", 1, 1) for number in range(270))
    relay.intercept = expire_the_first_token
    assert_heals(exporter, kubeconfig, SELDON)
    assert [each.labels("state", "name") for each in seen_between_pages] == [
        ["changed", "deleted"]
    ] * 2
    assert not any(each.healthy for each in seen_between_pages)
    assert "inconsistent" not in [each.query.get("continue") for each in relay.requests]


def test_a_bad_answer_to_every_watch_backs_off(cluster, kubeconfig, relay, exporter):
    """The watcher's own tests have the other bad answers. A cut line needs a real connection."""
    answer = Forged(chunks=[b'{"type": "ADDED", "obj'], cut=True)
    relay.intercept = lambda request: (
        answer if request.is_watch and request.path == MODELS else None
    )
    relay.cut()
    relay.requests.clear()
    eventually(lambda: models_down(exporter))

    def tried_twice():
        # Lists succeed all the while, and must not make the watch look up.
        if not models_down(exporter):
            pytest.fail("the watch was reported up")
        return len(watching_models(relay)) >= 2

    eventually(tried_twice)
    times = [each.time for each in relay.requests if each.path == MODELS]
    assert min(later - earlier for earlier, later in itertools.pairwise(times)) > 0.9
    causes = exporter.scrape().labels("watch_errors_total", "cause", resource="models")
    assert set(causes) == {"cut"}
    assert exporter.log.count("cannot read models") <= 2
    relay.mend()
    change_everything(cluster)
    assert_heals(exporter, kubeconfig, SELDON)


@pytest.mark.parametrize(
    "body", [HTML, b"{}", b'{"metadata": {"resourceVersion": "1"}, "items": [{"a']
)
def test_a_bad_list_is_not_taken_for_an_empty_one(cluster, kubeconfig, relay, exporter, body):
    relay.intercept = lambda request: Forged(chunks=[body]) if request.path == MODELS else None
    relay.cut()
    eventually(lambda: [r for r in relay.requests[-3:] if r.path == MODELS and not r.is_watch])
    eventually(lambda: exporter.scrape().value("watch_errors_total", cause="protocol") == 2)
    assert exporter.scrape().labels("state", "name") == ["changed", "deleted"]
    assert models_down(exporter)


@pytest.mark.parametrize(
    ("watch", "limit"),
    [(True, limits.EVENT_BYTES), (False, limits.PAGE_BYTES)],
    ids=["event", "page"],
)
@pytest.mark.parametrize("packed", [False, True], ids=["plain", "gzip bomb"])
def test_an_endless_answer_is_refused_at_its_limit(
    cluster, relay, relayed, serve, watch, limit, packed
):
    piece = b"x" * limits.MIB
    headers = {"Content-Encoding": "gzip"} if packed else {}
    endless = itertools.repeat(gzip.compress(piece * 30) * 30 if packed else piece, 4000)
    relay.intercept = lambda request: (
        Forged(200, endless, headers)
        if (request.path, request.is_watch) == (MODELS, watch)
        else None
    )
    cluster.create(make.seldon("Server", "ml/s", {}))
    exporter = serve(relayed, SELDON)
    eventually(lambda: f"limit of {limit // limits.MIB} MiB" in exporter.log)
    assert exporter.peak_mib < 250
    assert exporter.scrape().labels("state", "name") == ["s"]


def test_a_page_past_the_limit_is_asked_for_in_smaller_ones(cluster, kubeconfig, serve):
    heavy = {"spec.notes": "x" * limits.MIB}
    cluster.replay(edit(make.model(f"ml/m{number}", 1, 1), heavy) for number in range(66))
    found = serve(kubeconfig, SELDON).ready().scrape()
    assert len(found.select("state", state="converged")) == 66

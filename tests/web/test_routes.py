"""The pages and the JSON, without a browser."""

import html
import json
import re

import pytest

from exporter.demo import Demo
from exporter.exposition.blocks import as_text
from exporter.model import limits
from exporter.model.health import Health
from exporter.systems import SYSTEMS
from exporter.web import Routes
from exporter.web.object_page import object_url
from tests.support import edit, load
from tests.tables import TABLES, seldon


def get(store, url):
    path, _, query = url.partition("?")
    response = Routes(store, Health).answer(path, query)
    return response.status, b"".join(as_text(response.body)).decode()


@pytest.fixture(scope="module")
def demo():
    return Demo().store


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("system=kudo", {"kafka", "zookeeper", "kudo-controller-manager"}),
        (
            "state=failed",
            {
                "ca",
                "60-audit-rules",
                "payments-registry",
                "backup-orders-4",
                "replica-limits-everywhere",
                "replica-limits",
                "sidecar-injector",
            },
        ),
        ("q=shop/orders&state=superseded", {"backup-orders-1", "backup-orders-2"}),
        ("q=SELDON+memory&_=1", {"scorer"}),
    ],
)
def test_the_json_honours_the_filter(demo, query, names):
    answer = json.loads(get(demo, f"/api/v1/objects?{query}")[1])
    assert {each["name"] for each in answer["objects"]} == names


@pytest.mark.parametrize(
    ("url", "status", "words"),
    [
        ("/api/v1/objects?state=broken", 400, "there is no state 'broken': choose one of problems"),
        ("/api/v1/objects?system=argo", 400, "there is no system 'argo'"),
        ("/objects/seldon/Model/gone?namespace=fraud", 404, "Model fraud/gone was not found"),
        ("/objects/seldon/Model/scorer?namespace=other", 404, "Did you mean"),
        ("/objects/seldon/Model", 404, "/objects/SYSTEM/KIND/NAME"),
        ("/objects/seldon/model/scorer", 200, "ScheduleFailed"),
        ("/objects/mco/MachineConfigPool/worker?namespace=-", 200, "worker-1"),
        ("/objects/mco/MachineConfigPool/worker?namespace=exporters-own", 200, "Updating"),
        ("/objects/kudo/Instance/kafka?namespace=streaming", 200, ">brokers</td>"),
        ("/objects/kanister/ActionSet/backup-orders-4", 200, ">upload</td>"),
        (
            "/objects/seldon/Pipeline/checkout",
            200,
            "describe models.mlops.seldon.io/scorer -n fraud",
        ),
        ("/?q=" + "a" * limits.QUERY_CHARACTERS, 414, "limit of 1,000 characters"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_what_a_url_answers(demo, url, status, words):
    found, text = get(demo, url)
    assert found == status
    assert words in html.unescape(text)


def test_chosen_labels_and_replicas_are_in_the_json_and_labels_on_the_page(demo):
    labelled = edit(seldon.HALF, {"metadata.labels": {"team": "blue", "other": "x"}})
    store = load([labelled], labels=("team",))
    assert json.loads(get(store, "/api/v1/objects")[1])["objects"][0]["labels"] == {"team": "blue"}
    assert "team=blue" in get(store, "/objects/seldon/Model/b")[1]
    (policy,) = json.loads(get(demo, "/api/v1/objects?q=must-have-owner")[1])["objects"]
    lacking = [pod for pod, enforces in policy["replicas"].items() if not enforces]
    assert lacking == ["gatekeeper-controller-manager-tl6vd"]


@pytest.mark.parametrize("system", TABLES)
def test_every_row_of_every_table_has_a_page_with_a_runbook_that_exists(demo, system, caplog):
    anchors = set(re.findall(r'id="(\w+)"', get(demo, "/runbooks")[1]))
    assert {
        alert for _, alert in (p for s in SYSTEMS.values() for p in s.reasons.runbooks)
    } <= anchors
    for case in {(case.state, case.reason): case for case in TABLES[system]}.values():
        store = case.load()
        row = next(row for row in store.answer().rows if row.name == case.name)
        status, text = get(store, f"/{object_url(row)}")
        links = re.findall(r"runbooks#(\w+)", text)
        assert (status, len(links)) == (200, case.state != "converged"), case
        assert set(links) <= anchors
    assert caplog.messages == []

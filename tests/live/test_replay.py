"""The scenarios on a real API server, read by a user who may only get, list and watch."""

import json

import pytest
import yaml

from exporter.demo.objects import NEVER_CALLED, webhooks
from tests.cli.in_process import invoke
from tests.support import SCENARIOS, SHARED, edit, outline
from tests.tables.gatekeeper_links import SERVICE
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.crds import ALL_CRDS, CRDS, constraint_crd
from tools.rig.exporter import Exporter
from tools.rig.process import eventually

pytestmark = pytest.mark.programs

SYSTEMS = sorted({each.system for each in SCENARIOS})
# A forbidden probe is tried again only after a pause, so `serve` would lag behind the dump.
# The scenarios were recorded without OperatorVersions and EndpointSlices.
FLAGS = ("--skip=probe", "--skip=operatorversions", *(f"--system={each}" for each in SYSTEMS))
CRD_SETS = {"own": ALL_CRDS}
if upstream := sorted(SHARED.glob("systems/*/crds/*.yaml")):
    CRD_SETS["upstream"] = [constraint_crd("NeedsLabel"), CRDS["kudo"][1]] + [
        crd for file in upstream for crd in yaml.load_all(file.read_text(), yaml.CSafeLoader) if crd
    ]
# Upstream's current CRD no longer serves v1alpha1.
REPLAYS = [
    pytest.param(crds, each, id=f"{crds}-{each}")
    for crds in CRD_SETS
    for each in SCENARIOS
    if not (crds == "upstream" and "v1alpha1" in str(each))
]


@pytest.fixture(scope="module")
def served(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    with ApiServer(folder) as server:
        cluster = Cluster(server)
        cluster.install(CRD_SETS[request.param])
        cluster.grant("reader", [("*", "*")])
        kubeconfig = server.kubeconfig(folder / "kubeconfig")
        with Exporter(folder, "serve", "--kubeconfig", kubeconfig, *FLAGS) as exporter:
            yield cluster, exporter.ready(), kubeconfig


@pytest.mark.parametrize(("served", "scenario"), REPLAYS, indirect=["served"], scope="module")
def test_serve_gives_the_expected_verdicts_and_a_dump_gives_the_same(served, scenario):
    cluster, exporter, kubeconfig = served
    items = scenario.items
    if not any(item["kind"].endswith("WebhookConfiguration") for item in items):
        items += webhooks()
    for item in items:
        for hook in item.get("webhooks", ()):
            hook["matchConditions"] = [NEVER_CALLED]
    if any("service" in hook["clientConfig"] for i in items for hook in i.get("webhooks", ())):
        items.append(edit(SERVICE, {"metadata.name": "gatekeeper-webhook-service"}))
    expected = outline(scenario.expected["objects"])

    def agrees():
        assert outline(exporter.get("/api/v1/objects").json()["objects"]) == expected
        states = {
            (labels["kind"], labels["namespace"], labels["name"]): labels["state"]
            for labels, _ in exporter.scrape().select("state")
        }
        assert states == {key: found[0] for key, found in expected.items() if not found[2]}
        return True

    cluster.clear()
    cluster.replay(items)
    eventually(agrees, seconds=15)
    # On a busy machine a new CRD's storage can take more than one 429 to start.
    assert set(exporter.scrape().labels("watch_errors_total", "cause")) <= {"throttled"}

    saved = invoke("dump", "--kubeconfig", kubeconfig, *FLAGS).stdout
    from_dump = invoke("check", "-f", "-", "-o", "json", input=saved).stdout
    answers = json.loads(from_dump), exporter.get("/api/v1/objects").json()
    for dumped, live in zip(*(each["objects"] for each in answers), strict=True):
        dumped["since"] = dumped["since"] or live["since"]  # Only `serve` sees a state change.
    assert answers[0] == answers[1]

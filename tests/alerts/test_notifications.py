"""The shipped templates, from the chart's rules through the real Alertmanager to a receiver."""

import pytest
import yaml

from exporter.demo import objects as make
from tests.alerts.promtool import HEALTHY, hurried_rules
from tests.support import load
from tests.tables import kudo, seldon
from tools.rig.monitoring import Alertmanager, Prometheus, Receiver, job
from tools.rig.process import direct_session, eventually
from tools.setup import ROOT

pytestmark = pytest.mark.programs


@pytest.fixture
def notified(tmp_path):
    """An Alertmanager, and what it has sent. The plain text is sent as the pretext."""
    example = yaml.safe_load((ROOT / "examples/alertmanager.yaml").read_text())
    fields = {"title": "title", "text": "slack.text", "pretext": "text"}
    slack = {field: f'{{{{ template "convergence.{name}" . }}}}' for field, name in fields.items()}
    with Receiver() as receiver:
        slack |= {"api_url": receiver.url, "channel": "on-call", "send_resolved": True}
        example["receivers"][0] = {"name": "on-call", "slack_configs": [slack]}
        example["templates"] = [
            str((ROOT / "examples" / each).resolve()) for each in example["templates"]
        ]
        example["route"] |= {"group_wait": "1s", "group_interval": "1s"}
        with Alertmanager(tmp_path, example) as alertmanager:
            yield alertmanager, lambda: [each["attachments"][0] for each in receiver.notifications]


def test_it_gives_the_object_the_reason_the_counts_the_fold_and_the_links(
    notified, render, listen, tmp_path
):
    alertmanager, sent = notified
    hostile = kudo.instance(**{"<!channel>": kudo.fatal()})
    items = [make.model("ml/a", 0, 2, "ModelFailed"), seldon.ONLY_A, hostile]
    address = listen(load(items), lambda: HEALTHY).url.split("/")[2]
    made = render({"externalUrl": "https://c.example", "prometheusRule": {"enabled": True}})
    rules = hurried_rules(tmp_path, made["PrometheusRule"][0]["spec"]["groups"])
    alerting = {"alertmanagers": [{"static_configs": [{"targets": [alertmanager.address]}]}]}

    def message(title):
        return eventually(
            lambda: next((m for m in sent() if m["title"] == title), None), seconds=60
        )

    scrape = job(address, labels={"cluster": "east"})
    with Prometheus(tmp_path, [scrape], rule_files=rules, alerting=alerting):
        model = message("[CRITICAL] east: Model a: model failed")
        instance = message("[CRITICAL] east: Instance i: plan failed")
    page, runbook = "objects/seldon/Model/a?namespace=ml", "runbooks#seldonmodelunavailable"
    assert model["pretext"].strip().splitlines() == [
        "Model ml/a has 0 of 2 replicas available (ModelFailed). It is the cause of 1 more.",
        "Reason: model failed",
        f"Page: https://c.example/{page}",
        f"Runbook: https://c.example/{runbook}",
    ]
    assert (
        f"<https://c.example/{page}|Page> · <https://c.example/{runbook}|Runbook>" in model["text"]
    )
    assert "Plan &lt;!channel&gt; is FATAL_ERROR" in instance["text"]


def test_a_large_group_stays_short_and_what_is_resolved_is_named(notified):
    alertmanager, sent = notified
    alerts = [
        {
            "labels": {
                "alertname": "A",
                "severity": "warning",
                "kind": "Model",
                "name": f"m{n:02}",
            },
            "annotations": {"summary": "A Model is short.", "description": "It has 1 of 2."},
        }
        for n in range(30)
    ]
    with direct_session() as session:
        url = f"http://{alertmanager.address}/api/v2/alerts"
        session.post(url, json=alerts, timeout=5)
        (first,) = eventually(sent)
        session.post(url, json=[alerts[0] | {"endsAt": make.timestamp(1)}], timeout=5)
        eventually(lambda: sent()[-1]["pretext"].endswith("10 of 29. Resolved: m00."))
    assert first["title"] == "[WARNING] A Model is short. (30 firing)"
    assert (first["text"].count("It has 1 of 2."), "These are 10 of 30." in first["text"]) == (
        10,
        True,
    )

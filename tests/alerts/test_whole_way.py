"""From a real API server, through Prometheus and Alertmanager, to a receiver."""

import time

import pytest
import yaml

from exporter.demo import objects as make
from tests.alerts.promtool import hurried_rules
from tests.support import EVERYONE, edit, gatekeeper_fleet
from tests.tables import controllers
from tools.rig.monitoring import Alertmanager, Prometheus, Receiver, job
from tools.rig.process import direct_session, eventually, free_port
from tools.setup import ROOT

# The probe is forbidden here, which raises an `info` alert that is sent to nobody.
GATEKEEPERS_ALERTS = 'v2/alerts?filter=severity!="info"'


def test_one_stuck_replica_with_200_policies_is_one_notification_and_hides_no_other(
    cluster, kubeconfig, serve, tmp_path
):
    def policies(pods):
        return [make.constraint("NeedsLabel", f"policy-{n}", pods) for n in range(200)]

    fleet = [*gatekeeper_fleet(), controllers.GATEKEEPER]
    newcomer = next(item for item in fleet if item["metadata"]["name"] == "webhook-c")
    cluster.replay([item for item in fleet if item is not newcomer] + policies(EVERYONE[:-1]))
    exporters = [serve(kubeconfig).ready().address for _ in range(2)]
    config = yaml.safe_load((ROOT / "examples/alertmanager.yaml").read_text())
    config["route"] |= {"group_wait": "4s", "group_interval": "2s"}

    with Receiver() as receiver:
        config["receivers"][0]["webhook_configs"][0]["url"] = receiver.url
        with (
            Alertmanager(tmp_path, config) as alertmanager,
            Prometheus(tmp_path, [job(*exporters)]) as prometheus,
        ):
            # The rules come once the exporters are scraped, as their absence would now page in 4 s.
            eventually(lambda: len(prometheus.query("convergence_discovery_up")) == 2)
            alerting = {
                "alertmanagers": [{"static_configs": [{"targets": [alertmanager.address]}]}]
            }
            prometheus.reconfigure(rule_files=hurried_rules(tmp_path), alerting=alerting)
            eventually(lambda: prometheus.api("v1/alertmanagers")["data"]["activeAlertmanagers"])

            cluster.create(newcomer)
            eventually(lambda: receiver.notifications, seconds=90)
            eventually(lambda: len(alertmanager.api(GATEKEEPERS_ALERTS)) == 201)
            time.sleep(6)  # past group_wait, when the 200 would have been sent
            (firing,) = receiver.notifications
            (alert,) = firing["alerts"]
            assert alert["labels"]["gatekeeper_pod"] == "webhook-c"
            expected = "webhook-c is Ready, but does not enforce 200 of 201 policies."
            assert (alert["status"], alert["annotations"]["description"]) == ("firing", expected)

            for policy in policies(EVERYONE):
                cluster.set_status(policy)
            eventually(lambda: len(receiver.notifications) > 1, seconds=90)
            eventually(lambda: not alertmanager.api(GATEKEEPERS_ALERTS))
            assert [each["status"] for each in receiver.notifications] == ["firing", "resolved"]

            # The replica explains what it alone lacks, and not a policy that nobody has loaded.
            cluster.set_status(policies(EVERYONE[:-1])[0])
            cluster.create(make.constraint("NeedsLabel", "nowhere", []))
            eventually(lambda: len(receiver.notifications) == 4, seconds=90)
            sent = [
                alert["labels"] for each in receiver.notifications[2:] for alert in each["alerts"]
            ]
            assert {labels.get("name") or labels["gatekeeper_pod"] for labels in sent} == {
                "nowhere",
                "webhook-c",
            }


@pytest.mark.programs
def test_a_tenants_dead_scheduler_mutes_no_alert_of_another_namespace(tmp_path):
    def alert(name, namespace, cluster, **labels):
        own = {"alertname": name, "namespace": namespace, "cluster": cluster}
        return {"labels": own | labels}

    dead = {"system": "seldon", "severity": "critical"}
    alerts = [
        alert("ConvergenceControllerDown", "tenant", "a", serves="namespace", **dead),
        alert("ConvergenceControllerDown", "seldon-system", "b", serves="cluster", **dead),
        *(alert("SeldonRolloutStuck", n, c) for n in ("tenant", "other") for c in "ab"),
    ]
    config = yaml.safe_load((ROOT / "examples/alertmanager.yaml").read_text())
    config["route"]["receiver"] = "nobody"
    with Alertmanager(tmp_path, config) as alertmanager, direct_session() as session:
        session.post(f"http://{alertmanager.address}/api/v2/alerts", json=alerts, timeout=5)

        def heard():
            found = alertmanager.api('v2/alerts?inhibited=false&filter=alertname=~"Seldon.*"')
            return [(each["labels"]["cluster"], each["labels"]["namespace"]) for each in found]

        eventually(lambda: heard() == [("a", "other")])


def test_failing_open_is_read_from_the_real_api_servers_metrics(cluster, tmp_path):
    rule = {
        "apiGroups": ["kudo.dev"],
        "apiVersions": ["*"],
        "resources": ["*"],
        "operations": ["*"],
    }
    nobody = {"url": f"https://127.0.0.1:{free_port()}/v1/admit"}
    changes = {"webhooks.0.rules": [rule], "webhooks.0.clientConfig": nobody}
    cluster.create(edit(make.webhooks()[0], changes | {"webhooks.0.matchConditions": []}))
    server = cluster.server
    scrape = job(
        server.url.removeprefix("https://"),
        name="apiserver",
        scheme="https",
        tls_config={"ca_file": str(server.ca_file)},
        authorization={"credentials": server.tokens["admin"]},
    )
    with Prometheus(tmp_path, [scrape], rule_files=hurried_rules(tmp_path)) as prometheus:

        def admitted_unchecked():
            cluster.delete(cluster.create(make.instance("data/probe")))
            return prometheus.query('ALERTS{alertname=~".*FailingOpen", alertstate="firing"}')

        (alert,) = eventually(admitted_unchecked, seconds=60, pause=0.5)
        assert alert["metric"]["name"] == "validating.gatekeeper.sh"

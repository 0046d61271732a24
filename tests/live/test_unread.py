"""A check that did not run never counts as passed."""

import pytest

from tests.support import edit
from tests.tables import controllers, mco
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links
from tools.rig.exporter import run
from tools.rig.process import eventually
from tools.rig.relay import Forged

GATEKEEPER = [*gk.PODS, controllers.GATEKEEPER, links.HOOK, gk.TEMPLATE, gk.HELD]
ONLY = "--system=gatekeeper"


def answering(code, plural):
    return lambda request: Forged(code) if request.path.endswith(f"/{plural}") else None


def reason(exporter, name="p"):
    (found,) = exporter.scrape().labels("state", "reason", name=name)
    return found


@pytest.mark.parametrize("code", [503, 403])
def test_without_the_services_a_policy_is_not_checked(cluster, relay, relayed, check, serve, code):
    cluster.replay(GATEKEEPER)
    assert check(ONLY)[1]["p"] == "WebhookUnreachable"
    relay.intercept = answering(code, "services")
    exit_code, reasons, answer = check(ONLY, config=relayed)
    assert (exit_code, reasons["p"]) == (1, "NotChecked")
    assert "--skip services" in answer["objects"][0]["detail"]
    assert [(each["reason"], each["subject"]) for each in answer["problems"]] == [
        ("WatchDown", "services")
    ]
    assert check("NeedsLabel/p", config=relayed)[:2] == (1, {"p": "NotChecked"})
    saved = run("dump", "--kubeconfig", relayed, ONLY)
    assert (saved.returncode, check("-f", "-", input=saved.stdout)[2]) == (1, answer)

    exporter = serve(relayed, ONLY).ready()
    assert (reason(exporter), exporter.scrape().value("watch_up", resource="services")) == (
        "NotChecked",
        0,
    )
    assert exporter.scrape().value("gatekeeper_webhook_reachable", role="webhook") is None
    assert "All is well" not in exporter.get("/").text
    relay.mend()
    eventually(lambda: reason(exporter) == "WebhookUnreachable")


def test_a_fault_that_was_seen_stays_and_a_withdrawn_permission_ends_a_pass(
    cluster, relay, relayed, serve
):
    cluster.replay(GATEKEEPER)
    exporter = serve(relayed, ONLY).ready()

    def lose_services(code, cause):
        relay.intercept = answering(code, "services")
        relay.cut()
        eventually(
            lambda: (
                (
                    exporter.scrape().value("watch_errors_total", resource="services", cause=cause)
                    or 0
                )
                > 1
            )
        )
        assert exporter.scrape().value("watch_up", resource="services") == 0

    lose_services(503, "server")
    assert reason(exporter) == "WebhookUnreachable"
    cluster.create(links.SERVICE)
    relay.mend()
    eventually(lambda: reason(exporter) == "Enforced")
    lose_services(403, "forbidden")
    assert reason(exporter) == "NotChecked"


def test_a_check_that_is_waived_is_not_read_and_the_verdict_says_so(
    cluster, relay, relayed, check, serve
):
    cluster.replay(GATEKEEPER)
    flags = (ONLY, "--skip=services", "--skip=syncsets")
    code, reasons, answer = check(*flags, config=relayed)
    assert (code, reasons["p"], answer["notCovered"]) == (
        0,
        "Enforced",
        ["syncsets.syncset.gatekeeper.sh"],
    )
    (detail,) = [each["detail"] for each in answer["objects"] if each["name"] == "p"]
    assert "the webhook's Service was not tested (--skip services)" in detail
    assert check("-f", "-", input=run("dump", "--kubeconfig", relayed, *flags).stdout)[2] == answer
    found = serve(relayed, *flags).ready().scrape()
    assert (found.healthy, found.value("optional_read_up", resource="services")) == (True, 0)
    assert not [each for each in relay.requests if each.path.endswith("/services")]


def test_a_dead_manager_does_not_pass_for_being_unread(cluster, relay, relayed, check):
    cluster.replay([controllers.INSTANCE, controllers.manager(0)])

    def for_the_manager(code):
        return lambda r: (
            Forged(code) if "kudo-manager" in r.query.get("labelSelector", "") else None
        )

    for code in (503, 403):
        relay.intercept = for_the_manager(code)
        assert check("--system=kudo", config=relayed)[:2] == (1, {"i": "NotChecked"})
    # A pipeline's Roles may not reach the operator's namespace, but an outage is no such reason.
    code, _, answer = check("Instance/i", config=relayed)
    assert (code, "whether its operator runs was not tested" in answer["warnings"][0]) == (0, True)
    relay.intercept = for_the_manager(503)
    assert check("Instance/i", config=relayed)[:2] == (1, {"i": "NotChecked"})


def test_only_the_objects_that_need_a_read_lack_it(cluster, relay, relayed, check):
    cluster.replay([mco.SELECTING, edit(mco.SETTLED, {"spec.pool.name": "other"})])
    relay.intercept = answering(403, "machineconfigs")
    _, reasons, _ = check("--system=mco", config=relayed)
    assert reasons == {"w": "NotChecked", "n": "Updated"}

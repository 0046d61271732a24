"""The probe, with no flag: a real API server calls a stand-in for Gatekeeper's webhook."""

import pytest
import trustme

from tests.support import GONE, edit
from tests.tables import controllers
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links
from tools.rig.exporter import run
from tools.rig.process import eventually, free_port
from tools.rig.relay import Forged
from tools.rig.webhook import StandInWebhook, ca_bundle

CONFIGS = {"apiGroups": ["config.gatekeeper.sh"], "apiVersions": ["*"], "resources": ["*"]}
PROBE = "/apis/config.gatekeeper.sh/v1alpha1/namespaces/default/configs"
NOT_DEFAULT = {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["default"]}


def hook_for(client_config, configuration=gk.VALIDATING, **changes):
    changes |= {"clientConfig": client_config, "matchConditions": GONE, "timeoutSeconds": 1}
    changes["rules"] = [CONFIGS | {"operations": ["CREATE"]}]
    return edit(configuration, {f"webhooks.0.{key}": value for key, value in changes.items()})


@pytest.fixture
def admin(cluster, tmp_path):
    """The Config excludes every namespace but one, as OpenShift's does many."""
    others = [controllers.GATEKEEPER, links.excluding("default", "kube-*")]
    cluster.replay([*gk.PODS, gk.TEMPLATE, gk.HELD, *others])
    return cluster.server.kubeconfig(tmp_path / "probing", "admin")


def is_unreachable(check, admin):
    code, reasons, _ = check("NeedsLabel/p", config=admin)
    return (code, reasons) == (1, {"p": "WebhookUnreachable"})


@pytest.mark.parametrize("fault", ["wrong CA", "expired certificate", "no way through", "hung pod"])
def test_what_no_object_shows_fails_the_check_and_its_dump(cluster, admin, check, fault):
    with StandInWebhook(
        is_expired=fault == "expired certificate", is_hung=fault == "hung pod"
    ) as pod:
        changes = {
            "wrong CA": {"caBundle": ca_bundle(trustme.CA())},
            "no way through": {"url": f"https://127.0.0.1:{free_port()}/v1/admit"},
        }
        cluster.create(hook_for(pod.client_config | changes.get(fault, {})))
        assert is_unreachable(check, admin)
        saved = run("dump", "--kubeconfig", admin).stdout
    assert check("-f", "-", "NeedsLabel/p", input=saved)[1] == {"p": "WebhookUnreachable"}


def test_it_goes_to_a_covered_namespace_and_a_mutating_hook_shares_its_result(
    cluster, admin, check
):
    with StandInWebhook() as pod:
        hook = hook_for(pod.client_config, namespaceSelector={"matchExpressions": [NOT_DEFAULT]})
        url = pod.client_config["url"].replace("admit", "mutate")
        mutating = edit(gk.MUTATING, {"webhooks.0.clientConfig": pod.client_config | {"url": url}})
        cluster.replay([hook, mutating, gk.MUTATOR])
        eventually(lambda: check("NeedsLabel/p", "Assign/m", config=admin)[0] == 0)
        assert set(pod.dry_runs) == {True}
    eventually(lambda: is_unreachable(check, admin))
    assert check("Assign/m", config=admin)[1] == {"m": "WebhookUnreachable"}


def test_where_it_is_forbidden_waived_or_not_covered_the_verdict_says_so(
    cluster, admin, check, kubeconfig
):
    cluster.create(gk.VALIDATING)
    for config, flags in ((kubeconfig, ()), (admin, ("--skip=probe",)), (admin, ())):
        code, reasons, answer = check("NeedsLabel/p", *flags, config=config)
        assert (code, reasons) == (0, {"p": "Enforced"})
        assert "delivery was not tested" in answer["objects"][0]["detail"]


def test_it_is_sent_beside_the_lists_and_one_that_gets_no_answer_proves_nothing(
    cluster, admin, check, relay, tmp_path
):
    def is_probe(request):
        return request.path.startswith(PROBE)

    def hold_the_pods_until_the_probe(request):
        if request.path.endswith("/pods"):
            eventually(lambda: any(map(is_probe, relay.requests)), seconds=10)
        return Forged(503) if is_probe(request) else None

    cluster.create(gk.VALIDATING)
    relay.intercept = hold_the_pods_until_the_probe
    relayed = cluster.server.kubeconfig(tmp_path / "relayed", "admin", server=relay.url)
    assert check("NeedsLabel/p", config=relayed)[:2] == (1, {"p": "NotChecked"})


def test_the_chart_grants_it_and_refuses_a_real_write(cluster, admin, installed):
    with StandInWebhook() as pod:
        hook = cluster.create(hook_for(pod.client_config))
        exporter, _ = installed()
        eventually(lambda: exporter.scrape().value("gatekeeper_probe_success") == 1)
        # A new bundle is probed at once, and not at the next minute.
        wrong = edit(hook, {"webhooks.0.clientConfig.caBundle": ca_bundle(trustme.CA())})
        for webhooks, reason in ((wrong, "WebhookUnreachable"), (hook, "Enforced")) * 2:
            cluster.request("PATCH", cluster.path(hook), {"webhooks": webhooks["webhooks"]})
            eventually(
                lambda r=reason: exporter.scrape().labels("state", "reason", name="p") == [r], 20
            )
    real = {"apiVersion": "config.gatekeeper.sh/v1alpha1", "kind": "Config"}
    with pytest.raises(AssertionError, match="only for dry runs"):
        cluster.request("POST", PROBE, real | {"metadata": {"name": "convergence-probe"}})
    assert cluster.request("GET", PROBE)["items"] == []

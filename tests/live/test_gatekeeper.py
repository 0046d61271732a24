"""Each link and the probe through `serve`, with the chart's permissions and the first release's."""

import pytest
import trustme

from tests.support import CHART, GONE, edit
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links
from tools.rig.exporter import run
from tools.rig.process import eventually
from tools.rig.webhook import StandInWebhook, ca_bundle


@pytest.fixture
def installed(cluster, helm, start, tmp_path):
    """Installs the chart, and runs its container's command as its service account."""
    admin = cluster.server.kubeconfig(tmp_path / "admin", "admin")
    release = ("--kubeconfig", admin, "-n", "links")
    cluster.ensure_namespace("links")

    def install(**gatekeeper):
        values = {"systems": ["gatekeeper"], "fullnameOverride": "e", "gatekeeper": gatekeeper}
        helm("install", "e", CHART, *release, values=values)
        deployment = cluster.request("GET", "/apis/apps/v1/namespaces/links/deployments/e")
        own = cluster.server.kubeconfig(
            tmp_path / "own", {"token": cluster.token_for("links", "e")}
        )
        arguments = deployment["spec"]["template"]["spec"]["containers"][0]["args"]
        return start(*arguments, "--kubeconfig", own).ready(), own

    yield install
    helm("uninstall", "e", *release)


def becomes(exporter, reason, name="p"):
    eventually(lambda: exporter.scrape().labels("state", "reason", name=name) == [reason])


def test_each_link_is_followed_as_it_breaks_and_is_mended(cluster, installed):
    def patch(item, **body):
        patched = cluster.request("PATCH", cluster.path(item), body)
        for entry in patched.get("status", {}).get("byPod", ()):
            entry["observedGeneration"] = patched["metadata"]["generation"]
        if "byPod" in patched.get("status", {}):
            cluster.request("PUT", cluster.path(item) + "/status", patched)
        return patched

    hook = edit(links.HOOK, {"webhooks.0.namespaceSelector": links.SKIP_EXEMPT})
    hook = edit(hook, {"metadata.labels": GONE})
    policy = links.matching("/Pod", namespaces=["team-links"])
    cluster.replay([*gk.PODS, hook, links.SERVICE, gk.TEMPLATE, policy])
    cluster.ensure_namespace("team-links")
    exporter, _ = installed(namespace="gatekeeper-system")
    becomes(exporter, "Enforced")

    patch(links.SERVICE, spec={"ports": [{"port": 443, "targetPort": 9443}]})
    becomes(exporter, "WebhookUnreachable")
    assert exporter.scrape().value("gatekeeper_webhook_reachable", role="webhook") == 0
    patch(links.SERVICE, spec=links.SERVICE["spec"])
    patch(links.namespace("team-links"), metadata={"labels": {"exempt": "yes"}})
    becomes(exporter, "NotCovered")
    patch(links.namespace("team-links"), metadata={"labels": {"exempt": None}})
    patch(policy, spec=links.matching("/Deployment")["spec"])
    becomes(exporter, "MatchesNothing")
    patch(policy, spec=links.matching("apps/Deployment")["spec"])
    patch(gk.TEMPLATE, metadata={"annotations": links.NEEDS_INGRESS["metadata.annotations"]})
    becomes(exporter, "DataNotSynced")
    cluster.create(links.sync_set(links.INGRESS, links.OLD_INGRESS))
    becomes(exporter, "Enforced")
    becomes(exporter, "PartlySynced", name="s")

    stored = patch(policy, spec=links.VAP_ONLY["spec"])
    becomes(exporter, "NoBinding")
    nothing = {"apiGroups": ["none.example"], "apiVersions": ["v1"], "resources": ["nothings"]}
    rules = {"resourceRules": [nothing | {"operations": ["CREATE"]}]}
    spec = {"matchConstraints": rules, "validations": [{"expression": "true"}]}
    cluster.create(links.GENERATED | {"spec": spec})
    binding = cluster.create(edit(links.BOUND[1], {"spec.validationActions": ["Deny"]}))
    owner = {key: stored[key] for key in ("apiVersion", "kind")}
    owner |= {key: stored["metadata"][key] for key in ("name", "uid")}
    patch(binding, metadata={"ownerReferences": [owner]})
    becomes(exporter, "EnforcedByBinding")
    assert {up for _, up in exporter.scrape().select("optional_read_up")} == {1}


def test_the_probe_finds_a_wrong_ca_and_stores_nothing(cluster, installed):
    configs = {"apiGroups": ["config.gatekeeper.sh"], "apiVersions": ["*"], "resources": ["*"]}
    cluster.ensure_namespace("probed")
    with StandInWebhook() as webhook:
        changes = {"clientConfig": webhook.client_config, "matchConditions": GONE}
        changes["rules"] = [configs | {"operations": ["CREATE"]}]
        hook = edit(gk.VALIDATING, {f"webhooks.0.{key}": value for key, value in changes.items()})
        cluster.replay([*gk.PODS, hook, gk.TEMPLATE, gk.HELD])
        exporter, own = installed(probe="probed")
        assert exporter.scrape().value("gatekeeper_probe_success") == 1
        becomes(exporter, "Enforced")

        def check(*flags):
            return run("check", "--kubeconfig", own, "--system=gatekeeper", *flags)

        wrong = edit(hook, {"webhooks.0.clientConfig.caBundle": ca_bundle(trustme.CA())})
        for policy, effect in (("Ignore", "admits everything"), ("Fail", "refuses even compliant")):
            hooks = [wrong["webhooks"][0] | {"failurePolicy": policy}]
            cluster.request("PATCH", cluster.path(hook), {"webhooks": hooks})
            eventually(lambda e=effect: e in check("--gatekeeper.probe=probed").stdout)
        assert check().returncode == 0
        assert set(webhook.dry_runs) == {True}
    stored = cluster.request("GET", "/apis/config.gatekeeper.sh/v1alpha1/configs")
    assert stored["items"] == []

"""Each step of a request's path through `serve`, with the chart's permissions."""

from tests.support import GONE, edit
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links
from tools.rig.process import eventually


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

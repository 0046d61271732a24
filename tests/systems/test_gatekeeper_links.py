"""Gatekeeper's gauges for the way from a request, and what a change on that way judges again."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from exporter.demo import objects as make
from exporter.kube.namespaces import NameIndex
from exporter.model import DryRunReply, Metadata, Settings
from exporter.model.resources import Stream
from exporter.store import Store
from exporter.systems import SYSTEMS, build_systems
from exporter.systems.gatekeeper.probe import PROBE
from tests.store.fed import Fed
from tests.support import EVERYONE, GONE, edit, load, recording, scrape, verdict_of
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links

EXPIRY = datetime(2031, 1, 1, tzinfo=UTC).timestamp()


def objects_of(items):
    return [item for item in items if "metadata" in item]


def test_a_ca_expires_with_no_event():
    store = load([gk.HELD, *links.cluster({links.CA: links.bundle(2031, 2029)})])
    for now, reachable, reason in ((EXPIRY - 1, 1, "Enforced"), (EXPIRY, 0, "WebhookUnreachable")):
        store.set_time(now)
        found = scrape(store)
        assert found.value("gatekeeper_webhook_ca_expiry_timestamp_seconds") == EXPIRY
        assert found.value("gatekeeper_webhook_reachable", role="webhook") == reachable
        assert verdict_of(store, "p").reason == reason


def test_a_binding_does_not_make_unreachable_replicas_count():
    store = load([gk.HELD, *links.BOUND, *links.cluster({links.CA: GONE})])
    assert scrape(store).value("gatekeeper_enforcing_replicas", name="p", role="webhook") == 0
    (row,) = [row for row in store.answer().rows if row.name == "p"]
    assert row.replicas == dict.fromkeys(EVERYONE, False) | {"audit-a": True}


def test_deleted_policies_are_counted_by_pod_and_only_of_known_kinds():
    items = recording("deleted-still-denies").items
    found = scrape(load(items)).select("gatekeeper_replica_deleted_policies")
    assert {labels["gatekeeper_pod"][-8:]: n for labels, n in found} == {
        "audit-1a": 0,
        "nager-1a": 0,
        "nager-1b": 1,
    }
    assert load([item for item in items if item["kind"] != "ForbidsLabel"]).answer().problems == []


def test_a_change_to_a_namespace_or_a_service_judges_again_only_what_read_it():
    judged, system = [], SYSTEMS["gatekeeper"]

    def noting(judge):
        return lambda policy, view: judged.append(policy.metadata.name) or judge(policy, view)

    system = replace(
        system,
        reads=replace(system.reads, judged={r: noting(j) for r, j in system.reads.judged.items()}),
    )
    everywhere = make.constraint("NeedsLabel", "everywhere", EVERYONE)
    items = objects_of(links.cluster({"namespaceSelector": links.SKIP_EXEMPT}))
    items += [links.IN_PAYMENTS, everywhere, gk.MUTATOR]
    fed = Fed(items, Store([system], Settings()))
    fed.relist(items)

    def judged_after(item):
        fed.store.answer()
        judged.clear()
        fed.apply(item)
        fed.store.answer()
        return sorted(judged)

    assert judged_after(links.namespace("new", team="a")) == []
    assert judged_after(links.namespace("payments")) == ["p"]
    assert judged_after(edit(links.SERVICE, {"metadata.name": "unrelated"})) == []
    moved = edit(links.SERVICE, {"spec.ports.0.port": 80})
    assert judged_after(moved) == ["everywhere", "needslabel", "p"]


NO_CONDITIONS = {"matchConditions": GONE}
REFUSED = "admission webhook \"x\" denied the request: config resource must have name 'config'"
FAILED = 'Internal error occurred: failed calling webhook "validating.gatekeeper.sh": timeout'


@pytest.mark.parametrize(
    ("code", "message", "hook", "others", "success"),
    [
        (422, REFUSED, {}, [], 1),
        (201, "", NO_CONDITIONS, [], 0),
        (500, FAILED, {}, [], 0),
        (500, 'failed calling webhook "other.example"', NO_CONDITIONS, [], None),
        (422, "spec: Required value", NO_CONDITIONS, [], None),
        (201, "", {}, [], None),
        (201, "", NO_CONDITIONS | {"objectSelector": {"matchLabels": {"a": "b"}}}, [], None),
        (201, "", NO_CONDITIONS | {"rules.0.apiGroups": [""]}, [], None),
        (201, "", NO_CONDITIONS | {"namespaceSelector": links.SKIP_EXEMPT}, [], None),
        (201, "", NO_CONDITIONS, [links.excluding("pay*")], 0),
        (201, "", NO_CONDITIONS | {"objectSelector": links.SKIP_EXEMPT}, [], 0),
    ],
)
def test_what_each_reply_to_the_probe_proves(code, message, hook, others, success):
    settings = Settings()
    store = Store(build_systems(settings, ["gatekeeper"]), settings)
    items = [gk.HELD, gk.MUTATOR, *objects_of(links.cluster(hook)), *others]
    fed = Fed(items, store, listed=False)
    probe = Stream(PROBE, "Config", "configs")
    streams = [feed.stream for feeds in fed.feeds.values() for feed in feeds]
    reply = DryRunReply(
        metadata=Metadata("convergence-probe", "payments"), code=code, message=message
    )
    store.set_streams(store.systems[0], [*streams, probe])[probe].replace([reply])
    fed.relist(items)
    assert scrape(store).value("gatekeeper_probe_success") == success
    assert verdict_of(store, "p").reason == ("WebhookUnreachable" if success == 0 else "Enforced")
    assert verdict_of(store, "m").reason == "Enforced"
    assert "another Service or caBundle" in verdict_of(store, "m").detail
    assert ("delivery was not tested" in verdict_of(store, "p").detail) == (success is None)


@pytest.mark.parametrize(
    ("exempt", "hook", "chosen"),
    [
        ([], {}, ("default", "kube-system")),
        (["default"], {}, ("kube-system",)),
        (["default", "kube-system"], {}, ("shop",)),
        ([], {"rules.0.apiGroups": [""]}, ()),
    ],
)
def test_the_probe_goes_to_a_covered_namespace_and_default_first(exempt, hook, chosen):
    items = [gk.HELD, *links.cluster(hook | {"namespaceSelector": links.SKIP_EXEMPT})]
    items += map(links.namespace, ("kube-system", "gatekeeper-system"))
    store = load([*items, *(links.namespace(name, exempt="yes") for name in exempt)])
    assert store.dry_run_plan(store.system_named("gatekeeper"), PROBE).namespaces == chosen


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("a-*", "a-1 a-2x"),
        ("*x", "a-2x bx"),
        ("*-*", "a-1 a-2x c-"),
        ("*", "a a-1 a-2x bx c-"),
        ("z*", ""),
    ],
)
def test_namespaces_are_found_by_pattern(pattern, names):
    assert sorted(NameIndex(["c-", "a-2x", "a", "bx", "a-1"]).fitting(pattern)) == names.split()

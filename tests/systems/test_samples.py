"""The counts beside the verdicts."""

import pytest

from exporter.demo import objects as make
from exporter.systems.gatekeeper.resources import AUDIT_ONLY
from exporter.systems.kanister.resources import IGNORED_OPTIONS
from tests.support import (
    EVERYONE,
    OWN_SCENARIOS,
    edit,
    gatekeeper_fleet,
    ignoring,
    load,
    scenario,
    scrape,
    verdict_of,
)
from tests.tables.gatekeeper import HELD, MUTATOR, OTHER

DAY = 86400


def scraped(*items, **loading):
    return scrape(load(list(items), **loading))


@pytest.mark.parametrize(
    ("name", "policy", "question"),
    [
        ("two-of-three", "pods-need-cost-center", "pod_without_cost_center_denied"),
        ("two-of-three", "pods-need-owner", "pod_without_owner_denied"),
        ("two-of-three", "expand-deployments", "deployment_without_owner_denied"),
        ("two-of-three", "always-pull", "pod_mutated"),
        ("conflicts", "always-pull", "pod_mutated"),
    ],
)
def test_each_replica_shows_what_it_really_answered(name, policy, question):
    recorded = scenario(f"gatekeeper/{name}")
    found = scraped(*recorded.items).select("gatekeeper_replica_enforcing", name=policy)
    answers = {labels["gatekeeper_pod"]: v for labels, v in found if labels["role"] != "audit"}
    assert answers == recorded.expected["admission"][question]


def test_detail_names_the_replica_and_its_generation():
    behind = {f"status.byPod.{place}.observedGeneration": 2 for place in range(3)}
    store = load([edit(HELD, {"metadata.generation": 2, **behind}), *gatekeeper_fleet()])
    expected = "2 of 3 webhook replicas enforce it; webhook-c is at generation 1 of 2"
    assert verdict_of(store, "p").detail == expected


def test_no_replica_enforces_a_mutator_in_conflict():
    found = scraped(MUTATOR, OTHER, *gatekeeper_fleet())
    assert found.labels("gatekeeper_expected_replicas", "role", name="m") == ["mutation-webhook"]
    assert found.value("gatekeeper_enforcing_replicas", name="m") == 0


@pytest.mark.parametrize(
    ("action", "scopes", "declared", "admission"),
    [
        ("", {}, "deny", "deny"),
        ("warn", {}, "warn", "warn"),
        ("any text", {}, "unrecognized", "none"),
        ("scoped", {"deny": "audit.gatekeeper.sh"}, "scoped", "none"),
        ("scoped", {"deny": "audit.gatekeeper.sh", "warn": "*"}, "scoped", "warn"),
        ("scoped", {"dryrun": "*", "deny": "validation.gatekeeper.sh"}, "scoped", "deny"),
    ],
)
def test_admission_action(action, scopes, declared, admission):
    scoped = [{"action": a, "enforcementPoints": [{"name": p}]} for a, p in scopes.items()]
    policy = edit(HELD, {"spec": {"enforcementAction": action, "scopedEnforcementActions": scoped}})
    ((labels, _),) = scraped(policy).select("gatekeeper_constraint_info")
    assert (labels["enforcement_action"], labels["admission_action"]) == (declared, admission)


def test_audit_figures_and_ready_replicas():
    def audited(name, at):
        status = {"status.totalViolations": at, "status.auditTimestamp": make.timestamp(at)}
        return edit(make.constraint("NeedsLabel", name, EVERYONE), status)

    found = scraped(audited("a", 70), audited("b", 50), HELD, *gatekeeper_fleet())
    assert found.value("gatekeeper_audit_timestamp_seconds") == 70
    assert found.labels("gatekeeper_constraint_violations", "name") == ["a", "b"]
    ready = {labels["role"]: value for labels, value in found.select("gatekeeper_ready_replicas")}
    webhooks, others = {"webhook": 3, "mutation-webhook": 3}, {"audit": 1, "status": 1}
    assert ready == webhooks | others | {"mutation-status": 0, "generate": 1}


def test_audit_only_exports_nothing_of_the_webhooks():
    assert "webhook" not in "".join(
        str(labels)
        for _, labels in scraped(HELD, *gatekeeper_fleet(), settings={AUDIT_ONLY: True}).series
    )


def test_a_constraint_kind_named_like_a_mutator_gets_series_of_its_own():
    twin = make.constraint("Assign", "m", EVERYONE)
    found = scraped(twin, make.template("Assign", EVERYONE), MUTATOR, *gatekeeper_fleet())
    kinds = found.labels("state", "kind", name="m", state="converged")
    assert kinds == ["Assign", "Assign.constraints.gatekeeper.sh"]


def test_seldon_counts_and_members():
    short = edit(make.model("ml/a", 1, 3), {"status.replicas": 2})
    found = scraped(short, make.pipeline("ml/p", ["a", "gone", "a"]))
    counts = [found.value(f"seldon_{n}_replicas") for n in ("available", "total", "desired")]
    assert counts == [1, 2, 3]
    members = {labels["member"]: v for labels, v in found.select("seldon_member_progress_ratio")}
    assert members == {"a": 1 / 3, "gone": 0}


def test_kudo_gives_every_plan_and_the_steps_of_the_deciding_one():
    upgrade = make.plan({"one": ["a"], "two": ["b", "c"]}, 1, "ERROR")
    found = scraped(make.instance("d/i", "upgrade", upgrade=upgrade, odd={"status": "any text"}))
    assert found.labels("kudo_deciding_plan_info", "plan") == ["upgrade"]
    assert found.labels("kudo_plan_status", "status") == ["IN_PROGRESS", "UNKNOWN"]
    assert found.labels("kudo_phase_status", "phase", status="COMPLETE") == ["one"]
    assert found.labels("kudo_step_status", "step", status="ERROR", phase="two") == ["b"]


@pytest.mark.parametrize(
    ("percent", "ratio"),
    [("37", 0.37), ("37.50", 0.375), ("0", 0), ("100", 1)]
    + [(text, None) for text in ("NaN", "", "1e9", "inf", "-5", "101", "1_0", "\u0663", "5\n")],
)
def test_percent_completed(percent, ratio):
    run = edit(make.action_set("k/r", "db", 0, 1), {"status.progress.percentCompleted": percent})
    found = scraped(run)
    assert found.value("kanister_completed_ratio") == ratio
    assert found.labels("kanister_phase_state", "index", state="running") == ["0.1"]


def history(*runs):
    """Each run is its time and one of `ok`, `failed` and `running`."""
    return [
        make.action_set(f"k/r{n}", "db", at, 4 if how == "ok" else 1, "x" * (how == "failed"))
        for n, (at, how) in enumerate(runs)
    ]


@pytest.mark.parametrize(
    ("runs", "failing", "last_success", "current"),
    [
        ([(1, "running")], 0, None, ["r0"]),
        ([(1, "failed"), (2, "ok")], 0, 2, ["r1"]),
        ([(2, "failed"), (1, "ok")], 1, 1, ["r0", "r1"]),
        ([(1, "failed"), (2, "running")], 1, None, ["r0", "r1"]),
        ([(1, "running"), (2, "ok")], 0, 2, ["r1"]),
        ([(5, "failed"), (5, "ok")], 1, 5, ["r0", "r1"]),
        ([(5, "ok"), (5, "failed")], 1, 5, ["r0", "r1"]),
    ],
)
def test_a_target_follows_its_newest_finished_run(runs, failing, last_success, current):
    found = scraped(*history(*runs))
    assert found.value("kanister_target_failing", object_kind="statefulset") == failing
    assert found.value("kanister_target_last_success_timestamp_seconds") == last_success
    assert found.labels("state", "name") == current
    assert found.value("kanister_superseded_actionsets") == len(runs) - len(current)
    assert sum(value for _, value in found.select("objects")) == len(current)


def test_a_set_is_superseded_only_when_all_its_targets_are():
    failure, success = history((1, "failed"), (2, "ok"))
    other = failure["spec"]["actions"][0] | {"name": "restore"}
    failure["spec"]["actions"].append(other)
    found = scraped(failure, success)
    assert found.labels("state", "name") == ["r0", "r1"]
    failing = {labels["action"]: value for labels, value in found.select("kanister_target_failing")}
    assert failing == {"backup": 0, "restore": 1}


@pytest.mark.parametrize(
    ("first", "second", "ignored", "failing"),
    [
        ({"profile": {"name": "off-site"}}, {"profile": {"name": "local"}}, (), 1),
        ({"options": {"db": "orders"}}, {"options": {"db": "users"}}, (), 1),
        ({"artifacts": {"a": {"keyValue": {"id": "1"}}}}, {}, (), 1),
        ({"options": {"a": "1", "b": "2"}}, {"options": {"b": "2", "a": "1"}}, (), 0),
        ({"options": {}, "profile": {"name": "", "kind": ""}}, {}, (), 0),
        ({"options": {"at": "1"}}, {}, ("at",), 0),
        ({"options": {"at": "1", "db": "a"}}, {"options": {"at": "2", "db": "b"}}, ("at",), 1),
    ],
)
def test_only_the_same_work_supersedes_a_failure(first, second, ignored, failing):
    runs = history((0, "failed"), *((day * DAY, "ok") for day in range(1, 30)))
    for run in runs:
        run["spec"]["actions"][0] |= first if run is runs[0] else second
    found = scraped(*runs, settings={IGNORED_OPTIONS: ignored})
    assert found.value("kanister_target_failing") == failing
    assert found.labels("state", "name") == ["r0"] * failing + ["r29"]


def test_successes_of_ever_different_work_add_no_series():
    runs = history(*((day * DAY, "ok") for day in range(30)))
    for number, run in enumerate(runs):
        run["spec"]["actions"][0]["options"] = {"tag": str(number)}
    assert scraped(*runs).labels("state", "name") == ["r29"]


def test_an_ignored_failure_does_not_make_its_target_fail():
    found = scraped(ignoring(*history((1, "failed"))))
    assert (found.value("kanister_target_failing"), found.value("ignored")) == (0, 1)


def test_an_unreadable_set_is_superseded_like_any_other():
    broken, success = history((1, "failed"), (2, "ok"))
    assert scraped(edit(broken, {"status": 7}), success).labels("state", "name") == ["r1"]


@pytest.mark.parametrize(
    ("days", "interval"), [([0, 7], None), ([0, 7, 14], 7 * DAY), ([0, 7, 8, 15, 22], 7 * DAY)]
)
def test_success_interval_is_the_median_gap(days, interval):
    found = scraped(*history(*((day * DAY, "ok") for day in days)))
    assert found.value("kanister_target_success_interval_seconds") == interval


@pytest.mark.parametrize(
    ("under_way", "step"),
    [
        (["Drained", "UpdateExecuted"], ["Drained"]),
        (["UpdateExecuted"], ["UpdateExecuted"]),
        (["RebootedNode", "Drained"], ["RebootedNode"]),
        (["PinnedImageSetsProgressing"], []),
    ],
)
def test_node_step(under_way, step):
    conditions = [make.condition(name, "Unknown") for name in ("Updated", *under_way)]
    conditions[0]["status"] = "False"
    assert scraped(make.node("n", "a", "b", *conditions)).labels("mco_node_step", "step") == step


def test_object_labels():
    owned = edit(
        make.model("ml/a", 1, 1), {"metadata.labels": {"a.io/teamName": "x", "other": "y"}}
    )
    ((labels, _),) = scraped(owned, labels=("a.io/teamName", "tier")).select("labels")
    identity = {"system": "seldon", "kind": "Model", "namespace": "ml", "name": "a"}
    assert labels == identity | {"label_a_io_team_name": "x", "label_tier": ""}


def test_no_label_is_one_that_prometheus_owns():
    found = scraped(*(item for each in OWN_SCENARIOS for item in each.items))
    names = {name for _, labels in found.series for name, _ in labels}
    assert "gatekeeper_pod" in names
    assert not names & {"pod", "job", "instance", "cluster", "replica"}

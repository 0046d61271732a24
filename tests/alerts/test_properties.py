"""No silent gap and no false page. Each story is a cluster of its own in one promtool run."""

import itertools
import re
from dataclasses import replace

import pytest

from exporter.demo import objects as make
from exporter.model.health import Health
from exporter.systems.gatekeeper.resources import CONSTRAINTS
from tests.alerts.promtool import (
    FAIL_OPEN,
    HEALTHY,
    PODS_DOWN,
    assert_alerts,
    ever_fired,
    expect,
    run_tests,
    served,
    timeline,
)
from tests.store.fed import Fed
from tests.support import (
    RECORDINGS,
    REPORTED,
    SCENARIOS,
    edit,
    ignoring,
    load,
    recording,
    verdict_of,
    watch_of,
)
from tests.tables import TABLES, admission, controllers, kudo, mco, seldon
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links

pytestmark = pytest.mark.programs

# The promise is 12 hours. These minutes are past the delays of each system's alerts on objects.
# An MCO workload's hour starts only when its pool has stalled for three.
HORIZONS = {"gatekeeper": 20, "admission": 20, "kanister": 380, "mco": 260}
OTHER_HORIZON = 80
# promtool lets a query hold only 10,000 samples.
CLUSTERS_A_RUN = 50
DAY = 86400
# Its time lies ahead, which spares the stories from writing a new one each minute.
AUDITED = edit(gk.HELD, {"status.auditTimestamp": make.timestamp(DAY)})
WELL = [AUDITED, gk.MUTATOR, *gk.FLEET, seldon.WELL, seldon.ONLY_A, mco.SETTLED, mco.FULL]
SHORT = [edit(gk.SHORT, {"status.auditTimestamp": make.timestamp(DAY)}), *gk.FLEET]
NO_OPERATOR = replace(HEALTHY, watches=[watch_of("seldon", "deployments", up=False)])
CASE = {
    each.folder.name.removeprefix("mco-"): each.items
    for each in REPORTED
    if each.system == "mco" and each.file.suffix == ".json"
}
DEGRADED_NODE = [
    mco.moving(make.condition("NodeDegraded")),
    edit(make.pool("worker", 1, 2, "new", "chrony"), {"status.degradedMachineCount": 1}),
    make.machine_config("chrony", "worker", 0),
    mco.operator(make.condition("Degraded")),
]
FAULTS_OF_NO_OBJECT = (
    "status-pod-down|deleted-still-denies|bound.*, webhook|webhook-absent|param-not-checked|"
    "discovery-failed"
)
WEBHOOK_ALERTS = {
    "NoReadyReplicas": "GatekeeperWebhookDown",
    "WebhookUnregistered": "GatekeeperWebhookUnregistered",
    "WebhookUnreachable": "GatekeeperWebhookUnreachable",
}


def stores_of(system):
    stores = {f"{place} {case}": case.load() for place, case in enumerate(TABLES[system])}
    saved = (*SCENARIOS, *RECORDINGS, *REPORTED)
    return stores | {str(each): each.load() for each in saved if each.system == system}


def is_excused(row):
    if row.verdict.reason == "NotChecked":  # A watch that is down, or a problem, names the read.
        return True
    never_written = row.verdict.reason == "NotReported" or (
        (row.kind, row.verdict.reason) == ("MachineConfiguration", "NoStatus")
    )
    # It waits for the clock, which stands still in a story.
    is_fresh = row.kind == "MachineConfig" and row.verdict.reason == "NotRendered" and not row.cause
    is_waiting = is_fresh or row.verdict.reason == "Paused"
    return not row.needs_attention or row.ignored or is_waiting or never_written


def is_folded(row, series):
    return value_for(row, "convergence_folded", series) is not None


def value_for(subject, family, series):
    identity = {("kind", subject.kind), ("namespace", subject.namespace), ("name", subject.name)}
    return next(
        (v for (name, own), v in series.items() if name == family and identity <= own), None
    )


def takes_longer_by_its_rule(row, series, minutes):
    """tests/alerts/test_catalog.py waits for such an object."""
    normal = value_for(row.cause or row, "convergence_normal_duration_seconds", series)
    return (normal or 0) > (minutes - 5) * 60


def speaking_for(row, series):
    """The labels of each alert that would count as naming the object."""
    identity = {"kind": row.kind, "namespace": row.namespace, "name": row.name}
    if is_folded(row, series):
        return [dict(zip(("kind", "namespace", "name"), row.cause[1:], strict=True))]
    has_webhooks = any(("role", "webhook") in labels for _, labels in series)
    if "no audit pod is Ready" in row.verdict.detail:
        return [{"alertname": "GatekeeperAuditDown"}]
    if template := re.match(r"its template (\S+) was rejected", row.verdict.detail):
        return [{"alertname": "GatekeeperPolicyRejected", "name": template[1]}]
    if row.verdict.reason in WEBHOOK_ALERTS and has_webhooks:
        return [{"alertname": WEBHOOK_ALERTS[row.verdict.reason]}]
    failing = [dict(k[1]) for k, v in series.items() if k[0].endswith("target_failing") and v]
    return [identity, *(failing if row.verdict.state in ("failed", "degraded") else ())]


@pytest.mark.parametrize("system", TABLES)
def test_whatever_stays_unconverged_is_named_and_nothing_else_is(system, tmp_path):
    minutes = HORIZONS.get(system, OTHER_HORIZON)
    distinct = {}
    for cluster, store in stores_of(system).items():
        if store.now != int(store.now):  # It has no time of its own, so it runs on the clock.
            store.set_time(0)  # It is promtool's time, at which no backup is overdue.
        # Many stories differ only in words that no series holds.
        distinct.setdefault(frozenset(served(store).items()), (cluster, store))
    stores = list(distinct.values())
    for start in range(0, len(stores), CLUSTERS_A_RUN):
        assert_each_is_named(stores[start : start + CLUSTERS_A_RUN], minutes, tmp_path)


def assert_each_is_named(stores, minutes, tmp_path):
    inputs, checks = [], []
    for cluster, store in stores:
        series, rows = served(store), store.answer().rows
        inputs += timeline((minutes + 1, series), cluster=cluster)
        for row in rows:
            if is_excused(row) or is_folded(row, series):
                named = ever_fired(
                    minutes, cluster=cluster, kind=row.kind, namespace=row.namespace, name=row.name
                )
                checks.append(expect(named, minutes))
            if not is_excused(row) and not takes_longer_by_its_rule(row, series, minutes):
                ways = [
                    ever_fired(minutes, cluster=cluster, **w) for w in speaking_for(row, series)
                ]
                checks.append(expect(f"group({' or '.join(ways)})", minutes, {}))
        if all(map(is_excused, rows)) and not re.search(FAULTS_OF_NO_OBJECT, cluster):
            checks.append(expect(ever_fired(minutes, cluster=cluster), minutes))
    run_tests(tmp_path, {"input_series": inputs, "promql_expr_test": checks}, annotations=False)


def alternating(minutes, *scrapes):
    spans = itertools.cycle((minutes, served(items)) for items in scrapes)
    return list(itertools.islice(spans, 130 // minutes))


def test_flips_and_restarts_do_not_restart_the_clock(tmp_path):
    draining = make.condition("Drained", "Unknown")
    rejected = [gk.entries(AUDITED, errors=[{"message": "bad"}]), *gk.FLEET]
    running = served([kudo.instance("deploy", deploy=kudo.plan(1))])
    stories = {
        "policy flips": (
            alternating(2, SHORT, rejected),
            "GatekeeperUnderEnforced",
            "GatekeeperPolicyRejected",
        ),
        "drain retries": (
            alternating(7, [mco.moving(draining)], [mco.moving(draining | {"message": "Error"})]),
            "MachineConfigNodeStuck",
        ),
        "replica crash-loops": (
            alternating(5, [seldon.model(1, 3)], [seldon.model(2, 3)]),
            "SeldonRolloutStuck",
        ),
        "never degraded for long enough": (
            alternating(
                5, [seldon.model(1, 2, "ModelFailed")], [seldon.model(1, 2)], [seldon.model(1, 2)]
            ),
            "SeldonRolloutStuck",
        ),
        "exporter restarts twice an hour": (
            [(28, running), (2, {})] * 4 + [(9, running)],
            "KudoPlanStuck",
        ),
    }
    assert_alerts(tmp_path, stories, 125)


def test_no_false_page(tmp_path):
    well, short = served(WELL), served(SHORT)
    unreachable = served([AUDITED, *links.cluster({links.CA: ""})])
    steps = {"main": [f"step-{n}" for n in range(14)]}
    upgrade = [served([kudo.instance("upgrade", upgrade=make.plan(steps, n))]) for n in range(14)]
    weekly = [make.action_set(f"k/r{n}", "db", -(6 + 7 * n) * DAY, 4) for n in range(3)]
    cleanup = edit(
        make.action_set("k/r", "db", -9 * DAY, 4),
        {f"{part}.actions.0.name": "deleteBackup" for part in ("spec", "status")},
    )
    phases = ["UpdateExecuted", "RebootedNode", "UpdateComplete"]
    updating = [[mco.moving(*map(make.condition, phases[:n]))] for n in range(4)]
    upgrading = [controllers.daemon(3), mco.operator(make.condition("Progressing"))]
    stories = {
        "converged": [(1, well)],
        "never installed": [(1, served([], Health(installed=dict.fromkeys(TABLES, False))))],
        "a new policy every ten minutes": [(9, well), (1, short)] * 70 + [(1, well)],
        "a CA bundle is removed and restored": [(5, well), (1, unreachable), (1, well)],
        "restart": [(5, well), (3, {}), (1, served([], Health(False, "not yet"))), (1, well)],
        "restart in mid-rollout": [(5, well), (1, short), (8, {}), (1, well)],
        "model scales up": [(20, served([seldon.model(n, 9)])) for n in range(10)],
        "long plan": [(55, each) for each in upgrade],
        "long backup": [(300, served([make.action_set("k/r", "db", 0, n)])) for n in range(3)],
        "slow node": [(40, served(each)) for each in [*updating, [mco.SETTLED]]],
        "two pool updates in a row": [
            (100, served([make.pool("w", updated, 3, "new")])) for updated in (1, 2, 3, 0, 1, 2, 3)
        ],
        "an upgrade reboots one node after another": [
            (80, served([make.pool("w", updated, 7, "new"), *upgrading])) for updated in range(7)
        ]
        + [(1, well)],
        "an operator is rescheduled": [
            (5, well),
            (9, served([controllers.operator(0), *WELL])),
            (1, well),
        ],
        "weekly backup": [(1, served(weekly))],
        "not a backup": [(1, served([cleanup]))],
        "API server restart": [
            (5, well),
            (3, served(WELL, replace(PODS_DOWN, discovery_fault="x"))),
            (1, well),
        ],
    }
    assert_alerts(tmp_path, {name: (spans,) for name, spans in stories.items()}, 12 * 60)


def test_one_cause_is_one_alert_and_an_accepted_finding_is_none(tmp_path):
    rejected = gk.entries(gk.TEMPLATE, errors=[{"message": "bad"}])
    others = [gk.HELD, *gk.PODS, *gk.HOOKS]
    unreported = load([gk.HELD, *gk.FLEET], unserved=[CONSTRAINTS.pod_statuses])
    fed = Fed([seldon.WELL, controllers.operator(2)], listed=False)
    for feed in fed.feeds.pop(("apps", "Deployment")):
        feed.fail()
    fed.relist([seldon.WELL])
    unchecked = fed.store
    assert verdict_of(unchecked, "a").reason == "NotChecked"
    stories = {
        "rejected template": (served([rejected, *others]), "GatekeeperPolicyRejected"),
        "accepted template": (served([ignoring(rejected), *others]), "GatekeeperUnderEnforced"),
        "unreachable": (
            served(recording("ca-empty").items),
            "GatekeeperWebhookUnreachable",
            "AdmissionWebhookUnreachable",
        ),
        "a binding and its policy": (
            served([admission.GONE, admission.taking(), *admission.WORLD]),
            "AdmissionBindingBroken",
        ),
        "an accepted binding": (
            served([ignoring(admission.GONE), admission.taking(), *admission.WORLD]),
        ),
        "a hook and its counter": (
            served([admission.hooks(admission.hook()), *admission.WORLD])
            | {(FAIL_OPEN[0], frozenset({("name", "guard.example.com")})): 0},
            "AdmissionWebhookUnreachable",
        ),
        "down": (served(recording("vap-webhook-down").items), "GatekeeperWebhookDown"),
        "deleted": (served(recording("webhook-deleted").items), "GatekeeperWebhookUnregistered"),
        "no audit": (
            served([links.matching(action="dryrun"), *gk.FLEET[1:]]),
            "GatekeeperAuditDown",
        ),
        "dead operator": (
            served([controllers.operator(0), seldon.WELL]),
            "ConvergenceControllerDown",
        ),
        "dead Server": (
            served(
                [
                    seldon.SHORT_SERVER,
                    seldon.server_set(0),
                    seldon.on_server(seldon.WELL),
                    seldon.ONLY_A,
                ]
            ),
            "SeldonServerNotReady",
        ),
        "a config that breaks rendering": (
            served(CASE["render-culprit-named"]),
            "MachineConfigNotInEffect",
        ),
        "a rejected KubeletConfig": (
            served(CASE["kubelet-edit-rejected"]),
            "MachineConfigNotInEffect",
        ),
        "a degraded node": (served(DEGRADED_NODE), "MachineConfigNodeDegraded"),
        "dead Envoy": (served([controllers.ENVOY_DOWN, seldon.WELL]), "SeldonEnvoyDown"),
        "a check cannot run": (served(unchecked, NO_OPERATOR), "ConvergenceWatchDown"),
        "remote-cluster mode": (served(unreported), "ConvergenceStatusUnknown"),
        "accepted lag": (served([ignoring(gk.SHORT, "UnderEnforced"), *gk.FLEET]),),
        "accepted outage": (served([ignoring(gk.TEMPLATE), gk.AUDIT_POD, *gk.HOOKS]),),
        "accepted models": (
            served([ignoring(seldon.DEAD), ignoring(edit(seldon.WELL, {"status": 1}))]),
        ),
    }
    spans = {name: ([(1, series)], *alerts) for name, (series, *alerts) in stories.items()}
    assert_alerts(tmp_path, spans, 40)


def test_a_deleted_policy_is_told_from_one_that_is_not_seen(tmp_path):
    kept = [admission.policy(), *admission.WORLD]
    bound, gone = served([admission.binding(), *kept]), served(admission.WORLD)
    warning = served([admission.binding(validationActions=["Warn"]), *kept])
    bindings_down = watch_of("admission", "validatingadmissionpolicybindings", up=False)
    calm, dry_run = (70, bound), edit(AUDITED, {"spec.enforcementAction": "dryrun"})
    stories = {
        "deleted": ([calm, (1, gone)], "ConvergencePolicyDeleted"),
        "with its template": (
            [(70, served(WELL)), (1, served([gk.MUTATOR, *gk.PODS, *gk.HOOKS]))],
            "ConvergencePolicyDeleted",
        ),
        "before it had loaded": (
            [(5, served(gk.FLEET)), (2, served(SHORT)), (1, served(gk.FLEET))],
            "ConvergencePolicyDeleted",
        ),
        "it only warned": ([(70, warning), (1, gone)],),
        "a dry run": ([(70, served([dry_run, *gk.FLEET])), (1, served(gk.FLEET))],),
        "made again": ([calm, (6, gone), (1, bound)],),
        "a slow restart": ([calm, (3, {}), (20, served([])), (1, bound)],),
        "a watch is down": (
            [calm, (1, served(admission.WORLD, replace(HEALTHY, watches=[bindings_down])))],
            "ConvergenceWatchDown",
        ),
    }
    assert_alerts(tmp_path, stories, 110)


def test_watch_down_speaks_in_place_of_stale_replica_counts(tmp_path):
    calm, no_pods = (5, served(WELL)), [gk.HELD, edit(gk.POD_A, {"status": {}}), gk.TEMPLATE]
    stories = {
        "short": ([calm, (1, served(SHORT, PODS_DOWN))], "ConvergenceWatchDown"),
        "none Ready": ([calm, (1, served(no_pods, PODS_DOWN))], "ConvergenceWatchDown"),
    }
    assert_alerts(tmp_path, stories, 40)


def test_a_healthy_exporter_is_believed_beside_one_whose_pods_are_stale(tmp_path):
    inputs = timeline((10, served(SHORT))) + timeline((10, served(WELL, PODS_DOWN)), instance="b")
    alerts = ("ConvergenceWatchDown", "GatekeeperUnderEnforced", "GatekeeperReplicaBehind")
    check = expect(
        f"count by (alertname) ({ever_fired(9)})", 9, *({"alertname": a} for a in alerts)
    )
    run_tests(tmp_path, {"input_series": inputs, "promql_expr_test": [check]})


def test_alerts_hold_through_a_restart_and_clear_when_the_cause_does(tmp_path):
    failure, success = (
        make.action_set("k/a", "db", 0, 1, "full"),
        make.action_set("k/b", "db", 9, 4),
    )
    bad = served([*SHORT, failure, edit(seldon.WELL, {"status": 1})], HEALTHY)
    inputs = timeline((15, bad), (20, {}))
    inputs += timeline((17, {}), (5, bad), (9, served([*WELL, failure, success])), instance="new")
    firing = 'count(ALERTS{alertstate="firing"}) == bool 4'
    checks = [expect(firing, minute, {}) for minute in range(14, 22)] + [expect(firing, 22)]
    run_tests(tmp_path, {"input_series": inputs, "promql_expr_test": checks})


def test_an_exporter_that_never_reported_is_absent(tmp_path):
    check = expect(
        f"group by (alertname) ({ever_fired(11)})", 11, {"alertname": "ConvergenceExporterAbsent"}
    )
    run_tests(tmp_path, {"input_series": [], "promql_expr_test": [check]})

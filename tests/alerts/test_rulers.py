"""The rules in the other places where users run them."""

import pytest

from exporter.demo import objects as make
from tests.alerts.promtool import (
    GROUPS,
    HEALTHY,
    LATE,
    assert_alerts,
    changed_rules,
    ever_fired,
    expect,
    firing,
    hurried_rules,
    promql_test,
    served,
    timeline,
)
from tests.support import edit, load
from tests.tables import controllers, kudo, mco, seldon
from tests.tables import gatekeeper as gk
from tools.rig.monitoring import Prometheus, VictoriaMetrics, Vmalert, job
from tools.rig.process import eventually

pytestmark = pytest.mark.programs

SHORT = [gk.SHORT, *gk.FLEET]
FAILED_RUN = make.action_set("k/r", "db", 0, 1, "full")
UNREADABLE = edit(seldon.WELL, {"status": 1})


def test_a_late_ruler_tells_an_advancing_rollout_from_a_stuck_one(tmp_path):
    steps = {"main": list("abcde")}
    plan = [served([kudo.instance("upgrade", upgrade=make.plan(steps, n))]) for n in range(6)]
    stories = {
        "model scales up": ([(20, served([seldon.model(n, 9)])) for n in range(10)],),
        "long plan": ([(45, each) for each in plan[:5]] + [(1, served([]))],),
        "stuck plan": ([(1, plan[1])], "KudoPlanStuck"),
        "restarts": ([(28, plan[1]), (2, {})] * 8 + [(1, plan[1])], "KudoPlanStuck"),
    }
    assert_alerts(tmp_path, stories, 240, LATE)


def test_on_a_late_ruler_a_replicas_alert_is_there_to_inhibit_its_policies(tmp_path):
    inputs = timeline((3, served([gk.HELD, *gk.FLEET])), (15, served(SHORT)))
    policy, replica = (
        firing(alertname=f"Gatekeeper{n}") for n in ("UnderEnforced", "ReplicaBehind")
    )
    uninhibited = f"{policy} unless on () {replica} or {firing(enforced_by='none')}"
    checks = [expect(uninhibited, minute) for minute in range(18)] + [
        expect(f"count({policy})", 17, {})
    ]
    promql_test(tmp_path, inputs, checks, groups=LATE)


@pytest.mark.parametrize("groups", [GROUPS, LATE], ids=["prompt", "late"])
@pytest.mark.parametrize("target", ["job", "instance"])
def test_the_restart_of_one_of_several_exporters_resolves_nothing(tmp_path, target, groups):
    stuck = kudo.instance("deploy", deploy=kudo.plan(1))
    bad = served([*SHORT, seldon.DEAD, UNREADABLE, FAILED_RUN, stuck, controllers.manager(0)])
    other = served(
        [make.model("other/a", 1, 1), edit(controllers.INSTANCE, {"metadata.namespace": "other"})]
    )
    inputs = timeline((65, bad), (3, {}), (5, bad), **{target: "team-a"})
    inputs += timeline((73, other), **{target: "team-b"})
    checks = [expect(f"count({firing()}) == bool 7", minute, {}) for minute in range(64, 73)]
    promql_test(tmp_path, inputs, checks, groups=groups)


def test_a_chosen_label_reaches_each_alert_about_its_object(tmp_path):
    overdue = make.action_set("k/old", "archive", -9 * 86400, 4)
    items = [gk.SHORT, seldon.DEAD, UNREADABLE, FAILED_RUN, overdue, seldon.model(1, 4)]
    items += [mco.settled(make.condition("NodeDegraded")), kudo.instance(deploy=kudo.fatal())]
    owned = [edit(item, {"metadata.labels": {"team": "blue"}}) for item in items]
    series = served(
        load([*owned, *gk.FLEET, make.model("ml/z", 0, 1, "ModelFailed")], labels=("team",))
    )
    inputs = timeline((36, series), pod="a") + timeline((36, series), instance="b", pod="b")
    names = "GatekeeperUnderEnforced SeldonModelUnavailable ConvergenceStatusUnknown KudoPlanFailed"
    names += (
        " KanisterActionFailing KanisterBackupOverdue SeldonRolloutStuck MachineConfigNodeDegraded"
    )
    routed = [{"alertname": name, "label_team": "blue"} for name in names.split()]
    routed += [
        {"alertname": name} for name in ("GatekeeperReplicaBehind", "SeldonModelUnavailable")
    ]
    promql_test(
        tmp_path,
        inputs,
        [expect(f"count by (alertname, label_team, pod) ({firing()})", 35, *routed)],
    )


def descriptions(prometheus):
    alerts = prometheus.api("v1/alerts")["data"]["alerts"]
    return sorted(a["annotations"]["description"] for a in alerts if a["state"] == "firing")


def test_on_openshift_namesakes_stay_apart_and_show_their_own_namespace(listen, tmp_path):
    """Its Prometheus does not honour labels, and it adds the release's namespace to every rule."""
    items = [
        make.model("a/m", 0, 1, "ModelFailed"),
        make.model("b/m", 0, 3, "ScheduleFailed"),
        make.model("c/m", 1, 1),
    ]
    items += [
        FAILED_RUN,
        UNREADABLE,
        edit(mco.FULL, {"status": 1}),
        mco.settled(make.condition("NodeDegraded")),
    ]
    address = listen(load(items), lambda: HEALTHY).url.split("/")[2]
    scrape = job(address, honor_labels=False, labels={"namespace": "watch"})
    rules = hurried_rules(
        tmp_path,
        changed_rules(lambda r: r | {"labels": r.get("labels", {}) | {"namespace": "watch"}}),
    )
    expected = [
        "A backup of statefulset shop/db did not succeed (Blueprint database, ActionSets in k).",
        "MachineConfigNode n is degraded with no step under way (NodeDegraded).",
        "MachineConfigPool w cannot be judged (Unreadable).",
        "Model a/m has 0 of 1 replicas available (ModelFailed).",
        "Model b/m has 0 of 3 replicas available (ScheduleFailed).",
        "Model ml/a cannot be judged (Unreadable).",
    ]
    with Prometheus(tmp_path, [scrape], rule_files=rules) as prometheus:

        def all_are_named():
            assert descriptions(prometheus) == expected
            return True

        eventually(all_are_named, seconds=60)


def test_vmalert_fires_with_no_cluster_label(listen, tmp_path):
    hostile = kudo.instance(**{"up\x1b[2J\n": kudo.fatal()})
    items = [*SHORT, seldon.HALF, seldon.model(1, 4), UNREADABLE, hostile, FAILED_RUN, mco.HALF]
    address = listen(load(items), lambda: HEALTHY).url.split("/")[2]
    expected = {
        "GatekeeperUnderEnforced": "2 of 3 webhook replicas enforce it (UnderEnforced). webhook-c does",
        "GatekeeperReplicaBehind": "webhook-c is Ready, but does not enforce 1 of 2 policies.",
        "SeldonModelPartiallyAvailable": "Model ml/b has 1 of 2 replicas available (ScheduleFailed).",
        "SeldonRolloutStuck": "Model ml/m is not converged and has stayed at 25% (Loading).",
        "ConvergenceStatusUnknown": "Model ml/a cannot be judged (Unreadable).",
        "KudoPlanFailed": "(PlanFailed). Plan up\\x1b[2J\\n",
        "KanisterActionFailing": "(Blueprint database, ActionSets in k).",
        "MachineConfigPoolStalled": "MachineConfigPool w has stopped advancing (Updating): 2 of 4",
    }
    with (
        VictoriaMetrics(tmp_path, address) as storage,
        Vmalert(tmp_path, hurried_rules(tmp_path)[0], storage) as vmalert,
    ):

        def sent():
            alerts = [alert for batch in list(vmalert.receiver.notifications) for alert in batch]
            return [(alert["labels"]["alertname"], alert["annotations"]) for alert in alerts]

        def all_have_fired():
            for alert, text in expected.items():
                assert any(
                    name == alert and text in notes["description"] for name, notes in sent()
                ), (alert, vmalert.log[-2000:])
            return True

        eventually(all_have_fired, seconds=60)
        texts = [text for _, notes in sent() for text in notes.values()]
        assert [
            text for text in texts if "<no" in text or "<nil" in text or not text.isprintable()
        ] == []


def test_delays_changed_in_the_chart_carry_their_windows_along(render, tmp_path):
    alerts = {"SeldonRolloutStuck": "4h", "KudoPlanStuck": "10m", "GatekeeperUnderEnforced": "2m"}
    values = {"enabled": True, "alerts": {name: {"for": delay} for name, delay in alerts.items()}}
    groups = render({"prometheusRule": values})["PrometheusRule"][0]["spec"]["groups"]
    swinging = [(25, served([seldon.model(n, 3)])) for n in (1, 2) * 7]
    stories = {
        "swings": swinging,
        "plan": [(11, served([kudo.instance("deploy", deploy=kudo.plan(1))])), (1, {})],
        "replica": [(3, served(SHORT)), (1, {})],
    }
    inputs = [each for name, spans in stories.items() for each in timeline(*spans, cluster=name)]

    def begins(alert, minute):
        found = f"count({ever_fired(minute + 1, alertname=alert)})"
        return [expect(found, minute - 1), expect(found, minute, {})]

    # With the window of the default delay, each swing upwards would count as an advance.
    checks = begins("SeldonRolloutStuck", 25 + 240) + begins("KudoPlanStuck", 10)
    checks += begins("GatekeeperUnderEnforced", 2) + begins("GatekeeperReplicaBehind", 2)
    promql_test(tmp_path, inputs, checks, groups=groups)
    assert "[4m]" not in str(groups)

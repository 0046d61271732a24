"""When a cause is mended, the alerts that it inhibited must not outlive its own, or they page."""

import re

import pytest
import yaml

from exporter.demo import objects as make
from tests.alerts.promtool import (
    FAIL_CLOSED,
    FAIL_OPEN,
    GROUPS,
    LATE,
    PODS_DOWN,
    expect,
    firing,
    promql_test,
    served,
    timeline,
)
from tests.support import edit, ignoring, load, recording
from tests.tables import admission, controllers, kanister, kudo, mco, seldon
from tests.tables import gatekeeper as gk
from tools.setup import ROOT

pytestmark = pytest.mark.programs

WELL, SHORT = [gk.HELD, *gk.FLEET], [gk.SHORT, *gk.FLEET]
NO_WEBHOOK = [gk.HELD, gk.AUDIT_POD, *gk.HOOKS, gk.TEMPLATE]
NOT_AUDITED = make.constraint("NeedsLabel", "p", ["webhook-a", "webhook-b", "webhook-c"])
DELETED = {
    (
        "convergence_gatekeeper_replica_deleted_policies",
        frozenset({("gatekeeper_pod", "webhook-c")}),
    ): 1
}
DOWN, MISSING = "ConvergenceControllerDown", "ConvergenceControllerMissing"


def audited(seconds):
    return edit(gk.HELD, {"status.auditTimestamp": make.timestamp(seconds)})


def workload(path, label, available):
    return make.workload("Deployment", path, label, available)


def gatekeeper(available):
    return workload("gatekeeper-system/webhook", "gatekeeper.sh/operation=webhook", available)


def machine_config(available):
    return make.workload("Deployment", f"{controllers.MCO}-controller", available=available)


def missing(system):
    labels = {"system": system, "reason": "ControllerMissing", "subject": "controller"}
    was_there = ("convergence_controller_serves_cluster", frozenset({("system", system)}))
    return {("convergence_problem", frozenset(labels.items())): 1, was_there: 1}


# The cause, what it inhibits, the minutes until both fire, the fault, and the cluster once mended.
# fmt: off
STORIES = {
    "the replica catches up": ("GatekeeperReplicaBehind", "GatekeeperUnderEnforced", 9, SHORT, WELL),
    "it catches up on a warning": ("GatekeeperReplicaBehind", "GatekeeperUnderEnforced", 9,
        [edit(gk.SHORT, {"spec.enforcementAction": "warn"}), *gk.FLEET], WELL),
    "another finding remains": ("GatekeeperReplicaBehind", "GatekeeperUnderEnforced", 9, SHORT, [NOT_AUDITED, *gk.FLEET]),
    "the policy is deleted": ("GatekeeperReplicaBehind", "GatekeeperUnderEnforced", 9, SHORT, gk.FLEET),
    "the finding is accepted": ("GatekeeperReplicaBehind", "GatekeeperUnderEnforced", 9, SHORT, [ignoring(gk.SHORT), *gk.FLEET]),
    "the replica is deleted": ("GatekeeperReplicaBehind", "GatekeeperReplicaStale", 9,
        served(SHORT) | DELETED, [gk.SHORT, *gk.WITHOUT_C]),
    "the webhook is back": ("GatekeeperWebhookDown", "GatekeeperWebhookFailingOpen", 14, served(NO_WEBHOOK) | {FAIL_OPEN: 0}, WELL),
    "its Service is back": ("GatekeeperWebhookUnreachable", "GatekeeperWebhookFailingOpen", 14,
        served(recording("service-missing").items) | {FAIL_OPEN: 0}, recording("default-install").items),
    "its Deployment is back": ("GatekeeperWebhookDown", DOWN, 19, [*NO_WEBHOOK, gatekeeper(0)], [*WELL, gatekeeper(1)]),
    "the audit is back": ("GatekeeperAuditDown", "GatekeeperAuditStale", 19, [audited(-7200), *gk.FLEET[1:]], [audited(1200), *gk.FLEET]),
    "Gatekeeper is back": (DOWN, "GatekeeperAuditDown", 19, [gk.HELD, *gk.FLEET[1:], gatekeeper(0)], [*WELL, gatekeeper(1)]),
    "Gatekeeper audits again": (DOWN, "GatekeeperAuditStale", 19,
        [audited(-7200), *gk.FLEET, gatekeeper(0)], [audited(1200), *gk.FLEET, gatekeeper(1)]),
    "the watch is back": ("ConvergenceWatchDown", "ConvergenceStatusUnknown", 9, served([gk.HELD, *gk.HOOKS, gk.TEMPLATE], PODS_DOWN), WELL),
    "the node finishes": ("MachineConfigNodeStuck", "MachineConfigPoolStalled", 185, [mco.moving(), mco.HALF], [mco.SETTLED, mco.FULL]),
    "the MCO finishes a node": (DOWN, "MachineConfigNodeStuck", 65, [mco.moving(), machine_config(0)], [mco.SETTLED, machine_config(1)]),
    "the MCO advances a pool": (DOWN, "MachineConfigPoolStalled", 185, [mco.HALF, machine_config(0)],
        [edit(mco.HALF, {"status.updatedMachineCount": 3}), machine_config(1)]),
    "Seldon loads a Model": (DOWN, "SeldonRolloutStuck", 35,
        [seldon.model(1, 4), controllers.operator(0)], [seldon.model(2, 4), controllers.operator(2)]),
    "Seldon makes a Server": (DOWN, "SeldonServerNotReady", 35, [seldon.server(), controllers.operator(0)], [seldon.WELL, controllers.operator(2)]),
    "KUDO runs the plan": (DOWN, "KudoPlanStuck", 65,
        [kudo.instance("deploy", deploy=kudo.plan(1)), controllers.manager(0)], [controllers.INSTANCE, controllers.manager(1)]),
    "Kanister ends the run": (DOWN, "KanisterActionSetStalled", 365,
        [kanister.RUNNING, workload("k/operator", "app=kanister-operator", 0)],
        [kanister.DONE, workload("k/operator", "app=kanister-operator", 1)]),
    "its Deployment is made again": ("GatekeeperWebhookDown", MISSING, 19, served(NO_WEBHOOK) | missing("gatekeeper"), WELL),
}
NO_SERVICE, INSTALLED = (recording(each).items for each in ("service-missing", "default-install"))
NO_CA = edit(admission.hooks(admission.hook(ca="")), {"metadata.name": "gatekeeper-other"})
STORIES |= {
    f"{cause} ends, with {inhibited}": (cause, inhibited, 14, served(fault) | served([NO_CA]) | {FAIL_CLOSED: 0}, INSTALLED)
    for cause, fault in (("GatekeeperWebhookDown", NO_WEBHOOK), ("GatekeeperWebhookUnreachable", NO_SERVICE))
    for inhibited in ("AdmissionWebhookUnreachable", "AdmissionWebhookFailingClosed")
}
# A deleted operator explains what a dead one does.
STORIES |= {
    f"{story}, once it is made again": (MISSING, inhibited, minutes, served(fault[:1]) | missing(system), mended)
    for story, (cause, inhibited, minutes, fault, mended) in STORIES.items()
    if cause == DOWN and (system := load(fault).answer().rows[0].system) != "gatekeeper"
}
# fmt: on
# Every window of the rules has passed by then.
AFTERMATH = 10


def series(scraped):
    return scraped if isinstance(scraped, dict) else served(scraped)


@pytest.mark.parametrize("groups", [GROUPS, LATE], ids=["prompt", "late"])
def test_an_inhibited_alert_ends_no_later_than_its_cause(tmp_path, groups):
    inputs, checks = [], []
    for story, (cause, inhibited, mended_at, fault, mended) in STORIES.items():
        spans = (mended_at, series(fault)), (AFTERMATH + 1, series(mended)), (1, {})
        inputs += timeline(*spans, cluster=story)
        cause, inhibited = (firing(alertname=each, cluster=story) for each in (cause, inhibited))
        alone = f"{inhibited} unless on () {cause}"
        checks += [
            expect(f"group({inhibited} and on () {cause})", mended_at - 1, {}),
            *(expect(alone, mended_at + minute) for minute in range(AFTERMATH)),
            expect(cause, mended_at + AFTERMATH),
        ]
    promql_test(tmp_path, inputs, checks, groups=groups)


@pytest.mark.parametrize(
    "policy",
    [
        make.constraint("NeedsLabel", "p", []),
        edit(gk.SHORT, {"metadata.deletionTimestamp": make.timestamp(0)}),
    ],
    ids=["lost", "terminating"],
)
def test_a_policy_that_no_replica_enforces_any_more_is_not_held_back(tmp_path, policy):
    inputs = timeline((9, served(SHORT)), (2, served([policy, *gk.FLEET])))
    under, behind = (firing(alertname=f"Gatekeeper{n}") for n in ("UnderEnforced", "ReplicaBehind"))
    promql_test(tmp_path, inputs, [expect(f"group({under} unless on () {behind})", 9, {})])


def test_requests_that_still_fail_open_are_not_held_back_by_the_earlier_cause(tmp_path):
    inputs = timeline((14, served(NO_WEBHOOK)), (AFTERMATH, served(WELL)))
    inputs += timeline((14 + AFTERMATH, {FAIL_OPEN: 0}))
    failing, down = (firing(alertname=f"GatekeeperWebhook{n}") for n in ("FailingOpen", "Down"))
    promql_test(tmp_path, inputs, [expect(f"group({failing} unless on () {down})", 20, {})])


def test_every_inhibition_in_the_example_has_a_story():
    def names(matchers):
        return re.search('"(.*)"', matchers[0])[1].split("|")

    example = yaml.safe_load((ROOT / "examples/alertmanager.yaml").read_text())
    pairs = {
        (cause, inhibited)
        for rule in example["inhibit_rules"]
        for cause in names(rule["source_matchers"])
        for inhibited in names(rule["target_matchers"])
    }
    # Both of these read the exporter's own series as they are, so they end in the same round.
    assert pairs - {story[:2] for story in STORIES.values()} == {
        ("ConvergenceExporterAbsent", "ConvergenceSystemVanished")
    }

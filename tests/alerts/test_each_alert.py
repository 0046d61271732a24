"""Every rule: silent just before its delay ends, then firing, once for two exporter replicas
and apart for two clusters. Delays and texts are written out here, not read from the rules."""

import re
import subprocess
from dataclasses import dataclass, replace

import pytest

from exporter.demo import objects as make
from exporter.model.health import WatchHealth
from exporter.model.resources import Stream
from exporter.systems.admission.resources import params_of
from tests.alerts import catalog
from tests.alerts.promtool import (
    ALERTS,
    FAIL_CLOSED,
    FAIL_OPEN,
    HEALTHY,
    PODS_DOWN,
    RULE_FILES,
    run_tests,
    served,
    timeline,
)
from tests.support import REPLICAS, dump_index, edit, recording, watch_of
from tests.tables import admission, controllers, kanister, kudo, mco, seldon
from tests.tables import gatekeeper as gk
from tests.tables import gatekeeper_links as links
from tests.tables import mco_configs as configs
from tools.setup import ROOT
from tools.setup.programs import program

HOUR = 3600
# How long all is well before each fault begins.
CALM = 3
DRY_RUN = {"spec.enforcementAction": "dryrun"}
REJECTED = gk.entries(gk.HELD, errors=[{"message": "bad"}])
POLICY = {"kind": "NeedsLabel", "name": "p"}
TARGET = {"namespace": "k", "action": "backup", "blueprint": "database"}
TARGET |= {"object_kind": "statefulset", "object_namespace": "shop", "object_name": "db"}
WHERE = "(Blueprint database, ActionSets in k)."
NODE, POOL = {"kind": "MachineConfigNode", "name": "n"}, {"kind": "MachineConfigPool", "name": "w"}
INSTANCE = {"kind": "Instance", "namespace": "data", "name": "i"}
OPERATOR = {"kind": "ClusterOperator", "name": "machine-config"}
WORKLOAD = {"system": "seldon", "kind": "Deployment", "namespace": "seldon", "name": "operator"}
PROBE_FAILS = {("convergence_gatekeeper_probe_success", frozenset()): 0}
CA_EXPIRY = (
    "convergence_gatekeeper_webhook_ca_expiry_timestamp_seconds",
    frozenset({("role", "webhook")}),
)
NO_SERVICES = replace(HEALTHY, watches=[watch_of("gatekeeper", "services", up=False, skipped=True)])
_PARAMS = Stream(params_of("", "ConfigMap", "configmaps"), "ConfigMap", "configmaps")
PARAMS_DOWN = replace(HEALTHY, watches=[WatchHealth("admission", _PARAMS, up=False)])

pytestmark = pytest.mark.programs


@dataclass
class Firing:
    alert: str
    severity: str
    delay: int
    scraped: object
    labels: dict
    description: str
    before: object = None

    def __str__(self):
        return f"{self.alert}-{self.severity}"


def in_ml(kind, name):
    return {"kind": kind, "namespace": "ml", "name": name}


def certificate(state, reason):
    """The scrape of a system that has no rules of its own."""
    labels = CERTIFICATE | {"state": state, "reason": reason}
    return served([]) | {("convergence_state", frozenset(labels.items())): 1}


CERTIFICATE = {"system": "certs", "kind": "Certificate", "namespace": "web", "name": "site"}
UNDER = (
    "NeedsLabel/p is not fully enforced: 2 of 3 webhook replicas enforce it (UnderEnforced). "
    "webhook-c does not."
)
BEHIND = "webhook-c is Ready, but does not enforce 1 of 2 policies."
REFUSED = (
    "NeedsLabel/p is refused (Rejected): 0 of 3 webhook replicas enforce it as written. "
    "An earlier version may still run."
)
NO_MANAGER = [dump_index("kudo.dev", "apps"), controllers.INSTANCE]
MANAGER = {"system": "kudo", "reason": "ControllerMissing", "subject": "StatefulSet"}
RESTORE = (
    "kudo has 0 workloads that match StatefulSet. Restore it, or set --kudo.controller-selector "
    "if it is labelled otherwise, or give --skip controllers."
)
MISSPELT = {"system": "custom", "reason": "KindNotServed", "subject": "databses.example.com"}
# fmt: off
FIRINGS = [
    Firing("GatekeeperUnderEnforced", "critical", 5, [gk.SHORT, *gk.FLEET], POLICY, UNDER),
    Firing("GatekeeperUnderEnforced", "warning", 5, [edit(gk.SHORT, DRY_RUN), *gk.FLEET], POLICY, UNDER),
    Firing("GatekeeperReplicaBehind", "critical", 5, [gk.SHORT, *gk.FLEET],
           {"gatekeeper_pod": "webhook-c"}, BEHIND),
    Firing("GatekeeperReplicaBehind", "warning", 5, [edit(gk.SHORT, DRY_RUN), *gk.FLEET],
           {"gatekeeper_pod": "webhook-c"}, BEHIND),
    Firing("GatekeeperPolicyRejected", "critical", 5, [REJECTED, *gk.FLEET], POLICY, REFUSED),
    Firing("GatekeeperPolicyRejected", "warning", 5, [edit(REJECTED, DRY_RUN), *gk.FLEET], POLICY, REFUSED),
    Firing("GatekeeperWebhookDown", "critical", 5, [gk.HELD, gk.AUDIT_POD, *gk.HOOKS, gk.TEMPLATE],
           {"role": "webhook"}, "0 webhook replicas are Ready, so none of its 2 policies is enforced."),
    Firing("GatekeeperWebhookUnregistered", "critical", 5,
           [gk.MUTATOR, make.mutator("n", REPLICAS), *gk.PODS, edit(gk.MUTATING, {"webhooks": []})],
           {"role": "mutation-webhook"},
           "The mutation-webhook is not registered, so none of its 2 policies is enforced."),
    Firing("GatekeeperWebhookDown", "critical", 5, [gk.HELD, *links.BOUND, *links.cluster(pods=[gk.AUDIT_POD])],
           {"role": "webhook"}, "0 webhook replicas are Ready, and only bindings enforce its policies."),
    Firing("GatekeeperWebhookUnreachable", "critical", 5, recording("service-missing").items, {},
           "Gatekeeper's pods are Ready, but get no requests. "
           "The mutation-webhook cannot be reached. The webhook cannot be reached."),
    Firing("GatekeeperWebhookUnreachable", "critical", 5, served([gk.HELD, *gk.FLEET]) | PROBE_FAILS, {},
           "Gatekeeper's pods are Ready, but get no requests. The webhook cannot be reached."),
    Firing("GatekeeperWebhookCertificateExpiring", "warning", 15, {CA_EXPIRY: 48 * HOUR}, {},
           "The API server will stop calling Gatekeeper in 1d 23h 42m 0s, when its CA bundle expires."),
    Firing("GatekeeperReplicaStale", "warning", 5, recording("deleted-still-denies").items,
           {"gatekeeper_pod": "gatekeeper-controller-manager-1b"},
           "gatekeeper-controller-manager-1b is Ready, and the number of deleted constraints that it still enforces is 1."),
    Firing("GatekeeperPolicyIneffective", "warning", 15, [gk.HELD, *links.cluster(template=links.NEEDS_INGRESS)], POLICY,
           "NeedsLabel/p does not have the effect that it declares (DataNotSynced). "
           "The status page names the cause and the fix."),
    Firing("GatekeeperUnderEnforced", "critical", 5, [make.template("Fresh", []), *links.cluster(pods=links.NO_GENERATE)],
           {"kind": "ConstraintTemplate", "name": "fresh", "enforced_by": "none"},
           "ConstraintTemplate/fresh is not fully enforced: 0 of 3 webhook replicas enforce it (NoConstraintKind)."),
    Firing("GatekeeperAuditStale", "warning", 75, [edit(gk.HELD, {"status.auditTimestamp": None}), *gk.FLEET], {},
           "No constraint has an audit result yet."),
    # A rate needs a second sample, which comes a minute after the first.
    Firing("GatekeeperWebhookFailingOpen", "critical", 11, {FAIL_OPEN: 0}, {"name": "v.gatekeeper.sh"},
           "Calls to v.gatekeeper.sh fail, and 2 requests a second are let in unchecked."),
    Firing("GatekeeperAuditDown", "warning", 15, [gk.HELD, *gk.FLEET[1:]], {},
           "0 audit replicas are Ready, so violations that already exist are not found."),
    Firing("GatekeeperAuditStale", "warning", 15,
           [edit(gk.HELD, {"status.auditTimestamp": make.timestamp(-HOUR)}), *gk.FLEET], {},
           "The newest audit result is 1h 18m 0s old."),
    Firing("GatekeeperNotAudited", "warning", 5, [make.constraint("NeedsLabel", "p", REPLICAS), *gk.FLEET],
           POLICY, "NeedsLabel/p is not fully audited: 0 of 1 audit replicas hold it."),

    Firing("AdmissionWebhookUnreachable", "critical", 5, [admission.hooks(admission.hook(), admission.hook(service="gone")), *admission.SERVED],
           {"kind": "ValidatingWebhookConfiguration", "name": "w"},
           "ValidatingWebhookConfiguration w cannot be reached: 1 of 2 hooks work. gone.example.com admits everything."),
    Firing("AdmissionBindingBroken", "critical", 5, [admission.GONE, admission.taking(), *admission.WORLD],
           {"kind": "ValidatingAdmissionPolicyBinding", "name": "b"},
           "ValidatingAdmissionPolicyBinding b checks 0 requests (ParamMissing). The status page says whether they are refused or admitted."),
    Firing("AdmissionIneffective", "warning", 15, [admission.policy(), *admission.WORLD], {"kind": "ValidatingAdmissionPolicy", "name": "p"},
           "ValidatingAdmissionPolicy p does not have the effect that it declares (NoBinding). The status page names the cause and the fix."),
    Firing("AdmissionWebhookFailingOpen", "critical", 11, {(FAIL_OPEN[0], frozenset({("name", "guard")})): 0, FAIL_OPEN: 0}, {"name": "guard"},
           "Calls to guard fail, and 2 requests a second are let in unchecked."),
    Firing("AdmissionWebhookFailingClosed", "critical", 11, {FAIL_CLOSED: 0}, {"name": "v.gatekeeper.sh"},
           "Calls to v.gatekeeper.sh fail, and 2 requests a second are refused for that."),
    Firing("ConvergenceWatchDown", "warning", 5, PARAMS_DOWN, {"system": "admission", "resource": "configmaps"},
           "The watch of configmaps for admission is down on 2 of 2 exporters."),
    # An hour must have passed since it was first seen.
    Firing("ConvergencePolicyDeleted", "info", 62, gk.FLEET, POLICY | {"system": "gatekeeper"},
           "NeedsLabel p of gatekeeper denied requests an hour ago. It has been deleted, and now denies 0.", before=[gk.HELD, *gk.FLEET]),

    Firing("SeldonModelPartiallyAvailable", "warning", 10, [seldon.HALF], in_ml("Model", "b"),
           "Model ml/b has 1 of 2 replicas available (ScheduleFailed)."),
    Firing("SeldonModelUnavailable", "critical", 5, [seldon.DEAD], in_ml("Model", "b"),
           "Model ml/b has 0 of 2 replicas available (ModelFailed)."),
    Firing("SeldonServerNotReady", "warning", 30, [seldon.server()], in_ml("Server", "s"),
           "Server ml/s is not ready with its 2 desired replicas (NoStatus)."),
    Firing("SeldonServerNotReady", "critical", 5, [seldon.SHORT_SERVER, seldon.server_set(0), seldon.on_server(seldon.WELL)],
           in_ml("Server", "s"), "Server ml/s is not ready with its 2 desired replicas (PodsUnavailable). It is the cause of 1 more."),
    Firing("SeldonEnvoyDown", "critical", 5, [controllers.ENVOY_DOWN, seldon.WELL], {"system": "seldon", **in_ml("Deployment", "envoy")},
           "Deployment ml/envoy has 0 replicas available, so no Model, Pipeline or Experiment of its namespace answers."),
    Firing("SeldonPipelineDegraded", "critical", 10, [seldon.experiment(seldon.INACTIVE, names="ba"), seldon.WELL],
           in_ml("Experiment", "e"), "Experiment ml/e is 0% available (NoRoute). b is at 0%."),
    Firing("SeldonPipelineDegraded", "warning", 10, [seldon.CHAIN, seldon.WELL],
           in_ml("Pipeline", "p"), "Pipeline ml/p is 0% available (MemberMissing). b is at 0%."),
    Firing("SeldonRolloutStuck", "warning", 30, [seldon.model(1, 4)], in_ml("Model", "m"),
           "Model ml/m is not converged and has stayed at 25% (Loading)."),

    Firing("KudoPlanFailed", "critical", 5, [kudo.instance(deploy=kudo.fatal())], INSTANCE,
           "Instance data/i has failed with 50% of the steps complete (PlanFailed). "
           "Plan deploy is FATAL_ERROR. Step main/b is FATAL_ERROR."),
    Firing("KudoPlanStuck", "warning", 60, [kudo.instance("deploy", deploy=kudo.plan(1, "ERROR"))], INSTANCE,
           "Instance data/i has stayed at 50% of the steps of plan deploy (StepRetrying). Step main/b is ERROR."),
    Firing("KudoInstanceNotReady", "warning", 15, [kudo.ready(False)], INSTANCE,
           "Instance data/i completed plan deploy, but its resources are not ready."),
    Firing("KudoInstanceDrifted", "warning", 15, [kudo.WELL, kudo.version(), kudo.web(of="1.0")], INSTANCE,
           "Instance data/i is not what it declares (VersionNotApplied)."),
    Firing("KudoWebhookMissing", "warning", 15, [kudo.ready(True), dump_index("admissionregistration.k8s.io")],
           {"system": "kudo", "reason": "WebhookMissing"}, "0 webhooks have a rule for instances.kudo.dev."),

    Firing("KanisterActionFailing", "warning", 10, [make.action_set("k/r", "db", 0, 1, "full")], TARGET,
           f"A backup of statefulset shop/db did not succeed {WHERE}"),
    Firing("KanisterActionFailing", "warning", 10,
           [edit(kanister.DONE, {"spec.actions": [], "status.actions": []})],
           {"kind": "ActionSet", "namespace": "k", "name": "r"}, "ActionSet k/r ended with 0 actions run."),
    Firing("KanisterActionSetStalled", "warning", 360, [kanister.RUNNING],
           {"kind": "ActionSet", "namespace": "k", "name": "r"},
           "ActionSet k/r has stayed at 25% of its phases (Running). Phase dump is running."),
    Firing("KanisterBackupOverdue", "critical", 15, served([make.action_set("k/r", "db", -26 * HOUR, 4)], now=1), TARGET,
           f"The last successful backup of statefulset shop/db began 1d 2h 18m 0s ago {WHERE}"),

    Firing("MachineConfigNodeStuck", "warning", 60, [mco.moving(make.condition("Drained", "Unknown"))], NODE,
           "MachineConfigNode n has stayed at 20% of its update, at step Drained (Updating)."),
    Firing("MachineConfigNodeDegraded", "warning", 30, [mco.settled(make.condition("NodeDegraded"))], NODE,
           "MachineConfigNode n is degraded with no step under way (NodeDegraded)."),
    Firing("MachineConfigPoolDegraded", "warning", 15, [edit(mco.HALF, {"status.degradedMachineCount": 1})], POOL,
           "MachineConfigPool w is degraded (NodeDegraded): 2 of 4 machines are updated, 1 degraded."),
    Firing("MachineConfigPoolStalled", "warning", 180, [mco.HALF], POOL,
           "MachineConfigPool w has stopped advancing (Updating): 2 of 4 machines are updated, 0 degraded."),
    Firing("MachineConfigNotInEffect", "warning", 15, [configs.REJECTED, configs.edited(4000), configs.pool(4), *configs.RENDERED],
           {"kind": "KubeletConfig", "name": "bad"}, "KubeletConfig bad is not in effect (Rejected): 0 of 4 nodes have it. It is the cause of 1 more."),
    Firing("MachineConfigOperatorDegraded", "warning", 30, [mco.operator(make.condition("Degraded")), mco.FULL],
           OPERATOR, "ClusterOperator machine-config is not converged (Degraded)."),
    Firing("MachineConfigOperatorDegraded", "warning", 150, [mco.operator(make.condition("Progressing")), mco.FULL],
           OPERATOR, "ClusterOperator machine-config is not converged (Upgrading)."),
    Firing("MachineConfigurationDegraded", "warning", 60, [mco.configuration(observed=0)],
           {"kind": "MachineConfiguration", "name": "cluster"},
           "MachineConfiguration cluster is not converged (StatusStale)."),

    Firing("ConvergenceControllerDown", "critical", 15, [controllers.operator(0), seldon.WELL],
           WORKLOAD | {"serves": "cluster"}, "Deployment seldon/operator of seldon has 0 of 2 replicas available."),
    Firing("ConvergenceControllerDown", "critical", 15, [controllers.scheduler(0), seldon.WELL],
           {"system": "seldon", "serves": "namespace", **in_ml("StatefulSet", "scheduler")},
           "StatefulSet ml/scheduler of seldon has 0 of 1 replicas available."),
    Firing("ConvergenceControllerDown", "warning", 15, catalog.DEAD_KEDA,
           {"system": "custom", "serves": "cluster", "kind": "Deployment.apps", "namespace": "keda", "name": "keda-operator"},
           "Deployment.apps keda/keda-operator has 0 of 1 replicas available. It is the cause of 1 more."),
    Firing("ConvergenceControllerMissing", "critical", 15, NO_MANAGER, MANAGER, RESTORE,
           before=[controllers.INSTANCE, controllers.manager(1)]),
    Firing("ConvergenceControllerMissing", "warning", 15, NO_MANAGER, MANAGER, RESTORE),
    Firing("ConvergenceProblem", "warning", 15, {("convergence_problem", frozenset(MISSPELT.items())): 1}, MISSPELT,
           "The exporter has the problem KindNotServed with databses.example.com, so 0 verdicts can be given there."),
    Firing("ConvergenceControllerDegraded", "warning", 60, [controllers.operator(1), seldon.WELL], WORKLOAD,
           "Deployment seldon/operator of seldon has 1 of 2 replicas available (PodsUnavailable)."),
    Firing("ConvergenceObjectNotConverged", "critical", 15, certificate("failed", "Denied"), CERTIFICATE,
           "Certificate web/site is not converged (Denied)."),
    Firing("ConvergenceObjectNotConverged", "warning", 60, certificate("progressing", "Issuing"), CERTIFICATE,
           "Certificate web/site is not converged (Issuing)."),
    Firing("ConvergenceExporterAbsent", "critical", 10, {}, {}, "0 exporters report from cluster {cluster}."),
    Firing("ConvergenceSystemVanished", "warning", 15,
           replace(HEALTHY, installed={**HEALTHY.installed, "kudo": False}), {"system": "kudo"},
           "No exporter finds kudo any more, so 0 of its objects are judged."),
    Firing("ConvergenceWatchDown", "critical", 5, PODS_DOWN, {"system": "gatekeeper", "resource": "pods"},
           "The watch of pods for gatekeeper is down on 2 of 2 exporters."),
    Firing("ConvergenceWatchDown", "critical", 5, replace(HEALTHY, discovery_fault="refused"), {},
           "Discovery is down on 2 of 2 exporters."),
    Firing("ConvergenceChecksSkipped", "info", 15, NO_SERVICES, {"system": "gatekeeper"},
           "Some checks of gatekeeper are skipped. It does without services."),
    Firing("ConvergenceStatusUnknown", "warning", 5, [edit(seldon.WELL, {"status": 1})],
           {"system": "seldon", **in_ml("Model", "a")}, "Model ml/a cannot be judged (Unreadable)."),
]
# fmt: on


def dashboard_of(firing):
    prefixes = {
        "Gatekeeper": "gatekeeper",
        "Admission": "admission",
        "Seldon": "seldon",
        "Kudo": "kudo",
        "Kanister": "kanister",
        "Machine": "mco",
    }
    own = [name for prefix, name in prefixes.items() if firing.alert.startswith(prefix)]
    return own[0] if own else firing.labels.get("system", "overview")


def reason_in_words(firing):
    """That of the object which the alert names, as its scrape has it."""
    about = {("kind", firing.labels["kind"]), ("name", firing.labels["name"])}
    (labels,) = [k[1] for k in fault_of(firing) if k[0] == "convergence_state" and about <= k[1]]
    return " ".join(re.findall("[A-Z][a-z]*", dict(labels)["reason"])).lower()


def fault_of(firing):
    fault = firing.scraped
    if isinstance(fault, dict):
        return fault
    return served(fault) if isinstance(fault, list) else served([], fault)


def expected(firing, minute, clusters):
    labels = {"severity": firing.severity, **firing.labels}.items()
    (rule,) = [r for r in ALERTS if r["alert"] == firing.alert and r["labels"].items() <= labels]
    reason = {"reason": reason_in_words(firing)} if "reason" in rule["annotations"] else {}
    alerts = [
        {
            "exp_labels": {"cluster": cluster, "severity": firing.severity, **firing.labels},
            "exp_annotations": {
                "summary": rule["annotations"]["summary"],
                "description": firing.description.format(cluster=cluster),
                "runbook_url": f"docs/runbooks.md#{firing.alert.lower()}",
                "dashboard_url": f"/d/convergence-{dashboard_of(firing)}?var-cluster={cluster}",
                **reason,
            },
        }
        for cluster in clusters
    ]
    return {"alertname": firing.alert, "eval_time": f"{minute}m", "exp_alerts": alerts}


@pytest.mark.parametrize("firing", FIRINGS, ids=str)
def test_alert(firing, tmp_path):
    well, fault = served([]), fault_of(firing)
    due = CALM + firing.delay
    inputs = timeline((due + 2, well), cluster="unharmed")
    for cluster in ("east", "west"):
        for replica in "ab":
            spans = (CALM, served(firing.before or [])), (firing.delay + 2, fault)
            inputs += timeline(*spans, cluster=cluster, instance=replica, pod=replica)
    checks = [expected(firing, due - 1, []), expected(firing, due, ["east", "west"])]
    run_tests(tmp_path, {"input_series": inputs, "alert_rule_test": checks})


ONE_OF_SEVERAL = Firing(
    "ConvergenceExporterAbsent",
    "warning",
    10,
    None,
    {"job": "team-b"},
    "0 exporters of job team-b report from cluster {cluster}.",
)


def test_one_of_several_exporters_in_a_cluster_is_absent(tmp_path):
    inputs = timeline((20, served([])), cluster="east", job="team-a")
    for replica in "ab":
        inputs += timeline(
            (CALM, served([])), (17, {}), cluster="east", job="team-b", instance=replica
        )
    checks = [expected(ONE_OF_SEVERAL, 12, []), expected(ONE_OF_SEVERAL, 13, ["east"])]
    run_tests(tmp_path, {"input_series": inputs, "alert_rule_test": checks})


def test_every_rule_is_tested_and_passes_promtools_lint():
    rules = {f"{rule['alert']}-{rule['labels']['severity']}" for rule in ALERTS}
    assert rules == set(map(str, [*FIRINGS, ONE_OF_SEVERAL]))
    subprocess.run([program("promtool"), "check", "rules", "--lint-fatal", *RULE_FILES], check=True)


@pytest.mark.parametrize("firing", FIRINGS, ids=str)
def test_a_runbooks_commands_use_only_its_alerts_labels(firing):
    runbooks = (ROOT / "docs/runbooks.md").read_text()
    entry = runbooks.partition(f"### {firing.alert}\n")[2].partition("\n##")[0]
    commands = " ".join(re.findall(r"`((?:kubectl|convergence-exporter) [^`]*)`", entry))
    assert {
        word.lower() for word in re.findall(r"\b[A-Z_]{3,}\b", commands)
    } <= firing.labels.keys()

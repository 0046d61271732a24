"""A modest fleet for the dashboards, with names of real length and faults in every system."""

from exporter.demo import objects as make
from exporter.demo.objects import Json, condition
from exporter.demo.story import scene

_DAY = 86400
_KINDS = ("K8sAllowedRepos", "K8sPSPAllowPrivilegeEscalationContainer", "K8sRequiredLabels")
_OLD, _NEW = (f"rendered-worker-{digit * 32}" for digit in "5a")
_OPERATOR_KINDS = ("Deployment", "StatefulSet", "DaemonSet", "ClusterOperator")


def fleet(now: float, pod_hash: str, *, broken: bool) -> list[Json]:
    """60 constraints, 80 Models, 8 Instances, 21 backup targets and 40 nodes."""
    operators = [item for item in scene(0, now) if item["kind"] in _OPERATOR_KINDS]
    return [
        *operators,
        *_policies(now, pod_hash, broken),
        *_models(broken),
        *_instances(broken),
        *_backups(now, broken),
        *_nodes(broken),
        *_admission(broken),
        make.issuer("shop/ca", ready=not broken),
        make.certificate("shop/storefront", condition("Ready", not broken, "DoesNotExist")),
        make.certificate("shop/api", condition("Ready")),
    ]


def _policies(now: float, pod_hash: str, broken: bool) -> list[Json]:
    ends = ("4hq9z", "9mwtc", "tl6vd")
    replicas = [f"gatekeeper-controller-manager-{pod_hash}-{end}" for end in ends]
    everyone = [f"gatekeeper-audit-{pod_hash}-k2x7p", *replicas]
    constraints = []
    for number in range(60):
        holders = everyone[:-1] if broken and number in (17, 43) else everyone
        action = "warn" if number % 10 == 7 else "deny"
        match = {"namespaces": ["payments"]} if broken and number == 58 else {}
        made = make.constraint(
            _KINDS[number % 3], f"team-{number}-baseline", holders, action, match=match
        )
        audit = {
            "totalViolations": number % 20 // 17 * number,
            "auditTimestamp": make.timestamp(now),
        }
        constraints.append(made | {"status": made["status"] | audit})
    return [
        *make.webhooks(),
        make.gatekeeper_pod(everyone[0], "audit", "status", "generate"),
        *(make.gatekeeper_pod(name, "webhook", "mutation-webhook") for name in replicas),
        *(make.template(kind, everyone) for kind in _KINDS),
        make.config(everyone, match=[{"excludedNamespaces": ["payments"], "processes": ["*"]}]),
        *constraints,
    ]


def _admission(broken: bool) -> list[Json]:
    return [
        make.admission_policy("replica-limits", make.rule("replicationcontrollers")),
        make.binding("replica-limits-everywhere", "replica-limits"),
        *[make.binding("image-tags-in-production", "image-tags")] * broken,
    ]


def _models(broken: bool) -> list[Json]:
    faults = (
        {70: (0, 2, "ModelFailed"), 57: (1, 2, "ScheduleFailed"), 12: (1, 4, "")} if broken else {}
    )
    models = [
        make.model(f"recommendations/ranker-transformer-{n}", *faults.get(n, (2, 2, "")))
        for n in range(80)
    ]
    steps = ["ranker-transformer-1", "ranker-transformer-57"]
    return [*models, make.pipeline("recommendations/checkout", steps)]


def _instances(broken: bool) -> list[Json]:
    phases = {"prepare": ["config", "secrets"], "rollout": ["brokers", "connect", "metrics"]}
    plans = {7: make.plan(phases, 3, "FATAL_ERROR"), 2: make.plan(phases, 1)} if broken else {}
    return [
        make.instance(f"streaming/kafka-{n}", upgrade=plans.get(n, make.plan(phases, 5)))
        for n in range(8)
    ]


def _backups(now: float, broken: bool) -> list[Json]:
    runs = []
    for number in range(21):
        name, newest = f"postgres-shard-{number}", 9 if broken and number == 15 else 0
        runs += [
            make.action_set(f"kanister/backup-{name}-{ago}", name, now - 7200 - ago * _DAY, 4)
            for ago in range(newest, newest + 3)
        ]
    if broken:
        runs.append(
            make.action_set(
                "kanister/backup-postgres-shard-20-x7k2p", "postgres-shard-20", now, 2, "denied"
            )
        )
        runs.append(
            make.action_set("kanister/backup-postgres-shard-3-m4q9z", "postgres-shard-3", now, 1)
        )
    return runs


def _nodes(broken: bool) -> list[Json]:
    names = [f"ip-10-0-{100 + n}-27.eu-west-1.compute.internal" for n in range(40)]
    updated = 33 if broken else 40
    nodes = [make.node(name, _NEW, _NEW, condition("Updated")) for name in names[:updated]]
    pool = make.pool("worker", updated, 40, _NEW, "50-worker-chrony")
    if broken:
        begun = (condition("Updated", False), condition("UpdatePrepared"))
        nodes.append(make.node(names[33], _OLD, _NEW, *begun, condition("Drained", "Unknown")))
        nodes.append(make.node(names[34], _OLD, _NEW, *begun, condition("NodeDegraded")))
        nodes += [make.node(name, _OLD, _OLD, condition("Updated")) for name in names[35:]]
        pool["status"]["degradedMachineCount"] = 1
    return [*nodes, pool, make.machine_config("50-worker-chrony", "worker", _DAY)]

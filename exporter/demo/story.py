"""The demo's cluster, scene by scene. Something is wrong in every system from the first."""

from exporter.demo import objects as make
from exporter.demo.objects import Json, condition

SCENES = 12
_DAY = 24 * 3600


def scene(number: int, now: float) -> list[Json]:
    return [
        *_a_replica_falls_behind(number, now),
        *_a_policy_is_renamed(number),
        *_a_model_runs_short(number),
        *_a_plan_advances(number),
        *_backups_climb_and_fail(number, now),
        *_nodes_drain_and_reboot(number, now),
        *_an_issuer_holds_its_certificates_up(number),
        *_the_operators_run(number),
    ]


def _the_operators_run(number: int) -> list[Json]:
    gatekeeper, mco = (
        "gatekeeper-system/gatekeeper",
        "openshift-machine-config-operator/machine-config",
    )
    rebooting = number % 5 == 3
    return [
        make.workload("Deployment", f"{gatekeeper}-audit", "gatekeeper.sh/operation=audit"),
        make.workload(
            "Deployment",
            f"{gatekeeper}-controller-manager",
            "gatekeeper.sh/operation=webhook",
            3,
            3,
        ),
        make.workload("Deployment", "fraud/seldon-operator", "control-plane=v2-controller-manager"),
        make.workload(
            "StatefulSet", "fraud/seldon-scheduler", "app.kubernetes.io/name=seldon-scheduler"
        ),
        make.workload("StatefulSet", "streaming/kudo-controller-manager", "app=kudo-manager"),
        make.workload("Deployment", "kanister/kanister-operator", "app=kanister-operator"),
        make.workload("Deployment", f"{mco}-operator"),
        make.workload("Deployment", f"{mco}-controller"),
        make.workload("DaemonSet", f"{mco}-daemon", available=3 - rebooting, desired=3),
        make.workload("DaemonSet", f"{mco}-server"),
        make.cluster_operator(),
    ]


def _an_issuer_holds_its_certificates_up(number: int) -> list[Json]:
    is_mended = number >= 9
    waiting = condition("Ready", False, "DoesNotExist", "its Secret does not exist yet")
    ready = condition("Ready") if is_mended else waiting
    return [
        make.issuer("shop/ca", ready=is_mended),
        *(make.certificate(f"shop/{name}", ready) for name in ("api", "images", "storefront")),
    ]


def _a_replica_falls_behind(number: int, now: float) -> list[Json]:
    replicas = [f"gatekeeper-controller-manager-{end}" for end in ("4hq9z", "9mwtc", "tl6vd")]
    everyone = ["gatekeeper-audit-k2x7p", *replicas]
    up_to_date = everyone if 6 <= number < 10 else everyone[:-1]
    audited = make.constraint("K8sAllowedRepos", "trusted-registries", everyone, "warn")
    audited["status"] |= {"totalViolations": 3, "auditTimestamp": make.timestamp(now - now % 60)}
    payments = {"namespaces": ["payments"]}
    return [
        *make.webhooks(),
        make.gatekeeper_pod(everyone[0], "audit", "status", "mutation-status", "generate"),
        *(make.gatekeeper_pod(name, "webhook", "mutation-webhook") for name in replicas),
        make.template("K8sRequiredLabels", everyone),
        make.template("K8sAllowedRepos", everyone),
        make.constraint("K8sRequiredLabels", "must-have-owner", up_to_date),
        make.constraint("K8sRequiredLabels", "must-have-team", everyone),
        audited,
        # Every replica holds this one, and none is ever asked about its namespace.
        make.constraint("K8sAllowedRepos", "payments-registry", everyone, match=payments),
        make.config(everyone, match=[{"excludedNamespaces": ["payments"], "processes": ["*"]}]),
        make.mutator("always-pull-images", everyone),
    ]


def _a_policy_is_renamed(number: int) -> list[Json]:
    """Its binding keeps the old name. Beside it, an injector waits for its CA bundle."""
    bound = "replica-limit" if number < 7 else "replica-limits"
    service = {"service": {"namespace": "mesh", "name": "injector"}}
    inject = make.hook(
        "inject.mesh.example", service, make.rule("pods"), matchConditions=[make.NEVER_CALLED]
    )
    return [
        make.admission_policy("replica-limits", make.rule("replicationcontrollers")),
        make.binding("replica-limits-everywhere", bound),
        make.configuration("sidecar-injector", inject, sort="Mutating"),
    ]


def _a_model_runs_short(number: int) -> list[Json]:
    scorer = make.model("fraud/scorer", 2, 2)
    if number < 8:
        error = "no matching server has memory for another replica"
        scorer = make.model("fraud/scorer", 1, 2, "ScheduleFailed", error)
    ready = condition("StatefulSetOrDeploymentReady")
    return [
        scorer,
        make.model("fraud/features", 3, 3),
        make.pipeline("fraud/checkout", ["features", "scorer"], models_ready=number >= 8),
        make.seldon("Server", "fraud/mlserver", {"replicas": 3}, ready, replicas=3),
    ]


def _a_plan_advances(number: int) -> list[Json]:
    phases = {"prepare": ["config", "secrets"], "rollout": ["brokers", "connect", "metrics"]}
    done = 1 + number // 2
    upgrade = make.plan(phases, done)
    return [
        make.instance("streaming/kafka", "upgrade" if done < 5 else "", upgrade=upgrade),
        make.instance("streaming/zookeeper", deploy=make.plan({"main": ["ensemble"]}, 1)),
    ]


def _backups_climb_and_fail(number: int, now: float) -> list[Json]:
    tonight = now - now % 3600
    error = "upload to s3://backups/orders was refused: AccessDenied"
    return [
        *(
            make.action_set(f"kanister/backup-{name}-{4 - ago}", name, tonight - ago * _DAY, 4)
            for name in ("catalog", "orders")
            for ago in (3, 2, 1)
        ),
        make.action_set("kanister/backup-catalog-4", "catalog", tonight, min(1 + number // 3, 4)),
        make.action_set("kanister/backup-orders-4", "orders", tonight, 2, error),
    ]


def _nodes_drain_and_reboot(number: int, now: float) -> list[Json]:
    old, new = "rendered-worker-5c1f", "rendered-worker-a94e"
    steps = [["Drained", "UpdatePrepared"]] * 2 + [["AppliedFilesAndOS", "UpdatePrepared"]]
    steps += [["RebootedNode", "UpdatePrepared", "UpdateExecuted"]]
    steps += [["Uncordoned", "UpdatePrepared", "UpdateExecuted", "RebootedNode"]]
    updated, place = 1 + number // len(steps), number % len(steps)
    under_way, *done = steps[place]
    working = [condition("Updated", False), condition(under_way, "Unknown"), *map(condition, done)]
    nodes = [make.node(f"worker-{n}", new, new, condition("Updated")) for n in range(updated)]
    nodes += [make.node(f"worker-{updated}", old, new, *working)]
    nodes += [make.node(f"worker-{updated + 1}", old, old, condition("Updated"))]
    yesterday = now - now % _DAY - _DAY
    return [
        *nodes[:3],
        make.pool("worker", updated, 3, new, "50-chrony"),
        make.machine_config("50-chrony", "worker", yesterday),
        make.machine_config("60-audit-rules", "wroker", yesterday),
    ]

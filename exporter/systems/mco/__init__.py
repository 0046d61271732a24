"""OpenShift's Machine Config Operator: does every node run the config that its pool declares?"""

from dataclasses import replace

from exporter.kube.controllers import with_controllers
from exporter.kube.placement import controller, selector_option
from exporter.model import (
    Family,
    Judgement,
    Reads,
    Reasons,
    Scope,
    System,
    View,
    judges,
)
from exporter.model.settings import IS_GATE
from exporter.systems.mco.causes import config_needs, operator_needs, pool_needs
from exporter.systems.mco.configs import decide_config
from exporter.systems.mco.nodes import decide_node, step_in_progress
from exporter.systems.mco.operator import decide_configuration, decide_operator
from exporter.systems.mco.pools import decide_pool
from exporter.systems.mco.resources import (
    CLUSTER_OPERATORS,
    CONFIGURATIONS,
    MACHINE_CONFIGS,
    NAMESPACE,
    NODES,
    POOLS,
    SETTINGS_CONFIGS,
    ClusterOperator,
    Configuration,
    MachineConfig,
    Node,
    Pool,
    SettingsConfig,
)
from exporter.systems.mco.troubleshooting import TROUBLESHOOTING

NODE_INFO = Family(
    "mco_node_info",
    "1, with the node's pool and its current and desired rendered configs.",
    ("pool", "current_config", "desired_config"),
)
NODE_STEP = Family("mco_node_step", "1 for the update step in progress.", ("step",))
MACHINES = (
    Family("mco_pool_machines", "Machines in the pool."),
    Family("mco_pool_updated_machines", "Machines that run the pool's target config."),
    Family("mco_pool_ready_machines", "Machines that are updated, Ready and schedulable."),
    Family("mco_pool_unavailable_machines", "Machines that are updating, cordoned or not Ready."),
    Family("mco_pool_degraded_machines", "Machines that failed to apply a config."),
)
POOL_INFO = Family("mco_pool_info", "1, with the pool's target config.", ("target_config",))
PAUSED = Family("mco_pool_paused", "Whether the pool is paused.")
CONFIG_NODES = Family("mco_config_nodes", "Nodes in the pools that a declared config is meant for.")
CONFIG_UPDATED = Family("mco_config_updated_nodes", "Those of them that have it as it is declared.")
DECLARED_KINDS = "|".join(("MachineConfig", *SETTINGS_CONFIGS))
# A config's other reasons come from a pool or a rejected config, whose alert covers them.
OWN_FAULTS = "NoPool|RenderFailed|Rejected|NotDelivered|Overridden|NotObserved"


def judge_node(node: Node, view: View) -> Judgement:
    version, step = node.status.config_version, step_in_progress(node.status)
    current = version.current if version else ""
    samples = (
        NODE_INFO(1, node.spec.pool.name, current, node.spec.config_version.desired),
        NODE_STEP(1 if step else None, step),
    )
    return Judgement(decide_node(node, view), samples)


def judge_pool(pool: Pool, view: View) -> Judgement:
    counts = [family(count) for family, count in zip(MACHINES, pool.status.counts, strict=True)]
    samples = [*counts, PAUSED(pool.spec.paused), POOL_INFO(1, pool.spec.configuration.name)]
    verdict = decide_pool(pool, view)
    return Judgement(verdict, samples, needs=tuple(pool_needs(pool, verdict.reason, view)))


def judge_config(config: MachineConfig | SettingsConfig, view: View) -> Judgement | None:
    if isinstance(config, MachineConfig) and config.is_generated:
        return None
    delivery = decide_config(config, view)
    verdict, reaches = delivery
    samples = (
        CONFIG_NODES(None if reaches is None else sum(each.nodes for each in reaches)),
        CONFIG_UPDATED(None if reaches is None else sum(each.having for each in reaches)),
    )
    is_idle = verdict.reason == "NoNodes" and view.settings[IS_GATE]
    return Judgement(
        verdict,
        samples,
        final=verdict.reason in ("RenderFailed", "Rejected", "Overridden"),
        warning=f"no node has {config.kind}/{config.metadata.name}: {verdict.detail}" * is_idle,
        needs=tuple(config_needs(delivery, view)),
    )


def judge_configuration(configuration: Configuration, view: View) -> Judgement:
    return Judgement(decide_configuration(configuration))


def judge_operator(operator: ClusterOperator, view: View) -> Judgement:
    verdict = decide_operator(operator)
    return Judgement(verdict, needs=operator_needs(verdict.reason, view))


# Only one of its workloads carries a label, so by default they are taken by name.
CONTROLLER_SELECTOR = selector_option("mco", "")
_COMPONENTS = Scope(fixed=(NAMESPACE,), selector=CONTROLLER_SELECTOR)
_READS = Reads(
    judged=judges(NODES, judge_node)
    | judges(POOLS, judge_pool)
    | judges(CONFIGURATIONS, judge_configuration)
    | judges(CLUSTER_OPERATORS, judge_operator)
    | dict.fromkeys((MACHINE_CONFIGS, *SETTINGS_CONFIGS.values()), judge_config),
    options=(CONTROLLER_SELECTOR,),
)
_REASONS = Reasons(
    runbooks=(
        ("MachineConfigNode/progressing/.*", "MachineConfigNodeStuck"),
        ("MachineConfigNode/.*", "MachineConfigNodeDegraded"),
        ("MachineConfigPool/progressing/.*", "MachineConfigPoolStalled"),
        ("MachineConfigPool/.*", "MachineConfigPoolDegraded"),
        (f"({DECLARED_KINDS})/.*", "MachineConfigNotInEffect"),
        ("ClusterOperator/.*", "MachineConfigOperatorDegraded"),
        (".*", "MachineConfigurationDegraded"),
    )
)
SYSTEM = with_controllers(
    System(
        name="mco",
        title="Machine Config Operator",
        reads=_READS,
        families=(NODE_INFO, NODE_STEP, *MACHINES, PAUSED, POOL_INFO, CONFIG_NODES, CONFIG_UPDATED),
        reasons=_REASONS,
        troubleshooting=TROUBLESHOOTING,
    ),
    controller(
        "Deployment",
        replace(_COMPONENTS, names=("machine-config-operator", "machine-config-controller")),
    ),
    controller(
        "DaemonSet", replace(_COMPONENTS, names=("machine-config-daemon", "machine-config-server"))
    ),
)

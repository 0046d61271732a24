"""Alerts for the Machine Config Operator."""

from exporter.systems.mco import DECLARED_KINDS, OWN_FAULTS
from tools.generate.alerts.promql import Unconverged, clauses, nested, recently, unless_firing
from tools.generate.alerts.rules import Alert, Rule
from tools.generate.alerts.templates import (
    CLUSTER_SCOPED_NAME,
    PERCENT,
    REASON,
    about_object,
    each,
    value,
)

_UNCONVERGED = Unconverged("mco")
_NODES, _POOLS = 'kind="MachineConfigNode"', 'kind="MachineConfigPool"'
_BROKEN = 'state=~"degraded|failed"'
_STEP = each(
    "group by (step) (convergence_mco_node_step{%s})",
    " at step {{ .Labels.step }}",
    otherwise=" with no step under way",
)
_MACHINES = clauses(
    value("min", "mco_pool_updated_machines", ": #"),
    value("max", "mco_pool_machines", " of # machines are updated"),
    value("max", "mco_pool_degraded_machines", ", # degraded") + ".",
)
_OPERATOR = 'kind="ClusterOperator"'
POOL_IS_UPDATING = nested(
    recently(_UNCONVERGED.state(_POOLS, 'reason="Updating"')),
    unless_firing("MachineConfigPoolStalled"),
)

RULES: list[Rule] = [
    _UNCONVERGED.record(),
    Alert(
        name="MachineConfigNodeDegraded",
        severity="warning",
        expr=_UNCONVERGED.having(_NODES, _BROKEN),
        delay="30m",
        why="Drain errors are routine while pods wait for their disruption budgets.",
        summary="A node cannot apply its machine config.",
        description=about_object(f"{CLUSTER_SCOPED_NAME} is degraded", _STEP, f"{REASON}."),
    ),
    *_UNCONVERGED.stuck(
        Alert(
            name="MachineConfigNodeStuck",
            severity="warning",
            expr=unless_firing("ConvergenceStatusUnknown"),
            delay="1h",
            why="A drain, or the reboot of a bare-metal host, can take half an hour.",
            summary="A node's update has stopped advancing.",
            description=about_object(
                f"{CLUSTER_SCOPED_NAME} has stayed at {PERCENT} of its update,", _STEP, f"{REASON}."
            ),
        ),
        _NODES,
    ),
    Alert(
        name="MachineConfigPoolDegraded",
        severity="warning",
        expr=_UNCONVERGED.having(_POOLS, _BROKEN),
        delay="15m",
        why="The controller retries, and a race at the start of an update heals within minutes.",
        summary="A machine config pool is degraded.",
        description=about_object(f"{CLUSTER_SCOPED_NAME} is degraded", REASON, _MACHINES),
    ),
    *_UNCONVERGED.stuck(
        Alert(
            name="MachineConfigPoolStalled",
            severity="warning",
            expr=clauses(
                _UNCONVERGED.unless_reason("Paused"),
                unless_firing("MachineConfigPoolDegraded", "ConvergenceStatusUnknown"),
            ),
            delay="3h",
            why="It advances one node at a time, and a slow node takes over an hour.",
            summary="A machine config pool's update has stopped advancing.",
            description=about_object(
                f"{CLUSTER_SCOPED_NAME} has stopped advancing", REASON, _MACHINES
            ),
        ),
        _POOLS,
    ),
    Alert(
        name="MachineConfigNotInEffect",
        severity="warning",
        comment="A config that only waits for its pool is left to that pool's alerts.",
        expr=_UNCONVERGED.having(f'kind=~"{DECLARED_KINDS}"', f'reason=~"{OWN_FAULTS}"'),
        delay="15m",
        why="A config and the pool or label that it needs are often applied some minutes apart.",
        summary="A declared machine config does not reach its nodes.",
        description=about_object(
            f"{CLUSTER_SCOPED_NAME} is not in effect",
            REASON,
            value("min", "mco_config_updated_nodes", ": #"),
            value("max", "mco_config_nodes", " of # nodes have it") + ".",
        ),
    ),
    Alert(
        name="MachineConfigOperatorDegraded",
        severity="warning",
        comment="An upgrade shows no progress here, so it counts as stuck after two hours unless a "
        "pool is updating.",
        expr=clauses(
            nested(_UNCONVERGED.having(_OPERATOR, _BROKEN)),
            nested(
                _UNCONVERGED.of(_OPERATOR),
                f"and {_UNCONVERGED.name} offset 2h",
                f"unless on (cluster) {POOL_IS_UPDATING}",
                unless_firing("ConvergenceStatusUnknown"),
                function="or ",
            ),
        ),
        delay="30m",
        why="The operator retries a task that fails.",
        summary="The machine-config ClusterOperator is degraded, unavailable or stuck.",
        description=about_object(f"{CLUSTER_SCOPED_NAME} is not converged", f"{REASON}."),
    ),
    Alert(
        name="MachineConfigurationDegraded",
        severity="warning",
        expr=clauses(
            _UNCONVERGED.of('kind="MachineConfiguration"'),
            _UNCONVERGED.unless_reason("NoStatus"),
            unless_firing("ConvergenceStatusUnknown"),
        ),
        delay="1h",
        why="Boot images are updated within minutes, but an upgrade restarts the operator that "
        "does it.",
        summary="The Machine Config Operator's own settings are not in effect.",
        description=about_object(f"{CLUSTER_SCOPED_NAME} is not converged", f"{REASON}."),
    ),
]

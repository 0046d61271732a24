"""Each object's parts and relations, since when it has been so, and what to run next."""

from collections.abc import Iterator, Sequence
from functools import partial

from exporter.model import (
    Command,
    Explanation,
    Need,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    accepting,
    by_name,
    kubectl,
    related,
)
from exporter.model.shapes import parse_time
from exporter.systems.mco.configs import decide_config
from exporter.systems.mco.nodes import STEPS, step_in_progress
from exporter.systems.mco.reach import Reach
from exporter.systems.mco.resources import (
    GROUP,
    MACHINE_CONFIGS,
    NAMESPACE,
    NODES,
    SETTINGS_CONFIGS,
    ClusterOperator,
    MachineConfig,
    Node,
    Pool,
    SettingsConfig,
)

_STEP_WORDS = {
    "True": (State.CONVERGED, "done"),
    "Unknown": (State.PROGRESSING, "under way"),
    "False": (None, "not done"),
}
# The condition, with its status, whose last transition began each verdict. A node's steps are
# rewritten at every retry, so none of them is here.
_BEGINNINGS = {
    (Node, "NodeDegraded"): ("NodeDegraded", "True"),
    (Node, "Updating"): ("Updated", "False"),
    (Node, "StepFailing"): ("Updated", "False"),
    (Pool, "Updating"): ("Updating", "True"),
    (Pool, "RenderFailed"): ("RenderDegraded", "True"),
    (Pool, "BuildFailed"): ("ImageBuildDegraded", "True"),
    (Pool, "NodeDegraded"): ("NodeDegraded", "True"),
    (Pool, "AllNodesDegraded"): ("NodeDegraded", "True"),
    (ClusterOperator, "Unavailable"): ("Available", "False"),
    (ClusterOperator, "Degraded"): ("Degraded", "True"),
    (ClusterOperator, "Upgrading"): ("Progressing", "True"),
}


_ERASED = (
    ". The controller erases this annotation when it first accepts a config of this kind, so give "
    "it again after that"
)


def _explain(subject: Object, verdict: Verdict, view: View) -> Explanation:
    is_well = verdict.state is State.CONVERGED
    commands = () if is_well else list(_commands(subject, verdict.reason))
    return Explanation(list(_sections(subject, view)), commands)


def _sections(subject: Object, view: View) -> Iterator[Section]:
    if isinstance(subject, Node):
        yield _steps(subject)
        yield related("Its pool", [Need("MachineConfigPool", GROUP, "", subject.spec.pool.name)])
    elif isinstance(subject, Pool):
        yield related("Configs that it has yet to roll out", _pending_configs(subject, view))
        yield related("Nodes", (Need.of(node, GROUP) for node in _nodes_of(subject, view)))
    elif isinstance(subject, MachineConfig | SettingsConfig) and not subject.fault:
        reaches = decide_config(subject, view).reaches or ()
        yield Section("Its pools", ("Pool", "Nodes that have it"), list(map(_pool_part, reaches)))
        yield Section("Nodes that lack it", ("Node", "Pool", "Runs"), list(_lacking(reaches, view)))


def _steps(node: Node) -> Section:
    parts = []
    for condition in filter(None, map(node.status.condition, STEPS)):
        state, word = _STEP_WORDS[condition.status]
        parts.append(Part(state, (condition.type, word, condition.message)))
    return Section("Steps", ("Step", "Status", "Message"), parts)


def _nodes_of(pool: Pool, view: View) -> list[Node]:
    own = (node for node in view.all(NODES) if node.spec.pool.name == pool.metadata.name)
    return sorted(own, key=by_name)


def _pending_configs(pool: Pool, view: View) -> Iterator[Need]:
    configs: list[MachineConfig | SettingsConfig] = [
        *(each for each in view.all(MACHINE_CONFIGS) if not each.is_generated),
        *(each for resource in SETTINGS_CONFIGS.values() for each in view.all(resource)),
    ]
    for config in configs:
        reaches = decide_config(config, view).reaches or ()
        if any(each.is_short and each.pool.metadata.name == pool.metadata.name for each in reaches):
            yield Need.of(config, GROUP)


def _pool_part(reach: Reach) -> Part:
    state = State.PROGRESSING if reach.is_short or not reach.is_rendered else State.CONVERGED
    cells = (reach.pool.metadata.name, f"{reach.having} of {reach.nodes}")
    return Part(state, cells, Need.of(reach.pool, GROUP))


def _lacking(reaches: Sequence[Reach], view: View) -> Iterator[Part]:
    for reach in (each for each in reaches if each.is_short):
        pool = reach.pool
        for node in _nodes_of(pool, view):
            current = node.status.config_version.current if node.status.config_version else ""
            if not reach.having or current != pool.spec.configuration.name:
                cells = (node.metadata.name, pool.metadata.name, current)
                yield Part(None, cells, Need.of(node, GROUP))


def _config_commands(config: Object, reason: str) -> Iterator[Command]:
    resource = f"{config.kind.lower()}s.{GROUP}"
    if reason == "NoPool":
        columns = "NAME:.metadata.name,LABELS:.metadata.labels,SELECTS:.spec.machineConfigSelector"
        words = ("get", "machineconfigpools", f"--output=custom-columns={columns}")
        yield kubectl("See the pools' labels, and what they select", *words)
    elif reason == "Overridden":
        yield kubectl(
            "See the settings that are to be merged into one", "get", resource, "-o", "yaml"
        )
    elif reason == "NotDelivered":
        yield kubectl("See what was generated", "get", "machineconfigs", "--show-labels")
    elif reason not in ("Rejected", "NotObserved"):
        yield kubectl("See its pools' conditions", "describe", "machineconfigpools")
    if reason in ("NoPool", "Overridden"):
        yield accepting(config, resource, reason, _ERASED * isinstance(config, SettingsConfig))


def _commands(subject: Object, reason: str) -> Iterator[Command]:
    name, run = subject.metadata.name, partial(kubectl, namespace=NAMESPACE)
    if isinstance(subject, MachineConfig | SettingsConfig):
        yield from _config_commands(subject, reason)
    elif isinstance(subject, Node):
        on_it = f"--field-selector=spec.nodeName={name}"
        yield kubectl("See the node and its labels", "get", "node", name, "--show-labels")
        if step_in_progress(subject.status) == "Drained":
            yield kubectl("See the pods that are still on it", "get", "pods", "-A", on_it)
            yield kubectl("Find a budget that allows no eviction", "get", "pdb", "-A")
        else:
            yield run("Find its daemon's pod, whose log has the error", "get", "pods", on_it)
    elif reason in ("RenderFailed", "NotRendered"):
        words = ("get", "machineconfigs", "--sort-by=.metadata.creationTimestamp")
        yield kubectl("Find the newest MachineConfig", *words)
    elif reason == "Paused":
        words = ("patch", f"machineconfigpools/{name}", "--type=merge")
        yield kubectl("Let it update its nodes", *words, '--patch={"spec":{"paused":false}}')
    elif isinstance(subject, Pool):
        yield kubectl("Find nodes that are cordoned or not Ready", "get", "nodes")
    else:
        yield kubectl("See whether a pool holds it up", "get", "machineconfigpools")


def _since(subject: Object, verdict: Verdict) -> int | None:
    if isinstance(subject, SettingsConfig) and verdict.reason == "Rejected":
        return parse_time(subject.status.conditions[-1].last_transition_time)
    if not isinstance(subject, Node | Pool | ClusterOperator):
        return None
    beginning = _BEGINNINGS.get((type(subject), verdict.reason))
    return subject.status.since(*beginning) if beginning else None


TROUBLESHOOTING = Troubleshooting(explain=_explain, since=_since)

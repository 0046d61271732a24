"""A node's steps, a pool's nodes, since when each has been so, and what to run next."""

from collections.abc import Iterator
from functools import partial

from exporter.model import (
    Command,
    Explanation,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    kubectl,
)
from exporter.systems.mco.nodes import STEPS, decide_node, step_in_progress
from exporter.systems.mco.resources import NAMESPACE, NODES, ClusterOperator, Node, Pool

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


def _explain(subject: Object, verdict: Verdict, view: View) -> Explanation:
    sections = [_steps(subject)] if isinstance(subject, Node) else []
    sections += [_nodes(subject, view)] if isinstance(subject, Pool) else []
    is_well = verdict.state is State.CONVERGED
    return Explanation(sections, () if is_well else list(_commands(subject, verdict.reason)))


def _steps(node: Node) -> Section:
    parts = []
    for condition in filter(None, map(node.status.condition, STEPS)):
        state, word = _STEP_WORDS[condition.status]
        parts.append(Part(state, (condition.type, word, condition.message)))
    return Section("Steps", ("Step", "Status", "Message"), parts)


def _nodes(pool: Pool, view: View) -> Section:
    parts = []
    for node in sorted(view.all(NODES), key=lambda each: each.metadata.name):
        if node.spec.pool.name == pool.metadata.name and not node.fault:
            verdict = decide_node(node, view)
            parts.append(Part(verdict.state, (node.metadata.name, verdict.reason, verdict.detail)))
    parts.sort(key=lambda part: list(State).index(part.state or State.CONVERGED))
    return Section("Nodes", ("Node", "Reason", "Detail"), parts)


def _commands(subject: Object, reason: str) -> Iterator[Command]:
    name, run = subject.metadata.name, partial(kubectl, namespace=NAMESPACE)
    if isinstance(subject, Node):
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
    if not isinstance(subject, Node | Pool | ClusterOperator):
        return None
    beginning = _BEGINNINGS.get((type(subject), verdict.reason))
    return subject.status.since(*beginning) if beginning else None


TROUBLESHOOTING = Troubleshooting(explain=_explain, since=_since)

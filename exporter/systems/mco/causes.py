"""What each object waits for, so that one fault is one alert."""

from collections.abc import Iterator

from exporter.kube import workloads
from exporter.model import Need, View, by_name
from exporter.systems.mco.configs import Delivery
from exporter.systems.mco.nodes import is_failing
from exporter.systems.mco.reach import culprits, rejected_for
from exporter.systems.mco.resources import (
    GROUP,
    MACHINE_CONFIGS,
    NAMESPACE,
    NODES,
    POOLS,
    Node,
    Pool,
)

_CONTROLLER = Need("Deployment", workloads.GROUP, NAMESPACE, "machine-config-controller")
_WAITING_FOR_POOLS = ("RenderBlocked", "NotRendered", "PoolDegraded", "Paused", "Updating")


def config_needs(delivery: Delivery, view: View) -> Iterator[Need]:
    if delivery.verdict.reason == "NotObserved":
        yield _CONTROLLER
    elif delivery.verdict.reason in _WAITING_FOR_POOLS:
        behind = [each for each in delivery.reaches or () if each.is_short or not each.is_rendered]
        behind.sort(key=lambda r: (not r.blockage, not _is_degraded(r.pool), r.pool.spec.paused))
        for each in behind:
            yield from rejected_for(each.pool, view) if each.blockage else ()
            yield Need.of(each.pool, GROUP)


def pool_needs(pool: Pool, reason: str, view: View) -> Iterator[Need]:
    if reason == "RenderFailed":
        for name in culprits(pool):
            for config in view.find(MACHINE_CONFIGS, by_name, name):
                yield Need.of(config, GROUP)
                yield from (
                    Need(o.kind, GROUP, "", o.name) for o in config.metadata.owner_references
                )
    elif reason == "NotRendered":
        yield from rejected_for(pool, view)
    elif reason in ("NodeDegraded", "AllNodesDegraded", "Updating"):
        failing = view.find(NODES, _by_pool_if_failing, pool.metadata.name)
        yield from (Need.of(node, GROUP) for node in sorted(failing, key=by_name))


def operator_needs(reason: str, view: View) -> list[Need]:
    pools = sorted(view.all(POOLS), key=by_name) if reason == "Degraded" else ()
    return [Need.of(pool, GROUP) for pool in pools if _is_degraded(pool)]


def _is_degraded(pool: Pool) -> bool:
    flagged = any(
        c.type.endswith("Degraded") and c.status == "True" for c in pool.status.conditions
    )
    return flagged or bool(pool.status.degraded_machine_count)


def _by_pool_if_failing(node: Node) -> list[str]:
    """One that only updates is no cause, or the pool's own delay would restart with each."""
    status = node.status
    fails = status.condition("NodeDegraded", "True") or any(map(is_failing, status.conditions))
    return [node.spec.pool.name] if fails else []

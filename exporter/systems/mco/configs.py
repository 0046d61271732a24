"""The tables for the three kinds that admins declare. docs/systems/mco.md shows them."""

from collections.abc import Sequence
from typing import NamedTuple

from exporter.model import (
    Verdict,
    View,
    by_name,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
)
from exporter.model.reasons import NOT_CHECKED
from exporter.systems.mco.reach import Reach, reach_of, read_pools, render_error, selects
from exporter.systems.mco.resources import (
    GROUP,
    MACHINE_CONFIGS,
    SETTINGS_CONFIGS,
    MachineConfig,
    Pool,
    SettingsConfig,
)

_FIELDS_SHOWN = 5


class Delivery(NamedTuple):
    verdict: Verdict
    # One for each pool that it is meant for. None where that is not known.
    reaches: Sequence[Reach] | None = None


def decide_config(config: MachineConfig | SettingsConfig, view: View) -> Delivery:
    pools = view.shared(read_pools)
    if pools is None:
        return Delivery(unknown("Unreadable", "the MachineConfigPools cannot be read"))
    if isinstance(config, SettingsConfig):
        return _decide_settings(config, pools, view)
    reaches = [reach_of(config, pool, view) for pool in pools if selects(pool, config)]
    if not reaches:
        label = f"its role is {config.role}" if config.role else f"it has no label {GROUP}/role"
        detail = f"no pool selects it: {label}, and the pools are {_names(pools) or 'none'}"
        return Delivery(failed("NoPool", detail, 0), ())
    return _by_reach(reaches)


def _by_reach(reaches: Sequence[Reach]) -> Delivery:
    if lost := [each.pool for each in reaches if _lacks_counts(each.pool)]:
        return Delivery(unknown("Unreadable", f"the pool {_names(lost)} cannot be read"))
    return Delivery(_first_row(reaches), reaches)


def _first_row(reaches: Sequence[Reach]) -> Verdict:
    count, progress = _count(reaches)
    if errors := [render_error(each.pool) or "" for each in reaches if each.is_culprit]:
        return _faulty("RenderFailed", quoting("it cannot be rendered", errors[0]), reaches)
    if blockages := [each.blockage for each in reaches if each.blockage]:
        return _faulty("RenderBlocked", blockages[0], reaches)
    if waiting := [each.pool for each in reaches if not each.is_rendered]:
        detail = f"{count}; it has not been rendered for {_names(waiting)}"
        return progressing("NotRendered", detail, progress)
    short = [each.pool for each in reaches if each.is_short]
    if broken := [pool for pool in short if pool.status.condition("Degraded", "True")]:
        return _faulty("PoolDegraded", f"the pool {_names(broken)} is degraded", reaches)
    if short and all(pool.spec.paused for pool in short):
        return progressing("Paused", f"{count}; the pool {_names(short)} is paused", progress)
    if short:
        return progressing("Updating", f"{count}; the pool {_names(short)} is updating", progress)
    if not any(each.nodes for each in reaches):
        return converged("NoNodes", f"its pool {_names([r.pool for r in reaches])} has no node")
    return converged("Applied", count)


def _decide_settings(config: SettingsConfig, pools: list[Pool], view: View) -> Delivery:
    selector, failure = config.spec.machine_config_pool_selector, config.status.failure
    if selector is None or selector.is_empty:
        return Delivery(
            failed("NoPool", "its machineConfigPoolSelector is missing or empty", 0), ()
        )
    pools = [pool for pool in pools if selector.matches(pool.metadata.labels)]
    if not pools:
        detail = "no pool has the labels that its machineConfigPoolSelector asks for"
        return Delivery(failed("NoPool", detail, 0), ())
    is_behind = config.status.observed_generation < config.metadata.generation
    if is_behind or "could not find any" in (failure or ""):
        return Delivery(progressing("NotObserved", "the controller has not taken it up"))
    if failure is not None:
        detail = quoting(f"it was rejected, which stops all rendering for {_names(pools)}", failure)
        return Delivery(failed("Rejected", detail, 0), [Reach(pool) for pool in pools])
    if not view.readable(MACHINE_CONFIGS):
        detail = "it was accepted, but only the MachineConfigs tell whether any node has it"
        return Delivery(unknown(NOT_CHECKED, detail))
    return _decide_generated(config, pools, view)


def _decide_generated(config: SettingsConfig, pools: list[Pool], view: View) -> Delivery:
    reaches, undelivered, overrides = [], [], []
    for pool in pools:
        generated = view.shared(_generated, config.kind, pool.metadata.name)
        own = generated.get(config.metadata.name)
        if own is None or not selects(pool, own):
            undelivered.append(pool)
            reaches.append(Reach(pool))
        elif override := _override(config, pool, generated, view):
            overrides.append(override)
            reaches.append(Reach(pool))
        else:
            reaches.append(reach_of(own, pool, view, config.metadata.spec_written))
    if undelivered:
        cause = f"the pool {_names(undelivered)} selects no MachineConfig that was generated of it"
        return Delivery(_faulty("NotDelivered", cause, reaches), reaches)
    if overrides:
        return Delivery(_faulty("Overridden", "; ".join(overrides), reaches), reaches)
    return _by_reach(reaches)


def _override(
    config: SettingsConfig, pool: Pool, generated: dict[str, MachineConfig], view: View
) -> str:
    """The last KubeletConfig replaces the whole file. Each runtime field has a file of its own."""
    own, is_whole = config.spec.digests or {}, config.kind == "KubeletConfig"
    owners = [name for name, each in generated.items() if selects(pool, each)]
    later = [
        other
        for name in owners[owners.index(config.metadata.name) + 1 :]
        for other in view.find(SETTINGS_CONFIGS[config.kind], by_name, name)
    ]
    decided: set[str] = set()
    for other in later[-1:] if is_whole else later[::-1]:
        theirs = other.spec.digests or {}
        touched = (own.keys() if is_whole else own.keys() & theirs.keys()) - decided
        if lost := sorted(path for path in touched if theirs.get(path) != own[path]):
            more = f" and {len(lost) - _FIELDS_SHOWN} more" if lost[_FIELDS_SHOWN:] else ""
            winner = f"in the pool {pool.metadata.name}, the later {other.metadata.name}"
            return f"{winner} replaces its {', '.join(lost[:_FIELDS_SHOWN])}{more}"
        decided |= touched
    return ""


def _generated(view: View, kind: str, pool: str) -> dict[str, MachineConfig]:
    """By the name of their owner, in the order in which they are merged."""
    found = sorted(view.find(MACHINE_CONFIGS, _by_owners_kind, (kind, pool)), key=by_name)
    return {each.metadata.owner_references[0].name: each for each in found}


def _by_owners_kind(config: MachineConfig) -> list[tuple[str, str]]:
    return [(owner.kind, config.role) for owner in config.metadata.owner_references[:1]]


def _faulty(reason: str, cause: str, reaches: Sequence[Reach]) -> Verdict:
    count, progress = _count(reaches)
    return (degraded if progress else failed)(reason, f"{count}; {cause}", progress)


def _count(reaches: Sequence[Reach]) -> tuple[str, float]:
    having, nodes = sum(each.having for each in reaches), sum(each.nodes for each in reaches)
    return f"{having} of {nodes} nodes have it", having / nodes if nodes else 1


def _lacks_counts(pool: Pool) -> bool:
    return bool(pool.fault or (pool.status.conditions and None in pool.status.counts))


def _names(pools: Sequence[Pool]) -> str:
    return ", ".join(pool.metadata.name for pool in pools)

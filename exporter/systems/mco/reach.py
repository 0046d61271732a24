"""How far a MachineConfig has got in one pool. docs/systems/mco.md defines the terms."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from exporter.model import Need, View, by_name
from exporter.systems.mco.resources import (
    GROUP,
    MACHINE_CONFIGS,
    POOLS,
    SETTINGS_CONFIGS,
    MachineConfig,
    Pool,
    SettingsConfig,
)

# A revert or a harmless edit makes no rendered config, so nothing shows that it was taken.
_RENDERING_SECONDS = 60
_CULPRIT = re.compile(r'base config "([^"]+)"')


class Reach(NamedTuple):
    pool: Pool
    # The nodes that have it.
    having: int = 0
    is_rendered: bool = True
    # Whether the pool's failure to render names it.
    is_culprit: bool = False
    # Why the pool renders nothing, if it does not and the config waits for that.
    blockage: str = ""

    @property
    def nodes(self) -> int:
        return self.pool.status.machine_count or 0

    @property
    def is_short(self) -> bool:
        return self.having < self.nodes


def read_pools(view: View) -> list[Pool] | None:
    """None unless it is known what each selects."""
    pools = sorted(view.all(POOLS), key=by_name)
    selectors = ((pool, pool.spec.machine_config_selector.value) for pool in pools)
    is_lost = any(each is None or (pool.fault and each.is_empty) for pool, each in selectors)
    return pools if view.readable(POOLS) and not is_lost else None


def selects(pool: Pool, config: MachineConfig) -> bool:
    """The renderer refuses an empty selector."""
    selector = pool.spec.machine_config_selector.value
    return bool(selector and not selector.is_empty and selector.matches(config.metadata.labels))


def reach_of(config: MachineConfig, pool: Pool, view: View, edited: int = 0) -> Reach:
    """`edited` is when the config that generated this one was, whose event may come first."""
    name, written = config.metadata.name, config.written and max(config.written, edited)
    target, finished = pool.spec.configuration, pool.status.configuration
    is_listed = bool(pool.status.conditions) and any(each.name == name for each in target.source)
    rendered_at = view.shared(_created, target.name)
    is_newer = bool(rendered_at and written and written > rendered_at)
    is_culprit = name in culprits(pool)
    if is_newer or not (is_listed and written):
        blockage = _blockage(pool, view)
        is_fresh = is_newer and written and not view.has_passed(written + _RENDERING_SECONDS)
        if blockage or is_fresh or not is_listed:
            return Reach(pool, 0, False, is_culprit, blockage)
    having = pool.status.updated_machine_count or 0
    if target.name != finished.name:
        finished_at = view.shared(_created, finished.name)
        is_older = bool(written and finished_at and written <= finished_at)
        if is_older and any(each.name == name for each in finished.source):
            having = pool.status.machine_count or 0
        elif pool.status.observed_generation < pool.metadata.generation:
            having = 0
    return Reach(pool, min(having, pool.status.machine_count or 0), is_culprit=is_culprit)


def render_error(pool: Pool) -> str | None:
    broken = pool.status.condition("RenderDegraded", "True")
    return broken.message if broken else None


def culprits(pool: Pool) -> list[str]:
    return _CULPRIT.findall(render_error(pool) or "")


def rejected_for(pool: Pool, view: View) -> Iterator[Need]:
    """The configs whose rejection stops its rendering, of which the pool shows no sign."""
    for kind, resource in SETTINGS_CONFIGS.items():
        if view.served(resource) and view.readable(resource):
            for config in view.shared(_rejected, kind):
                selector = config.spec.machine_config_pool_selector
                if selector is not None and selector.matches(pool.metadata.labels):
                    yield Need.of(config, GROUP)


def _blockage(pool: Pool, view: View) -> str:
    stopped = f"the pool {pool.metadata.name} renders nothing"
    if (error := render_error(pool)) is not None:
        return f"{stopped}: {error}"
    rejected = next(rejected_for(pool, view), None)
    return f"{stopped} while the {rejected.kind} {rejected.name} is rejected" if rejected else ""


def _rejected(view: View, kind: str) -> list[SettingsConfig]:
    configs = view.all(SETTINGS_CONFIGS[kind])
    return sorted((each for each in configs if each.status.failure is not None), key=by_name)


def _created(view: View, name: str) -> int | None:
    return next((each.metadata.created for each in view.find(MACHINE_CONFIGS, by_name, name)), None)

"""One module or package for each operator. docs/architecture.md tells how to add one."""

from collections.abc import Collection
from importlib import import_module

from exporter.model import Settings, System

_MODULES = (
    "gatekeeper",
    "seldon",
    "kudo",
    "kanister",
    "mco",
)

# What each module declares, for the flags, the docs and the chart. Commands run `build_systems`.
SYSTEMS: dict[str, System] = {name: import_module(f"{__name__}.{name}").SYSTEM for name in _MODULES}


def build_systems(settings: Settings, names: Collection[str] = ()) -> list[System]:
    """The systems to run with these settings: those that are named, or else all."""
    chosen = (system for name, system in SYSTEMS.items() if not names or name in names)
    built = (system.build(system, settings) if system.build else system for system in chosen)
    return [system for system in built if system]

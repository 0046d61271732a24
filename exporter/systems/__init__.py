"""One module or package for each operator. docs/architecture.md tells how to add one."""

from collections.abc import Collection
from importlib import import_module

from exporter.model import Settings, System
from exporter.model.system import DECLARED, SettingsError

_MODULES = (
    "gatekeeper",
    "seldon",
    "kudo",
    "kanister",
    "mco",
    "custom",
)

# What each module declares, for the flags, the docs and the chart. Commands run `build_systems`.
SYSTEMS: dict[str, System] = {name: import_module(f"{__name__}.{name}").SYSTEM for name in _MODULES}


def build_systems(settings: Settings, names: Collection[str] = ()) -> list[System]:
    """The systems to run with these settings: those that are named, or else all.

    Raises SettingsError.
    """
    declared = tuple(resource for system in SYSTEMS.values() for resource in system.judged)
    settings = settings.adding(DECLARED, declared)
    systems = []
    for name, system in SYSTEMS.items():
        # A system that declares no kind is asked for by its own flags, as well as by its name.
        is_asked_for = not system.judged and any(settings[each] for each in system.options)
        if names and name not in names and not is_asked_for:
            continue
        if built := system.build(system, settings) if system.build else system:
            systems.append(built)
        elif name in names and system.options:
            flags = " or ".join(each.flag for each in system.options)
            raise SettingsError(f"--system {name} needs {flags}")
    return systems

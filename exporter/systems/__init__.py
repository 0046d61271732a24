"""One module or package for each operator. docs/architecture.md tells how to add one."""

from collections.abc import Collection
from importlib import import_module
from typing import Any

from exporter.model import NAMESPACES, Option, Settings, System
from exporter.model.settings import EXCLUDED, SKIP, SettingsError

_MODULES = (
    "gatekeeper",
    "admission",
    "seldon",
    "kudo",
    "kanister",
    "mco",
    "custom",
)

# What each module declares, for the flags, the docs and the chart. Commands run `build_systems`.
SYSTEMS: dict[str, System] = {name: import_module(f"{__name__}.{name}").SYSTEM for name in _MODULES}


def options() -> list[Option[Any]]:
    """Every flag that changes what is read, or how it is judged."""
    return [
        NAMESPACES,
        SKIP,
        EXCLUDED,
        *(o for system in SYSTEMS.values() for o in system.reads.options),
    ]


def skippable() -> list[str]:
    checks = [r.check for system in SYSTEMS.values() for r in system.reads.resources]
    checks += [system.reads.named_by_objects for system in SYSTEMS.values()]
    return sorted({word for check in checks if check for word in check.words})


def build_systems(settings: Settings, names: Collection[str] = ()) -> list[System]:
    """The systems to run with these settings: those that are named, or else all.

    Raises SettingsError.
    """
    if unknown := [word for word in settings[SKIP] if word not in skippable()]:
        raise SettingsError(f"--skip {unknown[0]!r} is none of {', '.join(skippable())}")
    declared = [resource for system in SYSTEMS.values() for resource in system.reads.judged]
    systems = []
    for name, system in SYSTEMS.items():
        own = system.reads.options
        # A system that declares no kind is asked for by its own flags, as well as by its name.
        is_asked_for = not system.reads.judged and any(settings[each] for each in own)
        if not names or name in names or is_asked_for:
            systems.append(system.configured(settings, declared))
    return systems

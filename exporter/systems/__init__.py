"""One module or package for each operator. docs/architecture.md tells how to add one."""

from importlib import import_module

from exporter.model import System

_MODULES = (
    "gatekeeper",
    "seldon",
    "kudo",
    "kanister",
    "mco",
)

SYSTEMS: dict[str, System] = {name: import_module(f"{__name__}.{name}").SYSTEM for name in _MODULES}

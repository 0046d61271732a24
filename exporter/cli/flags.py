"""The flags that `serve` and `check` share, and what is made from them."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import click

from exporter.cli import logs, values
from exporter.cluster.credentials import Credentials
from exporter.cluster.kubeconfig import load_profile
from exporter.model import NAMESPACES, Option, Settings
from exporter.store import Store
from exporter.store.lines import label_name
from exporter.systems import SYSTEMS

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (NAMESPACES, *(option for system in SYSTEMS.values() for option in system.options))


def _identifier(name: str) -> str:
    return re.sub("[-.]", "_", name.removeprefix("--"))


def flag(name: str, *short: str, **details: Any) -> Callable[[F], F]:
    """An option with its environment variable: --log.level is CONVERGENCE_LOG_LEVEL."""
    variable = f"CONVERGENCE_{_identifier(name).upper()}"
    details |= {"show_envvar": True, "show_default": bool(details.get("default"))}
    return click.option(*short, name, _identifier(name), envvar=variable, **details)


def _system_flag(option: Option[Any]) -> Callable[[F], F]:
    if option.syntax == "switch":
        return flag(option.flag, is_flag=True, help=option.help)
    return flag(
        option.flag,
        type=values.NAMESPACE if option.syntax == "namespace" else values.SELECTOR,
        multiple=isinstance(option.default, tuple),
        default=option.default or None,
        help=option.help,
    )


def shared_flags(default_log_level: str) -> Callable[[F], F]:
    flags: list[Callable[[F], F]] = [
        flag("--kubeconfig", metavar="FILE", help="Else as kubectl does, else in-cluster."),
        flag("--context", metavar="NAME", help="The kubeconfig's context to use."),
        flag(
            "--system",
            type=values.SYSTEM,
            multiple=True,
            help=f"Read only this system; repeatable. One of {', '.join(SYSTEMS)}.",
        ),
        *map(_system_flag, _OPTIONS),
        flag(
            "--object-label",
            type=values.LABEL,
            multiple=True,
            help="Export this Kubernetes label in convergence_labels; repeatable.",
        ),
        flag("--log.level", type=click.Choice(logs.LEVELS, False), default=default_log_level),
        flag("--log.format", type=click.Choice(["text", "json"], False), default="text"),
    ]

    def decorate(function: F) -> F:
        for each in reversed(flags):
            function = each(function)
        return function

    return decorate


def make_store(given: Mapping[str, Any]) -> Store:
    chosen = [each for name, each in SYSTEMS.items() if name in (given["system"] or SYSTEMS)]
    settings = {option: given[_identifier(option.flag)] for option in _OPTIONS}
    keys: dict[str, str] = {}
    for key in given["object_label"]:
        if (other := keys.setdefault(label_name(key), key)) != key:
            raise click.UsageError(f"--object-label {other} and {key} both give {label_name(key)}")
    stated = {option: value for option, value in settings.items() if value is not None}
    return Store(chosen, Settings(stated), tuple(keys.values()))


def make_credentials(given: Mapping[str, Any]) -> Credentials:
    return Credentials(partial(load_profile, given["kubeconfig"], given["context"]))

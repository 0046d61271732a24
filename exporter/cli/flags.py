"""The flags that the commands share, and what is made from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import click

from exporter.cli import logs, values
from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.kubeconfig import load_context
from exporter.exposition.lines import label_name
from exporter.model import NAMESPACES, Option, Settings
from exporter.store import Store
from exporter.systems import SYSTEMS, build_systems

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

_GIVEN_OPTIONS = "exporter.options"


def _identifier(name: str) -> str:
    return re.sub("[-.]", "_", name.removeprefix("--"))


def flag(name: str, *short: str, **details: Any) -> Callable[[F], F]:
    """An option with its environment variable: --log.level is CONVERGENCE_LOG_LEVEL."""
    variable = f"CONVERGENCE_{_identifier(name).upper()}"
    details |= {"show_envvar": True, "show_default": bool(details.get("default"))}
    return click.option(*short, name, _identifier(name), envvar=variable, **details)


def _system_flag(option: Option[Any]) -> Callable[[F], F]:
    """Its value goes into the `Settings`, since no command knows the systems' flags by name."""

    def remember(context: click.Context, _: click.Parameter, value: object) -> None:
        if value not in (None, ()):
            context.meta.setdefault(_GIVEN_OPTIONS, {})[option] = value

    details: dict[str, Any] = {"is_flag": True}
    if option.syntax != "switch":
        details = {
            "type": values.BY_SYNTAX[option.syntax],
            "multiple": isinstance(option.default, tuple),
            "default": option.default or None,
        }
    short = ["-n"] if option is NAMESPACES else []
    return flag(
        option.flag, *short, help=option.help, expose_value=False, callback=remember, **details
    )


def _options() -> list[Option[Any]]:
    return [NAMESPACES, *(option for system in SYSTEMS.values() for option in system.options)]


@dataclass(frozen=True)
class SharedFlags:
    kubeconfig: str | None
    context: str | None
    systems: tuple[str, ...]
    settings: Settings
    object_labels: tuple[str, ...]

    def make_store(self, kept_labels: tuple[str, ...] = ()) -> Store:
        keys: dict[str, str] = {}
        for key in self.object_labels:
            name = label_name(key)
            if (other := keys.setdefault(name, key)) != key:
                raise click.UsageError(f"--object-label {other} and {key} both give {name}")
        systems = build_systems(self.settings, self.systems)
        return Store(systems, self.settings, tuple(keys.values()), kept_labels)

    def live_only_flags(self) -> list[str]:
        return [option.flag for option in _options() if option.live_only and self.settings[option]]

    def make_credentials(self) -> Credentials:
        return Credentials(partial(load_context, self.kubeconfig, self.context))


def shared_flags(
    default_log_level: str, *, judging: bool = True
) -> Callable[[Callable[Concatenate[SharedFlags, P], T]], Callable[..., T]]:
    """Add the shared flags to a command, which gets their values as its first argument.

    Without `judging`, it takes only the flags that choose what to read.
    """
    object_label = flag(
        "--object-label",
        type=values.LABEL,
        multiple=True,
        help="Export this Kubernetes label in convergence_labels; repeatable.",
    )
    flags = [
        flag("--kubeconfig", metavar="FILE", help="Else as kubectl does, else in-cluster."),
        flag("--context", metavar="NAME", help="The kubeconfig's context to use."),
        flag(
            "--system",
            type=values.SYSTEM,
            multiple=True,
            help=f"Read only this system; repeatable. One of {', '.join(SYSTEMS)}.",
        ),
        *(_system_flag(option) for option in _options() if judging or not option.live_only),
        *([object_label] if judging else []),
        flag("--log.level", type=click.Choice(logs.LEVELS, False), default=default_log_level),
        flag("--log.format", type=click.Choice(["text", "json"], False), default="text"),
    ]

    def decorate(command: Callable[Concatenate[SharedFlags, P], T]) -> Callable[..., T]:
        @wraps(command)
        def run(
            kubeconfig: str | None,
            context: str | None,
            system: tuple[str, ...],
            log_level: str,
            log_format: str,
            object_label: tuple[str, ...] = (),
            *own: P.args,
            **own_by_name: P.kwargs,
        ) -> T:
            logs.configure(log_level, log_format)
            settings = Settings(click.get_current_context().meta.get(_GIVEN_OPTIONS))
            shared = SharedFlags(kubeconfig, context, system, settings, object_label)
            return command(shared, *own, **own_by_name)

        for each in reversed(flags):
            each(run)
        return run

    return decorate

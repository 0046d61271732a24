"""The flags that the commands share, and how --help groups them."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import click

from exporter.cli import logs, values
from exporter.live import Config
from exporter.model import NAMESPACES, Option, Settings
from exporter.systems import SYSTEMS, options

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

_GIVEN_OPTIONS = "exporter.options"
# By a flag's name up to its first dot. Each system's own flags make a group after these.
_GROUPS = {
    "Choosing objects": ("manifest", "selector", "ignore-path", "match"),
    "The range": ("since", "until", "step"),
    "Waiting": ("wait", "fail-fast"),
    "Output": ("output", "problems", "object-label"),
    "Serving": ("web",),
    "Where to read": (
        "file",
        "prometheus",
        "kubeconfig",
        "context",
        "all-contexts",
        "request-timeout",
        "discovery",
        "watch",
    ),
    "What to read": (
        "system",
        "namespace",
        "all-namespaces",
        "kind",
        "exclude-kind",
        "rules",
        "skip",
    ),
}
_LAST_GROUP = "Logging and help"


class GroupedCommand(click.Command):
    """Its help has a section for each group of flags, and it reads `-o=json` as kubectl does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = (word.split("=", 1) if re.match("-[a-z]=", word) else [word] for word in args)
        return super().parse_args(ctx, [part for parts in split for part in parts])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {title: [] for title in _GROUPS}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                groups.setdefault(_group_of(parameter.opts[-1]), []).append(record)
        for title in sorted(groups, key=lambda title: title == _LAST_GROUP):
            if groups[title]:
                with formatter.section(title):
                    formatter.write_dl(groups[title])


def _group_of(name: str) -> str:
    word = name.removeprefix("--").partition(".")[0]
    if word in SYSTEMS:
        return SYSTEMS[word].title
    return next((title for title, words in _GROUPS.items() if word in words), _LAST_GROUP)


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


def shared_flags(
    default_log_level: str, *, many_contexts: bool = False
) -> Callable[[Callable[Concatenate[Config, P], T]], Callable[..., T]]:
    """Add the shared flags to a command, which gets their values as its first argument.

    With `many_contexts`, the command gets them as `contexts`.
    """
    object_label = flag(
        "--object-label",
        type=values.LABEL,
        multiple=True,
        help="Export this label of each object, or else of its namespace; repeatable.",
    )
    flags = [
        flag("--kubeconfig", metavar="FILE", help="Else as kubectl does, else in-cluster."),
        flag(
            "--context",
            type=values.CONTEXT,
            multiple=True,
            help="The kubeconfig's context to use" + ("; repeatable." if many_contexts else "."),
        ),
        flag(
            "--request-timeout",
            type=values.TIMEOUT,
            help="The longest that any request but a watch may take.",
        ),
        flag(
            "--system",
            type=values.SYSTEM,
            multiple=True,
            help=f"Read only this system; repeatable. One of {', '.join(SYSTEMS)}.",
        ),
        *map(_system_flag, options()),
        flag(
            "--all-namespaces",
            "-A",
            is_flag=True,
            help="Read every namespace, as it does unless -n is given.",
        ),
        object_label,
        flag("--log.level", type=click.Choice(logs.LEVELS, False), default=default_log_level),
        flag("--log.format", type=click.Choice(["text", "json"], False), default="text"),
    ]

    def decorate(command: Callable[Concatenate[Config, P], T]) -> Callable[..., T]:
        @wraps(command)
        def run(
            kubeconfig: str | None,
            context: tuple[str, ...],
            request_timeout: float | None,
            all_namespaces: bool,
            system: tuple[str, ...],
            log_level: str,
            log_format: str,
            object_label: tuple[str, ...] = (),
            *own: P.args,
            **own_by_name: P.kwargs,
        ) -> T:
            logs.configure(log_level, log_format)
            settings = Settings(click.get_current_context().meta.get(_GIVEN_OPTIONS))
            if all_namespaces and not own_by_name.get("manifest"):  # There -n is their default.
                settings = settings.adding(NAMESPACES, ())
            contexts = tuple(dict.fromkeys(filter(None, context)))
            if many_contexts:
                own_by_name["contexts"] = contexts
            elif contexts[1:]:
                raise click.UsageError("--context is given twice, and only check takes several")
            first = next(iter(contexts), None)
            config = Config(kubeconfig, first, system, settings, object_label, request_timeout)
            return command(config, *own, **own_by_name)

        for each in reversed(flags):
            each(run)
        return run

    return decorate

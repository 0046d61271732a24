"""The flags and rules that dumps were made with, so that `check -f` needs none."""

from collections.abc import Sequence
from typing import Any

import msgspec

from exporter.dumps.errors import DumpError
from exporter.dumps.index import DumpIndex, Listed
from exporter.live import Config
from exporter.model import Option, qualified
from exporter.model.settings import KINDS, SAVED_RULES
from exporter.systems import SYSTEMS, custom, options


def with_recorded(config: Config, indexes: Sequence[DumpIndex]) -> Config:
    """Raises DumpError for a value that does not fit its flag."""
    judges_other_kinds = not config.systems or custom.SYSTEM.name in config.systems
    has_own_kinds = config.settings[KINDS] or config.settings[custom.RULES]
    for index in indexes:
        flags = {KINDS.flag: _other_kinds(index)} if index.flags is None else index.flags
        for option in options():
            is_left_out = option is KINDS and not judges_other_kinds
            if flags.get(option.flag) and option.from_dump != "never" and not is_left_out:
                config = _with_value(config, option, flags[option.flag])
        if judges_other_kinds or has_own_kinds:
            rules = (msgspec.json.encode(rule).decode() for rule in index.rules)
            config = config.adding(SAVED_RULES, (*config.settings[SAVED_RULES], *rules))
    return config


def _with_value(config: Config, option: Option[Any], value: Any) -> Config:
    if type(value) is not type(option.default):
        raise DumpError(f"a dump's index has a value of the wrong type for {option.flag}")
    if option.from_dump == "added":
        return config.adding(option, (*config.settings[option], *value))
    return config.adding(option, value) if config.settings.is_default(option) else config


def _other_kinds(index: DumpIndex) -> tuple[str, ...]:
    """A dump of whole objects records no flags, but lists kinds that only --kind asks for.

    One that `dump` did not write has no server, and may list anything.
    """
    others = (
        each for each in (*index.listed, *index.failed) if each.kind and not _is_built_in(each)
    )
    return tuple(qualified(each.kind, each.group) for each in others) if index.server else ()


def _is_built_in(entry: Listed) -> bool:
    is_filtered = bool(entry.selector or entry.name)
    return any(
        resource.covers(entry.group, entry.kind) and (is_filtered or not resource.scope.selector)
        for system in SYSTEMS.values()
        if system is not custom.SYSTEM
        for resource in system.reads.resources
    )

"""Reads rules from the files that --rules names, or as a dump recorded them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import yaml

from exporter.model import limits, qualified
from exporter.model.discovery import ApiResource
from exporter.model.settings import SettingsError
from exporter.systems.custom.rules import Rule, RuleEntry


def read_rules(files: Iterable[str]) -> list[Rule]:
    """Raises SettingsError."""
    by_group: dict[str, list[tuple[str, Rule]]] = {}
    for file in dict.fromkeys(files):
        for place, plain in enumerate(_entries(file), 1):
            kind = plain.get("kind") if isinstance(plain, dict) else None
            try:
                rule = Rule(msgspec.convert(plain, RuleEntry))
                for other_file, other in by_group.setdefault(rule.group, []):
                    if _is_for_kind_of(rule, other) or _is_for_kind_of(other, rule):
                        name = qualified(other.kind, other.group)
                        raise ValueError(f"{other_file} has a rule for {name} already")
            except ValueError as error:
                cause = str(error).replace("Object contains unknown field", "unknown key")
                raise SettingsError(f"--rules {file}: {kind or f'rule {place}'}: {cause}") from None
            by_group[rule.group].append((file, rule))
    return [rule for rules in by_group.values() for _, rule in rules]


def saved_rules(entries: Iterable[str]) -> list[Rule]:
    """Raises SettingsError."""
    try:
        return [Rule(msgspec.json.decode(each, type=RuleEntry)) for each in entries]
    except ValueError as error:
        raise SettingsError(f"a rule in the dump cannot be used: {error}") from None


def _is_for_kind_of(rule: Rule, other: Rule) -> bool:
    return rule.is_for(ApiResource.assumed(other.group, other.kind))


def _entries(file: str) -> list[Any]:
    try:
        with Path(file).open("rb") as opened:
            data = opened.read(limits.RULES_BYTES + 1)
        if len(data) > limits.RULES_BYTES:
            limit = limits.RULES_BYTES // limits.MIB
            raise ValueError(f"it is larger than the limit of {limit} MiB")
        entries = []
        for document in filter(None, yaml.load_all(data, _Loader)):
            listed = document.get("healthCheckExprs") if isinstance(document, dict) else document
            if not isinstance(listed, list):
                raise ValueError("it must be a list of rules, bare or under healthCheckExprs")
            entries += listed
        if not entries:
            raise ValueError("it holds no rule")
    except OSError as error:
        raise SettingsError(f"--rules {file}: {error.strerror}") from None
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        cause = str(error).partition("\n")[0]
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            cause = f"it is not valid YAML at line {error.problem_mark.line + 1}: {error.problem}"
        raise SettingsError(f"--rules {file}: {cause}") from None
    return entries


class _Loader(yaml.SafeLoader):
    """With the dash between two rules left out, the later would silently replace the earlier."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [str(key.value) for key, _ in node.value]
        if len(set(keys)) < len(keys):
            twice = max(keys, key=keys.count)
            raise ValueError(f"the rule at line {node.start_mark.line + 1} has {twice} twice")
        return super().construct_mapping(node, deep)

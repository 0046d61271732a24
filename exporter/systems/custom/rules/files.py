"""Reads rules from the files that --rules names, or as a dump recorded them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import yaml

from exporter.model import limits
from exporter.model.discovery import ApiResource
from exporter.model.settings import SettingsError
from exporter.systems.custom.rules.entries import ANY_GROUP, RuleEntry
from exporter.systems.custom.rules.rule import Rule


def read_rules(files: Iterable[str]) -> list[Rule]:
    """Raises SettingsError."""
    by_group: dict[str, list[tuple[str, Rule]]] = {}
    for file in dict.fromkeys(files):
        for rule in rules_in(file):
            for other_file, other in by_group.setdefault(rule.group, []):
                if _is_for_kind_of(rule, other) or _is_for_kind_of(other, rule):
                    cause = f"{other_file} has a rule for {other.names[0]} already"
                    raise SettingsError(f"--rules {file}: {', '.join(rule.names)}: {cause}")
            by_group[rule.group].append((file, rule))
    return [rule for rules in by_group.values() for _, rule in rules]


def rules_in(file: str, *, is_shipped: bool = False) -> list[Rule]:
    """Raises SettingsError."""
    rules = []
    for place, plain in enumerate(_entries(file), 1):
        kind = plain.get("kind") or plain.get("kinds") if isinstance(plain, dict) else None
        try:
            rules.append(Rule(msgspec.convert(plain, RuleEntry), is_shipped=is_shipped))
        except ValueError as error:
            name = ", ".join(map(str, kind)) if isinstance(kind, list) else kind
            cause = str(error).replace("Object contains unknown field", "unknown key")
            raise SettingsError(f"--rules {file}: {name or f'rule {place}'}: {cause}") from None
    return rules


def saved_rules(entries: Iterable[str]) -> list[Rule]:
    """Raises SettingsError."""
    try:
        return [Rule(msgspec.json.decode(each, type=RuleEntry)) for each in entries]
    except ValueError as error:
        raise SettingsError(f"a rule in the dump cannot be used: {error}") from None


def _is_for_kind_of(rule: Rule, other: Rule) -> bool:
    """A rule for one kind may stand beside one for its whole group."""
    if rule.group == ANY_GROUP or bool(rule.kinds) != bool(other.kinds):
        return False
    return any(rule.is_for(ApiResource.assumed(other.group, k)) for k in other.kinds or ["any"])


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
            operator = document.get("operator") if isinstance(document, dict) else None
            shared = {"operator": operator} if operator else {}
            entries += [shared | each if isinstance(each, dict) else each for each in listed]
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


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """With the dash between two rules left out, the later would silently replace the earlier."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [str(key.value) for key, _ in node.value]
        if len(set(keys)) < len(keys):
            twice = max(keys, key=keys.count)
            raise ValueError(f"the rule at line {node.start_mark.line + 1} has {twice} twice")
        mapping: dict[Any, Any] = super().construct_mapping(node, deep)
        return mapping

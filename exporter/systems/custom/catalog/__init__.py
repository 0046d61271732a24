"""The rules that come with the exporter: a file for each operator, with its cases beside it.

A file is parsed only once one of its groups is served.
"""

import re
from functools import cache
from pathlib import Path

from exporter.model.discovery import ApiResource
from exporter.systems.custom.rules.entries import ANY_GROUP
from exporter.systems.custom.rules.files import rules_in
from exporter.systems.custom.rules.rule import Rule

FOLDER = Path(__file__).parent
_API_VERSION = re.compile(r"^ *- apiVersion: '?([^/'\s]+)", re.MULTILINE)


def rule_files() -> list[Path]:
    return sorted(FOLDER.glob("*.rules.yaml"))


def case_files() -> list[Path]:
    return sorted(FOLDER.glob("*.cases.yaml"))


@cache
def rules_of_file(file: Path) -> list[Rule]:
    return rules_in(str(file), is_shipped=True)


def has_group(group: str) -> bool:
    return group in _files_by_group()


def rules_of_group(group: str) -> list[Rule]:
    files = _files_by_group().get(group, ())
    return [rule for file in files for rule in rules_of_file(file) if rule.group == group]


def rule_for(kind: ApiResource) -> Rule | None:
    return next((rule for rule in rules_of_group(kind.group) if rule.is_for(kind)), None)


def rules_for_any_group() -> list[Rule]:
    return rules_of_group(ANY_GROUP)


def kinds_of(rule: Rule) -> list[ApiResource]:
    """Their plurals are guessed as Kubernetes guesses them, unless the rule gives them."""

    def plural(kind: str) -> str:
        guess = re.sub("(s|x|ch|sh)s$", r"\1es", re.sub("([^aeiou])ys$", r"\1ies", f"{kind}s"))
        return rule.entry.plurals.get(kind, guess.lower())

    return [ApiResource.assumed(rule.group, kind, plural(kind)) for kind in rule.kinds]


def siblings(rule: Rule) -> list[Rule]:
    """All the rules of its operator."""
    files = _files_by_group().get(rule.group, ())
    return next((rules for rules in map(rules_of_file, files) if rule in rules), [])


@cache
def _files_by_group() -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for file in rule_files():
        for group in dict.fromkeys(_API_VERSION.findall(file.read_text("utf-8"))):
            found.setdefault(group, []).append(file)
    return found

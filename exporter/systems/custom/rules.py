"""Rules in CEL, in the form of Flux's `healthCheckExprs`."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import yaml

from exporter.model import (
    Object,
    converged,
    degraded,
    failed,
    limits,
    progressing,
    quoting,
    unknown,
)
from exporter.model.system import SettingsError, qualified
from exporter.systems.custom.conventions import NO_STATUS, before_status
from exporter.systems.custom.objects import Plain, TimedVerdict


class _Entry(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    api_version: str
    kind: str
    # YAML reads a bare `true` or `1` as a value, which is an expression all the same.
    current: str | bool
    in_progress: str | bool | None = None
    failed: str | bool | None = None
    degraded: str | bool | None = None
    progress: str | float | None = None
    message: str | None = None


_EXPRESSIONS = ("inProgress", "failed", "degraded", "current", "progress", "message")


class _EvaluationError(Exception):
    pass


class Rule:
    def __init__(self, entry: _Entry, environment: Any) -> None:
        """Raises ValueError."""
        self.group, self.kind = entry.api_version.rpartition("/")[0], entry.kind
        self._environment = environment
        self._programs = {}
        for name, source in msgspec.to_builtins(entry).items():
            if name in _EXPRESSIONS and source is not None:
                text = source if isinstance(source, str) else msgspec.json.encode(source).decode()
                try:
                    self._programs[name] = environment.compile(text, disable_check=True)
                except RuntimeError as error:
                    raise ValueError(f"{name}: {_cause(str(error))}") from None

    def decide(self, subject: Object, plain: Plain) -> TimedVerdict:
        if early := before_status(subject, plain):
            return early
        try:
            return self._evaluate(self._environment.Activation(plain))
        except _EvaluationError as error:
            return (
                TimedVerdict(unknown("RuleError", str(error))) if plain.get("status") else NO_STATUS
            )

    def _evaluate(self, variables: Any) -> TimedVerdict:
        holds = next((name for name in _EXPRESSIONS[:4] if self._value(name, variables, bool)), "")
        share = self._value("progress", variables, float, int)
        progress = min(max(share, 0), 1) if share is not None and math.isfinite(share) else None
        sentence = f"its rule's {holds} is true" if holds else "none of its rule's tests is true"
        detail = quoting(sentence, self._value("message", variables, str) or "")
        if holds == "current":
            return TimedVerdict(converged("Ready", detail, 1 if progress is None else progress))
        if holds == "failed":
            return TimedVerdict(failed("Failed", detail, progress))
        if holds == "degraded":
            return TimedVerdict(degraded("Degraded", detail, progress))
        return TimedVerdict(progressing("Reconciling", detail, progress))

    def _value(self, name: str, variables: Any, *types: type) -> Any:
        if name not in self._programs:
            return None
        try:
            result = self._programs[name].eval(variables)
            found, value = result.type().name(), result.value()
        except (RuntimeError, ValueError) as error:
            found, value = "ERROR", str(error)
        if found == "ERROR":  # The library gives most errors as values.
            raise _EvaluationError(f"its rule's {name} failed: {_cause(value)}")
        if type(value) not in types:
            wanted = {bool: "a boolean", float: "a number", str: "a string"}[types[0]]
            raise _EvaluationError(f"its rule's {name} gave {found.lower()}, and not {wanted}")
        return value


def read_rules(files: Iterable[str]) -> list[Rule]:
    """Raises SettingsError."""
    environment = _environment()
    rules: dict[str, tuple[str, Rule]] = {}
    for file in dict.fromkeys(files):
        for place, plain in enumerate(_entries(file), 1):
            kind = plain.get("kind") if isinstance(plain, dict) else None
            try:
                rule = Rule(msgspec.convert(plain, _Entry), environment)
                key = qualified(rule.kind, rule.group)
                if key in rules:
                    raise ValueError(f"{rules[key][0]} has a rule for {key} already")
            except ValueError as error:
                cause = str(error).replace("Object contains unknown field", "unknown key")
                raise SettingsError(f"--rules {file}: {kind or f'rule {place}'}: {cause}") from None
            rules[key] = (file, rule)
    return [rule for _, rule in rules.values()]


def _environment() -> Any:
    try:
        from cel_expr_python import cel
        from cel_expr_python.ext import ext_encoders, ext_optional, ext_strings
    except ImportError:
        install = "pip install 'convergence-exporter[cel]'"
        raise SettingsError(f"--rules needs the extra cel: {install}") from None
    extensions = [ext_optional.ExtOptional(), ext_strings.ExtStrings(), ext_encoders.ExtEncoders()]
    return cel.NewEnv(extensions=extensions)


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


def _cause(message: str) -> str:
    """The first line, without the status word that the library puts before it."""
    return re.sub(r"^(?:[A-Z_]+: )+(?:<input>:)?", "", message.partition("\n")[0])

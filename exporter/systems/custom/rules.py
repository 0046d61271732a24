"""Rules in CEL, in the form of Flux's `healthCheckExprs`."""

import math
import re
from functools import cache
from typing import Any

import msgspec

from exporter.model import (
    Object,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
)
from exporter.model.discovery import ApiResource
from exporter.model.settings import SettingsError
from exporter.systems.custom.conventions import EARLY_FIELDS, NO_STATUS, before_status
from exporter.systems.custom.named_fields import named_fields
from exporter.systems.custom.objects import Dated, Plain


class RuleEntry(msgspec.Struct, rename="camel", forbid_unknown_fields=True, omit_defaults=True):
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
    def __init__(self, entry: RuleEntry) -> None:
        """Raises ValueError, and SettingsError if CEL is not installed."""
        self.group, self.kind = entry.api_version.rpartition("/")[0], entry.kind
        self.entry: dict[str, Any] = msgspec.to_builtins(entry)
        self.fields = set(EARLY_FIELDS)
        self._environment = environment = _environment()
        self._programs = {}
        for name, source in self.entry.items():
            if name in _EXPRESSIONS and source is not None:
                text = source if isinstance(source, str) else msgspec.json.encode(source).decode()
                self.fields.update(named_fields(text))
                try:
                    self._programs[name] = environment.compile(text, disable_check=True)
                except RuntimeError as error:
                    raise ValueError(f"{name}: {_cause(str(error))}") from None
        self._tests = [name for name in _EXPRESSIONS[:4] if name in self._programs]

    def is_for(self, kind: ApiResource) -> bool:
        """Its kind may be spelled as for kubectl."""
        return kind.group == self.group and kind.is_named(self.kind)

    def decide(self, subject: Object, plain: Plain) -> Dated:
        if early := before_status(subject, plain):
            return early
        try:
            return self._evaluate(self._environment.Activation(plain))
        except _EvaluationError as error:
            if not plain.get("status"):
                return NO_STATUS
            return unknown("RuleError", str(error)), None

    def _evaluate(self, variables: Any) -> Dated:
        for holds in self._tests:
            if self._value(holds, variables, bool):
                break
        else:
            holds = ""
        share = self._value("progress", variables, float, int)
        progress = min(max(share, 0), 1) if share is not None and math.isfinite(share) else None
        sentence = f"its rule's {holds} is true" if holds else "none of its rule's tests is true"
        detail = quoting(sentence, self._value("message", variables, str) or "")
        if holds == "current":
            return converged("Ready", detail, 1 if progress is None else progress), None
        if holds == "failed":
            return failed("Failed", detail, progress), None
        if holds == "degraded":
            return degraded("Degraded", detail, progress), None
        return progressing("Reconciling", detail, progress), None

    def _value(self, name: str, variables: Any, *types: type) -> Any:
        if name not in self._programs:
            return None
        try:
            result = self._programs[name].eval(variables)
            value = result.value()
            # The library gives most errors as text.
            found = "" if type(value) is bool and bool in types else result.type().name()
        except (RuntimeError, ValueError) as error:
            found, value = "ERROR", str(error)
        if found == "ERROR":
            raise _EvaluationError(f"its rule's {name} failed: {_cause(value)}")
        if type(value) not in types:
            wanted = {bool: "a boolean", float: "a number", str: "a string"}[types[0]]
            raise _EvaluationError(f"its rule's {name} gave {found.lower()}, and not {wanted}")
        return value


@cache
def _environment() -> Any:
    try:  # Imported late, since CEL takes 13 MiB and is an extra.
        from cel_expr_python import cel
        from cel_expr_python.ext import ext_encoders, ext_optional, ext_strings
    except ImportError:
        install = "pip install 'convergence-exporter[cel]'"
        raise SettingsError(f"rules need the extra cel: {install}") from None
    extensions = [ext_optional.ExtOptional(), ext_strings.ExtStrings(), ext_encoders.ExtEncoders()]
    return cel.NewEnv(extensions=extensions)


def _cause(message: str) -> str:
    """The first line, without the status word that the library puts before it."""
    return re.sub(r"^(?:[A-Z_]+: )+(?:<input>:)?", "", message.partition("\n")[0])

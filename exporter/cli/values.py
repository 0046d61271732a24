"""The kinds of value that flags take."""

import re
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

import click

from exporter.kube.selectors import LABEL_KEY, Selector
from exporter.model import seconds
from exporter.systems import SYSTEMS
from exporter.util.text import encodable

_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_AGE_SECONDS = _UNIT_SECONDS | {"d": 86_400, "w": 7 * 86_400}
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_DURATION_PART = re.compile(rf"({_NUMBER})(ms|s|m|h)")
_LONGEST_SECONDS = 7 * 24 * 3600


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A flag's value, by a function that raises ValueError."""

    def __init__(
        self, name: str, parse: Callable[[str], object], *, is_list_in_environment: bool = True
    ) -> None:
        self.name = name
        self._is_list_in_environment = is_list_in_environment
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)

    def split_envvar_value(self, rv: str) -> Sequence[str]:
        return rv.replace(",", " ").split() if self._is_list_in_environment else [rv]


def _duration(text: str) -> float:
    spelled = f"{text}s" if re.fullmatch(_NUMBER, text) else text
    parts = _DURATION_PART.findall(spelled)
    total = sum(float(number) * _UNIT_SECONDS[unit] for number, unit in parts)
    if _DURATION_PART.sub("", spelled) or not 0 < total <= _LONGEST_SECONDS:
        raise ValueError(f"{text!r} is not a duration such as 30, 5s or 2m, above 0 and up to 168h")
    return float(total)


def _moment(text: str) -> float:
    """So long ago, or a date or time, which is in UTC unless it has a zone."""
    if re.fullmatch("([0-9]{1,6}[smhdw])+", text):
        parts = re.findall("([0-9]+)(.)", text)
        moment = time.time() - sum(int(number) * _AGE_SECONDS[unit] for number, unit in parts)
    else:
        try:
            moment = seconds(datetime.fromisoformat(text))
        except ValueError:
            moment = 0
    if moment <= 0:
        raise ValueError(f"{text!r} is not an age such as 30d, or a time such as 2026-03-01T09:00Z")
    return moment


def _match(text: str) -> tuple[str, str]:
    name, sign, value = encodable(text).partition("=")
    if not sign:
        raise ValueError(f"{text!r} is not a label and its value, such as system=gatekeeper")
    return name, value


def _timeout(text: str) -> float | None:
    """For kubectl 0 is no limit. Here it leaves each request its own."""
    return None if re.fullmatch("0+(ms|s|m|h)?", text) else _duration(text)


def _address(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[([0-9a-fA-F:.]+)\]|([-\w.]*)):([0-9]{1,5})", text, re.ASCII)
    if not found or int(found[3]) > 65535:
        raise ValueError(
            f"{text!r} is not an address such as 127.0.0.1:10074, [::1]:10074 or :10074"
        )
    return found[1] or found[2], int(found[3])


def _matching(pattern: str, what: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"{text!r} is not {what}")
        return text

    return parse


def _selector(text: str) -> str:
    Selector(text)
    return text


DURATION = Parsed("duration", _duration)
MOMENT = Parsed("when", _moment)
MATCH = Parsed("label=value", _match)
URL = Parsed("url", _matching(r"https?://[^\s?#]+", "an address such as http://127.0.0.1:9090"))
TIMEOUT = Parsed("duration", _timeout)
CONTEXT = Parsed("name", str, is_list_in_environment=False)
ADDRESS = Parsed("host:port", _address)
SELECTOR = Parsed("selector", _selector)
LABEL = Parsed("key", _matching(LABEL_KEY, "a Kubernetes label key"))
NAMESPACE = Parsed("name", _matching("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", "a namespace's name"))
SYSTEM = Parsed("name", _matching("|".join(SYSTEMS), f"one of {', '.join(SYSTEMS)}"))
BY_SYNTAX = {
    "file": click.Path(readable=False),
    "namespace": NAMESPACE,
    "selector": SELECTOR,
    "text": Parsed("text", str),
}

"""Asks Prometheus for a range of any length, in pieces that it accepts."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import requests

from exporter.report.errors import ReportError
from exporter.util.errors import root_cause
from exporter.util.text import clipped

# Prometheus refuses 11,000 points. A day of minutes keeps each answer small in a large cluster too.
_SLOTS_A_QUERY = 1_440
_TIMEOUT_SECONDS = 150
_TOO_LARGE = re.compile("too many samples|timed out|exceed|limit", re.IGNORECASE)
_ERROR_CHARACTERS = 300


class Slots(NamedTuple):
    """Equal spans of time, one after another."""

    start: int
    step: int
    number: int

    def time_of(self, slot: int) -> int:
        return self.start + slot * self.step

    def slot_at(self, time: float) -> int:
        return int(time - self.start) // self.step

    def part(self, first: int, number: int) -> "Slots":
        return Slots(self.time_of(first), self.step, min(number, self.number - first))


class _Series(msgspec.Struct):
    metric: dict[str, str]
    values: list[tuple[float, str]]


class _Data(msgspec.Struct):
    result: list[_Series] = []


class _Reply(msgspec.Struct):
    status: str
    data: _Data | None = None
    error: str = ""
    warnings: list[str] = []


class Prometheus:
    def __init__(self, url: str, token_file: str | None, ca_file: str | None) -> None:
        """Raises ReportError."""
        # What it said of its answers, as Thanos does of a store that is down.
        self.warnings: dict[str, None] = {}
        self._url = url.rstrip("/")
        self._session = requests.Session()
        self._ca_file = ca_file
        if token_file:
            self._session.auth = _Bearer(token_file)

    def series(self, query: str, slots: Slots) -> Iterator[tuple[dict[str, str], dict[int, float]]]:
        """Each series' labels and its values by slot, piece after piece. Raises ReportError.

        The query is evaluated at the very end of each slot, so a window of one step covers it.
        """
        first, size = 0, _SLOTS_A_QUERY
        while first < slots.number:
            part = slots.part(first, size)
            reply = self._ask(query, part)
            if reply.status == "success" and reply.data:
                self.warnings |= dict.fromkeys(reply.warnings)
                for series in reply.data.result:
                    yield series.metric, {slots.slot_at(t): float(v) for t, v in series.values}
                first += part.number
            elif part.number > 1 and _TOO_LARGE.search(reply.error):
                size = part.number // 2
            else:
                cause = clipped(reply.error, _ERROR_CHARACTERS)
                raise ReportError(f"Prometheus at {self._url} refused a query: {cause}")

    def _ask(self, query: str, slots: Slots) -> _Reply:
        start, end = (f"{slots.time_of(each) - 1}.999" for each in (1, slots.number))
        form = {"query": query, "start": start, "end": end, "step": str(slots.step)}
        try:
            response = self._session.get(
                f"{self._url}/api/v1/query_range",
                params=form,
                timeout=_TIMEOUT_SECONDS,
                verify=self._ca_file or True,
            )
        except (OSError, ValueError) as error:
            raise ReportError(f"cannot ask Prometheus at {self._url}: {_root(error)}") from None
        try:
            return msgspec.json.decode(response.content, type=_Reply)
        except ValueError:
            is_refusal = response.status_code in (401, 403)
            hint = "see --prometheus.token-file" if is_refusal else "that is no answer of its API"
            answer = f"{response.status_code} {response.reason}"
            raise ReportError(f"Prometheus at {self._url} answered {answer}: {hint}") from None


class _Bearer(requests.auth.AuthBase):
    def __init__(self, file: str) -> None:
        try:
            self._token = Path(file).read_text("utf-8-sig", "replace").strip()
        except OSError as error:
            raise ReportError(f"--prometheus.token-file {file}: {error.strerror}") from None
        if not re.fullmatch("[!-~]+", self._token):
            raise ReportError(f"--prometheus.token-file {file}: it must hold one token, in UTF-8")

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def _root(error: BaseException) -> str:
    """The libraries wrap the cause several times over, each with the whole query."""
    error = root_cause(error)
    return clipped(getattr(error, "strerror", None) or str(error), _ERROR_CHARACTERS)

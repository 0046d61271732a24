"""Logging to standard error, as text or as one JSON object a line."""

import json
import logging
from datetime import UTC, datetime

from exporter.text import printable

LEVELS = ("debug", "info", "warning", "warn", "error")


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {"time": time, "level": record.levelname.lower(), "msg": record.getMessage()}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            return json.dumps(fields | {"traceback": trace} if trace else fields)
        return "\n".join(map(printable, [" ".join(fields.values()), *trace.splitlines()]))


def configure(level: str, form: str) -> None:
    """Only our own records are shown: the libraries' quote URLs and credentials."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=form == "json"))
    ours = logging.getLogger("exporter")
    ours.handlers, ours.propagate = [handler], False
    ours.setLevel(level.upper())
    logging.getLogger().addHandler(logging.NullHandler())
    logging.captureWarnings(True)

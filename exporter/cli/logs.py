"""Logging to standard error, as text or as one JSON object a line."""

import json
import logging
import os
import queue
import time
from collections.abc import Callable
from datetime import UTC, datetime

from exporter.model import limits
from exporter.util.secrecy import without_url_secrets
from exporter.util.text import printable
from exporter.util.threads import start_daemon

LEVELS = ("debug", "info", "warning", "warn", "error")
_STANDARD_ERROR = 2
_FLUSH_SECONDS = 0.3


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {
            "time": moment,
            "level": record.levelname.lower(),
            "msg": without_url_secrets(record.getMessage()),
        }
        trace = (
            without_url_secrets(self.formatException(record.exc_info)) if record.exc_info else ""
        )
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


class DroppingHandler(logging.Handler):
    """Hands each line to a thread of its own, so that a stalled reader holds up no watch."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self.dropped = 0
        self._descriptor = descriptor
        self._lines: queue.Queue[bytes] = queue.Queue(limits.QUEUED_LOG_LINES)
        start_daemon("log", self._write_lines)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._lines.put_nowait(f"{self.format(record)}\n".encode(errors="replace"))
        except queue.Full:
            self.dropped += 1

    def flush(self) -> None:
        deadline = time.monotonic() + _FLUSH_SECONDS
        while self._lines.unfinished_tasks and time.monotonic() < deadline:
            time.sleep(0.01)

    def _write_lines(self) -> None:
        # This goes around sys.stderr, whose lock would otherwise stay taken at exit.
        while True:
            line = self._lines.get()
            try:
                while line:
                    line = line[os.write(self._descriptor, line) :]
            except OSError:
                self.dropped += 1
            self._lines.task_done()


def stop_blocking() -> Callable[[], int]:
    """For a command that runs until it is stopped. The result counts the dropped lines."""
    ours, handler = logging.getLogger("exporter"), DroppingHandler(_STANDARD_ERROR)
    handler.setFormatter(ours.handlers[0].formatter)
    ours.handlers = [handler]
    return lambda: handler.dropped

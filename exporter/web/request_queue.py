"""Slow work is done one request at a time, and only a few may wait for it."""

import contextlib
import threading
from collections.abc import Iterator

from exporter.model import limits


class BusyError(Exception):
    def __init__(self) -> None:
        super().__init__(f"past the limit of {limits.WAITING_REQUESTS} waiting requests: try again")


class RequestQueue:
    """Without the bound, waiting requests would take the connections that probes need."""

    def __init__(self) -> None:
        self._places = threading.Semaphore(limits.WAITING_REQUESTS)
        self._working = threading.Lock()

    @contextlib.contextmanager
    def take(self) -> Iterator[None]:
        """Raises BusyError."""
        if not self._places.acquire(blocking=False):
            raise BusyError
        try:
            with self._working:
                yield
        finally:
            self._places.release()

"""Starts threads, and names the limit when the system gives no more."""

import threading
from collections.abc import Callable


class ThreadLimitError(Exception):
    def __init__(self) -> None:
        super().__init__("no thread can be started: raise the limit on processes (pids, ulimit -u)")


def start_daemon(name: str, work: Callable[[], object]) -> threading.Thread:
    """Raises ThreadLimitError."""
    thread = threading.Thread(target=work, name=name, daemon=True)
    try:
        thread.start()
    except (RuntimeError, MemoryError):
        raise ThreadLimitError from None
    return thread

"""Starts threads that do not keep the process from ending."""

import threading
from collections.abc import Callable


def start_daemon(name: str, work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread

"""How the interpreter runs and ends, for a process of many small objects and idle threads."""

import atexit
import contextlib
import ctypes
import gc
import os
from typing import NoReturn

_M_ARENA_MAX = -8


def tune() -> None:
    # The store makes no cycles, which the default threshold would search it for again and again.
    gc.set_threshold(20_000)
    # glibc gives threads heaps of their own, and each keeps what a page of a list once took.
    # Under Python's global lock they gain nothing by it. Other C libraries lack the call.
    with contextlib.suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def exit_now(code: int) -> NoReturn:
    """End without taking the interpreter apart, which is slow with a large store and unsafe
    while watches are inside OpenSSL. All output was flushed as it was written."""
    atexit._run_exitfuncs()  # these remove key files and end exec plugins
    os._exit(code)

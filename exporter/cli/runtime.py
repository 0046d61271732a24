"""Two settings of the interpreter that suit a process of many small objects and idle threads."""

import contextlib
import ctypes
import gc

_M_ARENA_MAX = -8


def tune() -> None:
    # The store makes no cycles, which the default threshold would search it for again and again.
    gc.set_threshold(20_000)
    # glibc gives threads heaps of their own, and each keeps what a page of a list once took.
    # Under Python's global lock they gain nothing by it. Other C libraries lack the call.
    with contextlib.suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)

"""How the interpreter runs and ends, for a process of many small objects and idle threads."""

import atexit
import contextlib
import ctypes
import gc
import os
import resource
import signal
import sys
from typing import NoReturn

_M_ARENA_MAX = -8
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


def tune() -> None:
    # The store makes no cycles, which the default threshold would search it for again and again.
    gc.set_threshold(50_000)
    gc.freeze()
    gc.enable()
    # glibc gives threads heaps of their own, and each keeps what a page of a list once took.
    # Under Python's global lock they gain nothing by it. Other C libraries lack the call.
    with contextlib.suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # Each kind has a connection of its own, and the usual soft limit is 1,024, or 256 on a Mac.
    with contextlib.suppress(ValueError, OSError):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def fill_closed_streams() -> bool:
    """Otherwise a socket would get a closed stream's number. Tells if standard output was open."""
    had_output = sys.stdout is not None
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    return had_output


def exit_on_signals(code: int | None = None) -> None:
    """Leave by `exit_now`, which removes key files. The default code is the one a shell gives."""
    for number in _ENDING_SIGNALS:
        # A signal that is ignored, as under nohup, stays so. A shell ignores SIGINT for `&` too.
        if signal.getsignal(number) is not signal.SIG_IGN or (number, code) == (signal.SIGINT, 0):
            signal.signal(
                number, lambda caught, _: sys.exit(128 + caught if code is None else code)
            )


def exit_now(code: int) -> NoReturn:
    """End without taking the interpreter apart, which is slow with a large store and unsafe
    while watches are inside OpenSSL. All output was flushed as it was written."""
    for number in _ENDING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    atexit._run_exitfuncs()  # these remove key files and end exec plugins
    os._exit(code)

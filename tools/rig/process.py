"""Child processes and their CPU, ports and waiting."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

import requests

T = TypeVar("T")
# Less than this share of a core, for a second, is idle.
_IDLE = 0.01


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


def direct_session() -> requests.Session:
    """Ignores the machine's proxies and authorities."""
    session = requests.Session()
    session.trust_env = False
    return session


def eventually(check: Callable[[], T], seconds: float = 30, pause: float = 0.1) -> T:
    """The first true result. A failed assertion or request counts as not yet."""
    deadline = time.monotonic() + seconds
    while True:
        late = time.monotonic() > deadline
        try:
            if result := check():
                return result
        except (AssertionError, requests.RequestException):
            if late:
                raise
        if late:
            raise TimeoutError(f"still {result!r} after {seconds} s")
        time.sleep(pause)


def clean_environment() -> dict[str, str]:
    """Without anything that could lead a run to a cluster that it did not name."""
    dropped = ("KUBE", "CONVERGENCE_", "HELM_", "HTTP_PROXY", "HTTPS_PROXY", "COLUMNS")
    kept = {
        name: value for name, value in os.environ.items() if not name.upper().startswith(dropped)
    }
    return kept | {"KUBECONFIG": "/nonexistent/kubeconfig"}


class Process:
    def __init__(
        self, command: Sequence[object], log: Path, environment: Mapping[str, str] | None = None
    ) -> None:
        self._log = log
        with log.open("wb") as output:
            self.popen = subprocess.Popen(
                list(map(str, command)),
                env=clean_environment() | dict(environment or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    @property
    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.popen.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024

    def cpu(self) -> float:
        """Seconds, from Linux's clock for the process: /proc rounds to hundredths."""
        return time.clock_gettime(~self.popen.pid << 3 | 2)

    def settle(self, seconds: float = 1) -> None:
        """Wait without scraping, which would be charged to it."""
        earlier = -1.0
        while self.cpu() - earlier > _IDLE * seconds:
            earlier = self.cpu()
            time.sleep(seconds)
        self._raise_if_ended()  # A process that has ended is idle too.

    def spent_on(self, work: Callable[[], object]) -> float:
        before = self.cpu()
        work()
        time.sleep(0.05)  # it may still be closing the connection
        return self.cpu() - before

    def wait_until(self, check: Callable[[], T], seconds: float = 90) -> T:
        def alive_and_checked() -> T:
            self._raise_if_ended()
            return check()

        try:
            return eventually(alive_and_checked, seconds)
        except BaseException:
            self.stop()
            raise

    def _raise_if_ended(self) -> None:
        if (code := self.popen.poll()) is not None:
            log = self.log
            if len(log) > 6000:  # A Go program names the cause first, and a Python program last.
                log = f"{log[:3000]}\n…\n{log[-3000:]}"
            raise RuntimeError(f"{self.popen.args!r} ended with {code}:\n{log}")

    def stop(self) -> None:
        self.popen.kill()
        self.popen.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

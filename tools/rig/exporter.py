"""The real command, as a child process."""

import re
import subprocess
import sys
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import psutil
import requests

from tools.rig.process import Process, clean_environment, direct_session
from tools.rig.scrape import Scrape

COMMAND = (sys.executable, "-m", "exporter")


def run(*arguments: object, **details: Any) -> subprocess.CompletedProcess[str]:
    details["env"] = clean_environment() | details.get("env", {})
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **details)


def fresh_check(kubeconfig: Path, *flags: str) -> Scrape:
    return Scrape(run("check", "--kubeconfig", kubeconfig, "-o", "prometheus", *flags).stdout)


class Exporter(Process):
    def __init__(
        self,
        folder: Path,
        *arguments: object,
        command: Sequence[object] = COMMAND,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        listen = ("--web.listen-address", "127.0.0.1:0")
        log = folder / f"exporter-{uuid.uuid4().hex[:8]}.log"
        super().__init__([*command, *arguments, *listen], log, environment)
        found = self.wait_until(lambda: re.findall(r"https?://127\.0\.0\.1:\d+", self.log))
        self.url: str = found[0]
        self.address = self.url.partition("//")[2]
        self.port = int(self.address.partition(":")[2])
        self.usage = psutil.Process(self.popen.pid)

    def get(self, path: str, **details: Any) -> requests.Response:
        with direct_session() as session:
            return session.get(self.url + path, timeout=60, **details)

    def scrape(self) -> Scrape:
        reply = self.get("/metrics")
        reply.raise_for_status()
        return Scrape(reply.content.decode())

    def ready(self) -> Self:
        self.wait_until(lambda: self.get("/readyz").ok, seconds=300)
        return self

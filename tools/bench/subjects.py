"""The two exporters, started and measured in the same way."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tools.bench.population import Population
from tools.rig.exporter import COMMAND
from tools.rig.process import Process, direct_session, eventually, free_port

# A machine that is shared swings by a third from one round to the next.
ROUNDS = 5
SCRAPES = 20
# Longer than the exporter gathers the events of a busy watch, so that each scrape has its change.
PAUSE_SECONDS = 0.3
_EVENTS = 1000


class Subject(Process):
    def __init__(
        self,
        kubeconfig: Path,
        peer: Path | None = None,
        *flags: str,
        config: str = "ksm-config.yaml",
    ) -> None:
        """`flags` are for the exporter, and `config` is for kube-state-metrics."""
        port = free_port()
        command = [*COMMAND, "serve", f"--web.listen-address=127.0.0.1:{port}", *flags]
        # A folder is another checkout of this project, whose code is then run in place of ours.
        is_ksm = peer is not None and peer.is_file()
        checkout = {"PYTHONSAFEPATH": "1", "PYTHONPATH": str(peer)} if peer and not is_ksm else {}
        if is_ksm:
            command = [
                str(peer),
                "--custom-resource-state-only",
                f"--custom-resource-state-config-file={Path(__file__).parent / config}",
                *("--host=127.0.0.1", f"--port={port}"),
                *("--telemetry-host=127.0.0.1", f"--telemetry-port={free_port()}"),
            ]
        super().__init__(
            [*command, f"--kubeconfig={kubeconfig}"], kubeconfig.with_suffix(".log"), checkout
        )
        self.address = f"127.0.0.1:{port}"
        self._url = f"http://{self.address}/metrics"
        # Has a sample for each of the mix's Models.
        self._model = b"_model_desired{" if is_ksm else b'_seldon_desired_replicas{kind="Model"'

    def scrape(self) -> bytes:
        """Asks for gzip, as Prometheus does. The peer at its default answers without."""
        with direct_session() as session:
            return session.get(self._url, timeout=300).content

    def wait_until_ready(self) -> None:
        with direct_session() as session:
            url = self._url.replace("/metrics", "/readyz")
            eventually(lambda: session.get(url, timeout=300).ok, seconds=300, pause=1)

    def first_scrape(self, size: int) -> bytes:
        self.settle(5)  # the peer pauses some seconds before it starts its watches
        text = self.scrape()
        if text.count(self._model) != size * 3 // 10:
            raise RuntimeError(f"the scrape is not complete:\n{self.log[-2000:]}")
        return text


class Costs(NamedTuple):
    memory_mib: float
    scrape_ms: float
    event_ms: float
    start_s: float
    series: float


def medians(rounds: Iterable[Sequence[float]]) -> list[float]:
    """Of each figure, over the rounds."""
    return list(map(median, zip(*rounds, strict=True)))


def beside_peer(
    measure: Callable[[Path | None], Sequence[float]], peer: Path | None
) -> list[list[float]]:
    """The medians of the exporter, and of kube-state-metrics if that is the peer."""
    programs = [None, peer] if peer and peer.is_file() else [None]
    rounds = [[measure(each) for each in programs] for _ in range(ROUNDS)]
    return list(map(medians, zip(*rounds, strict=True)))


def count_series(text: bytes) -> int:
    return text.count(b"\n") - text.count(b"\n#") - text.startswith(b"#")


def measure(subject: Subject, population: Population) -> Costs:
    series = count_series(subject.first_scrape(population.size))
    start = subject.cpu()

    scrapes = 0.0
    for _ in range(SCRAPES):
        population.change_something()
        time.sleep(PAUSE_SECONDS)
        scrapes += subject.spent_on(subject.scrape)

    # We judge at the next scrape and the peer at once, so that scrape's extra cost counts too.
    before = subject.cpu()
    for _ in range(_EVENTS):
        population.change_something()
    subject.settle(0.3)
    events = subject.cpu() - before + subject.spent_on(subject.scrape) - scrapes / SCRAPES
    return Costs(subject.peak_mib, scrapes / SCRAPES * 1000, events / _EVENTS * 1000, start, series)

"""`make soak`: after random faults and churn, `serve` must equal `check`, with flat memory."""

import contextlib
import random
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

import click
import requests

from exporter.demo import objects as make
from tools.bench.population import Population
from tools.rig.apiserver import ApiServer
from tools.rig.cluster import Cluster
from tools.rig.crds import constraint_crd
from tools.rig.exporter import Exporter, fresh_check
from tools.rig.process import eventually
from tools.rig.relay import Forged, Relay

_OBJECTS = 2000
_WATCH_TIMEOUT = 5
# Long enough for even a frozen link to be noticed.
_FAULT_SECONDS = _WATCH_TIMEOUT + 5
_MOST_GROWTH = 1.1


def _faults(cluster: Cluster, relay: Relay) -> dict[str, Callable[[], object]]:
    def answer_with(forged: Forged) -> Callable[[], None]:
        def begin() -> None:
            relay.intercept = lambda _: forged

        return begin

    return {
        "freeze": relay.flowing.clear,
        "503": answer_with(Forged(503)),
        "429": answer_with(Forged(429, headers={"Retry-After": "2"})),
        "empty close": answer_with(Forged()),
        "cut line": answer_with(Forged(chunks=[b'{"type": "ADD'], cut=True)),
        "HTML": answer_with(Forged(chunks=[b"<html>\n"])),
        "forbidden": lambda: cluster.grant("reader", []),
        "server killed": cluster.server.stop,
    }


def _churn(population: Population, stop: threading.Event, done: Counter[str]) -> None:
    cluster, passing = population.cluster, constraint_crd("Passing")
    while not stop.wait(0.02):
        turn = done["changes"]
        with contextlib.suppress(requests.RequestException, AssertionError):  # the server is down
            population.change_something()
            done["changes"] += 1
            if turn % 10 == 0:
                cluster.create(make.action_set(f"soak/run-{turn}", f"db-{turn}", 0, turn % 5))
                cluster.delete(make.action_set(f"soak/run-{turn - 200}", "", 0, 0))
            if turn % 200 == 0:
                (cluster.uninstall if turn % 400 else cluster.install)([passing])


@click.command()
@click.option("--minutes", default=10.0)
@click.option("--seed", default=1)
def main(minutes: float, seed: int) -> None:
    randomness, stop = random.Random(seed), threading.Event()
    done: Counter[str] = Counter()
    sizes: list[float] = []
    with contextlib.ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        server = running.enter_context(ApiServer(folder))
        population, cluster = Population(Cluster(server)), Cluster(server)
        population.grow_to(_OBJECTS)
        relay = running.enter_context(Relay(server))
        config = server.kubeconfig(folder / "relayed", server=relay.url)
        flags = (f"--watch.timeout={_WATCH_TIMEOUT}", "--discovery.interval=2")
        exporter = running.enter_context(Exporter(folder, "serve", "--kubeconfig", config, *flags))
        exporter.ready()
        churn = threading.Thread(target=_churn, args=(population, stop, done), daemon=True)
        churn.start()

        deadline, slowest = time.monotonic() + minutes * 60, 0.0
        while time.monotonic() < deadline:
            name, begin = randomness.choice(list(_faults(cluster, relay).items()))
            begin()
            time.sleep(_FAULT_SECONDS)
            assert not exporter.scrape().healthy, f"it did not report the fault: {name}"
            if name == "server killed":
                server.start()
            relay.mend()
            cluster.grant("reader", [("*", "*")])
            mended = time.monotonic()
            eventually(lambda: exporter.scrape().healthy, seconds=40, pause=0.5)
            slowest = max(slowest, time.monotonic() - mended)
            done[name] += 1
            sizes.append(exporter.usage.memory_info().rss / 2**20)
            print(f"{name}: healed; {sizes[-1]:.1f} MiB, {exporter.usage.num_threads()} threads")
            relay.requests.clear()

        stop.set()
        churn.join()
        truth = fresh_check(server.kubeconfig(folder / "direct")).about_objects
        eventually(lambda: exporter.scrape().about_objects == truth, seconds=40, pause=1)
    quarter = max(len(sizes) // 4, 1)
    early, late = median(sizes[quarter : 2 * quarter] or sizes), median(sizes[-quarter:])
    print(f"Equal to check in all {len(truth):,} series after {dict(done)}.")
    print(f"Slowest recovery {slowest:.0f} s. Memory {early:.1f} MiB in the second quarter,")
    print(f"{late:.1f} MiB in the last.")
    if late > early * _MOST_GROWTH:
        raise click.ClickException("memory grew")


if __name__ == "__main__":
    main()

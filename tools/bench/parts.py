"""Each part fills a fresh API server, and prints what it measured."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from exporter.demo import objects as make
from exporter.demo.objects import Json
from tools.bench.any_kind import custom
from tools.bench.catalog import catalog, operators
from tools.bench.gate import gate
from tools.bench.growth import growth
from tools.bench.machine_configs import configs
from tools.bench.population import Population
from tools.bench.prometheus import panels, rules
from tools.bench.subjects import (
    PAUSE_SECONDS,
    ROUNDS,
    Costs,
    Subject,
    count_series,
    measure,
    medians,
)
from tools.bench.tables import EVENT, MEMORY, SCRAPE, SERIES, START, print_ratios
from tools.rig.scrape import Scrape

_ROWS = (MEMORY, SCRAPE, EVENT, START, SERIES)


def _medians(
    population: Population, kubeconfig: Path, peers: Sequence[Path | None], times: int = ROUNDS
) -> list[Costs]:
    """The subjects take turns, so that a slow spell of the machine meets them all."""
    rounds: list[list[Costs]] = [[] for _ in peers]
    for _ in range(times):
        for results, peer in zip(rounds, peers, strict=True):
            with Subject(kubeconfig, peer) as subject:
                results.append(measure(subject, population))
    return [Costs(*medians(results)) for results in rounds]


def mix(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    population.grow_to(size)
    population.add_namespaces(size // 5)
    print_ratios(_ROWS, _medians(population, kubeconfig, [None, peer] if peer else [None]))


def scale(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    costs = []
    for each in (size, size * 10):
        population.grow_to(each)
        costs += _medians(population, kubeconfig, [None], times=1)  # A round takes a minute.
    print_ratios(_ROWS, costs[::-1], (f"{size * 10:,}", f"{size:,}"))


def rollout(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    policies, cluster = size // 2, population.cluster
    population.store(item for number in range(policies) for item in population.constraint(number))
    pod, durations = population.pods[-1], []
    with Subject(kubeconfig) as subject:
        subject.first_scrape(0)
        for ready in (False, True) * ROUNDS:
            cluster.set_status(pod | {"status": {"conditions": [make.condition("Ready", ready)]}})
            time.sleep(PAUSE_SECONDS)
            began = time.monotonic()
            text = subject.scrape()
            durations += [time.monotonic() - began] * ready
            shown = text.count(f'gatekeeper_pod="{pod["metadata"]["name"]}"'.encode())
            # The two others are of the template, and of the policies that it still holds.
            assert shown == (policies + 2) * ready, shown
    print(f"A pod turns Ready with {policies:,} constraints: the next scrape shows it,")
    print(f"and takes {median(durations):.2f} s.")


def kinds(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    cluster, count, idle_seconds = population.cluster, 200, 240
    population.add_constraint_kinds(range(count))

    def requests() -> float:
        """Those of users with a token and no privilege, which here means the exporter."""
        text = cluster.request("GET", "/metrics")
        ours = 'dispatched_requests_total{flow_schema="global-default"'
        return sum(float(line.split()[-1]) for line in text.splitlines() if ours in line)

    with Subject(kubeconfig) as subject:
        found = Scrape(subject.first_scrape(0).decode())
        assert len(found.select("state", name="policy", state="converged")) == count
        time.sleep(30)
        before = requests()
        cpu = subject.spent_on(lambda: time.sleep(idle_seconds))
        rate = (requests() - before) / idle_seconds
        print(f"{count} constraint kinds, idle: {cpu / idle_seconds:.2%} of a core,")
        print(f"{rate:.2f} requests a second, {subject.peak_mib:.0f} MiB.")


def startup(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    subjects = {"Ours": None} | ({"Peer": peer} if peer and peer.is_dir() else {})
    seconds: dict[str, list[float]] = {name: [] for name in subjects}
    for numbers in (range(300), range(300, 900)):
        population.add_constraint_kinds(numbers)
        for name, checkout in subjects.items():
            with Subject(kubeconfig, checkout) as subject:
                subject.wait_until_ready()
                found = Scrape(subject.scrape().decode())
                seconds[name].append(subject.cpu())
                assert len(found.select("state", name="policy")) == numbers.stop
    few, many = zip(*seconds.values(), strict=True)
    print_ratios(list(seconds), [many, few], ("900 kinds", "300 kinds"), START)


def history(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    targets, runs = 100, size * 5

    def finished(number: int) -> Json:
        run = population.action_set(number, number % targets)
        run["metadata"]["creationTimestamp"] = make.timestamp(number // targets * 86400)
        run["status"]["state"] = "complete"
        for action in run["status"]["actions"]:
            action["phases"] = [phase | {"state": "complete"} for phase in action["phases"]]
        return run

    population.store(map(finished, range(runs - 2 * targets, runs + targets)))
    with Subject(kubeconfig) as subject:
        few = count_series(subject.first_scrape(0))
    population.store(map(finished, range(runs - 2 * targets)))
    with Subject(kubeconfig) as subject:
        subject.settle(5)
        many, start = count_series(subject.scrape()), subject.cpu()

        def add_run(number: int) -> None:
            population.store([finished(runs + targets + number)])
            time.sleep(PAUSE_SECONDS)
            subject.scrape()

        one = median(subject.spent_on(partial(add_run, number)) for number in range(5))
        print(f"{runs:,} superseded ActionSets over {targets} targets: {many} series, against")
        print(f"{few} with {2 * targets}; {subject.peak_mib:.0f} MiB. A new success and a scrape")
        print(f"take {one * 1000:.0f} ms, {one / start:.4f} of the CPU that the start took.")


PARTS = {
    part.__name__: part
    for part in (
        mix,
        scale,
        rollout,
        kinds,
        startup,
        history,
        custom,
        catalog,
        operators,
        configs,
        growth,
        gate,
        rules,
        panels,
    )
}

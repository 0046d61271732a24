"""What large MachineConfigs add to the memory that a cluster of 500 nodes takes."""

import base64
import random
from pathlib import Path

from exporter.demo import objects as make
from exporter.demo.objects import Json
from tools.bench.population import Population
from tools.bench.subjects import ROUNDS, Subject, medians
from tools.bench.tables import MEMORY, START, print_ratios
from tools.rig.scrape import Scrape

_NODES, _CONFIGS = 500, 300
# The API server refuses annotations above 256 KiB.
_BODY_BYTES, _ANNOTATION_BYTES = 1_000_000, 250_000


def _large(name: str) -> Json:
    text = base64.b64encode(random.Random(name).randbytes(_BODY_BYTES * 3 // 4)).decode()
    config = make.machine_config(name, "worker", 1)
    applied = {"kubectl.kubernetes.io/last-applied-configuration": text[:_ANNOTATION_BYTES]}
    config["metadata"]["annotations"] = applied
    return config | {"spec": {"config": {"storage": {"files": [{"contents": {"source": text}}]}}}}


def configs(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    names = [f"50-file-{number}" for number in range(_CONFIGS)]
    updated = make.condition("Updated")
    population.store(make.node(f"node-{n}", "new", "new", updated) for n in range(_NODES))
    population.store([make.pool("worker", _NODES, _NODES, "new", *names)])

    def measure(expected: int) -> tuple[float, float]:
        with Subject(kubeconfig, None, "--system=mco") as subject:
            subject.wait_until_ready()
            found = Scrape(subject.scrape().decode())
            assert len(found.select("state", reason="Applied")) == expected, subject.log[-2000:]
            return subject.peak_mib, subject.cpu()

    without = [measure(0) for _ in range(ROUNDS)]
    for name in names:  # One at a time, since etcd takes no larger request.
        population.store([_large(name)])
    rounds = ([measure(_CONFIGS) for _ in range(ROUNDS)], without)
    print_ratios(
        (MEMORY, START), list(map(medians, rounds)), (f"With {_CONFIGS} configs", "Without")
    )

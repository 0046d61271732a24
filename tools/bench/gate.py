"""`check --wait -m` on a chart that spans many namespaces, and on a tenth of it."""

import json
import resource
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from exporter.demo import objects as make
from exporter.demo.objects import Json
from tools.bench.population import Population
from tools.bench.subjects import ROUNDS
from tools.bench.tables import print_ratios
from tools.rig.exporter import run
from tools.rig.relay import Relay


def _declared(namespace: str) -> Iterator[Json]:
    yield make.workload("Deployment", f"{namespace}/web-{namespace}")
    yield make.kube("v1", "ConfigMap", f"{namespace}/settings-{namespace}", data={"colour": "red"})
    yield make.model(f"{namespace}/scorer-{namespace}", 1, 1)


def gate(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    cluster, manifests, columns = population.cluster, list[Json](), []
    operator = "control-plane=v2-controller-manager"
    cluster.create(make.workload("Deployment", "seldon-mesh/operator", operator))

    def cost(config: Path) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        result = run(
            "check", "--kubeconfig", config, "--wait=5m", "-m-", input=json.dumps(manifests)
        )
        assert result.stdout.endswith(f"{len(manifests)} objects converged\n"), result.stderr
        return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    for numbers in (range(25), range(25, 250)):
        added = [item for number in numbers for item in _declared(f"team-{number}")]
        cluster.replay(added)
        manifests += added
        with Relay(cluster.server) as relay:
            cost(cluster.server.kubeconfig(kubeconfig.with_name("relayed"), server=relay.url))
        watches = {(e.path, e.query.get("labelSelector")) for e in relay.requests if e.is_watch}
        columns.append((median(cost(kubeconfig) for _ in range(ROUNDS)), len(watches)))
    headings = ("750 objects in 250 namespaces", "75 in 25")
    print_ratios(("CPU, s", "Distinct watches"), columns[::-1], headings)

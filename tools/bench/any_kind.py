"""Objects of a kind that a rule judges, beside kube-state-metrics exporting their conditions."""

import json
import time
import uuid
from pathlib import Path
from statistics import mean

from exporter.demo import objects as make
from exporter.demo.objects import Json, condition
from tools.bench.population import Population
from tools.bench.subjects import PAUSE_SECONDS, SCRAPES, Subject, beside_peer, count_series
from tools.bench.tables import MEMORY, SCRAPE, SERIES, START, print_ratios
from tools.rig.crds import crd

_HAS = "status.conditions.exists(c, c.type == 'Ready' && c.status == '{}')"
_RULE = {
    "apiVersion": "cert-manager.io/v1",
    "kind": "Certificate",
    "failed": _HAS.format("False"),
    "current": _HAS.format("True"),
    "message": "status.conditions[0].message",
}


def _certificate(ready: bool) -> Json:
    stamp = {"lastTransitionTime": make.timestamp(time.time())}
    said = condition("Ready", ready, "Checked", "the certificate is up to date")
    return make.certificate("shop/original", said | stamp, condition("Issuing", False) | stamp)


def custom(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    cluster, rules = population.cluster, kubeconfig.with_name("rules.yaml")
    rules.write_text(json.dumps([_RULE]))
    cluster.install([crd("cert-manager.io", "v1", "Certificate", namespaced=True)])
    original = cluster.create(_certificate(True))
    del original["metadata"]["resourceVersion"]
    identities = ({"name": f"web-{n}", "uid": str(uuid.uuid4())} for n in range(size - 1))
    population.store(original | {"metadata": original["metadata"] | each} for each in identities)

    def measure(program: Path | None) -> tuple[float, ...]:
        flags = ("--system=custom", f"--rules={rules}")
        with Subject(kubeconfig, program, *flags, config="ksm-conditions.yaml") as subject:
            subject.settle(5)
            series, start, scrapes = count_series(subject.scrape()), subject.cpu(), []
            assert series >= 2 * size, subject.log[-2000:]
            for turn in range(SCRAPES):
                cluster.set_status(_certificate(bool(turn % 2)))
                time.sleep(PAUSE_SECONDS)
                scrapes.append(subject.spent_on(subject.scrape))
            return subject.peak_mib, mean(scrapes) * 1000, start, series

    print_ratios((MEMORY, SCRAPE, START, SERIES), beside_peer(measure, peer))

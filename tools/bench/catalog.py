"""Every operator of the catalog at once, beside kube-state-metrics exporting their conditions."""

import itertools
import json
import uuid
from collections.abc import Iterator
from pathlib import Path

import yaml

from exporter.demo.objects import Json
from exporter.systems.custom import catalog as shipped
from exporter.systems.custom.rules.entries import ANY_GROUP
from tools.bench.population import Population
from tools.bench.subjects import Subject, beside_peer, count_series
from tools.bench.tables import MEMORY, SERIES, START, print_ratios
from tools.rig.crds import crd, crds_of
from tools.rig.scrape import Scrape
from tools.setup import ROOT


def _recorded() -> Iterator[Json]:
    """Whole objects from the operators that were run, and then the catalog's short cases."""
    for file in sorted(ROOT.glob("tests/cases/catalog-*/cluster.json")):
        yield from json.loads(file.read_text())["items"]
    for file in shipped.case_files():
        for entry in yaml.safe_load(file.read_text()):
            heading = {
                "apiVersion": entry["apiVersion"],
                "kind": entry["kind"].removesuffix("List"),
            }
            yield from (heading | each for each in entry.get("items", ()))


def _definitions(originals: list[Json]) -> dict[tuple[str, str], Json]:
    """Of every kind in the catalog, in the version of its first object."""
    seen = {(d["spec"]["group"], d["spec"]["names"]["kind"]): d for d in crds_of(originals[::-1])}
    definitions = {}
    for rule in (r for file in shipped.rule_files() for r in shipped.rules_of_file(file)):
        for kind in shipped.kinds_of(rule) if rule.group != ANY_GROUP else ():
            version = rule.entry.api_version.partition("/")[2]
            assumed = crd(kind.group, version, kind.kind, kind.name, namespaced=True)
            definitions[kind.group, kind.kind] = seen.get((kind.group, kind.kind), assumed)
    return definitions


def _key(item: Json) -> tuple[str, str]:
    return item["apiVersion"].rpartition("/")[0], item["kind"]


def _copies(originals: list[Json], size: int) -> Iterator[Json]:
    for number, item in zip(range(size), itertools.cycle(originals)):
        identity = {"name": f"{item['metadata']['name']}-{number}", "uid": str(uuid.uuid4())}
        metadata = {k: v for k, v in item["metadata"].items() if k != "resourceVersion"}
        yield item | {"metadata": metadata | identity}


def _peer_config(folder: Path, definitions: dict[tuple[str, str], Json], *others: str) -> str:
    """The conditions of every kind, and whatever the other files export."""

    def resources(name: str) -> list[Json]:
        return list(yaml.safe_load(Path(__file__).with_name(name).read_text())["spec"]["resources"])

    (conditions,) = resources("ksm-conditions.yaml")
    exported = [each for name in others for each in resources(name)]
    for place, ((group, kind), definition) in enumerate(definitions.items()):
        version = definition["spec"]["versions"][0]["name"]
        named = {"groupVersionKind": {"group": group, "version": version, "kind": kind}}
        # It serves nothing if two kinds share a metric's name.
        exported.append(conditions | named | {"metricNamePrefix": f"kind_{place}"})
    config = {"kind": "CustomResourceStateMetrics", "spec": {"resources": exported}}
    (folder / "ksm-catalog.yaml").write_text(yaml.safe_dump(config))
    return str(folder / "ksm-catalog.yaml")


def catalog(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    """The mix, in a cluster that also serves every kind of the catalog."""
    population.grow_to(size)
    population.add_namespaces(size // 5)
    definitions = _definitions(list(_recorded()))
    population.cluster.install(definitions.values())
    config = _peer_config(kubeconfig.parent, definitions, "ksm-config.yaml")

    def measure(program: Path | None) -> tuple[float, ...]:
        with Subject(kubeconfig, program, config=config) as subject:
            text = subject.first_scrape(size)
            if not program:
                kinds = set(Scrape(text.decode()).labels("objects", "kind", system="custom"))
                assert len(kinds) > len(definitions) * 0.9, subject.log[-2000:]
            return subject.peak_mib, subject.cpu(), count_series(text)

    print(f"The mix, with {len(definitions)} more kinds installed.")
    print_ratios((MEMORY, START, SERIES), beside_peer(measure, peer))


def operators(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    """Every object is of a kind of the catalog."""
    originals = list(_recorded())
    definitions = _definitions(originals)
    population.cluster.install(definitions.values())
    specs = {key: each["spec"] for key, each in definitions.items()}
    originals = [
        item
        for item in originals
        if (spec := specs.get(_key(item)))
        and item["apiVersion"].endswith(f"/{spec['versions'][0]['name']}")
        and ("namespace" in item["metadata"]) == (spec["scope"] == "Namespaced")
    ]
    population.store(_copies(originals, size))
    config = _peer_config(kubeconfig.parent, definitions)

    def measure(program: Path | None) -> tuple[float, ...]:
        with Subject(kubeconfig, program, "--system=custom", config=config) as subject:
            subject.settle(5)
            text, start = subject.scrape(), subject.cpu()
            if not program:
                found = Scrape(text.decode())
                assert found.healthy, subject.log[-2000:]
                assert sum(count for _, count in found.select("objects")) > size * 0.8
            assert count_series(text) > size / 2, subject.log[-2000:]
            return subject.peak_mib, start, count_series(text)

    print(f"{size:,} copies of {len(originals)} objects, with {len(specs)} kinds installed.")
    print_ratios((MEMORY, START, SERIES), beside_peer(measure, peer))

"""What the rules and the dashboards cost a real Prometheus."""

import contextlib
import json
import time
from functools import partial
from pathlib import Path

import yaml

from exporter.demo.objects import Json
from exporter.systems import SYSTEMS
from tools.bench.population import Population
from tools.bench.subjects import Subject
from tools.generate.alerts.lapses import LAPSE, SEEN
from tools.generate.alerts.promql import UNCONVERGED_SINCE
from tools.rig.backfill import backfill
from tools.rig.monitoring import Prometheus, job
from tools.rig.panels import filled, panels_of
from tools.rig.scrape import Scrape, Series
from tools.setup import ROOT

_ROUND_SECONDS, _ROUNDS = 15, 8
_WEEK, _RANGE = 7 * 86400, 6 * 3600
_OBJECT = ("system", "kind", "namespace", "name")
# The core of a "since when" panel that has no recorded series to read.
_UNWELL, _EACH = 'convergence_state{state!="converged"}', f"max by ({', '.join(_OBJECT)})"
_BEGAN = f"{_EACH} ({_UNWELL}) unless {_EACH} (max_over_time({_UNWELL}[5m] offset 1m))"
_SUBQUERY = f"time() - max_over_time(timestamp({_BEGAN})[7d:1m])"


def rules(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    """Three servers scrape one exporter. The one with no rules gives the cost of scraping."""
    population.grow_to(size)
    files = sorted(ROOT.glob("alerts/*.rules.yaml"))
    shipped = [group for file in files for group in yaml.safe_load(file.read_text())["groups"]]
    bare = [
        group | {"rules": [rule | {"annotations": {}} for rule in group["rules"]]}
        for group in shipped
    ]
    with Subject(kubeconfig) as subject, contextlib.ExitStack() as running:
        found = Scrape(subject.first_scrape(size).decode())

        def start(name: str, groups: list[Json]) -> Prometheus:
            folder = kubeconfig.with_name(name)
            folder.mkdir()
            (folder / "rules.json").write_text(json.dumps({"groups": groups}))
            jobs, every = [job(subject.address)], f"{_ROUND_SECONDS}s"
            return running.enter_context(Prometheus(folder, jobs, every, rule_files=["rules.json"]))

        servers = [start("none", []), start("bare", bare), start("shipped", shipped)]
        time.sleep(4 * _ROUND_SECONDS)
        before = [server.cpu() for server in servers]
        time.sleep(_ROUNDS * _ROUND_SECONDS)
        scraping, *spent = (s.cpu() - b for s, b in zip(servers, before, strict=True))
        in_progress = len(found.select("state", state="progressing"))
        assert len(servers[-1].query(UNCONVERGED_SINCE)) >= in_progress
    without, whole = ((each - scraping) / _ROUNDS for each in spent)
    print(
        f"{size:,} objects, {in_progress:,} in progress: a round of the rules takes {whole:.2f} s"
    )
    print(f"of CPU, and {without:.2f} s without annotations. The ratio is {whole / without:.2f}.")


def panels(population: Population, kubeconfig: Path, size: int, peer: Path | None) -> None:
    """Three fifths of the mix are in progress, so the default size gives 2,800 such objects."""
    population.grow_to(size * 47 // 100 // 20 * 20)
    with Subject(kubeconfig) as subject:
        scraped = Scrape(subject.first_scrape(population.size).decode()).series
    target = {("job", "convergence-exporter"), ("instance", "a")}
    series = {(name, labels | target): value for (name, labels), value in scraped.items()}
    end = int(time.time()) // 60 * 60
    unwell = {
        key: value
        for key, value in series.items()
        if key[0] == "convergence_state" and ("state", "converged") not in key[1]
    }
    since: dict[Series, float] = {
        (UNCONVERGED_SINCE, frozenset(pair for pair in labels if pair[0] in _OBJECT)): end - _WEEK
        for _, labels in unwell
    }
    lapses: dict[Series, float] = {(LAPSE, labels - target): 1 for _, labels in unwell}
    lapses |= {(SEEN, frozenset({("system", name)})): 1 for name in SYSTEMS}
    folder, recent = kubeconfig.with_name("prometheus"), series | since | lapses
    folder.mkdir()
    backfill(folder, end - _WEEK, end, lambda at: recent if at >= end - _RANGE else unwell)
    with Prometheus(folder, []) as server:
        server.settle(5)

        def baseline() -> None:
            try:
                server.api("v1/query", query=_SUBQUERY, time=end)
            except ValueError as error:
                print(f"The subquery fails: {str(error)[-100:]}")

        def ask(panel: Json) -> None:
            for each in panel["targets"]:
                query = filled(each["expr"], system="seldon", kind="Model", name="model-10")
                if each["instant"]:
                    server.api("v1/query", query=query, time=end)
                else:
                    server.api("v1/query_range", query=query, start=end - _RANGE, end=end, step=60)

        costs = {
            f"{file.stem}/{panel['title']}": server.spent_on(partial(ask, panel))
            for file in ROOT.glob("dashboards/*.json")
            for panel in panels_of(json.loads(file.read_text()))
        }
        base = server.spent_on(baseline)
    print(f"{len(unwell):,} objects unwell for a week. The subquery takes {base:.1f} s of CPU.")
    print("| The dearest panels | CPU, s | Ratio |\n|---|---|---|")
    for name in sorted(costs, key=costs.__getitem__, reverse=True)[:5]:
        print(f"| {name} | {costs[name]:.2f} | {costs[name] / base:.3f} |")

"""Writes promtool's rule tests from real scrapes, one a minute, and runs them."""

import json
import subprocess
from dataclasses import replace

import yaml

from exporter.exposition.blocks import as_text
from exporter.model.health import Health, WatchHealth
from exporter.systems import SYSTEMS
from exporter.web import Routes
from tests.support import load
from tools.rig.scrape import Scrape
from tools.setup import ROOT
from tools.setup.programs import program

RULE_FILES = sorted(ROOT.glob("alerts/*.rules.yaml"))
GROUPS = [group for file in RULE_FILES for group in yaml.safe_load(file.read_text())["groups"]]
RULES = [rule for group in GROUPS for rule in group["rules"]]
ALERTS = [rule for rule in RULES if "alert" in rule]
HEALTHY = Health(
    installed=dict.fromkeys(SYSTEMS, True), watches=[WatchHealth("gatekeeper", "", "pods")]
)
PODS_DOWN = replace(HEALTHY, watches=[WatchHealth("gatekeeper", "", "pods", up=False)])


def served(store, health=HEALTHY):
    """The series that `serve` would give for a store, or for a list of objects."""
    store = load(store) if isinstance(store, list) else store
    body = Routes(store, lambda: health).answer("/metrics", "").body
    found = Scrape(b"".join(as_text(body)).decode()).series
    return {key: value for key, value in found.items() if key[0].startswith("convergence_")}


def timeline(*spans, **target):
    """Each span is minutes and the series scraped in them. A series that ends goes stale."""
    target = {"job": "exporter", "instance": "a", **target}
    inputs = []
    for key in {key for _, series in spans for key in series}:
        values, present = [], False
        for minutes, series in spans:
            if key in series:
                step = "+60" if key[0].endswith("_count") else "+0"
                values.append(f"{series[key]}{step}x{minutes - 1}")
            else:
                values += ["stale" if present else "_"] + [f"_x{minutes - 1}"] * (minutes > 1)
            present = key in series
        labels = ",".join(f"{k}={json.dumps(v)}" for k, v in [*key[1], *target.items()] if v)
        inputs.append({"series": f"{key[0]}{{{labels}}}", "values": " ".join(values)})
    return inputs


def ever_fired(minutes, **labels):
    selector = "".join(f",{name}={json.dumps(value)}" for name, value in labels.items())
    return f'max_over_time(ALERTS{{alertstate="firing"{selector}}}[{minutes}m])'


def expect(expression, minute, *label_sets):
    """That the expression gives exactly these series, each with the value 1."""
    spelled = (",".join(f"{k}={json.dumps(v)}" for k, v in each.items()) for each in label_sets)
    samples = [{"labels": f"{{{each}}}", "value": 1} for each in spelled]
    return {"expr": expression, "eval_time": f"{minute}m", "exp_samples": samples}


def run_tests(folder, *tests, annotations=True):
    """Without annotations, whose queries run at every step, long tests are many times faster."""
    files = RULE_FILES
    if not annotations:
        bare = [g | {"rules": [r | {"annotations": {}} for r in g["rules"]]} for g in GROUPS]
        files = [folder / "bare.json"]
        files[0].write_text(json.dumps({"groups": bare}))
    suite = {
        "rule_files": list(map(str, files)),
        "evaluation_interval": "1m",
        "group_eval_order": [group["name"] for group in GROUPS],
        "tests": [test | {"interval": "1m"} for test in tests],
    }
    (folder / "suite.json").write_text(json.dumps(suite))
    command = [program("promtool"), "test", "rules", folder / "suite.json"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, (result.stdout + result.stderr)[:5000]

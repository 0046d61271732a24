"""Writes promtool's rule tests from real scrapes, one a minute, and runs them."""

import json
import os
import re
import subprocess
from dataclasses import replace

import yaml

from exporter.exposition.blocks import as_text
from exporter.model.health import Health
from exporter.systems import SYSTEMS
from exporter.web import Routes
from tests.support import load, watch_of
from tools.rig.scrape import Scrape
from tools.setup import ROOT
from tools.setup.programs import program

RULE_FILES = sorted(ROOT.glob("alerts/*.rules.yaml"))
ALL_GROUPS = [group for file in RULE_FILES for group in yaml.safe_load(file.read_text())["groups"]]
# Those that only the dashboards read would slow every test of an alert.
GROUPS = [group for group in ALL_GROUPS if any("alert" in rule for rule in group["rules"])]
# In this order, each rule sees only what the others recorded in the round before.
LATE = [group | {"rules": group["rules"][::-1]} for group in GROUPS]
RULES = [rule for group in ALL_GROUPS for rule in group["rules"]]
ALERTS = [rule for rule in RULES if "alert" in rule]
HEALTHY = Health(installed=dict.fromkeys(SYSTEMS, True), watches=[watch_of("gatekeeper", "pods")])
PODS_DOWN = replace(HEALTHY, watches=[watch_of("gatekeeper", "pods", up=False)])
FAIL_CLOSED = (
    "apiserver_admission_webhook_rejection_count",
    frozenset({("name", "v.gatekeeper.sh"), ("error_type", "calling_webhook_error")}),
)
FAIL_OPEN = (
    "apiserver_admission_webhook_fail_open_count",
    frozenset({("name", "v.gatekeeper.sh")}),
)


def served(store, health=HEALTHY, now=0):
    """The series that `serve` would give for a store, or for objects at promtool's time."""
    store = load(store, now=now) if isinstance(store, list) else store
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


def firing(**labels):
    matchers = "".join(f",{name}={json.dumps(value)}" for name, value in labels.items())
    return f'ALERTS{{alertstate="firing"{matchers}}}'


def ever_fired(minutes, **labels):
    return f"max_over_time({firing(**labels)}[{minutes}m])"


def expect(expression, minute, *label_sets):
    """That the expression gives exactly these series, each with the value 1."""
    spelled = (",".join(f"{k}={json.dumps(v)}" for k, v in each.items()) for each in label_sets)
    samples = [{"labels": f"{{{each}}}", "value": 1} for each in spelled]
    return {"expr": expression, "eval_time": f"{minute}m", "exp_samples": samples}


def changed_rules(change, groups=GROUPS):
    return [group | {"rules": list(map(change, group["rules"]))} for group in groups]


def write_rules(folder, groups):
    (folder / "rules.json").write_text(json.dumps({"groups": groups}))
    return str(folder / "rules.json")


def hurried_rules(folder, groups=GROUPS):
    """The shipped rules, with nothing changed but their delays and intervals."""

    def hurried(rule):
        expr = re.sub(r"(:since >= )\d+", r"\g<1>2", rule["expr"])
        return rule | {"for": "4s", "expr": expr} if "for" in rule else rule

    untimed = [{k: v for k, v in group.items() if k != "interval"} for group in groups]
    return [write_rules(folder, changed_rules(hurried, untimed))]


def run_tests(folder, *tests, annotations=True, groups=GROUPS):
    """Without annotations, whose queries run at every step, long tests are many times faster."""
    if not annotations:
        groups = changed_rules(lambda rule: rule | {"annotations": {}}, groups)
    files = [write_rules(folder, groups)]
    suite = {
        "rule_files": files,
        "evaluation_interval": "1m",
        "group_eval_order": [group["name"] for group in groups],
        "tests": [test | {"interval": "1m"} for test in tests],
    }
    (folder / "suite.json").write_text(json.dumps(suite))
    # It runs on a clock of its own, so it gives way to the tests that run on the real one.
    command = ["nice", program("promtool"), "test", "rules", folder / "suite.json"]
    environment = os.environ | {"GOGC": "400"}  # A quarter of its time would go to collecting.
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    printed = re.sub(r"(?m)^(.{300}).+(.{300})$", r"\1 ... \2", result.stdout + result.stderr)
    assert result.returncode == 0, printed[:5000]


def promql_test(tmp_path, inputs, checks, **how):
    run_tests(
        tmp_path, {"input_series": inputs, "promql_expr_test": checks}, annotations=False, **how
    )


def assert_alerts(tmp_path, stories, minutes, groups=GROUPS):
    """Each story is its spans, then exactly the alerts that it should ever raise."""
    inputs, checks = [], []
    for cluster, (spans, *alerts) in stories.items():
        spans = [*spans, (minutes, spans[-1][1])]
        inputs += timeline(*spans, cluster=cluster)
        raised = f"group by (alertname, cluster) ({ever_fired(minutes, cluster=cluster)})"
        checks.append(
            expect(raised, minutes, *({"alertname": a, "cluster": cluster} for a in alerts))
        )
    run_tests(
        tmp_path,
        {"input_series": inputs, "promql_expr_test": checks},
        annotations=False,
        groups=groups,
    )

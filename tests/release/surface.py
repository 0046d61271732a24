"""Everything that users can write against, as one line for each fact.

To pin a release, run `python -m tests.release.surface > tests/release/names.txt` at its commit.
"""

import json
import re

import yaml

from exporter.cli import command
from exporter.demo import Demo
from exporter.web import Routes
from tests.tables import TABLES
from tools.setup import ROOT

PATHS = [
    "/",
    "/metrics",
    "/healthz",
    "/readyz",
    "/api/v1/objects",
    "/runbooks",
]


def commands(group=command, prefix=""):
    for name, each in group.commands.items():
        yield prefix + name, each
        if hasattr(each, "commands"):
            yield from commands(each, f"{prefix}{name} ")


def flags():
    for name, subcommand in commands():
        for parameter in subcommand.params:
            if parameter.param_type_name == "option":
                yield from (f"flag {name} {spelling}" for spelling in parameter.opts)
                yield f"variable {name} {parameter.envvar}"
                for choice in getattr(parameter.type, "choices", ()):
                    yield f"choice {name} {parameter.opts[-1]}={choice}"


def routes_and_json_fields():
    demo = Demo()
    routes = Routes(demo.store, demo.health)
    yield from (f"route {path}" for path in PATHS if routes.answer(path, "").status == 200)
    answer = json.loads(demo.store.answer().as_json())
    yield from (f"json {field}" for field in answer)
    yield from (f"json objects[].{field}" for field in answer["objects"][0])


def metric_families():
    """The page is generated from the declarations, and another test keeps it current."""
    page = (ROOT / "docs/metrics.md").read_text()
    for name, labels in re.findall(r"^\| `(convergence_\w+)` \|([^|]*)\|", page, re.MULTILINE):
        names = ",".join(sorted(re.findall(r"\w+", labels)))
        yield f"metric {name}{{{names}}}"


def reasons():
    """tests/systems/test_tables.py shows that each row gives the reason that it states."""
    for system, cases in TABLES.items():
        yield from (f"reason {system} {c.reason}" for c in cases)


def rules_and_dashboards():
    for file in ROOT.glob("alerts/*.rules.yaml"):
        for group in yaml.safe_load(file.read_text())["groups"]:
            for rule in group["rules"]:
                yield f"alert {rule['alert']}" if "alert" in rule else f"record {rule['record']}"
    for file in ROOT.glob("dashboards/*.json"):
        yield f"dashboard {json.loads(file.read_text())['uid']}"


def chart_values(values=None, prefix=""):
    if values is None:
        values = yaml.safe_load((ROOT / "charts/convergence-exporter/values.yaml").read_text())
    for key, value in values.items():
        yield f"value {prefix}{key}"
        if isinstance(value, dict):
            yield from chart_values(value, f"{prefix}{key}.")


def surface():
    parts = (flags, routes_and_json_fields, metric_families, reasons, rules_and_dashboards)
    return {fact for part in (*parts, chart_values) for fact in part()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")

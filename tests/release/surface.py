"""Everything that users can write against, as one line for each fact.

To pin a release, run `python -m tests.release.surface > tests/release/VERSION.txt` at its commit.
"""

import ast
import enum
import importlib
import inspect
import json
import pkgutil
import re
import textwrap

import yaml

import exporter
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
    "/page.css",
    "/page.js",
    "/icon.svg",
]


def flags():
    for name, subcommand in command.commands.items():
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


def exports():
    for found in pkgutil.walk_packages(exporter.__path__, "exporter."):
        package = importlib.import_module(found.name) if found.ispkg else None
        for name in getattr(package, "__all__", ()):
            path, value = f"{found.name}.{name}", getattr(package, name)
            yield f"export {path}"
            if inspect.isfunction(value) or inspect.isclass(value):
                yield from _arguments(path, value)
            if inspect.isclass(value):
                yield from _members(path, value)


def _arguments(path, function):
    if isinstance(function, enum.EnumType):  # Its signature is Python's own, and varies.
        return
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # an exception class has no signature
        return
    for place, each in enumerate(parameters):
        if each.kind is each.KEYWORD_ONLY:
            yield f"argument {path}({each.name}=)"
        elif each.name != "self":
            yield f"argument {path}({place}: {each.name})"
    # A new required argument breaks every caller, so the whole list is one fact.
    required = [each.name for each in parameters if each.default is each.empty]
    yield f"required {path}({', '.join(required)})"


def _members(path, exported):
    for base in exported.__mro__:
        if not base.__module__.startswith("exporter."):
            continue
        assigned = [
            node.attr
            for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base))))
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"
            if isinstance(node.ctx, ast.Store)
        ]
        for name in (*vars(base), *inspect.get_annotations(base), *assigned):
            if not name.startswith("_"):
                yield f"member {path}.{name}"
                if inspect.isfunction(vars(base).get(name)):
                    yield from _arguments(f"{path}.{name}", vars(base)[name])


def surface():
    parts = (flags, routes_and_json_fields, metric_families, reasons, rules_and_dashboards)
    return {fact for part in (*parts, chart_values, exports) for fact in part()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")

"""No Grafana runs here, so these check all that can be checked without one."""

import itertools
import json
import re
import subprocess
import time

import promql_parser
import pytest

from tests.alerts.promtool import PODS_DOWN, run_tests, served, timeline
from tests.tables import seldon
from tools.generate.dashboards.frame import headline
from tools.rig.exporter import Exporter
from tools.rig.monitoring import Prometheus, job
from tools.rig.process import eventually
from tools.setup import ROOT
from tools.setup.programs import NODE_MODULES, program

DASHBOARDS = {f.stem: json.loads(f.read_text()) for f in sorted(ROOT.glob("dashboards/*.json"))}
PANELS = {f"{name}/{p['title']}": p for name, each in DASHBOARDS.items() for p in each["panels"]}
EVERYTHING = {"cluster": ".*", "job": ".+", "instance": ".+", "namespace": ".*"}
SCHEMA_NAMES = {
    "stat": "stat/panelcfg/x/Stat",
    "table": "table/panelcfg/x/Table",
    "bargauge": "bargauge/panelcfg/x/BarGauge",
    "timeseries": "timeseries/panelcfg/x/TimeSeries",
    "state-timeline": "statetimeline/panelcfg/x/StateTimeline",
}
STATE_COLOURS = {
    "failed": "red",
    "degraded": "orange",
    "unknown": "purple",
    "progressing": "blue",
    "converged": "green",
}


def filled(expression, **chosen):
    return re.sub(r"\$(\w+)", lambda found: (EVERYTHING | chosen)[found[1]], expression)


def test_uids_are_fixed():
    names = ["gatekeeper", "kanister", "kudo", "mco", "overview", "seldon"]
    assert {f"convergence-{name}" for name in names} <= {d["uid"] for d in DASHBOARDS.values()}


@pytest.mark.parametrize("name", DASHBOARDS)
def test_dashboard_linters_rules_and_no_overlap(name):
    dashboard = DASHBOARDS[name]
    variables = {each["name"]: each for each in dashboard["templating"]["list"]}
    assert dashboard["editable"] is False
    assert len(dashboard["uid"]) <= 40
    source = variables.pop("datasource")
    assert (source["type"], source["query"]) == ("datasource", "prometheus")
    assert {name: each["allValue"] for name, each in variables.items()} == EVERYTHING
    for each in variables.values():
        assert (each["type"], each["refresh"], each["multi"]) == ("query", 2, True)
        assert each["datasource"]["uid"] == "${datasource}"
    places = [panel["gridPos"] for panel in dashboard["panels"]]
    cells = [
        cell
        for at in places
        for cell in itertools.product(
            range(at["x"], at["x"] + at["w"]), range(at["y"], at["y"] + at["h"])
        )
    ]
    assert len(cells) == len(set(cells))
    assert max(x for x, _ in cells) < 24
    assert dashboard["panels"][0]["title"] == "Data"


@pytest.mark.parametrize("name", PANELS)
def test_dashboard_linters_rules_for_a_panel(name):
    panel, selectors = PANELS[name], []
    assert panel["description"]
    assert panel["fieldConfig"]["defaults"]["unit"] in ("none", "s", "percentunit")
    assert panel["targets"]
    for target in panel["targets"]:
        assert target["datasource"]["uid"] == panel["datasource"]["uid"] == "${datasource}"
        assert not re.search(r"_total\b|rate\(", target["expr"])  # so the counter rules cannot fail
        promql_parser.walk(promql_parser.parse(target["expr"]), selectors.append)
    selectors = [getattr(node, "vector_selector", node) for node in selectors]
    matchers = [node.matchers.matchers for node in selectors if hasattr(node, "matchers")]
    assert matchers
    for each in matchers:
        assert {(m.name, m.value) for m in each} >= {
            (v, f"${v}") for v in ("cluster", "job", "instance")
        }


def test_each_state_has_one_colour():
    found = re.findall(r'"text": "(\w+)", "color": "(\w+)"', json.dumps(DASHBOARDS))
    found += re.findall(
        r'"options": "(\w+)"}[^{]*{[^{]*{[^}]*"fixedColor": "(\w+)"', json.dumps(DASHBOARDS)
    )
    assert {pair for pair in found if pair[0] in STATE_COLOURS} == set(STATE_COLOURS.items())


def type_errors(folder, panels, dashboards=()):
    """Loose keeps a type's keys and values, but lets fields out and spells enums as JSON does."""
    schema = NODE_MODULES / "@grafana/schema/dist/types"
    lines = [
        "type Loose<T> = T extends string ? `${T}` : T extends Array<infer E> ? Loose<E>[]"
        " : T extends object ? { [K in keyof T]?: Loose<T[K]> } : T;",
        f'import type {{ Dashboard, TableFieldOptions, Panel }} from "{schema}/index";',
    ]
    for place, panel in enumerate(panels):
        module = (
            f'import("{schema}/raw/composable/{SCHEMA_NAMES[panel["type"]]}PanelCfg_types.gen")'
        )
        lines.append(
            f"const options{place}: Loose<{module}.Options> = {json.dumps(panel['options'])};"
        )
        lines.append(f"const panel{place}: Loose<Panel> = {json.dumps(panel)};")
        if custom := panel["fieldConfig"]["defaults"].get("custom"):
            shape = "TableFieldOptions" if panel["type"] == "table" else f"{module}.FieldConfig"
            lines.append(f"const custom{place}: Loose<{shape}> = {json.dumps(custom)};")
    for place, dashboard in enumerate(dashboards):
        lines.append(
            f"const board{place}: Loose<Dashboard> = {json.dumps(dashboard | {'panels': []})};"
        )
    (folder / "check.ts").write_text("\n".join(lines))
    flags = "--noEmit --strict --skipLibCheck --module preserve --lib es2022"
    compiler = [program("node"), NODE_MODULES / "typescript/bin/tsc", *flags.split(), "check.ts"]
    return subprocess.run(compiler, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.programs
def test_options_fit_grafanas_own_types(tmp_path):
    assert type_errors(tmp_path, PANELS.values(), DASHBOARDS.values()) == ""
    one_of_each = {panel["type"]: panel for panel in PANELS.values()}.values()
    misspelt = [panel | {"options": {"nonsense": 1}} for panel in one_of_each]
    misspelt.append(PANELS["overview/Data"] | {"options": {"colorMode": "backdrop"}})
    assert type_errors(tmp_path, misspelt).count("error TS") == len(SCHEMA_NAMES) + 1


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    """Cluster `single` has one exporter. Cluster `double` has the same one twice."""
    folder = tmp_path_factory.mktemp("dashboards")
    with Exporter(folder, "demo") as demo:
        jobs = [
            job(demo.address, name=name, labels={"cluster": cluster, "instance": name})
            for name, cluster in (("a", "single"), ("b", "double"), ("c", "double"))
        ]
        with Prometheus(folder, jobs) as running:
            eventually(lambda: len(running.query("convergence_discovery_up")) == 3)
            yield running


@pytest.mark.parametrize("name", PANELS)
@pytest.mark.programs
def test_every_query_returns_rows_and_two_replicas_count_once(prometheus, name):
    def rows(expression, cluster, at):
        found = prometheus.api("v1/query", query=filled(expression, cluster=cluster), time=at)
        text = json.dumps(found["data"]["result"]).replace(cluster, "")
        return sorted(map(json.dumps, json.loads(text)))

    for target in PANELS[name]["targets"]:

        def agree(expression=target["expr"]):
            at = time.time()
            return rows(expression, "single", at) == rows(expression, "double", at) != []

        assert eventually(agree, seconds=60)


@pytest.mark.programs
def test_every_variable_has_values(prometheus):
    for variable in DASHBOARDS["overview"]["templating"]["list"][1:]:
        source, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        assert prometheus.api(f"v1/label/{label}/values", **{"match[]": filled(source)})["data"]


@pytest.mark.programs
def test_the_headline_tells_staleness_and_since_when(tmp_path):
    (_, (data, failed, *_)), (_, (problems,)) = headline()
    well, half = served([seldon.WELL]), served([seldon.HALF])
    east = (
        (10, half),
        (10, well),
        (20, half),
        (2, {}),
        (20, half),
        (5, served([], PODS_DOWN)),
        (9, {}),
    )
    inputs = timeline(*east, cluster="east") + timeline((80, well), cluster="west")

    def gives(panel, minute, *values):
        samples = [{"labels": "{}", "value": value} for value in values]
        expression = f"sum({filled(panel['targets'][0]['expr'])})"
        return {"expr": expression, "eval_time": f"{minute}m", "exp_samples": samples}

    checks = [gives(data, 15, 1), gives(data, 64, 0), gives(data, 70, -1)]
    checks += [gives(failed, 15, 0), gives(failed, 64), gives(failed, 70)]
    checks += [gives(problems, 15), gives(problems, 20, 0), gives(problems, 60, 40 * 60)]
    run_tests(tmp_path, {"input_series": inputs, "promql_expr_test": checks}, annotations=False)

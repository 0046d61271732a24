"""What can be checked of the dashboards' JSON without any data."""

import itertools
import json
import re
import subprocess

import promql_parser
import pytest

from tests.dashboards.grafana import DASHBOARDS, PANELS
from tools.rig.panels import filled, panels_of
from tools.setup.programs import NODE_MODULES, program

SCHEMA_NAMES = {
    "stat": "stat/panelcfg/x/Stat",
    "table": "table/panelcfg/x/Table",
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
    used = set(re.findall(r"\$\{?([a-z][a-z_]*)", json.dumps(dashboard["panels"])))
    assert used - {"datasource"} <= variables.keys()
    for each in (each for each in variables.values() if each["type"] == "query"):
        assert each["refresh"] == 2
        assert each["multi"] or name == "object"
        assert not each["multi"] or each["allValue"] == filled(f"${each['name']}")
        assert each["datasource"]["uid"] == "${datasource}"
    assert "textbox" not in {each["type"] for each in variables.values()}
    headings = [panel for panel in dashboard["panels"] if panel["type"] == "row"]
    places = [panel["gridPos"] for panel in (*headings, *panels_of(dashboard))]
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
    unit = panel["fieldConfig"]["defaults"]["unit"].partition(":")[0]
    assert unit in ("none", "s", "percentunit", "reqps", "time")
    assert panel["targets"]
    for target in panel["targets"]:
        assert target["datasource"]["uid"] == panel["datasource"]["uid"] == "${datasource}"
        assert not re.search(r"\[\w+:\w*]", target["expr"]), "a subquery costs too much"
        expression = filled(target["expr"], cluster="chosen", system="s", kind="K", name="n")
        promql_parser.parse(expression)
        selectors += re.findall(
            r"(?:convergence[_:][\w:]+|ALERTS)(?:\{[^}]*\})?(?![\w(.\"])|\{[^}]*\}", expression
        )
    assert selectors
    assert [each for each in selectors if 'cluster=~"chosen' not in each] == []


def test_no_empty_panel_says_that_all_is_well_without_asking_whether_the_data_is_current():
    texts = {panel["fieldConfig"]["defaults"].get("noValue", "") for panel in PANELS.values()}
    claims = [text for text in texts if re.search(r"\bevery|\bgone|there is no", text, re.I)]
    assert claims
    assert [text for text in claims if "if data is current" not in text.lower()] == []


def test_a_healthy_kudo_dashboard_is_short_and_graphs_give_the_least_mean_and_most():
    in_sight = {panel["type"] for panel in DASHBOARDS["kudo"]["panels"]}
    assert "state-timeline" not in in_sight
    graphs = [panel for panel in PANELS.values() if panel["type"] == "timeseries"]
    assert {tuple(each["options"]["legend"]["calcs"][:3]) for each in graphs} == {
        ("min", "mean", "max")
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
        # An annotation has fields of the Prometheus data source, which these types do not know.
        frame = dashboard | {"panels": [], "annotations": {}}
        lines.append(f"const board{place}: Loose<Dashboard> = {json.dumps(frame)};")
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

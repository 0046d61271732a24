"""The docs, rules and dashboards agree with the code."""

import ast
import json
import re

import pytest

from exporter.demo.story import scene
from exporter.model import State, limits
from exporter.model.families import COMMON_FAMILIES
from exporter.systems import SYSTEMS
from exporter.web import own_metrics
from tests.alerts.promtool import ALERTS, RULE_FILES, RULES
from tests.cli.in_process import invoke
from tests.release.surface import commands
from tests.tables import TABLES
from tools.generate import generated
from tools.setup import ROOT

DOCS = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def test_generated_files_are_current():
    assert [path for path, text in generated().items() if path.read_text() != text] == []


def test_every_metric_name_exists():
    families = [*COMMON_FAMILIES, *own_metrics.FAMILIES]
    families += [family for system in SYSTEMS.values() for family in system.families]
    declared = {family.name for family in families} | {r["record"] for r in RULES if "record" in r}
    files = [*DOCS, *RULE_FILES, *ROOT.glob("dashboards/*"), *ROOT.glob("charts/*/values.yaml")]
    used = {
        name for file in files for name in re.findall(r"convergence[_:][\w:]*\w", file.read_text())
    }
    assert used == declared


def anchors_of(path):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.+)", path.read_text().lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("file", DOCS, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    broken = []
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", file.read_text()):
        path = file.parent / target if target else file
        if not path.exists() or (anchor and anchor not in anchors_of(path)):
            broken.append(f"{target}#{anchor}")
    assert broken == []


def test_every_alert_has_a_runbook_entry_and_a_reason_for_its_delay():
    entries = dict(re.findall(r"### (\w+)\n(.*?)(?=\n##|\Z)", doc("runbooks"), re.DOTALL))
    assert entries.keys() == {rule["alert"] for rule in ALERTS}
    for text in entries.values():
        assert re.findall(r"\*\*(\w+)\.\*\*", text) == ["Meaning", "Impact", "Look", "Fix"]
    rules = "".join(file.read_text() for file in RULE_FILES)
    assert len(re.findall(r"# .+\n +for: ", rules)) == len(ALERTS)


@pytest.mark.parametrize("system", TABLES)
def test_the_docs_the_cases_and_the_source_have_the_same_rows(system):
    rows = re.findall(rf"\| ({'|'.join(State)}) \| (`.*`) \|", doc(f"systems/{system}"))
    documented = {(state, word) for state, words in rows for word in re.findall(r"\w+", words)}
    assert documented == {(case.state, case.reason) for case in TABLES[system]}
    written = {
        (node.func.id, node.args[0].value)
        for file in (
            *ROOT.glob(f"exporter/systems/{system}/*.py"),
            *ROOT.glob(f"exporter/systems/custom/{system}/*.py"),
            *[ROOT / "exporter/kube/workloads.py"] * (system == "controllers"),
        )
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in tuple(State)
        and isinstance(node.args[0], ast.Constant)
    }
    assert set() < written - {("unknown", "InternalError")} <= documented


def test_every_flag_is_documented():
    everything = "".join(file.read_text() for file in DOCS)
    flags = {name for _, each in commands() for p in each.params for name in p.opts}
    assert [name for name in flags if name.startswith("--") and f"`{name}`" not in everything] == []


def test_each_limit_is_documented_in_a_row_of_its_own():
    rows = re.findall(r"^\| [^|]+ \| ([^|]+) \| `(\w+)` \|", doc("limits"), re.MULTILINE)
    documented = {
        name: int(re.match(r"[\d,]+", text)[0].replace(",", ""))
        * (limits.MIB if "MiB" in text else 1)
        for text, name in rows
    }
    assert documented == {k: v for k, v in vars(limits).items() if k.isupper() and k != "MIB"}


def test_the_readme_shows_what_check_prints(tmp_path):
    typed, *printed = re.search(r"```console\n(.*?)```", doc("../README"), re.DOTALL)[
        1
    ].splitlines()
    (tmp_path / "demo.json").write_text(json.dumps(scene(0, 0)))
    result = invoke(*typed.split()[2:], "-f", tmp_path / "demo.json", env={"COLUMNS": "80"})
    assert result.stdout.splitlines() == printed

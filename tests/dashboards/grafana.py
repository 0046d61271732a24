"""The dashboards, and their tables as Grafana's own code shows them."""

import json
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from tools.rig.panels import filled, panels_of
from tools.setup import ROOT
from tools.setup.programs import NODE_MODULES, program

DASHBOARDS = {f.stem: json.loads(f.read_text()) for f in sorted(ROOT.glob("dashboards/*.json"))}
PANELS = {f"{name}/{p['title']}": p for name, each in DASHBOARDS.items() for p in panels_of(each)}
TABLES = {name: panel for name, panel in PANELS.items() if panel["type"] == "table"}
# The dark theme's values for the colours that the dashboards name.
_COLOURS = {
    "#f2495c": "red",
    "#ff9830": "orange",
    "#b877d9": "purple",
    "#5794f2": "blue",
    "#73bf69": "green",
    "#808080": "gray",
}


@dataclass
class Table:
    fields: list[dict]

    @property
    def columns(self):
        return [field for field in self.fields if not field["hidden"]]

    @property
    def headings(self):
        return [column["heading"] for column in self.columns]

    def rows(self, *headings):
        """Each cell is its text, followed by its colour in brackets if it is painted."""
        chosen = [self.column(each) for each in headings] or self.columns
        return list(zip(*(map(_spelled, column["cells"]) for column in chosen), strict=True))

    def column(self, heading):
        return next(field for field in self.fields if field["heading"] == heading)

    def opens(self, heading, row):
        """The dashboard that the cell leads to, and the variables that it sets."""
        url = self.link(heading, row)
        return re.match(r"/d/convergence-(\w+)\?", url)[1], dict(
            re.findall(r"var-(\w+)=([^&]*)", url)
        )

    def link(self, heading, row, **chosen):
        """Where that cell leads. Grafana puts a cell's text for a field, and not its value."""
        column = self.column(heading)
        url = re.sub(r"\$\{__value\.raw(:raw)?}", str(column["values"][row]), column["links"][0])
        url = re.sub(
            r"\$\{__data\.fields\.(\w+)}", lambda f: self.column(f[1])["cells"][row]["text"], url
        )
        return re.sub(r"\$\{(\w+):raw}", lambda found: chosen[found[1]], url)


def _spelled(cell):
    colour = _COLOURS.get((cell["colour"] or "").lower())
    return f"{cell['text']} [{colour}]" if colour else cell["text"]


def shown(prometheus, names=TABLES, **chosen):
    at = time.time()

    def result(target):
        query = filled(target["expr"], **chosen)
        return prometheus.api("v1/query", query=query, time=at)["data"]["result"]

    given = [
        {"panel": TABLES[name], "results": list(map(result, TABLES[name]["targets"]))}
        for name in names
    ]
    printed = subprocess.check_output(
        [program("node"), Path(__file__).with_name("tables.cjs")],
        input=json.dumps(given).encode(),
        env={"NODE_PATH": str(NODE_MODULES)},
    )
    tables = dict(zip(names, json.loads(printed), strict=True))
    # With several frames, Grafana shows one and puts the others behind a menu.
    assert not [name for name, frames in tables.items() if len(frames) > 1]
    return {name: Table(frames[0] if frames else []) for name, frames in tables.items()}

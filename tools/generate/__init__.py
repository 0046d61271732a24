"""The committed files that are made from code. `make generate` writes them; a test compares."""

import json
from pathlib import Path

from tools.generate.alerts import rule_files
from tools.generate.catalog import catalog_page, chart_catalog_resources
from tools.generate.dashboards import DASHBOARDS
from tools.generate.reference import chart_related_resources, chart_resources, metrics_page
from tools.generate.runbooks import runbooks_html
from tools.generate.values_schema import values_schema
from tools.setup import ROOT

_CHART = "charts/convergence-exporter"


def generated() -> dict[Path, str]:
    files = {f"dashboards/{n}.json": json.dumps(d, indent=2) + "\n" for n, d in DASHBOARDS.items()}
    files |= {f"alerts/{name}": text for name, text in rule_files()}
    # The chart holds copies, since Flux drops symbolic links.
    files |= {f"{_CHART}/{name}": text for name, text in files.items()}
    files[f"{_CHART}/values.schema.json"] = json.dumps(values_schema(), indent=2) + "\n"
    files["docs/metrics.md"] = metrics_page()
    files["exporter/web/assets/runbooks.generated.html"] = runbooks_html()
    files[f"{_CHART}/resources.yaml"] = chart_resources()
    files[f"{_CHART}/related-resources.yaml"] = chart_related_resources()
    files[f"{_CHART}/catalog-resources.yaml"] = chart_catalog_resources()
    files["docs/systems/catalog.md"] = catalog_page()
    return {ROOT / name: text for name, text in files.items()}

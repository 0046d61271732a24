"""What panels say as time passes, checked with promtool."""

from dataclasses import replace

import pytest

from tests.alerts.promtool import HEALTHY, PODS_DOWN, run_tests, served, timeline
from tests.dashboards.grafana import PANELS
from tests.tables import seldon
from tools.rig.panels import filled

pytestmark = pytest.mark.programs


def gives(name, minute, *values, **chosen):
    expression = f"sum({filled(PANELS[name]['targets'][0]['expr'], **chosen)})"
    samples = [{"labels": "{}", "value": value} for value in values]
    return {"expr": expression, "eval_time": f"{minute}m", "exp_samples": samples}


def check(folder, inputs, *checks):
    run_tests(folder, {"input_series": inputs, "promql_expr_test": checks}, annotations=False)


def test_the_headline_tells_staleness_for_each_cluster_and_since_when(tmp_path):
    well, half = served([seldon.WELL]), served([seldon.HALF])
    east = [(10, half), (10, well), (20, half), (2, {}), (20, half)]
    east += [(5, served([], PODS_DOWN)), (9, {})]
    inputs = timeline(*east, cluster="east") + timeline((80, well), cluster="west")
    current, watch_down, no_exporter = 1, 0, -1
    check(
        tmp_path,
        inputs,
        gives("overview/Data", 15, current, cluster="east"),
        gives("overview/Data", 64, watch_down, cluster="east"),
        gives("overview/Data", 70, no_exporter, cluster="east"),
        gives("overview/Data", 70, current, cluster="west"),
        gives("overview/Failed", 15, 0),
        gives("overview/Failed", 64),
        gives("overview/Failed", 70),
        gives("overview/Not in effect", 15),
        gives("overview/Not in effect", 20, 0),
        gives("overview/Not in effect", 60, 40 * 60),
    )


def test_a_system_that_is_absent_does_not_read_as_current(tmp_path):
    health = replace(HEALTHY, installed={"kudo": False, "seldon": True})
    inputs = timeline((3, served([seldon.WELL], health)))
    not_installed, current = 2, 1
    check(tmp_path, inputs, gives("kudo/Data", 2, not_installed), gives("seldon/Data", 2, current))


def test_the_fail_open_rate_counts_gatekeepers_hooks_alone(tmp_path):
    counter = "apiserver_admission_webhook_fail_open_count"
    inputs = [
        {"series": f'{counter}{{name="{hook}"}}', "values": "0+120x10"}
        for hook in ("validation.gatekeeper.sh", "validate.kyverno.svc")
    ]
    check(tmp_path, inputs, gives("gatekeeper/Admitted unchecked", 10, 2))

"""What panels say as time passes, checked with promtool."""

from dataclasses import replace

import pytest

from tests.alerts.promtool import (
    ALL_GROUPS,
    HEALTHY,
    PODS_DOWN,
    expect,
    run_tests,
    served,
    timeline,
)
from tests.dashboards.grafana import DASHBOARDS, PANELS
from tests.tables import seldon
from tools.rig.panels import filled

pytestmark = pytest.mark.programs


def gives(name, minute, *values, **chosen):
    expression = f"sum({filled(PANELS[name]['targets'][0]['expr'], **chosen)})"
    samples = [{"labels": "{}", "value": value} for value in values]
    return {"expr": expression, "eval_time": f"{minute}m", "exp_samples": samples}


def check(folder, inputs, *checks):
    run_tests(
        folder,
        {"input_series": inputs, "promql_expr_test": checks},
        annotations=False,
        groups=ALL_GROUPS,
    )


def says(about, minute, value, **chosen):
    query = filled(PANELS["overview/Data"]["targets"][0]["expr"], **chosen)
    samples = [{"labels": f'{{about="{about}"}}', "value": value}]
    return {"expr": f"sum by (about) ({query})", "eval_time": f"{minute}m", "exp_samples": samples}


def test_the_headline_tells_staleness_for_each_cluster_and_since_when(tmp_path):
    well, half = served([seldon.WELL]), served([seldon.HALF])
    east = [(10, half), (10, well), (20, half), (2, {}), (20, half)]
    east += [(5, served([], PODS_DOWN)), (9, {})]
    inputs = timeline(*east, cluster="east") + timeline((80, well), cluster="west")
    current, stale_since = 1, 62 * 60_000
    check(
        tmp_path,
        inputs,
        gives("overview/Data", 15, current, cluster="east"),
        says("east: a watch is down", 64, stale_since),
        says("east: no exporter", 70, stale_since),
        gives("overview/Not in effect, over time", 60, 1),
        gives("overview/Not in effect, over time", 70),
        gives("overview/Data", 70, current, cluster="west"),
        gives("overview/Failed", 15, 0),
        gives("overview/Failed", 64),
        gives("overview/Failed", 70),
        gives("overview/Not in effect", 15),
        gives("overview/Not in effect", 20, 0),
        gives("overview/Not in effect", 60, 40 * 60),
    )


def test_a_lone_cluster_has_no_name_and_many_stale_ones_are_counted(tmp_path):
    story = (5, served([seldon.WELL])), (5, {})
    since = 5 * 60_000
    check(tmp_path, timeline(*story), says("no exporter", 8, since))
    many = [each for name in "abc" for each in timeline(*story, cluster=name)]
    down = timeline((5, story[0][1]), (5, served([], PODS_DOWN)), cluster="d")
    check(tmp_path, many[: len(many) // 3] + down, says("a +1: no exporter", 8, since))


def test_lapses_are_totalled_by_reason_with_the_unseen_time_apart(tmp_path):
    """Of 200 minutes, 96 and 20 are lapses, and 40 are unseen. Two replicas count once."""
    well, half = served([seldon.WELL]), served([seldon.HALF])
    story = (11, well), (96, half), (14, well), (40, {}), (20, half), (21, well)
    inputs = timeline(*story) + timeline(*story, instance="b")
    chosen = {"__range": "199m59s", "__range_s": "12000"}

    def column(place, value):
        query = filled(PANELS["seldon/Lapses"]["targets"][place]["expr"], **chosen)
        samples = [{"labels": f'{{name="{seldon.HALF["metadata"]["name"]}"}}', "value": value}]
        return {"expr": f"sum by (name) ({query})", "eval_time": "200m", "exp_samples": samples}

    total, share, unseen = column(0, 116 * 60), column(1, 44 / 160), column(2, 40 * 60)
    check(tmp_path, inputs, total, share, unseen, gives("seldon/Unseen", 200, 40 * 60, **chosen))
    check(tmp_path, [], gives("seldon/Unseen", 200, 12000, **chosen))


def test_an_annotation_marks_the_alerts_of_its_own_system_alone(tmp_path):
    alerts = {"KudoPlanFailed": "", "SeldonEnvoyDown": "", "ConvergenceControllerDown": "kudo"}
    labels = 'alertstate="firing",severity="critical"'
    inputs = [
        {"series": f'ALERTS{{{labels},alertname="{name}",system="{system}"}}', "values": "1x3"}
        for name, system in alerts.items()
    ]

    def marked(dashboard, *names):
        query = filled(DASHBOARDS[dashboard]["annotations"]["list"][-1]["expr"])
        return expect(query, 1, *({"alertname": name} for name in names))

    kudo = marked("kudo", "KudoPlanFailed", "ConvergenceControllerDown")
    check(tmp_path, inputs, kudo, marked("seldon", "SeldonEnvoyDown"), marked("gatekeeper"))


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

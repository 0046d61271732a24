"""Each table on a real Prometheus with the fleet, through Grafana's own transformations."""

import re
import time

import pytest

from exporter.demo import objects as make
from exporter.model.health import Health
from tests.alerts.promtool import changed_rules
from tests.dashboards.grafana import DASHBOARDS, PANELS, TABLES, shown
from tests.dashboards.two_clusters import EAST, WEST, exporting, two_clusters
from tests.support import EVERYONE, gatekeeper_fleet
from tools.rig.monitoring import Prometheus, job
from tools.rig.panels import filled
from tools.rig.process import eventually

pytestmark = pytest.mark.programs

FATAL = {"cluster": EAST, "kind": "Instance", "namespace": "streaming", "name": "kafka-7"}
OF_THE_FLEET = [name for name in TABLES if not name.startswith("object/")]
DEGRADED_NODE = "ip-10-0-134-27.eu-west-1.compute.internal"
# At 1600 by 900 pixels, under Grafana's own bars.
SCREEN_WIDTH, SCREEN_GRID_ROWS = 1550, 20
# Grafana's font averages this many pixels a character, and a cell has this much padding.
CHARACTER, PADDING = 7.3, 12


@pytest.fixture(scope="module")
def tables(prometheus):
    fleet = shown(prometheus, OF_THE_FLEET, status_page="https://status.example")
    return fleet | shown(prometheus, ["object/Detail"], **FATAL)


def rows_in_view(name):
    return (TABLES[name]["gridPos"]["h"] * 38 - 80) // 36


HEADINGS = {
    "Not in effect": "state,name,kind,namespace,reason,for,cluster,system,runbook,page",
    "Controllers": "state,name,available,reason,cluster",
    "Hooks": "reachable,hook,on failure,CA expires in,name,kind,cluster",
    "Bindings": "state,name,policy,action,reason,kind,cluster",
    "Components": "state,name,available,reason,cluster",
    "Firing alerts": "severity,alert,firing,cluster",
    "What cannot be read": "fault,cluster,exporter,system,resource,cause",
    "Problems": "reason,subject,namespace,cluster,system",
    "Path of a request": "cluster,reachable,covered,loaded,matches,data,binding",
    "Webhooks": "role,reachable,registered,Ready,CA expires in,cluster",
    "Violations": "violations,action,name,kind,cluster",
    "Members that hold one back": "available,member,of,namespace,cluster",
    "Models": "state,name,available,desired,total,namespace,cluster",
    "Steps under way or failing": "status,step,name,namespace,cluster",
    "Targets": "status,object,in,action,last success,usual interval,blueprint,namespace,cluster",
    "Runs": "state,name,phase,phases complete,percentCompleted,namespace,cluster",
    "Pools": "name,degraded,updated,of,ready,unavailable,paused,cluster",
    "Nodes": "state,name,doing,pool,config,cluster",
    "Kinds": "kind,failed,degraded,unknown,progressing,converged,cluster",
    "Detail": "metric,about,value",
}
MATRICES = ("overview/Clusters", "gatekeeper/Policies by replica")


# The fleet's one problem is Kanister's.
EMPTY = {name for name in TABLES if re.fullmatch("(?!overview|kanister).*/Problems", name)}


def test_a_problem_shows_on_no_other_systems_dashboard(tables):
    assert [tables[name].rows() for name in EMPTY] == [[]] * 6


@pytest.mark.parametrize("name", sorted(TABLES.keys() - EMPTY))
def test_a_table_has_its_headings_fits_its_panel_and_cuts_no_name(tables, name):
    table, panel = tables[name], TABLES[name]
    assert name in MATRICES or ",".join(table.headings) == HEADINGS[panel["title"]]
    assert table.rows()
    room = SCREEN_WIDTH * panel["gridPos"]["w"] / 24 - 18
    growing = [column for column in table.columns if column["grows"]]
    share = (room - sum(c["width"] for c in table.columns if not c["grows"])) / len(growing)
    assert share >= max(column["width"] for column in growing)
    for column in table.columns:
        texts = [re.sub(" +", " ", cell["text"]) for cell in column["cells"]]
        longest = max([column["heading"], *texts], key=len)
        assert len(longest) * CHARACTER + PADDING <= (share if column["grows"] else column["width"])


@pytest.mark.parametrize(
    ("dashboard", "state", "names"),
    [
        ("gatekeeper", "failed [red]", ["team-58-baseline"]),
        ("seldon", "failed [red]", ["ranker-transformer-70"]),
        ("kudo", "failed [red]", ["kafka-7"]),
        ("kanister", "failed [red]", ["backup-postgres-shard-20-x7k2p"]),
        ("custom", "degraded [orange]", ["storefront"]),
        ("mco", "degraded [orange]", [DEGRADED_NODE, "worker"]),
        (
            "overview",
            "failed [red]",
            [
                "backup-postgres-shard-20-x7k2p",
                "kafka-7",
                "ranker-transformer-70",
                "team-58-baseline",
            ],
        ),
    ],
)
def test_the_worst_problems_are_on_the_first_screen(tables, dashboard, state, names):
    name = f"{dashboard}/Not in effect"
    place = TABLES[name]["gridPos"]
    assert place["y"] + place["h"] <= SCREEN_GRID_ROWS
    assert len(names) <= rows_in_view(name)
    first = tables[name].rows("state", "name", "cluster")[: len(names)]
    assert sorted(first) == [(state, each, EAST) for each in names]


FIRST_ROWS = {
    "overview/What cannot be read": (
        (),
        [("watch down [red]", WEST, "10.8.1.2:10074", "kudo", "instances", "forbidden")],
    ),
    "overview/Clusters": (
        ("cluster", "kanister", "kudo", "mco"),
        [
            (EAST, "PROBLEM [red]", "failed [red]", "degraded [orange]"),
            (WEST, "converged [green]", "STALE [red]", "converged [green]"),
        ],
    ),
    "overview/Problems": (
        ("reason", "namespace", "cluster"),
        [("BackupOverdue [red]", "kanister", EAST)],
    ),
    "gatekeeper/Path of a request": (
        ("cluster", "reachable", "covered", "loaded"),
        [(EAST, "ok [green]", "1 [red]", "2 [red]"), (WEST, *["ok [green]"] * 3)],
    ),
    "gatekeeper/Webhooks": (("reachable", "Ready", "CA expires in"), [("yes [green]", "3", "-")]),
    "gatekeeper/Violations": (
        ("violations", "action"),
        [*[("59", "deny [green]")] * 2, *[("58", "deny [green]")] * 2, ("57", "warn [orange]")],
    ),
    "seldon/Models": (
        ("state", "name", "available", "desired"),
        [
            ("failed [red]", "ranker-transformer-70", "0", "2"),
            ("degraded [orange]", "ranker-transformer-57", "1", "2"),
            ("progressing [blue]", "ranker-transformer-12", "1", "4"),
        ],
    ),
    "seldon/Members that hold one back": (
        ("available", "member", "of"),
        [("50% [orange]", "ranker-transformer-57", "checkout")],
    ),
    "kudo/Steps under way or failing": (
        ("status", "step", "name"),
        [
            ("FATAL_ERROR [red]", "upgrade/rollout/connect", "kafka-7"),
            ("IN_PROGRESS [blue]", "upgrade/prepare/secrets", "kafka-2"),
        ],
    ),
    "kudo/Controllers": (("state", "name"), [("converged [green]", "kudo-controller-manager")]),
    "kanister/Targets": (
        ("status", "object", "last success"),
        [
            ("OVERDUE [red]", "postgres-shard-15", "1.3 weeks"),
            ("FAILED [red]", "postgres-shard-20", "2.0 hours"),
        ],
    ),
    "kanister/Runs": (
        ("state", "phase", "phases complete"),
        [("failed [red]", "upload", "50%"), ("progressing [blue]", "dump", "25%")],
    ),
    "custom/Kinds": (
        ("kind", "failed", "degraded", "cluster"),
        [("Certificate.cert-manager.io", "0", "1 [orange]", EAST)],
    ),
    "mco/Pools": (("degraded", "updated", "of", "cluster"), [("1 [orange]", "33", "40", EAST)]),
    "mco/Nodes": (
        ("state", "doing"),
        [("degraded [orange]", "-"), ("progressing [blue]", "draining"), ("waiting [gray]", "-")],
    ),
    "mco/Components": (
        ("name",),
        [
            (f"machine-config{end}",)
            for end in ("", "-controller", "-daemon", "-operator", "-server")
        ],
    ),
}


@pytest.mark.parametrize("name", FIRST_ROWS)
def test_a_tables_faults_come_first_in_colour(tables, name):
    headings, expected = FIRST_ROWS[name]
    assert tables[name].rows(*headings)[: len(expected)] == expected
    assert len(expected) <= rows_in_view(name)


def test_firing_alerts_come_worst_first(tables):
    rows = tables["overview/Firing alerts"].rows("severity", "alert", "cluster")
    assert rows[0][0] == "critical [red]"
    assert ("critical [red]", "ConvergenceWatchDown", WEST) in rows
    assert [row[0] for row in rows] == sorted(row[0] for row in rows)


def test_the_matrix_shows_the_worse_cluster_with_its_gaps_first(tables):
    matrix = tables["gatekeeper/Policies by replica"]
    assert len(matrix.headings) == 5
    rows = matrix.rows("policy", "7d9f8c6b54-4hq9z", "7d9f8c6b54-tl6vd")
    assert sorted((row[0].split()[0], row[0].split()[2], *row[1:]) for row in rows[:3]) == [
        ("team-17-baseline", "warn", "yes [green]", "NO [red]"),
        ("team-43-baseline", "deny", "yes [green]", "NO [red]"),
        ("team-58-baseline", "deny", "NO [red]", "NO [red]"),
    ]
    assert {cell for row in rows[3:] for cell in row[1:]} == {"yes [green]"}


def test_a_row_links_to_its_object_system_runbook_and_page(tables, prometheus):
    table = tables["kudo/Not in effect"]
    bases = {"runbooks": "https://docs.example", "status_page": "https://status.example"}
    assert table.link("runbook", 0, **bases) == "https://docs.example#kudoplanfailed"
    assert table.link("page", 0, **bases) == (
        "https://status.example/objects/kudo/Instance/kafka-7?namespace=streaming"
    )
    assert table.link("system", 0).startswith(f"/d/{DASHBOARDS['kudo']['uid']}?")
    assert table.link("name", 0).startswith(f"/d/{DASHBOARDS['object']['uid']}?")
    assert dict(re.findall(r"var-(\w+)=([^&]*)", table.link("name", 0))) == FATAL
    detail = [(row[0], row[1].split()) for row in tables["object/Detail"].rows()]
    assert ("kudo_step_status", ["upgrade", "connect", "FATAL_ERROR"]) in [
        (metric, words[:1] + words[2:]) for metric, words in detail
    ]
    without_address = shown(prometheus, ["kudo/Not in effect"])["kudo/Not in effect"]
    assert "page" not in without_address.headings


@pytest.mark.parametrize("name", [name for name in PANELS if name not in TABLES])
def test_every_other_panel_has_data_and_counts_two_exporters_once(prometheus, name):
    chosen = FATAL if name.startswith("object/") else {"cluster": EAST}
    for target in PANELS[name]["targets"]:
        if "apiserver_" in target["expr"]:
            continue  # tests/dashboards/test_queries.py gives it a series.
        at = time.time()
        both, one = (
            prometheus.api("v1/query", query=filled(target["expr"], instance=i, **chosen), time=at)
            for i in (".+", "10.0.3.7:10074")
        )
        assert sorted(map(str, both["data"]["result"])) == sorted(map(str, one["data"]["result"]))
        assert one["data"]["result"]


def test_every_variable_has_values(prometheus):
    found = {}
    for variable in DASHBOARDS["mco"]["templating"]["list"]:
        if variable["type"] == "query":
            query = filled(variable["query"])
            listed = re.fullmatch(r"label_values\((.*), (\w+)\)", query)
            query, label = listed.groups() if listed else (query[13:-1], variable["name"])
            found[variable["name"]] = {row["metric"].get(label) for row in prometheus.query(query)}
    assert (found["cluster"], found["pool"]) == ({EAST, WEST}, {"worker"})
    assert found["job"] == {"convergence-exporter"}
    assert {"streaming", "recommendations"} <= found["namespace"]


def test_on_openshift_a_row_has_its_objects_own_namespace(tmp_path):
    rules = changed_rules(lambda r: r | {"labels": r.get("labels", {}) | {"namespace": "watch"}})
    names = ["overview/Not in effect", "seldon/Models", "kanister/Targets"]
    with two_clusters(
        tmp_path, rules, honor_labels=False, labels={"namespace": "watch"}
    ) as running:
        eventually(lambda: running.query("convergence:unconverged:since"))
        problems, models, targets = shown(running, names).values()
        (chosen,) = shown(running, names[:1], namespace="streaming").values()
        node = FATAL | {"kind": "MachineConfigNode", "namespace": "-", "name": DEGRADED_NODE}
        details = [shown(running, ["object/Detail"], **each) for each in (FATAL, node)]
    namespaces = dict(problems.rows("name", "namespace"))
    assert (namespaces["kafka-7"], namespaces[DEGRADED_NODE]) == ("streaming", "-")
    assert ("not known",) not in problems.rows("for")
    assert set(models.rows("namespace")) == {("recommendations",)}
    assert set(targets.rows("namespace")) == {("kanister",)}
    assert sorted(chosen.rows("name")) == [("kafka-2",), ("kafka-7",)]
    assert all(("state",) in each["object/Detail"].rows("metric") for each in details)


def test_with_no_ready_webhook_nothing_is_green_and_no_cluster_label_is_needed(tmp_path):
    items = [i for i in gatekeeper_fleet() if not i["metadata"]["name"].startswith("webhook-")]
    items.append(make.constraint("NeedsLabel", "owner", EVERYONE[:1]))
    health = Health(installed={"gatekeeper": True, "kudo": False})
    names = ["gatekeeper/Policies by replica", "gatekeeper/Path of a request", "overview/Clusters"]
    with exporting(items, health) as address, Prometheus(tmp_path, [job(address)]) as running:
        eventually(lambda: running.query("convergence_discovery_up"))
        matrix, links, clusters = shown(running, names).values()
    assert set(matrix.rows("no Ready webhook")) == {("NO [red]",)}
    assert links.rows("cluster", "reachable") == [("-", "2 [red]")]
    assert clusters.rows("gatekeeper", "kudo") == [("failed [red]", "not installed")]

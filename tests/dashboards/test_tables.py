"""Each table on a real Prometheus with the fleet, through Grafana's own transformations."""

import re
import time

import pytest

from exporter.demo import objects as make
from exporter.model.health import Health
from tests.alerts.promtool import ALL_GROUPS, changed_rules
from tests.dashboards.grafana import DASHBOARDS, PANELS, TABLES, shown
from tests.dashboards.two_clusters import EAST, WEST, exporting, two_clusters
from tests.support import EVERYONE, edit, gatekeeper_fleet
from tests.tables import controllers
from tools.rig.monitoring import Prometheus, job
from tools.rig.panels import filled
from tools.rig.process import eventually

pytestmark = pytest.mark.programs

FATAL = {"cluster": EAST, "kind": "Instance", "namespace": "streaming", "name": "kafka-7"}
CHOSEN = FATAL | {"system": "kudo"}
OF_THE_FLEET = [name for name in TABLES if not name.startswith("object/")]
DEGRADED_NODE = "ip-10-0-134-27.eu-west-1.compute.internal"
# At 1600 by 900 pixels, beside Grafana's docked menu and under its bars.
SCREEN_WIDTH, SCREEN_GRID_ROWS = 1280, 20
# Grafana's font averages this many pixels a character, and a cell has this much padding.
CHARACTER, PADDING = 7.3, 12


@pytest.fixture(scope="module")
def tables(prometheus):
    fleet = shown(prometheus, OF_THE_FLEET, status_page="https://status.example")
    return fleet | shown(prometheus, ["object/Detail", "object/Lapses"], **CHOSEN)


def rows_in_view(name):
    return (TABLES[name]["gridPos"]["h"] * 38 - 80) // 36


HEADINGS = {
    "Not in effect": "state,name,kind,namespace,reason,for,cluster,page",
    "Lapses": "name,kind,namespace,reason,total,in effect,unseen,cluster",
    "Clusters": "cluster,gatekeeper,admission,seldon,kudo,kanister,mco,custom",
    "Replicas that lack a policy": "replica,name,kind,action,reason,cluster",
    "Declared configs": "state,name,on nodes,of,reason,kind,cluster",
    "Controllers": "state,name,available,reason,cluster",
    "Hooks": "reachable,hook,on failure,CA expires in,name,kind,cluster",
    "Bindings": "state,name,policy,action,reason,kind,cluster",
    "Components": "state,name,available,reason,cluster",
    "Firing alerts": "severity,alert,about,kind,namespace,cluster",
    "What cannot be read": "fault,cluster,exporter,system,resource,cause",
    "Problems": "reason,subject,namespace,cluster,system",
    "Path of a request": "cluster,reachable,covered,loaded,matches,data,binding",
    "Webhooks": "role,reachable,registered,Ready,CA expires in,cluster",
    "Violations": "violations,state,action,name,kind,cluster",
    "Members that hold one back": "available,member,of,kind,namespace,cluster",
    "Models": "state,name,available,desired,total,namespace,cluster",
    "Steps under way or failing": "status,step,name,namespace,cluster",
    "Targets": (
        "status,object,in,action,last success,usual interval,blueprint,namespace,cluster,page"
    ),
    "Runs": "state,name,phase,phases complete,percentCompleted,namespace,cluster",
    "Pools": "name,degraded,updated,of,ready,unavailable,paused,cluster",
    "Nodes": "state,name,doing,pool,config,cluster",
    "Kinds": "kind,failed,degraded,unknown,progressing,converged,cluster",
    "Detail": "metric,about,value,time,cluster",
}
MATRIX = "gatekeeper/Policies by replica"


# The fleet's one problem is Kanister's.
EMPTY = {name for name in TABLES if re.fullmatch("(?!overview|kanister).*/Problems", name)}


def test_a_problem_shows_on_no_other_systems_dashboard(tables):
    assert [tables[name].rows() for name in EMPTY] == [[]] * 6


@pytest.mark.parametrize("name", sorted(TABLES.keys() - EMPTY))
def test_a_table_has_its_headings_fits_its_panel_and_cuts_no_name(tables, name):
    table, panel = tables[name], TABLES[name]
    assert name == MATRIX or ",".join(table.headings) == HEADINGS[panel["title"]]
    assert table.rows()
    assert {column["filterable"] for column in table.columns} == {False}
    room = SCREEN_WIDTH * panel["gridPos"]["w"] / 24 - 18
    growing = [column for column in table.columns if column["grows"]]
    share = (room - sum(c["width"] for c in table.columns if not c["grows"])) / len(growing)
    assert share >= max(column["width"] for column in growing)
    for column in table.columns:
        texts = [re.sub(" +", " ", cell["text"]) for cell in column["cells"]]
        longest = max([column["heading"], *texts], key=len)
        assert len(longest) * CHARACTER + PADDING <= (share if column["grows"] else column["width"])


# What has a critical alert comes first, though it be only degraded.
MOST_HARMFUL = {
    "gatekeeper": ["team-43-baseline"],
    "admission": ["image-tags-in-production"],
    "seldon": ["ranker-transformer-70"],
    "kudo": ["kafka-7"],
    "kanister": ["backup-postgres-shard-20-x7k2p"],
    "custom": ["ca"],
    "mco": [DEGRADED_NODE, "worker"],
    "overview": [
        "ca",
        "image-tags-in-production",
        "kafka-7",
        "ranker-transformer-70",
        "team-43-baseline",
    ],
}


@pytest.mark.parametrize(("dashboard", "names"), MOST_HARMFUL.items())
def test_the_most_harmful_objects_are_on_the_first_screen(tables, dashboard, names):
    name = f"{dashboard}/Not in effect"
    place = TABLES[name]["gridPos"]
    assert place["y"] + place["h"] <= SCREEN_GRID_ROWS
    assert len(names) <= rows_in_view(name)
    assert sorted(tables[name].rows("name", "cluster")[: len(names)]) == [(n, EAST) for n in names]


def test_a_dead_operator_comes_first_and_an_ignored_object_last(tmp_path):
    accepted = {"metadata.annotations": {"convergence-exporter/ignore": "true"}}
    items = [
        edit(make.model("a/accepted", 0, 2, "ModelFailed"), accepted),
        make.model("a/loading", 1, 4),
        make.model("a/short", 1, 2, "ScheduleFailed"),
        controllers.manager(0),
        controllers.INSTANCE,
    ]
    with exporting(items) as address, Prometheus(tmp_path, [job(address)]) as running:
        eventually(lambda: running.query("convergence_discovery_up"))
        (table,) = shown(running, ["overview/Not in effect"]).values()
    assert table.rows("reason")[0] == ("ControllerDown",)
    assert table.rows("name")[-3:] == [("short",), ("loading",), ("accepted",)]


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
        ("violations", "state", "action"),
        [*[("59", "converged [green]", "deny")] * 2, ("58", "failed [red]", "deny")],
    ),
    "gatekeeper/Replicas that lack a policy": (
        ("replica", "name", "action"),
        [
            ("7d9f8c6b54-tl6vd [red]", "team-43-baseline", "deny"),
            ("7d9f8c6b54-tl6vd [red]", "team-17-baseline", "warn [orange]"),
        ],
    ),
    "mco/Declared configs": (
        ("state", "name", "on nodes", "of"),
        [("progressing [blue]", "50-worker-chrony", "33", "40")],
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
        [("Issuer.cert-manager.io", "1 [red]", "0", EAST)],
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


def test_firing_alerts_come_worst_first_and_name_their_objects(tables):
    rows = tables["overview/Firing alerts"].rows("severity", "alert", "about", "cluster")
    assert rows[0][0] == "critical [red]"
    assert ("critical [red]", "ConvergenceWatchDown", "instances", WEST) in rows
    assert ("critical [red]", "GatekeeperUnderEnforced", "team-43-baseline", EAST) in rows
    assert ("critical [red]", "KanisterBackupOverdue", "postgres-shard-15", EAST) in rows
    assert [row[0] for row in rows] == sorted(row[0] for row in rows)


def test_the_matrix_shows_the_worse_cluster_with_its_gaps_first(tables):
    matrix = tables["gatekeeper/Policies by replica"]
    assert len(matrix.headings) == 5
    rows = matrix.rows("policy", "4hq9z", "tl6vd")
    assert sorted((row[0].split()[0], row[0].split()[2], *row[1:]) for row in rows[:3]) == [
        ("team-17-baseline", "warn", "yes [green]", "NO [red]"),
        ("team-43-baseline", "deny", "yes [green]", "NO [red]"),
        ("team-58-baseline", "deny", "no effect [gray]", "no effect [gray]"),
    ]
    assert {cell for row in rows[3:] for cell in row[1:]} == {"yes [green]"}


def test_a_row_links_to_its_object_system_runbook_and_page(tables, prometheus):
    table = tables["kudo/Not in effect"]
    bases = {"runbooks": "https://docs.example", "status_page": "https://status.example"}
    assert table.link("reason", 0, **bases) == "https://docs.example#kudoplanfailed"
    assert table.link("page", 0, **bases) == (
        "https://status.example/objects/kudo/Instance/kafka-7?namespace=streaming"
    )
    assert table.opens("kind", 0) == ("kudo", {"cluster": EAST})
    assert table.opens("name", 0) == ("object", FATAL)
    detail = [(row[0], row[1].split()) for row in tables["object/Detail"].rows()]
    assert ("kudo_step_status", ["upgrade", "connect", "FATAL_ERROR"]) in [
        (metric, words[:1] + words[2:]) for metric, words in detail
    ]
    without_address = shown(prometheus, ["kudo/Not in effect"])["kudo/Not in effect"]
    assert "page" not in without_address.headings


def an_object(kind, name, namespace="-"):
    return "object", {"kind": kind, "namespace": namespace, "name": name}


LINKS = {
    ("overview/Clusters", "cluster"): ("overview", {}),
    ("overview/Clusters", "mco"): ("mco", {}),
    ("overview/Problems", "system"): ("kanister", {}),
    ("mco/Pools", "name"): an_object("MachineConfigPool", "worker"),
    ("mco/Pools", "of"): ("mco", {"pool": "worker"}),
    ("mco/Nodes", "pool"): an_object("MachineConfigPool", "worker"),
    ("seldon/Members that hold one back", "of"): an_object(
        "Pipeline", "checkout", "recommendations"
    ),
    ("seldon/Members that hold one back", "member"): an_object(
        "Model", "ranker-transformer-57", "recommendations"
    ),
    ("kanister/Targets", "object"): (
        "kanister",
        {"namespace": "kanister", "target": "postgres-shard-15"},
    ),
}


def test_every_level_links_to_the_next_with_its_own_cluster(tables):
    for (name, heading), (dashboard, variables) in LINKS.items():
        assert tables[name].opens(heading, 0) == (dashboard, variables | {"cluster": EAST})
    dashboard, variables = tables[MATRIX].opens("policy", 0)
    assert (dashboard, variables["cluster"], variables["namespace"]) == ("object", EAST, "-")
    assert tables[MATRIX].rows("policy")[0][0].split()[:2] == [variables["name"], variables["kind"]]


@pytest.mark.parametrize("name", [name for name in PANELS if name not in TABLES])
def test_every_other_panel_has_data_and_counts_two_exporters_once(prometheus, name):
    chosen = CHOSEN if name.startswith("object/") else {"cluster": EAST}
    for target in PANELS[name]["targets"]:
        if "apiserver_" in target["expr"]:
            continue  # tests/dashboards/test_queries.py gives it a series.
        if "at least" in target["legendFormat"]:
            continue  # It is drawn only while an exporter is lost.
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


def test_the_objects_dashboard_offers_values_to_pick_from(prometheus):
    def offered(name, /, **chosen):
        (variable,) = (v for v in DASHBOARDS["object"]["templating"]["list"] if v["name"] == name)
        query = filled(variable["query"].removeprefix("query_result"), **chosen)
        return {row["metric"][name] for row in prometheus.query(query)}

    assert {"Instance", "MachineConfigPool"} <= offered("kind")
    assert offered("namespace", kind="Instance") == {"streaming"}
    assert offered("namespace", kind="MachineConfigPool") == {"-"}
    assert offered("name", kind="MachineConfigPool", namespace="-") == {"worker"}
    assert offered("name", kind="Instance", namespace="streaming") == {
        f"kafka-{n}" for n in range(8)
    }
    assert offered("system", kind="Instance", name="kafka-7") == {"kudo"}


def test_an_objects_detail_has_dates_and_no_zero_for_an_empty_cell(prometheus):
    run = {"kind": "ActionSet", "namespace": "kanister", "name": "backup-postgres-shard-20-x7k2p"}
    (detail,) = shown(prometheus, ["object/Detail"], **FATAL | run).values()
    rows = {metric: rest for metric, *rest in detail.rows("metric", "about", "value", "time")}
    assert rows["progress_ratio"] == ["-", "0.500", "-"]
    assert re.fullmatch(
        r"- - 20\d\d-\d\d-\d\d [\d:]+", " ".join(rows["kanister_created_timestamp_seconds"])
    )


def test_on_openshift_a_row_has_its_objects_own_namespace(tmp_path):
    rules = changed_rules(
        lambda r: r | {"labels": r.get("labels", {}) | {"namespace": "watch"}}, ALL_GROUPS
    )
    names = ["overview/Not in effect", "seldon/Models", "kanister/Targets", "overview/Lapses"]
    with two_clusters(
        tmp_path, rules, honor_labels=False, labels={"namespace": "watch"}
    ) as running:
        eventually(lambda: running.query("convergence:unconverged:since"))
        eventually(lambda: running.query("convergence:lapse:seen"))
        problems, models, targets, lapses = shown(running, names).values()
        (chosen,) = shown(running, names[:1], namespace="streaming").values()
        node = FATAL | {"kind": "MachineConfigNode", "namespace": "-", "name": DEGRADED_NODE}
        details = [shown(running, ["object/Detail"], **each) for each in (FATAL, node)]
    namespaces = dict(problems.rows("name", "namespace"))
    assert (namespaces["kafka-7"], namespaces[DEGRADED_NODE]) == ("streaming", "-")
    assert dict(lapses.rows("name", "namespace")) == namespaces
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
    assert set(matrix.rows("none Ready")) == {("NO [red]",)}
    assert links.rows("reachable") == [("2 [red]",)]
    assert "cluster" not in links.headings + clusters.headings
    assert clusters.opens("gatekeeper", 0) == ("gatekeeper", {"cluster": "All"})
    assert "All" not in matrix.rows("policy")[0][0]
    assert clusters.rows("gatekeeper", "kudo") == [("failed [red]", "not installed")]

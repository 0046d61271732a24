"""The dashboards: an overview, and one for each system."""

from exporter.systems import SYSTEMS
from exporter.systems.mco.nodes import STEPS
from tools.generate.dashboards.frame import Row, dashboard, headline
from tools.generate.dashboards.panels import (
    COLOURS,
    bars,
    coloured,
    graph,
    mapping,
    matrix,
    stat,
    steps,
    table,
    timeline,
)
from tools.generate.dashboards.queries import IN_NAMESPACE, OBJECT, by, coded, series

RED, ORANGE, PURPLE, BLUE, GREEN = COLOURS.values()
_NAME = "{{cluster}} {{namespace}}/{{name}}"


def _overview() -> list[Row]:
    objects = by(f"system, state, {OBJECT}", "state", IN_NAMESPACE, 'state!="converged"')
    installed = mapping({0: ("not installed", "transparent"), 1: ("installed", "text")})
    health = mapping({0: ("DOWN", RED), 1: ("up", GREEN)})
    watches = by("cluster, system, group, resource", "watch_up", taking="min")
    return [
        (
            8,
            [
                graph(
                    "Not in effect, over time",
                    "Objects in each state other than converged.",
                    {"{{state}}": f"count by (state) ({objects})"},
                ),
                table(
                    "Systems",
                    "What discovery found in each cluster.",
                    {"found": by("cluster, system", "system_installed")},
                    ["system", "cluster"],
                    found={"mappings": installed},
                ),
                table(
                    "Watches",
                    "Each resource that is read, those that are down first.",
                    {"watch": f"sort({watches})"},
                    ["system", "resource", "group", "cluster"],
                    watch=coloured(mappings=health),
                ),
            ],
        )
    ]


def _gatekeeper() -> list[Row]:
    cells = by(f"{OBJECT}, gatekeeper_pod", "gatekeeper_replica_enforcing", taking="min")
    enforcing = by(f"{OBJECT}, role", "gatekeeper_enforcing_replicas", taking="min")
    expected = by(f"{OBJECT}, role", "gatekeeper_expected_replicas")
    # With no Ready replica nothing is covered, where a bare division would leave a gap.
    coverage = f"{enforcing} / clamp_min({expected}, 1)"
    registered = by("cluster, role", "gatekeeper_webhook_registered", taking="min")
    named = f'label_join({cells}, "policy", " ", "cluster", "kind", "name")'
    return [
        (
            10,
            [
                matrix(
                    "Policies by replica",
                    "Whether each Ready replica enforces each policy. Gaps are red, and first.",
                    f"sort({named})",
                    row="policy",
                    column="gatekeeper_pod",
                )
            ],
        ),
        (
            8,
            [
                graph(
                    "Coverage",
                    "The share of Ready replicas that hold a policy: the worst one, and the mean.",
                    {
                        "{{cluster}} {{role}}, worst": f"min by (cluster, role) ({coverage})",
                        "{{cluster}} {{role}}, mean": f"avg by (cluster, role) ({coverage})",
                    },
                    unit="percentunit",
                    max=1,
                ),
                graph(
                    "Ready replicas",
                    "Ready pods in each role.",
                    {"{{cluster}} {{role}}": by("cluster, role", "gatekeeper_ready_replicas")},
                ),
            ],
        ),
        (
            6,
            [
                stat(
                    "Webhooks",
                    "Whether the API server is configured to call Gatekeeper.",
                    registered,
                    "{{cluster}} {{role}}",
                    mappings=mapping({0: ("NOT REGISTERED", RED), 1: ("registered", GREEN)}),
                    **steps("transparent"),
                ),
                stat(
                    "Audit age",
                    "Time since the newest audit result.",
                    f"time() - {by('cluster', 'gatekeeper_audit_timestamp_seconds')}",
                    unit="s",
                    **steps("transparent", (3600, ORANGE)),
                ),
                table(
                    "Violations",
                    "What the last audit found.",
                    {"violations": f"sort_desc({by(OBJECT, 'gatekeeper_constraint_violations')})"},
                    ["kind", "name", "cluster"],
                ),
            ],
        ),
    ]


def _seldon() -> list[Row]:
    models = (IN_NAMESPACE, 'kind="Model"')
    available = by(OBJECT, "seldon_available_replicas", *models, taking="min")
    desired = by(OBJECT, "seldon_desired_replicas", *models)
    members = by(f"{OBJECT}, member", "seldon_member_progress_ratio", IN_NAMESPACE, taking="min")
    return [
        (
            9,
            [
                table(
                    "Models",
                    "Total also counts replicas that are loading or have failed.",
                    {
                        "available": available,
                        "desired": desired,
                        "total": by(OBJECT, "seldon_total_replicas", *models),
                    },
                    ["namespace", "name", "kind", "cluster"],
                ),
                graph(
                    "Available against desired",
                    "Replicas of all Models that report an available count.",
                    {
                        "available": f"sum({available})",
                        "desired": f"sum({desired} and {available})",
                    },
                ),
            ],
        ),
        (
            8,
            [
                table(
                    "Pipelines and Experiments affected",
                    "Each member that holds one back.",
                    {"available": f"sort({members} < 1)"},
                    ["kind", "namespace", "name", "member", "cluster"],
                    available=coloured(unit="percentunit", **steps(RED, (0.001, ORANGE))),
                )
            ],
        ),
    ]


def _kudo() -> list[Row]:
    colours = {
        "FATAL_ERROR": RED,
        "ERROR": ORANGE,
        "UNKNOWN": PURPLE,
        "IN_PROGRESS": BLUE,
        "PENDING": "gray",
        "COMPLETE": GREEN,
    }
    rows: list[Row] = []
    levels: list[str] = []
    for level in ("plan", "phase", "step"):
        levels.append(level)
        labels = ", ".join([OBJECT, *levels])
        query = coded(labels, f"kudo_{level}_status", "status", colours, IN_NAMESPACE)
        legend = f"{_NAME} " + "/".join(f"{{{{{each}}}}}" for each in levels)
        about = (
            "Every plan that has run." if level == "plan" else f"Each {level} of the deciding plan."
        )
        rows.append((8, [timeline(f"{level.capitalize()}s", about, query, legend, colours)]))
    return rows


def _kanister() -> list[Row]:
    target = "cluster, namespace, action, blueprint, object_kind, object_namespace, object_name"
    unwell = by(OBJECT, "state", IN_NAMESPACE, 'system="kanister"', 'state!="converged"')
    phases = by(OBJECT, "progress_ratio", IN_NAMESPACE, 'system="kanister"', taking="min")
    percent = by(OBJECT, "kanister_completed_ratio", IN_NAMESPACE, taking="min")
    last_success = by(target, "kanister_target_last_success_timestamp_seconds", IN_NAMESPACE)
    # Not green at the end: 100 percent is not done, and a failed run keeps its bar.
    neutral = steps("gray")
    return [
        (
            8,
            [
                bars(
                    "Phases complete",
                    "Of each ActionSet that is not converged.",
                    f"{phases} and {unwell}",
                    _NAME,
                    **neutral,
                ),
                bars(
                    "percentCompleted",
                    "Kanister's own figure for the same ActionSets. 100% does not mean done.",
                    f"{percent} and {unwell}",
                    _NAME,
                    **neutral,
                ),
            ],
        ),
        (
            10,
            [
                table(
                    "Targets",
                    "The age of each target's last success. Empty means that there has been none.",
                    {
                        "last success": f"time() - {last_success}",
                        "usual interval": by(
                            target, "kanister_target_success_interval_seconds", IN_NAMESPACE
                        ),
                        "newest run": by(target, "kanister_target_failing", IN_NAMESPACE),
                    },
                    ["action", "object_kind", "object_namespace", "object_name", "blueprint"],
                    **{
                        "last success": {"unit": "dtdurations"},
                        "usual interval": {"unit": "dtdurations"},
                        "newest run": coloured(
                            mappings=mapping({0: ("no failure", "transparent"), 1: ("FAILED", RED)})
                        ),
                    },
                )
            ],
        ),
    ]


def _mco() -> list[Row]:
    node = "cluster, name"
    step = coded(node, "mco_node_step", "step", STEPS)
    state = coded(node, "state", "state", COLOURS, 'kind="MachineConfigNode"', 'system="mco"')
    # A node that is unwell shows so, even while a step is under way.
    by_step = f"({state} <= 3) or ({step} + {len(COLOURS)}) or {state}"
    pool = by(node, "progress_ratio", 'kind="MachineConfigPool"', 'system="mco"', taking="min")
    counts = {"machines": series("mco_pool_machines")}
    counts |= {
        word: series(f"mco_pool_{word}_machines")
        for word in ("updated", "ready", "unavailable", "degraded")
    }
    counts["paused"] = series("mco_pool_paused")
    return [
        (
            11,
            [
                timeline(
                    "Nodes by step",
                    "The step that each node is in, or its state when it is unwell or in none.",
                    by_step,
                    "{{cluster}} {{name}}",
                    COLOURS | dict.fromkeys(STEPS, BLUE),
                )
            ],
        ),
        (
            7,
            [
                bars(
                    "Pool progress", "Machines on the target config.", pool, "{{cluster}} {{name}}"
                ),
                table(
                    "Pools",
                    "Each pool's own counts.",
                    {word: f"max by ({node}) ({each})" for word, each in counts.items()},
                    ["name", "cluster"],
                    paused={"mappings": mapping({0: ("no", "text"), 1: ("PAUSED", "text")})},
                ),
            ],
        ),
    ]


# A system with no entry here gets the headline rows alone.
_OWN_ROWS = {
    "gatekeeper": _gatekeeper(),
    "seldon": _seldon(),
    "kudo": _kudo(),
    "kanister": _kanister(),
    "mco": _mco(),
}
DASHBOARDS = {"overview": dashboard("overview", "Overview", headline() + _overview())} | {
    name: dashboard(name, system.title, headline(f'system="{name}"') + _OWN_ROWS.get(name, []))
    for name, system in SYSTEMS.items()
}

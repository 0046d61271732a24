"""The panels of Seldon, KUDO, Kanister and the Machine Config Operator."""

from exporter.systems.kanister.targets import Target
from exporter.systems.mco.nodes import STEPS
from tools.generate.dashboards.frame import Row
from tools.generate.dashboards.headline import controllers, object_link
from tools.generate.dashboards.panels import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    ORANGE,
    PLAIN,
    PURPLE,
    RED,
    graph,
    mapping,
    steps,
    timeline,
)
from tools.generate.dashboards.queries import (
    NOT_CONVERGED,
    OBJECT,
    STATES,
    by,
    dashed,
    history,
    in_range,
    joined,
    namespaced,
    ranked,
    relabel,
    with_state,
)
from tools.generate.dashboards.tables import (
    CLUSTER,
    NAME,
    NAMESPACE,
    STATE,
    Column,
    duration,
    table,
)

_LEGEND = "{{cluster}} {{namespace}}/{{name}}"


def _ratio(heading: str, query: str, width: int = 100) -> Column:
    return Column(heading, width, query).styled(unit="percentunit", decimals=0)


def seldon() -> list[Row]:
    models = ('system="seldon"', 'kind="Model"')

    def replicas(word: str, taking: str = "max") -> Column:
        found = namespaced(OBJECT, f"seldon_{word}_replicas", 'kind="Model"', taking=taking)
        return Column(word, 90, dashed(with_state(found, *models), "cluster"))

    members = namespaced(f"{OBJECT}, member", "seldon_member_progress_ratio", taking="min")
    lowest = in_range(OBJECT, "progress_ratio", *models, function="min")
    progress = namespaced(OBJECT, "progress_ratio", *models, taking="min")
    short = f"{progress} and bottomk(10, {lowest} < 1)"
    return [
        (
            7,
            [
                table(
                    "Members that hold one back",
                    "Each member of a Pipeline or Experiment that is not fully available.",
                    [
                        _ratio("available", f"{members} < 1").painted(
                            **steps(RED, (0.001, ORANGE))
                        ),
                        Column("member", 170, grows=True),
                        Column("of", 170, label="name"),
                        NAMESPACE,
                        CLUSTER,
                    ],
                    order=["available", "member"],
                    empty="Every member is fully available.",
                ),
                controllers("seldon"),
            ],
        ),
        (
            9,
            [
                table(
                    "Models",
                    "Total also counts replicas that are loading or have failed.",
                    [
                        STATE,
                        NAME.linked(object_link("Model")),
                        *(replicas("available", "min"), replicas("desired"), replicas("total")),
                        NAMESPACE,
                        CLUSTER,
                    ],
                    order=["rank", "available", "name"],
                    empty="There is no Model.",
                )
            ],
        ),
        (
            8,
            [
                graph(
                    "Availability",
                    "Available over desired replicas, of the ten Models that fell lowest.",
                    {_LEGEND: short},
                    unit="percentunit",
                    max=1,
                    noValue="No Model fell short in this range.",
                )
            ],
        ),
    ]


def kudo() -> list[Row]:
    colours = {"FATAL_ERROR": RED, "ERROR": ORANGE, "UNKNOWN": PURPLE, "IN_PROGRESS": BLUE}
    colours |= {"PENDING": GREY, "COMPLETE": GREEN}
    step = f"{OBJECT}, plan, phase, step"
    active = namespaced(
        f"{step}, status", "kudo_step_status", 'status!~"COMPLETE|PENDING|NEVER_RUN"'
    )
    unfinished = table(
        "Steps under way or failing",
        "Of each Instance's deciding plan.",
        [
            Column("status", 125).words(colours),
            Column("step", 290, label="path", grows=True),
            Column("name", 330).linked(object_link("Instance")),
            NAMESPACE,
            CLUSTER,
        ],
        rows=dashed(
            ranked(
                f"max without (step) ({joined(active, 'path', '/', 'plan', 'phase', 'step')})",
                "status",
                colours,
            ),
            "cluster",
        ),
        order=["rank", "name"],
        empty="No step is under way or failing.",
    )
    rows: list[Row] = [(7, [unfinished]), (5, [controllers("kudo")])]
    for levels in (["plan"], ["plan", "phase"], ["plan", "phase", "step"]):
        level, path = levels[-1], "/".join(f"{{{{{each}}}}}" for each in levels)
        labels = ", ".join([OBJECT, *levels])
        query = history(labels, f"kudo_{level}_status", "status", list(colours))
        about = f"The ten {level}s that were worst in this range, of those that were unfinished."
        empty = f"Every {level} was complete."
        panel = timeline(
            f"{level.capitalize()}s", about, query, f"{_LEGEND} {path}", colours, empty
        )
        rows.append((8, [panel]))
    return rows


def kanister() -> list[Row]:
    target = ", ".join(("cluster", *Target._fields))

    def of_target(family: str, *matchers: str) -> str:
        return namespaced(target, f"kanister_target_{family}", *matchers)

    interval = of_target("success_interval_seconds")
    age = f"time() - {of_target('last_success_timestamp_seconds')}"
    overdue = f"({of_target('overdue')} == 1)"
    status = f"2 * {overdue} + {of_target('failing')} or {of_target('failing')}"
    words = {3: ("FAILED, OVERDUE", RED), 2: ("OVERDUE", RED), 1: ("FAILED", RED), 0: ("ok", PLAIN)}
    targets = table(
        "Targets",
        "Each action and what it acts on. Overdue is as KanisterBackupOverdue has it.",
        [
            Column("status", 160, status).painted(mappings=mapping(words)),
            Column("object", 260, label="object_name", grows=True),
            Column("in", 140, label="object_namespace"),
            Column("action", 120),
            duration("last success", age, 120).styled(noValue="never"),
            duration("usual interval", interval, 125),
            Column("blueprint", 170),
            NAMESPACE,
            CLUSTER,
        ],
        order=["-status", "-last success"],
        empty="There is no ActionSet.",
    )

    runs = ('system="kanister"', 'kind="ActionSet"')
    unwell = namespaced(OBJECT, "state", *runs, NOT_CONVERGED)

    def phase(state: str) -> str:
        found = namespaced(f"{OBJECT}, phase", "kanister_phase_state", f'state="{state}"')
        return f"topk by ({OBJECT}) (1, {found})"

    phases = f"({phase('failed')} or on ({OBJECT}) {phase('running')} or on ({OBJECT}) {unwell})"

    def progress(heading: str, family: str, *matchers: str) -> Column:
        found = namespaced(OBJECT, family, *matchers, taking="min")
        query = f"({found} * on ({OBJECT}) group_left (phase) {phases})"
        return _ratio(heading, dashed(with_state(query, *runs, NOT_CONVERGED), "cluster"), 155)

    unfinished = table(
        "Runs",
        "Each ActionSet that is not converged, and its failed or running phase. 100% is not done.",
        [
            STATE,
            NAME.linked(object_link("ActionSet")),
            Column("phase", 200),
            progress("phases complete", "progress_ratio", *runs),
            progress("percentCompleted", "kanister_completed_ratio"),
            NAMESPACE,
            CLUSTER,
        ],
        order=["rank", "name"],
        empty="No run is under way or has failed.",
    )
    return [(7, [targets]), (7, [unfinished]), (5, [controllers("kanister")])]


# A step's condition is named for its end, and is exported while the step is under way.
_UNDER_WAY = {
    "Cordoned": "cordoning",
    "Drained": "draining",
    "RebootedNode": "rebooting",
    "Uncordoned": "uncordoning",
    "Resumed": "resuming",
    "ImagePulledFromRegistry": "pulling the image",
    **dict.fromkeys(("UpdatePrepared", "UpdateCompatible"), "preparing"),
    **dict.fromkeys(("UpdatePostActionComplete", "ReloadedCRIO"), "reloading"),
    **dict.fromkeys(("UpdateComplete", "Updated"), "finishing"),
}
_DOING = {step: _UNDER_WAY.get(step, "applying") for step in STEPS}


def mco() -> list[Row]:
    node, nodes = "cluster, name", ('system="mco"', 'kind="MachineConfigNode"')
    info = by(f"{node}, pool, current_config", "mco_node_info", 'pool=~"$pool"')
    info = f"topk by ({node}) (1, {info})"
    targets = relabel(by(f"{node}, target_config", "mco_pool_info"), "pool", "$1", "name", "(.*)")
    targets = relabel(targets, "current_config", "$1", "target_config", "(.*)")
    behind = f"{info} and on (cluster, pool) {targets}"
    behind += f" unless on (cluster, pool, current_config) {targets}"
    states = by(f"{node}, state", "state", *nodes)
    settled = by(node, "state", *nodes, 'state="converged"')
    # Such a node is converged on its own spec, which its pool has not changed yet.
    waiting = relabel(f"{settled} and on ({node}) ({behind})", "state", "waiting")
    step = f"topk by ({node}) (1, {by(f'{node}, step', 'mco_node_step')})"
    rows = f"({waiting} or on ({node}) {states})"
    rows += f" * on ({node}) group_left (pool, current_config) {info}"
    rows += f" * on ({node}) group_left (step) ({step} or on ({node}) group by ({node}) ({states}))"
    colours = {**COLOURS, "waiting": GREY}
    node_table = table(
        "Nodes",
        "A node that is waiting still runs the old config, and its pool has yet to pick it.",
        [
            Column("state", 110).words(colours),
            NAME.linked(object_link("MachineConfigNode", "-")),
            Column("doing", 150, label="step").styled(
                mappings=mapping({s: (w, "text") for s, w in _DOING.items()})
            ),
            Column("pool", 110),
            Column("config", 430, label="current_config"),
            CLUSTER,
        ],
        rows=dashed(ranked(rows, "state", (*STATES[:-1], "waiting", "converged")), "cluster"),
        order=["rank", "name"],
        empty="No MachineConfigNode is known. Most clusters before 4.19 have none.",
    )

    def machines(heading: str, family: str, width: int = 85) -> Column:
        return Column(heading, width, by(node, f"mco_pool_{family}", 'name=~"$pool"'))

    pools = table(
        "Pools",
        "Each pool's own counts of machines.",
        [
            Column("name", 100, grows=True),
            machines("degraded", "degraded_machines", 90).painted(**steps(PLAIN, (1, ORANGE))),
            machines("updated", "updated_machines", 80),
            machines("of", "machines", 55),
            machines("ready", "ready_machines", 65),
            machines("unavailable", "unavailable_machines", 105),
            machines("paused", "paused", 75).painted(
                mappings=mapping({0: ("no", PLAIN), 1: ("PAUSED", GREY)})
            ),
            CLUSTER,
        ],
        order=["-degraded", "-unavailable", "name"],
        empty="No pool is known.",
    )

    doing = list(dict.fromkeys(_DOING.values()))
    by_step = " or ".join(
        f"{len(STATES) + place} * "
        + by(node, "mco_node_step", f'step=~"{"|".join(s for s in STEPS if _DOING[s] == word)}"')
        for place, word in enumerate(doing, 1)
    )
    state = f"({history(node, 'state', 'state', STATES, *nodes)} and on ({node}) {info})"
    # A node that is unwell shows so, even while a step is under way.
    query = f"{state} <= 3 or ({by_step}) and {state} or {state}"
    about = "The ten nodes that were worst in this range, of those that were not converged."
    words = COLOURS | dict.fromkeys(doing, BLUE)
    steps_over_time = timeline(
        "Nodes by step", about, query, "{{cluster}} {{name}}", words, "Every node was converged."
    )
    components = controllers("mco", 'kind="ClusterOperator"') | {"title": "Components"}
    return [(7, [pools, components]), (9, [node_table]), (9, [steps_over_time])]

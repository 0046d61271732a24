"""The Machine Config Operator's panels: configs, pools, and what each node is doing."""

from exporter.demo.objects import Json
from exporter.systems.mco import DECLARED_KINDS
from exporter.systems.mco.nodes import STEPS
from tools.generate.dashboards.frame import Section, variable
from tools.generate.dashboards.headline import controllers
from tools.generate.dashboards.links import dashboard_link, object_link
from tools.generate.dashboards.panels import (
    BLUE,
    COLOURS,
    GREY,
    ORANGE,
    PLAIN,
    if_current,
    mapping,
    steps,
    timeline,
)
from tools.generate.dashboards.queries import IN_CLUSTER, STATES, by, history, ranked, relabel
from tools.generate.dashboards.tables import (
    CLUSTER,
    NAME,
    NO_NUMBER,
    REASON,
    STATE,
    Column,
    cell,
    table,
)

POOLS = variable("pool", f"label_values(convergence_mco_pool_info{{{IN_CLUSTER}}}, name)", ".*")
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
_DECLARED = f'kind=~"{DECLARED_KINDS}"'
_NODE, _NODES = "cluster, name", ('system="mco"', 'kind="MachineConfigNode"')
_EACH_INFO = by(f"{_NODE}, pool, current_config", "mco_node_info", 'pool=~"$pool"')
_INFO = f"topk by ({_NODE}) (1, {_EACH_INFO})"


def _configs() -> Json:
    config = "cluster, kind, name"
    states = by(f"{config}, state, reason", "state", 'system="mco"', _DECLARED)
    states = f"topk by ({config}) (1, {states})"

    def nodes(heading: str, family: str, taking: str) -> Column:
        counted = by(config, f"mco_config_{family}", taking=taking)
        query = f"{states} * on ({config}) group_left () {counted} or {states} * NaN"
        return Column(heading, 85, ranked(query, "state", STATES)).styled(mappings=NO_NUMBER)

    return table(
        "Declared configs",
        "Each config that somebody wrote, and how many of the nodes that it is meant for have it.",
        [
            STATE,
            NAME.linked(object_link(namespace="-")),
            nodes("on nodes", "updated_nodes", "min"),
            nodes("of", "nodes", "max"),
            REASON,
            Column("kind", 190),
            CLUSTER,
        ],
        order=["rank", "name"],
        empty=if_current("no config was declared"),
    )


def _pools() -> Json:
    def machines(heading: str, family: str, width: int = 85) -> Column:
        return Column(heading, width, by(_NODE, f"mco_pool_{family}", 'name=~"$pool"'))

    its_nodes = dashboard_link("This pool's nodes", "mco", pool=cell("name"))
    return table(
        "Pools",
        "Each pool's own counts of machines. The count of all leads to its nodes.",
        [
            NAME.linked(object_link("MachineConfigPool", "-")),
            machines("degraded", "degraded_machines", 90).painted(**steps(PLAIN, (1, ORANGE))),
            machines("updated", "updated_machines"),
            machines("of", "machines").linked(its_nodes),
            machines("ready", "ready_machines"),
            machines("unavailable", "unavailable_machines", 105),
            machines("paused", "paused").painted(
                mappings=mapping({0: ("no", PLAIN), 1: ("PAUSED", GREY)})
            ),
            CLUSTER,
        ],
        order=["-degraded", "-unavailable", "name"],
        empty="No pool is known.",
    )


def _nodes() -> Json:
    pools = by(f"{_NODE}, target_config", "mco_pool_info")
    targets = relabel(pools, "pool", "$1", "name", "(.*)")
    targets = relabel(targets, "current_config", "$1", "target_config", "(.*)")
    behind = f"{_INFO} and on (cluster, pool) {targets}"
    behind += f" unless on (cluster, pool, current_config) {targets}"
    states = by(f"{_NODE}, state", "state", *_NODES)
    settled = by(_NODE, "state", *_NODES, 'state="converged"')
    # Such a node is converged on its own spec, which its pool has not changed yet.
    waiting = relabel(f"{settled} and on ({_NODE}) ({behind})", "state", "waiting")
    step = f"topk by ({_NODE}) (1, {by(f'{_NODE}, step', 'mco_node_step')})"
    step += f" or on ({_NODE}) group by ({_NODE}) ({states})"
    rows = f"({waiting} or on ({_NODE}) {states})"
    rows += f" * on ({_NODE}) group_left (pool, current_config) {_INFO}"
    rows += f" * on ({_NODE}) group_left (step) ({step})"
    return table(
        "Nodes",
        "A node that is waiting still runs the old config, and its pool has yet to pick it.",
        [
            STATE.words(COLOURS | {"waiting": GREY}),
            NAME.linked(object_link("MachineConfigNode", "-")),
            Column("doing", 150, label="step").styled(
                mappings=mapping({s: (w, "text") for s, w in _DOING.items()})
            ),
            Column("pool", 110).linked(object_link("MachineConfigPool", "-", cell("pool"))),
            Column("config", 430, label="current_config"),
            CLUSTER,
        ],
        rows=ranked(rows, "state", (*STATES[:-1], "waiting", "converged")),
        order=["rank", "name"],
        empty="No MachineConfigNode is known. Most clusters before 4.19 have none.",
    )


def _steps_over_time() -> Json:
    doing = list(dict.fromkeys(_DOING.values()))
    by_step = " or ".join(
        f"{len(STATES) + place} * "
        + by(_NODE, "mco_node_step", f'step=~"{"|".join(s for s in STEPS if _DOING[s] == word)}"')
        for place, word in enumerate(doing, 1)
    )
    state = f"({history(_NODE, 'state', 'state', STATES, *_NODES)} and on ({_NODE}) {_INFO})"
    return timeline(
        "Nodes by step",
        "The ten nodes that were worst in this range, of those that were not converged.",
        # A node that is unwell shows so, even while a step is under way.
        f"{state} <= 3 or ({by_step}) and {state} or {state}",
        "{{cluster}} {{name}}",
        COLOURS | dict.fromkeys(doing, BLUE),
        if_current("every node was converged"),
    )


def sections() -> list[Section]:
    components = controllers("mco", 'kind="ClusterOperator"') | {"title": "Components"}
    return [
        Section("Configs and pools", [(6, [_configs()]), (5, [_pools()])]),
        Section("Nodes", [(9, [_nodes()]), (9, [_steps_over_time()])]),
        Section("The operator", [(7, [components])]),
    ]

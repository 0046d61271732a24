"""The top of every dashboard: whether the data is current, and what is not in effect."""

from exporter.demo.objects import Json
from exporter.model.reasons import COMMON_RUNBOOKS, FALLBACK_RUNBOOK
from exporter.systems import SYSTEMS
from tools.generate.alerts.promql import UNCONVERGED_SINCE, WORKLOAD
from tools.generate.dashboards.frame import Section, firing, wide
from tools.generate.dashboards.freshness import data, freshness
from tools.generate.dashboards.links import (
    dashboard_link,
    object_link,
    page_column,
    runbook_link,
    with_page,
)
from tools.generate.dashboards.panels import COLOURS, PLAIN, RED, if_current, mapping, stat, steps
from tools.generate.dashboards.queries import (
    IN_CLUSTER,
    NOT_CONVERGED,
    OBJECT,
    STATES,
    any_scope,
    by,
    chosen_objects,
    dashed,
    joined,
    namespaced,
    own_namespace,
    ranked,
    relabel,
    series,
)
from tools.generate.dashboards.tables import (
    CLUSTER,
    KIND,
    NAME,
    NAMESPACE,
    NO_NUMBER,
    REASON,
    STATE,
    Column,
    cell,
    duration,
    hidden,
    table,
)

_SYSTEM_OBJECT = f"system, {OBJECT}"


def _count(state: str, *matchers: str) -> Json:
    objects = namespaced(_SYSTEM_OBJECT, "state", *matchers, f'state="{state}"')
    # A zero from stale data would say that all is well.
    query = f"count({objects}) or 0 * (min({freshness(*matchers)}) >= 1)"
    colours = steps(PLAIN, (1, COLOURS[state]))
    return stat(state.capitalize(), f"Objects that are {state} now.", query, **colours)


def _problem_rows(*matchers: str) -> str:
    labels = "cluster, system, reason, namespace, subject"
    return chosen_objects(labels, lambda place: series("problem", *matchers, place))


def _problem_count(*matchers: str) -> Json:
    query = f"count({_problem_rows(*matchers)}) or 0 * (min({freshness(*matchers)}) >= 1)"
    about = "Problems that belong to no object, such as an operator that was deleted."
    return stat("Problems", about, query, **steps(PLAIN, (1, RED)))


def _problems(*matchers: str) -> Json:
    return table(
        "Problems",
        "Those that belong to no object. The status page says what to do about each.",
        [
            Column("reason", 180).painted(**steps(RED)),
            Column("subject", 450, grows=True),
            NAMESPACE,
            CLUSTER,
            Column("system", 95).linked(dashboard_link("Its dashboard", cell("system"))),
        ],
        rows=dashed(_problem_rows(*matchers), "namespace", "subject"),
        order=["reason", "cluster", "subject"],
        empty=if_current("there is no such problem"),
    )


def _with_runbook(expr: str) -> str:
    expr = joined(expr, "runbook", "/", "system", "kind", "state", "reason")
    # Once a pattern has matched there is no slash left, so no later one does.
    patterns = [(f".*/{pattern}", alert) for pattern, alert in COMMON_RUNBOOKS]
    for name, system in SYSTEMS.items():
        patterns += [(f"{name}/{pattern}", alert) for pattern, alert in system.reasons.runbooks]
    for pattern, alert in (*patterns, (".*/.*", FALLBACK_RUNBOOK)):
        expr = relabel(expr, "runbook", alert.lower(), "runbook", pattern)
    return expr


def _harm(*matchers: str) -> str:
    """Each object that is not converged, with the label `harm`, in which 0 is the most."""
    # The first that an object is among decides.
    groups = {
        5: series("ignored", *matchers),
        0: series("state", *matchers, 'reason="ControllerDown"'),
        1: firing('severity="critical"'),
        4: series("state", *matchers, 'state="progressing"'),
        3: series("folded", *matchers),
        2: series("state", *matchers, NOT_CONVERGED),
    }
    marked = (relabel(any_scope(OBJECT, each), "harm", str(n)) for n, each in groups.items())
    return "(" + f" or on ({OBJECT}) ".join(marked) + ")"


def _not_in_effect(*matchers: str) -> Json:
    labels = f"{_SYSTEM_OBJECT}, state, reason"
    rows = chosen_objects(labels, lambda place: series("state", NOT_CONVERGED, *matchers, place))
    since = any_scope(_SYSTEM_OBJECT, f"{UNCONVERGED_SINCE}{{{IN_CLUSTER}}}")
    # A row with no recorded time gets the value -1.
    age = f"time() - {since} or -group by ({_SYSTEM_OBJECT}) ({rows})"
    query = f"{rows} * on ({_SYSTEM_OBJECT}) group_left () ({age})"
    query = _with_runbook(f"{query} * on ({OBJECT}) group_left (harm) {_harm(*matchers)}")
    query = ranked(relabel(query, "state", "ignored", "harm", "5"), "state", (*STATES, "ignored"))
    query = with_page(dashed(query, "namespace"))
    page = f"/objects/{cell('system')}/{cell('kind')}/{cell('name')}?namespace={cell('namespace')}"
    return table(
        "Not in effect",
        "Every object that is not converged, by harm: a dead operator, what has a critical alert, "
        "other faults by state and age, what is folded under a cause, what is in progress, and "
        "what is ignored. The kind leads to its system, and the reason to its runbook.",
        [
            STATE,
            NAME.linked(object_link()),
            KIND.linked(dashboard_link("Its system's dashboard", cell("system"))),
            NAMESPACE,
            REASON.linked(runbook_link(cell("runbook"))),
            duration("for", query, 95).styled(mappings=mapping({-1: ("not known", "text")})),
            CLUSTER,
            page_column(page),
            hidden("system"),
            hidden("runbook"),
        ],
        order=["harm", "rank", "-for", "name"],
        empty=if_current("every object is in effect"),
    )


def controllers(system: str, *others: str) -> Json:
    """`others` are matchers for more objects of the operator itself."""
    own = f'system="{system}"'
    available = own_namespace(series("controller_available_replicas", own))
    state = f"max by ({OBJECT}, state, reason) ({own_namespace(series('state', own, WORKLOAD))})"
    for matcher in others:
        state += " or " + by("cluster, kind, name, state, reason", "state", own, matcher)
    counted = f"({state}) * on ({OBJECT}) group_left () max by ({OBJECT}) ({available})"
    counted = dashed(ranked(f"{counted} or ({state}) * NaN", "state", STATES), "namespace")
    return table(
        "Controllers",
        "The workloads that run the operator. While one is down, the statuses here are frozen.",
        [
            STATE,
            Column("name", 210, grows=True).linked(object_link()),
            Column("available", 90, counted).styled(mappings=NO_NUMBER),
            REASON,
            CLUSTER,
            hidden("kind"),
            hidden("namespace"),
        ],
        order=["rank", "cluster", "name"],
        empty="None was found, so it is not known whether the operator runs.",
    )


def headline(*matchers: str) -> Section:
    # The longest title needs more room.
    counts = [wide(4 if each == "progressing" else 3, _count(each, *matchers)) for each in STATES]
    first = [wide(5, data(*matchers)), _problem_count(*matchers), *counts]
    return Section("", [(3, first), (8, [_not_in_effect(*matchers)]), (4, [_problems(*matchers)])])

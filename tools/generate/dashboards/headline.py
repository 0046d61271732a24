"""The top of every dashboard: whether the data is current, and what is not in effect."""

from exporter.demo.objects import Json
from exporter.model.reasons import COMMON_RUNBOOKS, FALLBACK_RUNBOOK
from exporter.systems import SYSTEMS
from tools.generate.alerts.promql import UNCONVERGED_SINCE, WORKLOAD
from tools.generate.dashboards.frame import Row, uid, wide
from tools.generate.dashboards.panels import COLOURS, GREEN, PLAIN, RED, mapping, stat, steps
from tools.generate.dashboards.queries import (
    HONOURED,
    IN_CLUSTER,
    MOVED,
    NOT_CONVERGED,
    OBJECT,
    STATES,
    any_scope,
    by,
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
    NAME,
    NAMESPACE,
    STATE,
    Column,
    cell,
    duration,
    table,
)

_SYSTEM_OBJECT = f"system, {OBJECT}"
_KEEP = "${__url_time_range}&${datasource:queryparam}"
EXPORTERS = series("exporter_build_info")
NO_EXPORTER = f"group by (cluster) (max_over_time({EXPORTERS}[1d])) unless on (cluster) {EXPORTERS}"


def object_link(kind: str = cell("kind"), namespace: str = cell("namespace")) -> tuple[str, str]:
    chosen = {
        "cluster": cell("cluster"),
        "kind": kind,
        "namespace": namespace,
        "name": cell("name"),
    }
    query = "&".join(f"var-{name}={value}" for name, value in chosen.items())
    return "Its history and detail", f"/d/{uid('object')}?{query}&{_KEEP}"


def freshness(*matchers: str) -> str:
    """For each cluster: 1 if all is read, 2 if the system is absent, and below 1 if it is stale."""
    reads = f"min by (cluster) ({series('watch_up', *matchers)} or {series('discovery_up')})"
    installed = by("cluster", "system_installed", *matchers)
    return (
        f"-({NO_EXPORTER}) or {reads} == 0 or 2 * group by (cluster) ({installed} == 0) or {reads}"
    )


def _data(*matchers: str) -> Json:
    words = {
        2: ("not installed", PLAIN),
        1: ("Current", GREEN),
        0: ("STALE: a watch is down", RED),
        -1: ("STALE: no exporter", RED),
    }
    # Of many clusters, the stale ones matter most.
    worst = f"sort(bottomk(3, {freshness(*matchers)})) or on () vector(-1)"
    named = relabel(worst, "cluster", "cluster", "cluster", "")
    about = "While a cluster's data is stale, the panels show its old values or none."
    return stat("Data", about, named, "{{cluster}}", mappings=mapping(words), **steps(RED))


def _count(state: str, *matchers: str) -> Json:
    objects = namespaced(_SYSTEM_OBJECT, "state", *matchers, f'state="{state}"')
    # A zero from stale data would say that all is well.
    query = f"count({objects}) or 0 * (min({freshness(*matchers)}) >= 1)"
    colours = steps(PLAIN, (1, COLOURS[state]))
    return stat(state.capitalize(), f"Objects that are {state} now.", query, **colours)


def _problem_rows(*matchers: str) -> str:
    chosen = (series("problem", *matchers, place) for place in (HONOURED, MOVED))
    return any_scope("cluster, system, reason, namespace, subject", f"({' or '.join(chosen)})")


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
            Column("system", 95),
        ],
        rows=dashed(_problem_rows(*matchers), "cluster", "namespace", "subject"),
        order=["reason", "cluster", "subject"],
        empty="None is listed.",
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


def shown_as(word: str) -> list[Json]:
    return [{"type": "regex", "options": {"pattern": ".+", "result": {"text": word}}}]


def not_in_effect(*matchers: str) -> Json:
    labels = f"{_SYSTEM_OBJECT}, state, reason"
    chosen = (series("state", NOT_CONVERGED, *matchers, place) for place in (HONOURED, MOVED))
    rows = any_scope(labels, f"({' or '.join(chosen)})")
    since = any_scope(_SYSTEM_OBJECT, f"{UNCONVERGED_SINCE}{{{IN_CLUSTER}}}")
    # A row with no recorded time gets the value -1.
    age = f"time() - {since} or -group by ({_SYSTEM_OBJECT}) ({rows})"
    ignored = relabel(any_scope(_SYSTEM_OBJECT, series("ignored", *matchers)), "ignored", "yes")
    marks = f"({ignored} or on ({_SYSTEM_OBJECT}) group by ({_SYSTEM_OBJECT}) ({rows}))"
    query = f"{rows} * on ({_SYSTEM_OBJECT}) group_left () ({age})"
    query = _with_runbook(f"{query} * on ({_SYSTEM_OBJECT}) group_left (ignored) {marks}")
    query = relabel(query, "state", "ignored", "ignored", "yes")
    query = dashed(ranked(query, "state", (*STATES, "ignored")), "cluster", "namespace")
    # A label that is empty has no column, so this one shows only when the address is set.
    query = relabel(query, "page", "$status_page")
    page = f"${{status_page:raw}}/objects/{cell('system')}/{cell('kind')}/{cell('name')}"
    system = f"/d/{uid('${__value.raw}')}?{_KEEP}&${{cluster:queryparam}}"
    return table(
        "Not in effect",
        "Every object that is not converged: the worst state first, and within it the oldest. The "
        "time comes from the alert rules. The status page has the operator's error text.",
        [
            STATE,
            NAME.linked(object_link()),
            Column("kind", 300),
            NAMESPACE,
            Column("reason", 180),
            duration("for", query, 95).styled(mappings=mapping({-1: ("not known", "text")})),
            CLUSTER,
            Column("system", 95).linked(("This system's dashboard", system)),
            Column("runbook", 80)
            .styled(mappings=shown_as("open"))
            .linked(("Its runbook", "${runbooks:raw}#${__value.raw}")),
            Column("page", 60)
            .styled(mappings=shown_as("open"))
            .linked(("The status page", f"{page}?namespace={cell('namespace')}")),
        ],
        order=["rank", "-for", "name"],
        empty="Nothing is listed. If Data is current, every object is in effect.",
    )


def controllers(system: str, *others: str) -> Json:
    """`others` are matchers for more objects of the operator itself."""
    own = f'system="{system}"'

    def workloads(family: str) -> str:
        return f"max by ({OBJECT}) ({own_namespace(series(family, own))})"

    state = f"max by ({OBJECT}, state, reason) ({own_namespace(series('state', own, WORKLOAD))})"
    for matcher in others:
        state += " or " + by("cluster, kind, name, state, reason", "state", own, matcher)
    available = workloads("controller_available_replicas")
    counted = f"({state}) * on ({OBJECT}) group_left () {available} or ({state}) * NaN"
    return table(
        "Controllers",
        "The workloads that run the operator. While one is down, the statuses here are frozen.",
        [
            STATE,
            Column("name", 250, grows=True),
            Column("available", 90, ranked(counted, "state", STATES)).styled(mappings=_NO_NUMBER),
            Column("reason", 150),
            CLUSTER,
        ],
        order=["rank", "cluster", "name"],
        empty="None was found, so it is not known whether the operator runs.",
    )


_NO_NUMBER = [{"type": "special", "options": {"match": "null+nan", "result": {"text": "-"}}}]


def headline(*matchers: str) -> list[Row]:
    counts = [_count(state, *matchers) for state in STATES]
    first = [wide(6, _data(*matchers)), _problem_count(*matchers), *counts]
    return [(3, first), (8, [not_in_effect(*matchers)]), (4, [_problems(*matchers)])]

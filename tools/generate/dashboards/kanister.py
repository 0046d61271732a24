"""Kanister's panels: each backup target, its history, and the unfinished runs."""

from exporter.demo.objects import Json
from exporter.systems.kanister.targets import Target
from tools.generate.dashboards.frame import Section, variable
from tools.generate.dashboards.headline import controllers
from tools.generate.dashboards.links import dashboard_link, object_link, page_column, with_page
from tools.generate.dashboards.panels import PLAIN, RED, graph, if_current, mapping, timeline
from tools.generate.dashboards.queries import (
    IN_CLUSTER,
    NOT_CONVERGED,
    OBJECT,
    in_namespaces,
    in_range,
    joined,
    namespaced,
    series,
    with_state,
)
from tools.generate.dashboards.tables import (
    CLUSTER,
    NAME,
    NAMESPACE,
    STATE,
    Column,
    cell,
    duration,
    hidden,
    ratio,
    table,
)

TARGETS = variable(
    "target",
    f"label_values(convergence_kanister_target_failing{{{IN_CLUSTER}}}, object_name)",
    ".*",
)
_CHOSEN = 'object_name=~"$target"'
_TARGET = ", ".join(("cluster", *Target._fields))
_LEGEND = "{{cluster}} {{action}} {{object_namespace}}/{{object_name}}"
_RUNS = ('system="kanister"', 'kind="ActionSet"')


def _of_target(family: str) -> str:
    return namespaced(_TARGET, f"kanister_target_{family}", _CHOSEN)


def _in_range(family: str, function: str = "max") -> str:
    return in_range(_TARGET, f"kanister_target_{family}", _CHOSEN, function=function)


_AGE = f"time() - {_of_target('last_success_timestamp_seconds')}"
_STATUS = f"2 * {_of_target('overdue')} + {_of_target('failing')} or {_of_target('failing')}"
_WORDS = ("ok", "FAILED", "OVERDUE", "FAILED, OVERDUE")


def _targets() -> Json:
    def shown(query: str) -> str:
        search = joined(query, "search", "/", *Target._fields[1:])
        return with_page(search)

    words = {value: (word, RED if value else PLAIN) for value, word in enumerate(_WORDS)}
    alone = dashboard_link(
        "This target alone", "kanister", namespace=cell("namespace"), target=cell("object")
    )
    return table(
        "Targets",
        "Each action and what it acts on. Overdue is as KanisterBackupOverdue has it.",
        [
            Column("status", 140, shown(_STATUS)).painted(mappings=mapping(words)),
            Column("object", 200, label="object_name", grows=True).linked(alone),
            Column("in", 122, label="object_namespace"),
            Column("action", 100),
            duration("last success", shown(_AGE), 110).styled(noValue="never"),
            duration("usual interval", shown(_of_target("success_interval_seconds")), 120),
            Column("blueprint", 160),
            NAMESPACE,
            CLUSTER,
            page_column(f"/?namespace={cell('namespace')}&q=target%3D{cell('search')}"),
            hidden("search"),
        ],
        order=["-status", "-last success"],
        empty=if_current("there is no ActionSet"),
    )


def _unwell_targets() -> Json:
    def having(family: str) -> str:
        """The many targets that are well are dropped first, which makes the query cheaper."""
        name = f"kanister_target_{family}"
        return in_namespaces(_TARGET, lambda place: f"{series(name, _CHOSEN, place)} > 0")

    worst = f"topk(10, ({_in_range('overdue')} > 0) + 1 or {_in_range('failing')} > 0)"
    return timeline(
        "Failing or overdue",
        "When each of ten targets was failing or overdue in this range.",
        f"(2 * {having('overdue')} or {having('failing')}) and {worst}",
        _LEGEND,
        dict.fromkeys(_WORDS[1:3], RED),
        if_current("no target was failing or overdue"),
    )


def _ages() -> Json:
    oldest = f"bottomk(10, {_in_range('last_success_timestamp_seconds', 'min')})"
    made = graph(
        "Time since the last success",
        "Of the ten targets whose last success was oldest. Each success brings a line down.",
        {_LEGEND: f"{_AGE} and {oldest}"},
        unit="s",
        noValue=if_current("no run has succeeded"),
    )
    made["options"]["legend"] = made["options"]["legend"] | {"sortBy": "Max", "sortDesc": True}
    return made


def _runs() -> Json:
    unwell = namespaced(OBJECT, "state", *_RUNS, NOT_CONVERGED)

    def phase(state: str) -> str:
        found = namespaced(f"{OBJECT}, phase", "kanister_phase_state", f'state="{state}"')
        return f"topk by ({OBJECT}) (1, {found})"

    phases = f"({phase('failed')} or on ({OBJECT}) {phase('running')} or on ({OBJECT}) {unwell})"

    def progress(heading: str, family: str, *matchers: str) -> Column:
        found = namespaced(OBJECT, family, *matchers, taking="min")
        query = f"({found} * on ({OBJECT}) group_left (phase) {phases})"
        return ratio(heading, with_state(query, *_RUNS, NOT_CONVERGED), 155)

    return table(
        "Runs",
        "Each ActionSet that is not converged, and its failed or running phase. 100% is not done.",
        [
            STATE,
            NAME.linked(object_link("ActionSet")),
            Column("phase", 200),
            progress("phases complete", "progress_ratio", *_RUNS),
            progress("percentCompleted", "kanister_completed_ratio"),
            NAMESPACE,
            CLUSTER,
        ],
        order=["rank", "name"],
        empty=if_current("no run is under way or has failed"),
    )


def sections() -> list[Section]:
    return [
        Section("Targets", [(7, [_targets()]), (6, [_unwell_targets()]), (8, [_ages()])]),
        Section("Runs", [(6, [_runs()]), (5, [controllers("kanister")])]),
    ]

"""Seldon's panels: the Models, and the members that hold a Pipeline back."""

from exporter.demo.objects import Json
from tools.generate.dashboards.frame import Section
from tools.generate.dashboards.headline import controllers
from tools.generate.dashboards.links import object_link
from tools.generate.dashboards.panels import OBJECT_LEGEND, ORANGE, RED, graph, if_current, steps
from tools.generate.dashboards.queries import OBJECT, in_range, namespaced, relabel, with_state
from tools.generate.dashboards.tables import (
    CLUSTER,
    NAME,
    NAMESPACE,
    STATE,
    Column,
    cell,
    hidden,
    ratio,
    table,
)

_MODELS = ('system="seldon"', 'kind="Model"')


def _members() -> Json:
    short = namespaced(f"{OBJECT}, member", "seldon_member_progress_ratio", taking="min") + " < 1"

    def named(kind: str) -> str:
        found = namespaced("cluster, namespace, name", "state", 'system="seldon"', f'kind="{kind}"')
        return relabel(found, "member", "$1", "name", "(.+)")

    same = "on (cluster, namespace, member)"
    pipelines = f"{short} and {same} {named('Pipeline')} unless {same} {named('Model')}"
    query = relabel(pipelines, "member_kind", "Pipeline")
    query += f" or on ({OBJECT}, member) {relabel(short, 'member_kind', 'Model')}"
    return table(
        "Members that hold one back",
        "Each member of a Pipeline or Experiment that is not fully available.",
        [
            ratio("available", query).painted(**steps(RED, (0.001, ORANGE))),
            Column("member", 312, grows=True).linked(
                object_link(cell("member_kind"), name=cell("member"))
            ),
            Column("of", 312, label="name", grows=True).linked(object_link(name=cell("of"))),
            Column("kind", 100),
            NAMESPACE,
            CLUSTER,
            hidden("member_kind"),
        ],
        order=["available", "member"],
        empty=if_current("every member is fully available"),
    )


def _models() -> Json:
    def replicas(word: str, taking: str = "max") -> Column:
        found = namespaced(OBJECT, f"seldon_{word}_replicas", 'kind="Model"', taking=taking)
        return Column(word, 90, with_state(found, *_MODELS))

    return table(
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
        empty=if_current("there is no Model"),
    )


def _availability() -> Json:
    lowest = in_range(OBJECT, "progress_ratio", *_MODELS, function="min")
    progress = namespaced(OBJECT, "progress_ratio", *_MODELS, taking="min")
    return graph(
        "Availability",
        "Available over desired replicas, of the ten Models that fell lowest.",
        {OBJECT_LEGEND: f"{progress} and bottomk(10, {lowest} < 1)"},
        unit="percentunit",
        max=1,
        noValue=if_current("no Model fell short in this range"),
    )


def sections() -> list[Section]:
    return [
        Section("Pipelines and Experiments", [(5, [_members()])]),
        Section("Models", [(9, [_models()]), (8, [_availability()])]),
        Section("The operator", [(6, [controllers("seldon")])]),
    ]

"""KUDO's panels: the steps that are under way, and the history of plans."""

from exporter.demo.objects import Json
from tools.generate.dashboards.frame import Section
from tools.generate.dashboards.headline import controllers
from tools.generate.dashboards.links import object_link
from tools.generate.dashboards.panels import (
    BLUE,
    GREEN,
    GREY,
    OBJECT_LEGEND,
    ORANGE,
    PURPLE,
    RED,
    if_current,
    timeline,
)
from tools.generate.dashboards.queries import OBJECT, history, joined, namespaced, ranked
from tools.generate.dashboards.tables import CLUSTER, NAME, NAMESPACE, Column, table

_COLOURS = {"FATAL_ERROR": RED, "ERROR": ORANGE, "UNKNOWN": PURPLE, "IN_PROGRESS": BLUE}
_COLOURS |= {"PENDING": GREY, "COMPLETE": GREEN}
_LEVELS = ("plan", "phase", "step")


def _steps() -> Json:
    labels = ", ".join((OBJECT, *_LEVELS, "status"))
    active = namespaced(labels, "kudo_step_status", 'status!~"COMPLETE|PENDING|NEVER_RUN"')
    paths = f"max without (step) ({joined(active, 'path', '/', *_LEVELS)})"
    return table(
        "Steps under way or failing",
        "Of each Instance's deciding plan.",
        [
            Column("status", 125).words(_COLOURS),
            Column("step", 290, label="path", grows=True),
            NAME.linked(object_link("Instance")),
            NAMESPACE,
            CLUSTER,
        ],
        rows=ranked(paths, "status", _COLOURS),
        order=["rank", "name"],
        empty=if_current("no step is under way or failing"),
    )


def _history(*levels: str) -> Json:
    level, path = levels[-1], "/".join(f"{{{{{each}}}}}" for each in levels)
    return timeline(
        f"{level.capitalize()}s",
        f"The ten {level}s that were worst in this range, of those that were unfinished.",
        history(", ".join((OBJECT, *levels)), f"kudo_{level}_status", "status", list(_COLOURS)),
        f"{OBJECT_LEGEND} {path}",
        _COLOURS,
        if_current(f"every {level} was complete"),
    )


def sections() -> list[Section]:
    timelines = [(8, [_history(*_LEVELS[:depth])]) for depth in (1, 2, 3)]
    return [
        Section("Now", [(5, [_steps()]), (5, [controllers("kudo")])]),
        Section("Plans, phases and steps over time", timelines, folded=True),
    ]

"""KUDO: did the plan that was asked for run to its end?"""

from collections.abc import Iterator

from exporter.kube.controllers import (
    controller,
    namespace_option,
    selector_option,
    with_controllers,
)
from exporter.model import Family, Judgement, Sample, System, View, judges
from exporter.systems.kudo.resources import INSTANCES, Instance, Step
from exporter.systems.kudo.troubleshooting import TROUBLESHOOTING
from exporter.systems.kudo.verdict import STATUSES, decide, deciding_plan

DECIDING_PLAN = Family(
    "kudo_deciding_plan_info", "1, with the plan that the verdict is about.", ("plan",)
)
PLAN = Family("kudo_plan_status", "1, with the status of every plan.", ("plan", "status"))
PHASE = Family(
    "kudo_phase_status",
    "1, with the status of each phase of the deciding plan.",
    ("plan", "phase", "status"),
)
STEP = Family(
    "kudo_step_status",
    "1, with the status of each step of the deciding plan.",
    ("plan", "phase", "step", "status"),
)


def judge(instance: Instance, view: View) -> Judgement:
    deciding = deciding_plan(instance)
    return Judgement(decide(instance, deciding), list(_samples(instance, deciding)))


def _samples(instance: Instance, deciding: str) -> Iterator[Sample]:
    if deciding:
        yield DECIDING_PLAN(1, deciding)
    for name, plan in sorted(instance.status.plan_status.items()):
        yield PLAN(1, name, _word(plan))
        for phase in plan.phases if name == deciding else ():
            yield PHASE(1, name, phase.name, _word(phase))
            for step in phase.steps:
                yield STEP(1, name, phase.name, step.name, _word(step))


def _word(level: Step) -> str:
    return level.status if level.status in STATUSES else "UNKNOWN"


CONTROLLER_SELECTOR = selector_option("kudo", "app=kudo-manager")
CONTROLLER_NAMESPACES = namespace_option("kudo")

SYSTEM = with_controllers(
    System(
        name="kudo",
        title="KUDO",
        judged=judges(INSTANCES, judge),
        families=(DECIDING_PLAN, PLAN, PHASE, STEP),
        unreadable_reason="UnreadableStatus",
        options=(CONTROLLER_SELECTOR, CONTROLLER_NAMESPACES),
        troubleshooting=TROUBLESHOOTING,
    ),
    controller("StatefulSet", CONTROLLER_SELECTOR, within=CONTROLLER_NAMESPACES),
)

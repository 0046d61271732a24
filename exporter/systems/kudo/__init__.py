"""KUDO: did the plan that was asked for run to its end?"""

from collections.abc import Iterator

from msgspec.structs import replace

from exporter.kube.controllers import with_controllers
from exporter.kube.placement import controller, namespace_option, selector_option
from exporter.model import (
    Family,
    Judgement,
    Reads,
    Reasons,
    Sample,
    Scope,
    System,
    View,
    judges,
)
from exporter.systems.kudo.in_effect import version_of, with_children
from exporter.systems.kudo.resources import INSTANCES, OPERATOR_LABEL, Instance, Step
from exporter.systems.kudo.troubleshooting import TROUBLESHOOTING
from exporter.systems.kudo.verdict import FATAL_REASONS, STATUSES, deciding_plan, is_plan_under_way
from exporter.systems.kudo.versions import VERSIONS
from exporter.systems.kudo.webhook import WEBHOOKS, summarize, webhook_namespaces
from exporter.systems.kudo.workloads import WORKLOADS

INFO = Family(
    "kudo_instance_info",
    "1, with the Instance's operator, the name of its OperatorVersion, and that one's version.",
    ("operator", "operator_version", "version"),
)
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
    judgement, version = with_children(instance, view), version_of(instance, view)
    operator = (instance.metadata.labels or {}).get(OPERATOR_LABEL, "")
    info = INFO(1, operator, instance.version_path[1], version.spec.version if version else "")
    samples = [info, *_samples(instance, deciding_plan(instance))]
    # The plan that is named may be the mend.
    final = False if is_plan_under_way(instance) else None
    return replace(judgement, samples=samples, final=final)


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
# The alert rules use these too.
NOT_READY = "ResourcesNotReady|DependencyNotReady"
DRIFTED = (
    "RolloutFailed|VersionMissing|UnknownParameter|DependencyMissing|WorkloadMissing"
    "|VersionNotApplied|WorkloadChanged"
)
_REASONS = Reasons(
    runbooks=(
        (".*/failed/.*", "KudoPlanFailed"),
        (f".*/degraded/({NOT_READY})", "KudoInstanceNotReady"),
        (f".*/degraded/({DRIFTED})", "KudoInstanceDrifted"),
        (".*", "KudoPlanStuck"),
    ),
    critical="KudoPlanFailed/.*",
    final=FATAL_REASONS,
    unreadable="UnreadableStatus",
)
SYSTEM = with_controllers(
    System(
        name="kudo",
        title="KUDO",
        reads=Reads(
            judges(INSTANCES, judge),
            (VERSIONS, *WORKLOADS, WEBHOOKS),
            (CONTROLLER_SELECTOR, CONTROLLER_NAMESPACES),
        ),
        summarize=summarize,
        families=(INFO, DECIDING_PLAN, PLAN, PHASE, STEP),
        reasons=_REASONS,
        troubleshooting=TROUBLESHOOTING,
    ),
    controller(
        "StatefulSet",
        Scope(CONTROLLER_NAMESPACES, selector=CONTROLLER_SELECTOR),
        usual_namespaces=("kudo-system",),
        named_namespaces=webhook_namespaces,
    ),
)

"""KUDO: did the plan that was asked for run to its end?"""

from collections.abc import Iterator

from exporter.kube import webhooks
from exporter.kube.controllers import with_controllers
from exporter.kube.placement import controller, namespace_option, selector_option
from exporter.model import (
    Check,
    Family,
    Judgement,
    Reads,
    Reasons,
    Resource,
    Sample,
    Scope,
    System,
    View,
    judges,
)
from exporter.systems.kudo.resources import INSTANCES, Instance, Step
from exporter.systems.kudo.troubleshooting import TROUBLESHOOTING
from exporter.systems.kudo.verdict import FATAL_REASONS, STATUSES, decide, deciding_plan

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
_WEBHOOK = Resource(
    webhooks.GROUP,
    {"MutatingWebhookConfiguration": "mutatingwebhookconfigurations"},
    webhooks.WebhookConfiguration,
    Scope(names=("kudo-manager-instance-admission-webhook-config",), unless=CONTROLLER_NAMESPACES),
    # Without it, the usual namespace or the oldest match still tells.
    Check("which namespace its webhook names", ("controllers",), optional=True),
)


def _webhooks_namespaces(view: View) -> list[str]:
    return [namespace for each in view.all(_WEBHOOK) for namespace in each.service_namespaces]


_REASONS = Reasons(
    runbooks=(
        (".*/failed/.*", "KudoPlanFailed"),
        (".*/ResourcesNotReady", "KudoInstanceNotReady"),
        (".*", "KudoPlanStuck"),
    ),
    final=FATAL_REASONS,
    unreadable="UnreadableStatus",
)
SYSTEM = with_controllers(
    System(
        name="kudo",
        title="KUDO",
        reads=Reads(
            judges(INSTANCES, judge), (_WEBHOOK,), (CONTROLLER_SELECTOR, CONTROLLER_NAMESPACES)
        ),
        families=(DECIDING_PLAN, PLAN, PHASE, STEP),
        reasons=_REASONS,
        troubleshooting=TROUBLESHOOTING,
    ),
    controller(
        "StatefulSet",
        Scope(CONTROLLER_NAMESPACES, selector=CONTROLLER_SELECTOR),
        usual_namespaces=("kudo-system",),
        named_namespaces=_webhooks_namespaces,
    ),
)

"""Goes one step past an Instance's plans: to its OperatorVersion, workloads and children."""

from collections.abc import Iterator

from msgspec.structs import replace

from exporter.model import (
    Judgement,
    Need,
    State,
    Verdict,
    View,
    by_owner,
    by_path,
    degraded,
    quoting,
    unknown,
    unreadable,
)
from exporter.systems.kudo.resources import INSTANCES, Instance
from exporter.systems.kudo.undone_work import UndoneWork, undone_work
from exporter.systems.kudo.verdict import decide, deciding_plan
from exporter.systems.kudo.versions import VERSIONS, OperatorVersion, VersionSpec
from exporter.systems.kudo.webhook import WEBHOOKS
from exporter.systems.kudo.workloads import (
    of_another_version,
    unsettled,
    workload_faults,
    workloads_of,
)

# The public packages nest two deep.
_GENERATIONS = 8
_WORST_FIRST = list(State)


def version_of(instance: Instance, view: View) -> OperatorVersion | None:
    return next(iter(view.find(VERSIONS, by_path, instance.version_path)), None)


def undone_work_of(instance: Instance, view: View) -> list[UndoneWork]:
    found = version_of(instance, view)
    is_usable = found and not found.fault
    return (
        list(undone_work(instance, found.spec, deciding_plan(instance)))
        if found and is_usable
        else []
    )


def with_children(instance: Instance, view: View) -> Judgement:
    """KUDO completes a parent's plan over a failed child."""
    verdict = _own_verdict(instance, view)
    if verdict.state is not State.CONVERGED and verdict.reason != "PlanRunning":
        return Judgement(verdict)
    namespace = instance.metadata.namespace
    children = {
        name: view.shared(_verdict_by_name, namespace, name)
        for name in _descendants(instance, view)
    }
    unwell = {name: each for name, each in children.items() if each.state is not State.CONVERGED}
    if not unwell:
        return Judgement(verdict)
    name = min(unwell, key=lambda each: _WORST_FIRST.index(unwell[each].state))
    worst, needs = unwell[name], [Need("Instance", INSTANCES.group, namespace, name)]
    clause = f"its child {name} is {worst.state} ({worst.reason})"
    if verdict.state is not State.CONVERGED:
        return Judgement(replace(verdict, detail=f"{verdict.detail}; {clause}"), needs=needs)
    state = State.DEGRADED if worst.state is State.FAILED else worst.state
    progress = None if state is State.UNKNOWN else verdict.progress
    return Judgement(Verdict(state, "DependencyNotReady", clause, progress), needs=needs)


def _children(instance: Instance, view: View) -> list[Instance]:
    key = (instance.metadata.namespace, instance.metadata.uid)
    return sorted(view.find(INSTANCES, by_owner, key), key=lambda each: each.metadata.name)


def _descendants(instance: Instance, view: View) -> list[str]:
    """Owners can be made to form a ring."""
    seen, parents = {instance.metadata.name: instance}, [instance]
    for _ in range(_GENERATIONS):
        children = {c.metadata.name: c for each in parents for c in _children(each, view)}
        parents = [child for name, child in children.items() if name not in seen]
        seen |= children
    return list(seen)[1:]


def _verdict_by_name(view: View, namespace: str, name: str) -> Verdict:
    for instance in view.find(INSTANCES, by_path, (namespace, name)):
        return (
            unreadable(instance, "UnreadableStatus")
            if instance.fault
            else _own_verdict(instance, view)
        )
    return unknown("UnreadableStatus", "it is gone")


def _own_verdict(instance: Instance, view: View) -> Verdict:
    owned, found = workloads_of(instance, view), version_of(instance, view)
    names = [each.metadata.name for each in owned]
    verdict = decide(instance, deciding_plan(instance), undone_work_of(instance, view), names)
    namespace, version_name = instance.version_path
    is_missing = version_name and view.readable(VERSIONS, namespace) and not found
    if is_missing and verdict.state is not State.FAILED:
        frozen = "so KUDO no longer looks at it, and refuses edits"
        return degraded(
            "VersionMissing",
            f"its OperatorVersion {version_name} does not exist, {frozen}",
            verdict.progress,
        )
    if verdict.reason in ("PlanRunning", "StepRetrying"):
        return _adding(verdict, [f"waiting for {clause}" for _, clause in unsettled(owned)])
    if verdict.state is not State.CONVERGED:
        return verdict
    version = found.spec if found and not found.fault else None
    faults = [*_faults(instance, found, view), *workload_faults(instance, owned, version, view)]
    if not faults:
        return _adding(verdict, of_another_version(owned, version) if version else [])
    worst = min(faults, key=lambda each: _WORST_FIRST.index(each.state))
    detail = "; ".join([worst.detail, *(each.detail for each in faults if each is not worst)])
    return Verdict(
        worst.state,
        worst.reason,
        detail,
        None if worst.state is State.UNKNOWN else verdict.progress,
    )


def _adding(verdict: Verdict, clauses: list[str]) -> Verdict:
    return replace(verdict, detail="; ".join([verdict.detail, *clauses])) if clauses else verdict


def _faults(instance: Instance, found: OperatorVersion | None, view: View) -> Iterator[Verdict]:
    if instance.needs_webhook:
        view.readable(WEBHOOKS)  # Its absence is the system's problem, which rests on this read.
        if (asked := instance.spec.plan_execution).plan_name and asked.status == "COMPLETE":
            missed = (
                "KUDO's webhook was away when its plan ended, so a later edit may have run no plan"
            )
            yield unknown("WebhookMissed", missed)
    if found and found.fault:
        unchecked = f"it was not checked against its OperatorVersion {found.metadata.name}"
        yield unknown("UnreadableVersion", quoting(unchecked, found.fault))
    elif found:
        yield from _against_version(instance, found.spec, view)


def _against_version(instance: Instance, version: VersionSpec, view: View) -> Iterator[Verdict]:
    if undefined := sorted(
        instance.spec.parameters.keys() - {each.name for each in version.parameters}
    ):
        yield degraded("UnknownParameter", f"its version has no parameter {', '.join(undefined)}")
    tasks = (each.spec for each in version.deployed_tasks("KudoOperator"))
    names = {each.instance_name or f"{instance.metadata.name}-{each.package}" for each in tasks}
    namespace = instance.metadata.namespace
    if gone := sorted(n for n in names if not view.find(INSTANCES, by_path, (namespace, n))):
        missing = f"its child {', '.join(gone)} does not exist, and KUDO does not make it again"
        yield degraded("DependencyMissing", missing)

"""What a plan that ended badly left undone, and whether a later plan has done it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exporter.systems.kudo.resources import Instance, Plan
from exporter.systems.kudo.versions import Task, VersionSpec


class UndoneWork(NamedTuple):
    plan: str
    # The templates and the children that no later plan has applied. With none, it is mended.
    left: list[str]


def undone_work(instance: Instance, version: VersionSpec, deciding: str) -> Iterator[UndoneWork]:
    """Only work that `deploy` has too counts, so a failed backup has left none."""
    plans, named = instance.status.plan_status, instance.spec.plan_execution.plan_name
    toggles = {
        each.name: bool(each.default) for each in version.parameters
    } | instance.spec.parameters

    def work(tasks: Iterable[list[Task]]) -> set[str]:
        return {each for step in tasks for task in step for each in _work(task, toggles)}

    for name, plan in sorted(plans.items()):
        if name in ("cleanup", named, deciding) or not plan.has_ended_badly:
            continue
        steps = version.steps(name)
        done = {(p.name, s.name) for p in plan.phases for s in p.steps if s.status == "COMPLETE"}
        undone = work(tasks for step, tasks in steps.items() if step not in done)
        if undone := undone & work(version.steps("deploy").values()):
            later = [n for n, each in plans.items() if _completed_after(each, plan, n == deciding)]
            redone = work(tasks for n in (*later, named) for tasks in version.steps(n).values())
            yield UndoneWork(name, sorted(undone - redone))


def _work(task: Task, toggles: dict[str, bool]) -> Iterable[str]:
    if task.kind == "KudoOperator":
        return [f"the child {task.name}"]
    is_applied = task.kind == "Apply" or (
        task.kind == "Toggle" and toggles.get(task.spec.parameter)
    )
    return task.spec.resources if is_applied else ()


def _completed_after(plan: Plan, other: Plan, is_deciding: bool) -> bool:
    """Before 0.11 a fatal run has no time."""
    is_later = is_deciding if other.time is None else (plan.time or 0) > other.time
    return plan.status == "COMPLETE" and is_later

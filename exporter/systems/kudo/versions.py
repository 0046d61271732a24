"""What is read of an OperatorVersion, which may be hundreds of kilobytes of templates."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from exporter.kube.controllers import KINDS
from exporter.model import NAMESPACES, Check, Object, Resource, Scope, Shape

_COMMENT = re.compile(r"\{\{-?\s*/\*.*?(?:\*/|\Z)", re.DOTALL)
_BLOCK_OR_KIND = re.compile(
    r"""\{\{-?\s*(if|range|with|define|block|end)\b"""
    rf"""|^kind: *["']?({"|".join(KINDS)})["']? *\r?$""",
    re.MULTILINE,
)


def is_true(value: object) -> bool:
    """As Go reads a boolean, which is how KUDO reads a toggle's parameter."""
    return str(value) in ("1", "t", "T", "true", "TRUE", "True")


class _Step(Shape, frozen=True):
    name: str = ""
    tasks: tuple[str, ...] = ()


class _Phase(Shape, frozen=True):
    name: str = ""
    steps: tuple[_Step, ...] = ()


class _Plan(Shape, frozen=True):
    phases: tuple[_Phase, ...] = ()


class _TaskSpec(Shape, frozen=True):
    resources: tuple[str, ...] = ()
    parameter: str = ""
    instance_name: str = ""
    package: str = ""


class Task(Shape, frozen=True):
    name: str = ""
    kind: str = ""
    spec: _TaskSpec = _TaskSpec()


class _Parameter(Shape, frozen=True):
    name: str = ""
    default: Any = None

    def __post_init__(self) -> None:
        self.keep_only("default", is_true(self.default) or None)


class VersionSpec(Shape, frozen=True):
    version: str = ""
    plans: dict[str, _Plan] = {}  # noqa: RUF012 (msgspec copies an empty default)
    tasks: tuple[Task, ...] = ()
    parameters: tuple[_Parameter, ...] = ()
    # Of each, only the `kind:` lines of the workloads that it always applies.
    templates: dict[str, str] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        kept = {name: "".join(_sure_workloads(text)) for name, text in self.templates.items()}
        self.keep_only("templates", {name: text for name, text in kept.items() if text})

    def steps(self, plan: str) -> dict[tuple[str, str], list[Task]]:
        """The tasks of each step, by the names of its phase and itself."""
        tasks = {each.name: each for each in self.tasks}
        return {
            (phase.name, step.name): [tasks[name] for name in step.tasks if name in tasks]
            for phase in self.plans.get(plan, _Plan()).phases
            for step in phase.steps
        }

    def deployed_tasks(self, kind: str) -> list[Task]:
        return [
            each for tasks in self.steps("deploy").values() for each in tasks if each.kind == kind
        ]

    def sure_workloads(self) -> Counter[str]:
        """How many of each kind `deploy` applies, whatever the parameters."""
        deleted = _templates(each for each in self.tasks if each.kind == "Delete")
        applied = _templates(self.deployed_tasks("Apply")) - deleted
        return Counter(
            kind for name in applied for kind in self.templates.get(name, "").split()[1::2]
        )


def _templates(tasks: Iterable[Task]) -> set[str]:
    return {name for task in tasks for name in task.spec.resources}


def _sure_workloads(template: str) -> Iterator[str]:
    if not any(kind in template for kind in KINDS):  # The pattern is slow on large text.
        return
    depth = 0
    for keyword, kind in _BLOCK_OR_KIND.findall(_COMMENT.sub("", template)):
        if keyword:
            depth += -1 if keyword == "end" else 1
        elif not depth:
            yield f"kind: {kind}\n"


class OperatorVersion(Object, frozen=True):
    spec: VersionSpec = VersionSpec()


VERSIONS = Resource(
    "kudo.dev",
    {"OperatorVersion": "operatorversions"},
    OperatorVersion,
    Scope(NAMESPACES),
    Check("what its OperatorVersion declares", ("operatorversions",)),
)

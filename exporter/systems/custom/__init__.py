"""Every other kind: the catalog's operators, Kubernetes' own, and whatever the user names."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from exporter.kube.pods import POD_CAUSES
from exporter.model import (
    Explanation,
    Object,
    Option,
    Reads,
    Reasons,
    Resource,
    Section,
    Settings,
    State,
    System,
    Troubleshooting,
    Verdict,
    View,
    kubectl,
    qualified,
)
from exporter.model.settings import EXPLAINS_RULES, KINDS, SAVED_RULES
from exporter.model.system import DynamicSystem
from exporter.systems.custom import core, metrics
from exporter.systems.custom.core import related
from exporter.systems.custom.kind_selection import KindSelection
from exporter.systems.custom.objects import CustomObject
from exporter.systems.custom.operators import DOWN
from exporter.systems.custom.resources import GrowingReads, SelectedResources
from exporter.systems.custom.rules import explanation, hook_coverage
from exporter.systems.custom.rules.files import read_rules, saved_rules

RULES = Option[tuple[str, ...]](
    "--rules",
    (),
    "A file of CEL rules for more kinds, as in Flux; repeatable.",
    "file",
    from_dump="never",  # It records the rules themselves.
)


class _Custom(System):
    def configured(self, settings: Settings, declared: Sequence[Resource[Any]]) -> System:
        rules = [*settings.loaded(RULES, read_rules), *settings.loaded(SAVED_RULES, saved_rules)]
        kinds = KindSelection(settings[KINDS], rules, settings, declared)
        resources = kinds.resources
        return DynamicSystem(
            self.name,
            self.title,
            GrowingReads(resources.judged, resources.supporting, self.reads.options),
            self.families,
            resources.summarize,
            self.reasons,
            Troubleshooting(explain=partial(_explain, resources)),
            kinds=kinds,
        )


def _explain(
    resources: SelectedResources, subject: Object, verdict: Verdict, view: View
) -> Explanation:
    sections: list[Section] = []
    if view.settings[EXPLAINS_RULES] and isinstance(subject, CustomObject):
        rule, judging = resources.rule_of(subject), resources.judging(subject, view)
        sections = explanation.explain(rule, judging, subject.body) if rule and judging else []
    if verdict.state is State.CONVERGED:
        return Explanation(sections)
    name, run = subject.metadata.name, partial(kubectl, namespace=subject.metadata.namespace)
    group = subject.group if isinstance(subject, CustomObject) else core.group_of(subject.kind)
    path = f"{qualified(subject.kind.lower(), group)}/{name}"
    commands = [run("See its conditions and events", "describe", path)]
    if verdict.reason in (*POD_CAUSES, DOWN) and subject.kind != "Pod":
        commands.append(run("Find the pods that are not ready", "get", "pods", "-o", "wide"))
    return Explanation(sections, commands)


SYSTEM = _Custom(
    name="custom",
    title="Other kinds",
    reads=Reads({}, (*related.ALL, *hook_coverage.RESOURCES), (KINDS, RULES)),
    families=metrics.FAMILIES,
    reasons=Reasons(
        runbooks=((f".*/{DOWN}", "ConvergenceControllerDown"),),
        final=frozenset({"Failed", "InvalidImage", "NamesRejected"}),
    ),
)

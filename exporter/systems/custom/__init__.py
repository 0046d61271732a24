"""Any other kind that the user names: Kubernetes' own, and those judged by conventions or rules."""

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
    Settings,
    State,
    System,
    Troubleshooting,
    Verdict,
    View,
    kubectl,
    qualified,
)
from exporter.model.settings import DECLARED, KINDS, NAMED, SAVED_RULES
from exporter.model.system import DynamicSystem
from exporter.systems.custom import core
from exporter.systems.custom.core import related
from exporter.systems.custom.kind_selection import KindSelection
from exporter.systems.custom.objects import CustomObject
from exporter.systems.custom.rule_files import read_rules, saved_rules

RULES = Option[tuple[str, ...]](
    "--rules",
    (),
    "A file of CEL rules for more kinds, as in Flux; repeatable.",
    "file",
    from_dump="never",  # It records the rules themselves.
)
_ASKING: tuple[Option[Any], ...] = (KINDS, RULES, SAVED_RULES, NAMED, DECLARED)


class _Custom(System):
    def configured(self, settings: Settings, declared: Sequence[Resource[Any]]) -> System | None:
        if not any(settings[each] for each in _ASKING):
            return None
        rules = [*settings.loaded(RULES, read_rules), *settings.loaded(SAVED_RULES, saved_rules)]
        kinds = KindSelection(settings[KINDS], rules, settings, declared)
        return DynamicSystem(
            self.name,
            self.title,
            Reads(kinds.resources.judged, kinds.resources.supporting, self.reads.options),
            summarize=kinds.resources.summarize,
            reasons=self.reasons,
            troubleshooting=Troubleshooting(explain=_explain, since=_since),
            kinds=kinds,
        )


def _explain(subject: Object, verdict: Verdict, view: View) -> Explanation:
    if verdict.state is State.CONVERGED:
        return Explanation()
    name, run = subject.metadata.name, partial(kubectl, namespace=subject.metadata.namespace)
    group = subject.group if isinstance(subject, CustomObject) else core.group_of(subject.kind)
    path = f"{qualified(subject.kind.lower(), group)}/{name}"
    commands = [run("See its conditions and events", "describe", path)]
    if verdict.reason in POD_CAUSES and subject.kind != "Pod":
        commands.append(run("Find the pods that are not ready", "get", "pods", "-o", "wide"))
    return Explanation((), commands)


def _since(subject: Object, verdict: Verdict) -> int | None:
    return subject.since if isinstance(subject, CustomObject) else None


SYSTEM = _Custom(
    name="custom",
    title="Other kinds",
    reads=Reads({}, related.ALL, (KINDS, RULES)),
    reasons=Reasons(final=frozenset({"Failed", "InvalidImage", "NamesRejected"})),
)

"""Any other kind that the user names, judged by the usual conventions or by the user's rules."""

from collections.abc import Sequence
from typing import Any

from exporter.model import (
    Explanation,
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
from exporter.model.settings import NAMED, SAVED_RULES
from exporter.model.system import DynamicSystem
from exporter.systems.custom.kind_selection import KindSelection
from exporter.systems.custom.objects import CustomObject
from exporter.systems.custom.rule_files import read_rules, saved_rules

KINDS = Option[tuple[str, ...]](
    "--kind",
    (),
    "Judge this kind too, as PLURAL.GROUP, or '*.GROUP' for all under a group; repeatable.",
    "text",
    from_dump="added",
)
RULES = Option[tuple[str, ...]](
    "--rules",
    (),
    "A file of CEL rules for more kinds, as in Flux; repeatable.",
    "file",
    from_dump="never",  # It records the rules themselves.
)


class _Custom(System):
    def configured(self, settings: Settings, declared: Sequence[Resource[Any]]) -> System | None:
        if not any((settings[KINDS], settings[RULES], settings[SAVED_RULES], settings[NAMED])):
            return None
        rules = [*settings.loaded(RULES, read_rules), *settings.loaded(SAVED_RULES, saved_rules)]
        kinds = KindSelection(settings[KINDS], rules, settings[NAMED], declared)
        return DynamicSystem(
            self.name,
            self.title,
            Reads(kinds.judged, options=self.reads.options),
            summarize=kinds.summarize,
            reasons=self.reasons,
            troubleshooting=self.troubleshooting,
            kinds=kinds,
        )


def _explain(subject: CustomObject, verdict: Verdict, view: View) -> Explanation:
    if verdict.state is State.CONVERGED:
        return Explanation()
    name, namespace = subject.metadata.name, subject.metadata.namespace
    words = ("describe", f"{qualified(subject.kind.lower(), subject.group)}/{name}")
    return Explanation((), [kubectl("See its conditions and events", *words, namespace=namespace)])


SYSTEM = _Custom(
    name="custom",
    title="Other kinds",
    reads=Reads({}, options=(KINDS, RULES)),
    reasons=Reasons(final=frozenset({"Failed", "DeadlineExceeded"})),
    troubleshooting=Troubleshooting(explain=_explain, since=lambda subject, _: subject.since),
)

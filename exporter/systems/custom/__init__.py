"""Any other kind that the user names, judged by the usual conventions or by the user's rules."""

from dataclasses import replace

from exporter.model import (
    Explanation,
    Option,
    Settings,
    State,
    System,
    Troubleshooting,
    Verdict,
    View,
    kubectl,
)
from exporter.model.system import NAMED, qualified
from exporter.systems.custom.kind_selection import KindSelection
from exporter.systems.custom.objects import CustomObject

KINDS = Option[tuple[str, ...]](
    "--kind",
    (),
    "Judge this kind too, as PLURAL.GROUP, or '*.GROUP' for all under a group; repeatable.",
    "text",
)
RULES = Option[tuple[str, ...]](
    "--rules", (), "A file of CEL rules for more kinds, as in Flux; repeatable.", "file"
)


def _build(system: System, settings: Settings) -> System | None:
    if not any((settings[KINDS], settings[RULES], settings[NAMED])):
        return None
    rules = []
    if settings[RULES]:
        # Imported late, since CEL takes 13 MiB and is an extra.
        from exporter.systems.custom.rules import read_rules

        rules = settings.loaded(RULES, read_rules)
    adopter = KindSelection(settings[KINDS], rules, settings)
    return replace(system, judged=adopter.judged, adopter=adopter)


def _explain(result: CustomObject, verdict: Verdict, view: View) -> Explanation:
    if verdict.state is State.CONVERGED:
        return Explanation()
    name, namespace = result.metadata.name, result.metadata.namespace
    words = ("describe", f"{qualified(result.kind.lower(), result.group)}/{name}")
    return Explanation((), [kubectl("See its conditions and events", *words, namespace=namespace)])


SYSTEM = System(
    name="custom",
    title="Other kinds",
    judged={},
    options=(KINDS, RULES),
    build=_build,
    troubleshooting=Troubleshooting(
        explain=_explain,
        since=lambda result, _: result.since,
        final_reasons=frozenset({"Failed"}),
    ),
)

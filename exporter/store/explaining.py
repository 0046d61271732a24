"""Completes what a system says of an object with what only the store knows of the others."""

from collections.abc import Callable, Iterator, Sequence

from exporter.model import Command, Part, Section, State
from exporter.model.troubleshooting import DETAIL, verdict_part
from exporter.model.verdicts import STATE_RANK
from exporter.store.causes import Standing
from exporter.store.table import Key


def with_verdicts(section: Section, find: Callable[[Key], Standing | None]) -> Section:
    """One that `related` made gets each object with its verdict, the worst first."""
    if any(part.cells for part in section.parts):
        return section._replace(parts=[_with_detail(part, find) for part in section.parts])
    parts = sorted(
        _judged(section.parts, find), key=lambda part: STATE_RANK[part.state or State.FAILED]
    )
    return section._replace(parts=parts)


def _with_detail(part: Part, find: Callable[[Key], Standing | None]) -> Part:
    if not (part.about and part.cells[-1] == DETAIL):
        return part
    found = find(part.about[:4])
    return part._replace(cells=(*part.cells[:-1], found[1].verdict.detail if found else ""))


def _judged(parts: Sequence[Part], find: Callable[[Key], Standing | None]) -> Iterator[Part]:
    for part in parts:
        if part.about and (found := find(part.about[:4])):
            yield verdict_part(found[0].kind, part.about, found[1].verdict)


def for_cluster(command: Command, kubeconfig: str, context: str) -> Command:
    """Makes it act on the cluster that was read. KUDO's plugin takes no context."""
    words = [*command.words, *[f"--kubeconfig={kubeconfig}"] * bool(kubeconfig)]
    if context and command.words[1] == "kudo":
        return Command(f"{command.purpose}, with {context} as the current context", (*words,))
    return Command(command.purpose, (*words, *[f"--context={context}"] * bool(context)))

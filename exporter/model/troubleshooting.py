"""What a system tells people beyond a verdict. It is made on demand, and never kept."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exporter.model.verdicts import State, Verdict
from exporter.model.view import View
from exporter.util.text import printable


class Part(NamedTuple):
    """One row of a section. A number among its cells is a time, in seconds since the epoch."""

    # None for a part that is neither well nor unwell, such as a step that has not begun.
    state: State | None
    cells: tuple[str | int, ...]


class Section(NamedTuple):
    title: str
    headings: tuple[str, ...]
    parts: Sequence[Part]


class Command(NamedTuple):
    purpose: str
    words: tuple[str, ...]

    @property
    def line(self) -> str:
        return printable(shlex.join(self.words))


def kubectl(purpose: str, *words: str, namespace: str = "") -> Command:
    return Command(purpose, ("kubectl", *words, *(("-n", namespace) if namespace else ())))


class Explanation(NamedTuple):
    sections: Sequence[Section] = ()
    commands: Sequence[Command] = ()


@dataclass(frozen=True)
class Troubleshooting:
    # The object's parts, and the commands to run next.
    explain: Callable[[Any, Verdict, View], Explanation] = lambda *_: Explanation()
    # When an unconverged object came to be so, if its own status has a sound time for that.
    since: Callable[[Any, Verdict], int | None] = lambda *_: None
    # More text by which a search finds the object.
    keywords: Callable[[Any], str] = lambda _: ""
    # A table about the whole system, for the status page.
    overview: Callable[[View], Section | None] = lambda _: None

"""What a system tells people beyond a verdict. It is made on demand, and never kept."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exporter.model.shapes import IGNORE_ANNOTATION, Object
from exporter.model.verdicts import Need, State, Verdict
from exporter.model.view import View
from exporter.util.text import object_path, printable

# As a part's last cell, this stands for the detail of the verdict on the object that it is about.
DETAIL = "<detail>"
VERDICT_HEADINGS = ("Object", "Reason", "Detail")


class Part(NamedTuple):
    """One row of a section. A number among its cells is a time, in seconds since the epoch."""

    # None for a part that is neither well nor unwell, such as a step that has not begun.
    state: State | None
    cells: tuple[str | int, ...]
    # The object to which its first cell leads.
    about: Need | None = None
    # As those of an object, for a search.
    keywords: str = ""


class Section(NamedTuple):
    title: str
    headings: tuple[str, ...]
    parts: Sequence[Part]


def related(title: str, objects: Iterable[Need]) -> Section:
    """The store fills in the verdict of each, and leaves out those that have none."""
    parts = [Part(None, (), each) for each in dict.fromkeys(objects)]
    return Section(title, VERDICT_HEADINGS, parts)


def verdict_part(kind_label: str, about: Need, verdict: Verdict) -> Part:
    """A row under VERDICT_HEADINGS."""
    subject = f"{kind_label} {object_path(about.namespace, about.name)}"
    return Part(verdict.state, (subject, verdict.reason, verdict.detail), about)


class Command(NamedTuple):
    purpose: str
    words: tuple[str, ...]

    @property
    def line(self) -> str:
        return printable(shlex.join(self.words))


def kubectl(purpose: str, *words: str, namespace: str = "") -> Command:
    return Command(purpose, ("kubectl", *words, *(("-n", namespace) if namespace else ())))


def accepting(subject: Object, resource: str, reason: str, remark: str = "") -> Command:
    """Adds the reason to those that the object's ignore annotation has already."""
    earlier = (subject.metadata.annotations or {}).get(IGNORE_ANNOTATION, "").split(",")
    reasons = ",".join(dict.fromkeys(filter(None, (*map(str.strip, earlier), reason))))
    return kubectl(
        f"If this is intended, accept it{remark}",
        *("annotate", "--overwrite", f"{resource}/{subject.metadata.name}"),
        f"{IGNORE_ANNOTATION}={reasons}",
        namespace=subject.metadata.namespace,
    )


class Explanation(NamedTuple):
    sections: Sequence[Section] = ()
    commands: Sequence[Command] = ()


@dataclass(frozen=True)
class Troubleshooting:
    # The object's parts, and the commands to run next.
    explain: Callable[[Any, Verdict, View], Explanation] = lambda *_: Explanation()
    # When an unconverged object came to be so, if its own status has a sound time for that.
    since: Callable[[Any, Verdict], int | None] = lambda *_: None
    # Whether that time is when the object began, and not when it came to be as it is.
    since_is_start: bool = False
    # More text by which a search finds the object. A word such as `key=value` is matched whole.
    keywords: Callable[[Any], str] = lambda _: ""
    # A table about the whole system, for the status page.
    overview: Callable[[View], Section | None] = lambda _: None

"""Follows what objects need, across systems, to the farthest one that is not well."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from exporter.model import Judgement, Sample, State
from exporter.model.families import DEPENDANTS, FOLDED
from exporter.model.reasons import NOT_CHECKED
from exporter.store.table import Key


class Cause(NamedTuple):
    """An object, as the answer's rows name it."""

    system: str
    kind: str
    namespace: str
    name: str


Standing: TypeAlias = tuple[Cause, Judgement]


class Causes:
    def __init__(
        self, needing: Mapping[Cause, Judgement], find: Callable[[Key], Standing | None]
    ) -> None:
        """`needing` are the objects that are not well, and that need or explain others."""
        self._judgements = dict(needing)
        self._next: dict[Cause, Cause] = {}
        self._steps: set[Cause] = set()
        for subject, judgement in needing.items():
            for need in judgement.needs:
                found = find(need[:4])
                if found and _can_be_a_cause(found[1]):
                    self._next[subject], self._judgements[found[0]] = found
                    self._steps.update([subject] * need.as_step)
                    break
        for cause, judgement in needing.items():
            for found in filter(None, (find(each[:4]) for each in judgement.explains)):
                if _can_be_a_cause(found[1]):
                    self._next[found[0]], self._judgements[found[0]] = cause, found[1]
        self._break_rings()
        self.farthest = self._farthest(lambda _: True)
        # A cause that raises no alert must not silence its dependants.
        self._folded = self._farthest(lambda each: _alerts(self._judgements[each]))
        for step in self._steps & self._next.keys():  # It never alerts, whatever its owner does.
            self._folded.setdefault(step, self._next[step])

    def samples(self) -> Iterator[Sample]:
        counts: Counter[tuple[Cause, State]] = Counter()
        for subject, cause in sorted(self._folded.items()):
            yield FOLDED(1, *subject[1:], subject.system, *cause[1:])
            judgement = self._judgements[subject]
            if _alerts(judgement) and subject not in self._steps:
                counts[cause, judgement.verdict.state] += 1
        for (cause, state), count in sorted(counts.items()):
            yield DEPENDANTS(count, *cause[1:], cause.system, state)

    def _break_rings(self) -> None:
        walked: dict[Cause, Cause] = {}
        for start in list(self._next):
            current = start
            while current in self._next and current not in walked:
                walked[current], current = start, self._next[current]
            while current in self._next and walked[current] == start:
                current = self._next.pop(current)

    def _farthest(self, counts: Callable[[Cause], bool]) -> dict[Cause, Cause]:
        found: dict[Cause, Cause | None] = {}
        for start in self._next:
            path, current = [], start
            while current in self._next and current not in found:
                path.append(current)
                current = self._next[current]
            for subject in reversed(path):
                needed = self._next[subject]
                found[subject] = found.get(needed) or (needed if counts(needed) else None)
        return {subject: cause for subject, cause in found.items() if cause}


def _can_be_a_cause(judgement: Judgement) -> bool:
    verdict = judgement.verdict
    is_unwell = verdict.state is not State.CONVERGED and verdict.reason != NOT_CHECKED
    return is_unwell and not judgement.superseded


def _alerts(judgement: Judgement) -> bool:
    return not judgement.ignored and judgement.verdict.reason != "Paused"

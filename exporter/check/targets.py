"""A kind, or one object, that `check` is asked about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from exporter.model import qualified
from exporter.model.discovery import ApiResource

_KINDS = re.compile(r"[A-Za-z][-.\w]*(,[A-Za-z][-.\w]*)*")


@dataclass(frozen=True)
class Target:
    # As it was typed, or exactly as a manifest has it.
    kind: str
    # "" for every object of the kind.
    name: str = ""
    # "" for any. It does not apply to a kind that is cluster-scoped.
    namespace: str = ""
    # None unless a manifest declares it.
    group: str | None = None
    # The kinds typed before it, if it may be the name of one of theirs, as in `deploy web`.
    follows: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "/".join(filter(None, (self.spelled_kind.removesuffix("."), self.name)))

    @property
    def spelled_kind(self) -> str:
        return qualified(self.kind, self.group or "")

    def is_of(self, kind: ApiResource) -> bool:
        if self.group is None:
            return kind.is_called(self.kind)
        return (self.group, self.kind) == (kind.group, kind.kind)


def parse_targets(words: Sequence[str]) -> list[Target]:
    """Raises ValueError."""
    leading = tuple(words[0].split(",")) if words and _KINDS.fullmatch(words[0]) else ()
    targets: list[Target] = []
    for word in words:
        if found := re.fullmatch("([^/,]+)/([^/]+)", word):
            targets.append(Target(found[1], found[2]))
        elif targets and leading and re.fullmatch(r"\w[-.:\w]*", word):
            targets.append(Target(word, follows=leading))
        elif _KINDS.fullmatch(word):
            targets += map(Target, word.split(","))
        else:
            example = "K8sRequiredLabels/must-have-owner"
            raise ValueError(f"{word!r} is not KIND or KIND/NAME, such as {example}")
    return targets

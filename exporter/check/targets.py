"""A kind, or one object, that `check` is asked about."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    # As it was typed, or `Kind.group` for a manifest.
    kind: str
    # "" for every object of the kind.
    name: str = ""
    # "" for any. It does not apply to a kind that is cluster-scoped.
    namespace: str = ""

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind.removesuffix("."), self.name)))


def parse_targets(text: str) -> list[Target]:
    if found := re.fullmatch("([^/,]+)/([^/]+)", text):
        return [Target(found[1], found[2])]
    if re.fullmatch(r"[A-Za-z][-.\w]*(,[A-Za-z][-.\w]*)*", text):
        return [Target(kind) for kind in text.split(",")]
    raise ValueError(
        f"{text!r} is not KIND or KIND/NAME, such as K8sRequiredLabels/must-have-owner"
    )

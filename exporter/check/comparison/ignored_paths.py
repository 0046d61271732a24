"""The values of --ignore-path."""

import re
from typing import NamedTuple

_ITEM = re.compile(r"\[[^]]*\]")


class IgnoredPath(NamedTuple):
    # As kubectl spells it, or `*` for any.
    kind: str
    pattern: re.Pattern[str]

    def matches(self, path: str) -> bool:
        return bool(self.pattern.fullmatch(path) or self.pattern.fullmatch(_ITEM.sub("", path)))


def parse_ignored_path(text: str) -> IgnoredPath:
    """A path is spelled as it is reported. `[*]`, or no brackets, is every item of a list."""
    kind, _, path = text.partition(":")
    if not (kind and path.strip(".")):
        example = "Deployment:spec.template.spec.containers[*].image"
        raise ValueError(f"{text!r} is not KIND:PATH, such as {example}")
    parts = path.removeprefix(".").split("[*]")
    return IgnoredPath(kind, re.compile(_ITEM.pattern.join(map(re.escape, parts))))

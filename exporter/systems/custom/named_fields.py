"""The fields of an object that a CEL expression names, so that a dump can leave out the rest."""

import re
from collections.abc import Iterator

from exporter.model.resources import FieldPath

_NAME = r"[A-Za-z_]\w*+"
# A field, unless it is called as a function, or an index that is plain text.
_STEP = re.compile(
    rf"""\s*(?:\.\s*\??\s*({_NAME})(?!\s*\()|\[\s*\??\s*(?:'([^'\\]*)'|"([^"\\]*)")\s*\])"""
)
_TOKEN = re.compile(
    rf"""
      //[^\n]*
    | [bB]?[rR][bB]?(?P<raw>'{{3}}|"{{3}}|'|").*?(?P=raw)
    | [bB]?(?P<quote>'{{3}}|"{{3}}|'|")(?:\\.|[^\\])*?(?P=quote)
    | (?<=[])}}'"])\s*\.\s*\??\s*{_NAME}(?:\s*\.\s*\??\s*{_NAME})*
    | (?P<variable>{_NAME})(?P<steps>(?:{_STEP.pattern})*)(?:\s*\.\s*{_NAME})?
    """,
    re.VERBOSE | re.DOTALL,
)


def named_fields(expression: str) -> Iterator[FieldPath]:
    """Where a path cannot be followed further, it stands for everything under it.

    Functions and the variables of macros come out as paths too, and match no field.
    """
    for token in _TOKEN.finditer(expression):
        if token["variable"]:
            yield token["variable"], *map("".join, _STEP.findall(token["steps"]))

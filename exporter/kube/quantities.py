"""Kubernetes' quantities, such as `500m` and `1.5Gi`."""

import re
from fractions import Fraction

_QUANTITY = re.compile(
    r"([-+]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40}))([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?"
)
_FACTORS = {f"{letter}i": Fraction(1024) ** n for n, letter in enumerate("KMGTPE", 1)}
_FACTORS |= {letter.strip(): Fraction(1000) ** n for n, letter in enumerate("num kMGTPE", -3)}


def amount(quantity: object) -> Fraction | None:
    """None for what is no quantity."""
    found = _QUANTITY.fullmatch(str(quantity).strip())
    if not found:
        return None
    suffix = found[2] or ""
    return Fraction(found[1]) * (_FACTORS.get(suffix) or Fraction(10) ** int(suffix[1:]))

"""Makes other people's text safe to show."""

import math
import re
import zlib

# C0 and C1 controls, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal: control characters are spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def without_controls(text: str) -> str:
    """As `printable`, with a checksum after text that was changed, so that no two become equal."""
    spelled = printable(text)
    return text if spelled == text else f"{spelled}…{_checksum(text)}"


def json_safe(document: str) -> str:
    """The same compact JSON, with an escape for each character that could steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", document)


def encodable(text: str) -> str:
    """Text that UTF-8 can hold. The API server replaces lone surrogates in the same way."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def clipped(text: str, limit: int) -> str:
    """At most `limit` characters. A checksum keeps long texts with the same start apart."""
    if len(text) <= limit:
        return text
    return f"{text[: limit - 9]}…{_checksum(text)}"


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    """Its two largest units, as in "2 h 5 min"."""
    minutes, rest = divmod(max(int(seconds), 0), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days} d {hours} h"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else f"{rest} s"


def percent(ratio: float) -> str:
    """Rounded down, so that nothing unfinished reads 100%."""
    return f"{math.floor(ratio * 100 + 1e-9)}%"


def object_path(namespace: str, name: str) -> str:
    """`namespace/name`, or the name alone where there is no namespace."""
    return "/".join(filter(None, (namespace, name)))

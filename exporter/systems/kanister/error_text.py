"""Digs the cause out of a failed job's error, which is some 2,000 characters of nested JSON."""

import json
import re

from exporter.util.text import encodable

_PREFIX = re.compile(r"(?:null|\{[^{}]*\}): (?=\S)")


def readable_error(text: str) -> str:
    """JSON that cannot be read stays as it is."""
    if found := _PREFIX.match(text):
        text = text[found.end() :]
    before, start, rest = text.partition('{"message":')
    try:
        error, end = json.JSONDecoder().raw_decode(start + rest)
    except (ValueError, RecursionError):
        return text
    messages = []
    while isinstance(error, dict):
        messages.append(" ".join(str(error.get("message", "")).split()))
        error = error.get("cause")
    return encodable(before + ": ".join(filter(None, messages)) + (start + rest)[end:]) or text

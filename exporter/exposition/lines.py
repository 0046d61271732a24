"""Samples as lines of the Prometheus text format, version 0.0.4."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from exporter.model import Family, Sample, limits
from exporter.util.caches import SizedCache
from exporter.util.text import clipped, without_controls

Lines: TypeAlias = dict[Family, bytes]


def label_name(kubernetes_key: str) -> str:
    """As kube-state-metrics spells it, so that routes written for its labels carry over."""
    snake = re.sub("([a-z0-9])([A-Z])", r"\1_\2", kubernetes_key).lower()
    return "label_" + re.sub("[^a-z0-9_]", "_", snake)


def header(family: Family) -> bytes:
    return f"# HELP {family.name} {family.help}\n# TYPE {family.name} gauge\n".encode()


def render(samples: Iterable[Sample], subject: tuple[str, str, str] = ("", "", "")) -> Lines:
    """Lines by family. Of two samples with the same labels the first is kept.

    `subject` holds the `kind`, `namespace` and `name` labels of the families that have them.
    """
    identity = ('kind="%s",namespace="%s",name="%s"' % _escaped(subject)).encode()  # noqa: UP031
    lines: Lines = {}
    seen = set()
    for family, value, labels in samples:
        if value is None or (series := (family, labels)) in seen:
            continue
        seen.add(series)
        number = value if value % 1 else int(value)
        if family.per_object:
            line = _OBJECT_LINES[series] % (identity, number)
        else:  # Such labels seldom repeat, so they would only push the others out of the cache.
            start, end = _templates(family)
            line = f"{start}{end % _escaped(labels)} {number}\n".encode()
        lines[family] = lines[family] + line if family in lines else line
    return lines


def render_many(samples: Iterable[Sample]) -> Lines:
    """As `render`, for more samples than one object has."""
    pieces: dict[Family, list[bytes]] = {}
    for sample in samples:
        for family, line in render([sample]).items():
            pieces.setdefault(family, []).append(line)
    return {family: b"".join(dict.fromkeys(lines)) for family, lines in pieces.items()}


def _object_line(series: tuple[Family, tuple[str, ...]]) -> bytes:
    """A format that takes the object's own labels and the value."""
    family, labels = series
    start, end = _templates(family)
    rest = (end % _escaped(labels)).replace("%", "%%")
    return f"{start}%b{rest} %a\n".encode()


_OBJECT_LINES = SizedCache(_object_line)


@cache
def _templates(family: Family) -> tuple[str, str]:
    if not family.label_names:
        return family.name, ""
    pairs = ",".join(f'{label}="%s"' for label in family.labels)
    return family.name + "{", ("," if family.per_object and pairs else "") + pairs + "}"


def _escaped(values: tuple[str, ...]) -> tuple[str, ...]:
    """Hardly any value needs it, so they are first tested all at once."""
    text = "".join(values)
    is_plain = text.isprintable() and '"' not in text and "\\" not in text
    return (
        values if is_plain and len(text) <= limits.LABEL_CHARACTERS else tuple(map(_escape, values))
    )


def _escape(value: str) -> str:
    if len(value) > limits.LABEL_CHARACTERS or not value.isprintable():
        # Labels end up in notifications, so control characters are replaced here, at the source.
        value = clipped(without_controls(value), limits.LABEL_CHARACTERS)
    return value.replace("\\", "\\\\").replace('"', '\\"')

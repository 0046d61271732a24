"""Which row of its rule decided an object, and the values that the rule saw."""

from collections.abc import Iterator
from typing import Any

import msgspec

from exporter.model import Part, Section, limits
from exporter.systems.custom.rules.expressions import EvaluationError, Expression
from exporter.systems.custom.rules.judging import Judging
from exporter.systems.custom.rules.rule import Rule
from exporter.util.secrecy import without_url_secrets
from exporter.util.text import clipped


def explain(rule: Rule, judging: Judging, body: bytes) -> list[Section]:
    seen: dict[Expression, object] = {}
    judging.observe = seen.__setitem__
    judging.judge()
    judging.observe = None
    rows = []
    for entry, when, _ in rule.program.rows:
        result = "not reached" if when not in seen else "decides" if seen[when] else "false"
        cells = (when.name, result, f"{entry.state} {entry.reason}", " ".join(when.text.split()))
        rows.append(Part(entry.state if seen.get(when) else None, cells))
    tests = {row.when for row in rule.program.rows}
    values = [(each.name, value) for each, value in seen.items() if each not in tests]
    used = set[str]().union(*(each.variables for each in seen))
    for name, each in rule.program.variables.items():
        try:
            values += [(each.name, judging.value(each))] if name in used else []
        except EvaluationError as error:
            values.append((each.name, str(error)))
    fields = _leaves("", msgspec.json.decode(body))
    origin = "the catalog's" if rule.is_shipped else "your"
    return [
        Section(f"The rows of {origin} rule", ("Row", "Result", "Verdict", "When"), rows),
        Section("What it computed", ("Name", "Value"), list(map(_as_part, values))),
        Section("The fields that it saw", ("Field", "Value"), list(map(_as_part, fields))),
    ]


def _as_part(named: tuple[str, object]) -> Part:
    text = without_url_secrets(msgspec.json.encode(named[1], enc_hook=str).decode())
    return Part(None, (named[0], clipped(text, limits.DETAIL_CHARACTERS)))


def _leaves(path: str, value: Any) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict) and value and not path.endswith("]"):
        for key, each in value.items():
            yield from _leaves(f"{path}.{key}" if path else key, each)
    elif isinstance(value, list) and value:
        for place, each in enumerate(value):
            yield from _leaves(f"{path}[{place}]", each)
    else:
        yield path, value

"""Rules, and a file of them as YAML that keeps their comments."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from tools.generate.alerts.templates import FOLDED, REASON_IN_WORDS, about_object

_COMMENT_WIDTH = 92
_SYSTEMS_DASHBOARD = '{{ or $labels.system "overview" }}'
_CLUSTER_VARIABLE = "{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}"


@dataclass(frozen=True)
class Record:
    name: str
    expr: str
    comment: str

    def lines(self, group: str) -> list[str]:
        return [*_comment(self.comment), f"- record: {self.name}", *_block("expr: |", self.expr)]


@dataclass(frozen=True, kw_only=True)
class Alert:
    name: str
    severity: Literal["critical", "warning", "info"]
    expr: str
    delay: str
    # Why the delay is that long.
    why: str
    summary: str
    description: str
    comment: str = ""
    labels: tuple[tuple[str, str], ...] = ()

    def lines(self, group: str) -> list[str]:
        dashboard = _SYSTEMS_DASHBOARD if group == "exporter" else group
        return [
            *_comment(self.comment),
            f"- alert: {self.name}",
            *_block("expr: |", self.expr),
            *(f"  {line}" for line in _comment(self.why)),
            f"  for: {self.delay}",
            "  labels:",
            f"    severity: {self.severity}",
            *(f"    {name}: {value}" for name, value in self.labels),
            "  annotations:",
            f"    summary: {self.summary}",
            *(f"  {line}" for line in self._texts()),
            f"    runbook_url: docs/runbooks.md#{self.name.lower()}",
            f"    dashboard_url: /d/convergence-{dashboard}{_CLUSTER_VARIABLE}",
        ]

    def _texts(self) -> list[str]:
        """An alert about an object also gives what is folded under it, and its reason in words."""
        if not self.description.startswith(about_object()):
            return _block("description: >-", self.description)
        return [
            *_block("description: >-", f"{self.description}\n{FOLDED}"),
            *_block("reason: >-", about_object(REASON_IN_WORDS)),
        ]


Rule: TypeAlias = Record | Alert


def rule_file(*groups: str) -> str:
    heading = (
        "# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.\ngroups:\n"
    )
    return heading + "\n".join(groups)


def rule_group(name: str, rules: Iterable[Rule], seconds: int = 0) -> str:
    """Without `seconds`, it is evaluated as often as the ruler's default says."""
    body = textwrap.indent("\n\n".join("\n".join(rule.lines(name)) for rule in rules), " " * 6)
    interval = f"    interval: {seconds}s\n" if seconds else ""
    return f"  - name: convergence-{name}\n{interval}    rules:\n{body}\n"


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, _COMMENT_WIDTH)]


def _block(heading: str, text: str) -> list[str]:
    return [f"  {heading}", *(f"    {line}" for line in text.splitlines())]

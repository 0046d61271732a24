"""The verdicts as people and pipelines read them: `check`, the page and its JSON route."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import msgspec

from exporter.model import Object, Outage, Problem, State, Verdict
from exporter.model.health import Health
from exporter.model.shapes import rfc3339
from exporter.model.verdicts import STATE_RANK
from exporter.store.causes import Cause
from exporter.util.text import encodable, object_path, percent

_CAUSE_FIELDS = ("kind", "namespace", "name")


class JudgedObject(NamedTuple):
    system: str
    # The value of the `kind` label: `api_kind`, with the group added if that is ambiguous.
    kind: str
    namespace: str
    name: str
    # As kubectl spells the kind, such as `models.mlops.seldon.io`.
    resource: str
    verdict: Verdict
    superseded: bool
    replicas: dict[str, bool] | None
    group: str = ""
    api_kind: str = ""
    ignored: bool = False
    # Those of something that it stands for, as a run does for its backup target.
    problems: Sequence[Problem] = ()
    outage: Outage | None = None
    # The fields that were read of it.
    subject: Object = Object()
    # The labels that --object-label chose.
    labels: Mapping[str, str] = {}
    # When it came to be as it is: by its own status, or else as this process saw it.
    since: int | None = None
    since_at_least: bool = False
    # Whether only an edit can mend it.
    final: bool = False
    warning: str = ""
    # The kubeconfig's context, where `check` was given one.
    context: str | None = None
    # The farthest object that it needs, and that is not well.
    cause: Cause | None = None
    runbook: str = ""
    # Whether `since` is when it began, as for a run, whose end is not known.
    since_is_start: bool = False
    # Whether its alert is critical.
    critical: bool = False

    @property
    def path(self) -> str:
        return object_path(self.namespace, self.name)

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.api_kind, self.group, self.namespace, self.name

    @property
    def needs_attention(self) -> bool:
        return not self.superseded and self.verdict.state is not State.CONVERGED

    @property
    def percent(self) -> str:
        progress = self.verdict.progress
        return "" if progress is None else percent(progress)

    def worst_first(self) -> tuple[object, ...]:
        """By harm: a dead operator hides anything, and an accepted finding comes after the rest."""
        state = self.verdict.state
        is_well = state is State.CONVERGED
        standing = (self.superseded, is_well, self.ignored and not is_well)
        harm = (self.verdict.reason != "ControllerDown", not self.critical, STATE_RANK[state])
        return *standing, *harm, self.system, self.kind, self.namespace, self.name


@dataclass(frozen=True)
class Answer:
    # Worst first.
    rows: list[JudgedObject]
    warnings: list[str]
    problems: list[Problem] = field(default_factory=list)
    # The roles of each replica that the rows name.
    roles: Mapping[str, str] = field(default_factory=dict)
    # The kinds that get no verdicts, since their check is skipped.
    not_covered: Sequence[str] = ()

    def given(self, health: Health) -> "Answer":
        """With the rows' own warnings, what could not be read, and what was skipped."""
        said = dict.fromkeys(row.warning for row in self.rows if row.warning)
        return replace(
            self,
            problems=[*health.problems, *self.problems],
            warnings=[*self.warnings, *said, *sorted(health.skipped)],
            not_covered=health.not_covered,
        )

    def counts(self) -> Counter[State]:
        return Counter(row.verdict.state for row in self.rows if not row.superseded)

    def as_json(self) -> bytes:
        objects = [
            {
                "system": row.system,
                "kind": row.kind,
                "group": row.group,
                "namespace": row.namespace,
                "name": row.name,
                "state": row.verdict.state,
                "reason": row.verdict.reason,
                "progress": row.verdict.progress,
                "superseded": row.superseded,
                "ignored": row.ignored,
                "detail": row.verdict.detail,
                "since": rfc3339(row.since) if row.since and not row.since_at_least else None,
                "labels": row.labels,
                "replicas": row.replicas,
                "context": row.context,
                "cause": row.cause and dict(zip(_CAUSE_FIELDS, row.cause[1:], strict=True)),
            }
            for row in self.rows
        ]
        # File names may be any bytes.
        problems = [
            {
                "system": problem.system,
                "reason": problem.reason,
                "namespace": problem.namespace,
                "subject": encodable(problem.subject),
                "detail": encodable(problem.detail),
                "context": problem.context,
            }
            for problem in self.problems
        ]
        warnings = [*(each["detail"] for each in problems), *map(encodable, self.warnings)]
        return msgspec.json.encode(
            {
                "objects": objects,
                "problems": problems,
                "notCovered": self.not_covered,
                "warnings": warnings,
            }
        )

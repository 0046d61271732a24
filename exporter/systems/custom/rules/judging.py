"""Runs a rule over one object. docs/rules.md gives the order."""

import math
import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from exporter.model import (
    Judgement,
    Object,
    Sample,
    State,
    Verdict,
    limits,
    progressing,
    quoting,
    unknown,
)
from exporter.model.shapes import parse_time
from exporter.systems.custom import status_fields
from exporter.systems.custom.core import EXISTS
from exporter.systems.custom.metrics import NORMAL, WARNING_ONLY, judgement_of
from exporter.systems.custom.objects import Plain
from exporter.systems.custom.rules.expressions import EvaluationError, Expression, activation_of
from exporter.systems.custom.rules.functions import CURRENT, Evaluation
from exporter.systems.custom.rules.lookups import Lookups, needs_of
from exporter.systems.custom.rules.program import Row
from exporter.systems.custom.rules.rule import Rule

_NO_ROW = progressing("Reconciling", "none of its rule's tests is true")


class LacksViewError(Exception):
    """The rule asked for the time or for another object, and so must run again with a view."""


class Judging:
    def __init__(
        self, rule: Rule, subject: Object, group: str, plain: Plain, lookups: Lookups | None = None
    ) -> None:
        """For a rule with rows, `plain` has been through its projection."""
        self._entry, self._program, self._subject = rule.entry, rule.program, subject
        if rule.entry.rows:
            own = subject.metadata
            always = {"name": own.name, "namespace": own.namespace, "generation": own.generation}
            metadata = status_fields.mapping(plain, "metadata") | always
            plain = rule.program.top_level | plain | {"kind": subject.kind, "metadata": metadata}
        self._plain = plain
        self._lookups = lookups
        self._evaluation = Evaluation(subject, group, plain, lookups)
        self._activation: Any = None
        self._remarks: list[str] = []
        # It is told each expression that was evaluated, and its value.
        self.observe: Callable[[Expression, object], None] | None = None

    def facts(self) -> bytes:
        """One that is empty, or that cannot be evaluated, is left out."""
        facts = {}
        for name, expression in self._program.facts.items():
            try:
                if value := self.value(expression, str, bool, int):
                    facts[name] = value
            except (EvaluationError, LacksViewError):
                self._evaluation.lacks_view = False
        return msgspec.json.encode(facts) if facts else b""

    def judge(self) -> Judgement:
        """Raises LacksViewError."""
        program = self._program
        try:
            judgement = self._decide()
            self._evaluation.state = judgement.verdict.state.value
            if self._extra(program.superseded, bool):
                judgement = replace(judgement, superseded=True)
        except EvaluationError as error:
            verdict = unknown("RuleError", str(error))
            judgement = judgement_of(
                verdict if self._plain.get("status") else status_fields.NO_STATUS
            )
        if judgement.verdict.state is not State.CONVERGED and not judgement.superseded:
            judgement = self._with_consequences(judgement)
        elif self._lookups and self._lookups.unsaved:
            kinds = ", ".join(sorted(self._lookups.unsaved))
            self._remarks.append(f"the files show no {kinds}, so its rule did without")
        if self._remarks:
            detail = "; ".join([judgement.verdict.detail, *self._remarks])
            judgement = replace(judgement, verdict=replace(judgement.verdict, detail=detail))
        return judgement

    def value(self, expression: Expression | None, *types: type) -> Any:
        """Raises EvaluationError and LacksViewError."""
        if expression is None:
            return None
        if self._activation is None:
            if not self._program.can_afford(self._plain):
                limit = f"the limit of {limits.RULE_BYTES // limits.MIB} MiB"
                raise EvaluationError(f"on so large an object its rule may take more than {limit}")
            self._activation = activation_of(self._plain)
        token = CURRENT.set(self._evaluation)
        try:
            value = expression.value(self._activation, *types)
        finally:
            CURRENT.reset(token)
            if self._evaluation.lacks_view:
                raise LacksViewError
        if self.observe:
            self.observe(expression, value)
        return value

    def _decide(self) -> Judgement:
        entry, program, plain = self._entry, self._program, self._plain
        if self._subject.metadata.deletion_timestamp:
            return judgement_of(status_fields.TERMINATING)
        if program.suspended:
            why_suspended = "it is suspended" if self.value(program.suspended, bool) else ""
        else:
            why_suspended = "" if entry.static else status_fields.why_suspended(plain)
        if why_suspended:
            return judgement_of(progressing("Paused", why_suspended), is_suspended=True)
        if entry.check_generation and not entry.static:
            generation = self._subject.metadata.generation
            if stale := status_fields.why_stale(generation, plain, as_flux=not entry.rows):
                return judgement_of(progressing("StatusStale", stale))
        for row in program.rows:
            self._evaluation.cited = None
            if self.value(row.when, bool):
                return self._by_row(row)
        if entry.static:
            return Judgement(EXISTS)
        if entry.rows and not plain["status"]:
            return Judgement(status_fields.NO_STATUS)
        self._evaluation.cited = self._evaluation.conditions.get("Ready") if entry.rows else None
        return self._by_row(None)

    def _by_row(self, row: Row | None) -> Judgement:
        program, cited = self._program, self._evaluation.cited
        state, reason = (
            (row.entry.state, row.entry.reason) if row else (_NO_ROW.state, _NO_ROW.reason)
        )
        self._evaluation.state = state.value
        share = self._extra(program.progress, float, int)
        progress = min(max(share, 0), 1) if share is not None and math.isfinite(share) else None
        sentence = row.entry.says if row else ""
        if cited:
            sentence = sentence or f"{cited['type']} is {cited['status']}"
        elif not sentence:
            otherwise = "it is under way" if self._entry.rows else _NO_ROW.detail
            sentence = re.sub("(?<=[a-z])(?=[A-Z])", " ", reason).lower() if row else otherwise
        if state is State.CONVERGED:
            progress = 1 if progress is None else progress
            if self._entry.rows:  # With no text of their own, well objects share one verdict.
                return Judgement(Verdict(state, reason, sentence, progress))
        said = self._extra(row.message if row and row.message else program.message, str, list)
        texts = list(filter(None, [said] if isinstance(said, str) else said or ()))
        texts = texts or (status_fields.texts_of(cited) if cited else [])
        return Judgement(
            Verdict(state, reason, quoting(sentence, *texts), progress),
            final=bool(row and row.entry.final),
            since=parse_time(cited.get("lastTransitionTime")) if cited else None,
        )

    def _with_consequences(self, judgement: Judgement) -> Judgement:
        entry, program, state = self._entry, self._program, judgement.verdict.state
        self._evaluation.state = state.value
        samples: list[Sample] = list(judgement.samples)
        only_warns = bool(entry.operator and not entry.operator.run)
        if only_warns:
            samples.append(WARNING_ONLY(1, "custom"))
        if state is State.PROGRESSING or entry.normal_delays_faults:
            samples.append(NORMAL(self._extra(program.normal, float, int), "custom"))
        needs = (
            *needs_of(self._extra(program.step_of, list) or (), as_step=True),
            *needs_of(self._extra(program.needs, list) or ()),
        )
        return replace(judgement, samples=tuple(samples), needs=needs, only_warns=only_warns)

    def _extra(self, expression: Expression | None, *types: type) -> Any:
        """A fault that a row has found is not lost because its message, say, cannot be made."""
        try:
            return self.value(expression, *types)
        except EvaluationError as error:
            is_decided = expression not in (self._program.progress, self._program.message)
            if self._evaluation.state == State.CONVERGED or not (self._entry.rows or is_decided):
                raise
            self._remarks.append(str(error))
            return None

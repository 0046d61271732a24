"""Judges an object as soon as it is decoded, so that its body can be dropped."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from exporter.model import Judgement, Object, State, limits, unknown
from exporter.model.decoding import normalize_json, without_secrets
from exporter.model.resources import FieldPath
from exporter.model.shapes import interned
from exporter.systems.custom import conventions
from exporter.systems.custom.metrics import judgement_of
from exporter.systems.custom.objects import CustomObject, MetadataOnly, Plain
from exporter.systems.custom.rules.judging import Judging, LacksViewError
from exporter.systems.custom.rules.rule import Rule
from exporter.util.secrecy import without_url_secrets
from exporter.util.text import clipped, encodable


class CustomReducer(NamedTuple):
    group: str
    rule: Rule | None = None
    # Where there is no discovery, the rules that an object may show to be its own.
    candidates: Sequence[Rule] = ()
    keeps_every_body: bool = False

    @property
    def fields(self) -> Collection[FieldPath]:
        return self.rule.fields if self.rule else conventions.FIELDS

    @property
    def shape(self) -> type[CustomObject]:
        entry = self.rule.entry if self.rule else None
        only_exists = entry and entry.static and not (entry.rows or entry.facts or entry.current)
        return MetadataOnly if only_exists else CustomObject

    @property
    def needs_all_fields(self) -> bool:
        return bool(self.rule and not self.rule.is_shipped)

    def project(self, plain: Plain) -> Plain:
        return self.rule.program.projection(plain) if self.rule else conventions.project(plain)

    def reduce(self, subject: Object, plain: Plain) -> CustomObject:
        """This runs in a watch's thread, where an exception would cost every object of the kind."""
        rule = self.rule or next((each for each in self.candidates if each.marks(plain)), None)
        judgement, facts, body = None, b"", b""
        try:
            if not rule:
                verdict, since = conventions.decide(subject, plain)
                judgement = judgement_of(verdict, since, is_suspended=verdict.reason == "Paused")
            else:
                read = rule.program.projection(plain) if rule.entry.rows else plain
                judging = Judging(rule, subject, self.group, read)
                facts = judging.facts()
                try:
                    judgement, is_settled = judging.judge(), not self.keeps_every_body
                except LacksViewError:
                    is_settled = False
                if not is_settled and rule is self.rule:
                    body = _encoded(read if rule.entry.rows else rule.program.projection(plain))
                    judgement = None
        except Exception as error:
            detail = f"the exporter failed to judge it: {error!r}"
            judgement = Judgement(unknown("InternalError", detail))
        return CustomObject(
            subject.kind,
            subject.metadata,
            subject.fault,
            self.group,
            judgement and kept(judgement),
            bool(plain.get("status")),
            bool(rule),
            _encoded(msgspec.json.decode(facts)) if b"://" in facts else facts,
            body,
        )


def kept(judgement: Judgement) -> Judgement:
    """With a detail that is safe to keep. Equal judgements share their memory."""
    verdict = judgement.verdict
    detail = clipped(without_url_secrets(encodable(verdict.detail)), limits.DETAIL_CHARACTERS)
    if detail != verdict.detail:
        judgement = replace(judgement, verdict=replace(verdict, detail=detail))
    is_common = verdict.state is State.CONVERGED or not (judgement.needs or judgement.since)
    shared: Judgement = interned(judgement) if is_common else judgement
    return shared


def _encoded(plain: Plain) -> bytes:
    try:
        encoded = msgspec.json.encode(plain)
    except UnicodeEncodeError:
        encoded = msgspec.json.encode(plain := normalize_json(plain))
    return msgspec.json.encode(without_secrets(plain)) if b"://" in encoded else encoded

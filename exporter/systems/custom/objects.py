"""All that is kept of an object: its verdict. The rest is dropped as soon as it is decoded."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from exporter.model import Judgement, Object, Verdict, View, limits, unknown
from exporter.model.resources import FieldPath
from exporter.util.secrecy import without_url_secrets
from exporter.util.text import clipped, encodable

Plain: TypeAlias = dict[str, Any]
# A verdict, and since when it holds if the status says so.
Dated: TypeAlias = tuple[Verdict, int | None]


class CustomObject(Object, frozen=True):
    group: str = ""
    verdict: Verdict = unknown("InternalError", "it was not judged")
    since: int | None = None
    has_status: bool = False
    has_rule: bool = False

    def __post_init__(self) -> None:
        self.share("verdict")


class CustomReducer(NamedTuple):
    group: str
    decide: Callable[[Object, Plain], Dated]
    fields: Collection[FieldPath]
    is_rule: bool = False

    def reduce(self, subject: Object, plain: Plain) -> CustomObject:
        """This runs in a watch's thread, where an exception would cost every object of the kind."""
        try:
            verdict, since = self.decide(subject, plain)
        except Exception as error:
            verdict = unknown("InternalError", f"the exporter failed to judge it: {error!r}")
            since = None
        detail = clipped(without_url_secrets(encodable(verdict.detail)), limits.DETAIL_CHARACTERS)
        if detail != verdict.detail:
            verdict = replace(verdict, detail=detail)
        has_status = bool(plain.get("status"))
        return CustomObject(
            subject.kind,
            subject.metadata,
            subject.fault,
            self.group,
            verdict,
            since,
            has_status,
            self.is_rule,
        )


def judge(subject: CustomObject, view: View) -> Judgement:
    return Judgement(subject.verdict)

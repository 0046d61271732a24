"""All that is kept of an object: its verdict. The rest is dropped as soon as it is decoded."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from exporter.model import Judgement, Object, Verdict, View, limits, unknown
from exporter.util.text import clipped

Plain: TypeAlias = dict[str, Any]


class TimedVerdict(NamedTuple):
    verdict: Verdict
    since: int | None = None


Decide: TypeAlias = Callable[[Object, Plain], TimedVerdict]


class CustomObject(Object, frozen=True):
    group: str = ""
    verdict: Verdict = unknown("InternalError", "it was not judged")
    since: int | None = None

    def __post_init__(self) -> None:
        self.share("verdict")


def reduce(group: str, decide: Decide, subject: Object, plain: Plain) -> CustomObject:
    """This runs in a watch's thread, where an exception would cost every object of the kind."""
    try:
        verdict, since = decide(subject, plain)
    except Exception as error:
        verdict = unknown("InternalError", f"the exporter failed to judge it: {error!r}")
        since = None
    if len(verdict.detail) > limits.DETAIL_CHARACTERS:
        verdict = replace(verdict, detail=clipped(verdict.detail, limits.DETAIL_CHARACTERS))
    return CustomObject(subject.kind, subject.metadata, subject.fault, group, verdict, since)


def judge(result: CustomObject, view: View) -> Judgement:
    return Judgement(result.verdict)

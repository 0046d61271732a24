"""What becomes of a converged verdict when a check that it needs did not run."""

from collections.abc import Iterable

from msgspec.structs import replace

from exporter.model import Settings, Verdict, unknown
from exporter.model.reasons import NOT_CHECKED
from exporter.model.resources import Stream, Unread


def without_checks(
    verdict: Verdict, missed_reads: Iterable[tuple[Stream, Unread]], settings: Settings
) -> Verdict:
    """It stands, and says what it leaves out, only if every one of those checks is skipped."""
    skipped, lacking = set(), set()
    for stream, why in missed_reads:
        if not (check := stream.resource.check):
            continue
        untested = f"{check.subject} was not tested"
        if why is Unread.WAIVED:
            skipped.add(f"{untested} ({check.waiver(settings)})")
        elif stream.is_skipped(why, settings) and not check.binds:
            skipped.add(f"{untested} (forbidden)")
        else:
            state = "is forbidden" if why is Unread.FORBIDDEN else "has not been read"
            waiver = check.way_out(stream.resource_name)
            ways_out = f"grant or restore that read, or waive it with {waiver}"
            lacking.add(f"{untested}, since {stream.description} {state}: {ways_out}")
    if lacking:
        return unknown(NOT_CHECKED, "; ".join(sorted(lacking)))
    return replace(verdict, detail="; ".join([verdict.detail, *sorted(skipped)]))

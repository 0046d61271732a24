"""`check --wait`: watch until the answer passes or the time is up."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeAlias

from exporter.check.assessment import Assessment, describe, identity
from exporter.check.errors import CheckError
from exporter.check.reading import Reading
from exporter.check.selection import Selection
from exporter.cluster.auth.credentials import Credentials
from exporter.live import Config, Timing
from exporter.model.resources import Demand

# Someone is waiting, and a new policy's kind may appear at any moment.
_TIMING = Timing(discovery_interval=1, watch_timeout=30, probe_interval=2)
_POLL_SECONDS = 0.2
# Looking at thousands of objects again and again may take this share of a core.
_LARGEST_SHARE = 0.2
# The fresh lists that confirm a pass may end this long after the time is up.
_CONFIRMATION_SECONDS = 5

# It is given the seconds that are left, and how things stand.
OnProgress: TypeAlias = Callable[[float, Assessment], None]


@dataclass(frozen=True)
class Wait:
    seconds: float
    # Whether to stop at an error that only an edit can mend.
    fail_fast: bool = False
    on_progress: OnProgress = lambda *_: None


def wait_for(
    credentials: Credentials, config: Config, selection: Selection, wait: Wait
) -> Assessment:
    """A watch may have frozen unnoticed, so a pass counts only when it comes from fresh lists.

    When the watches show one, everything is therefore read again from the start.
    """
    deadline, grace, demands = time.monotonic() + wait.seconds, 0.0, frozenset[Demand]()
    while True:
        with closing(Reading(credentials, config, selection, _TIMING, demands)) as reading:
            assessment, is_fresh = _watch(reading, selection, wait, deadline, grace)
            demands = reading.monitor.demands
        if is_fresh or not assessment.passed:
            break
        grace = time.monotonic() + _CONFIRMATION_SECONDS
    if assessment.store.discovery is None:
        raise CheckError(f"no answer in {wait.seconds:g}s: {assessment.unread[0].detail}")
    if assessment.passed or assessment.gave_up or assessment.is_empty:
        return assessment
    timed_out = f"timed out after {wait.seconds:g}s: {assessment.first_blocker}"
    return replace(assessment, gave_up=[timed_out])


def _watch(
    reading: Reading, selection: Selection, wait: Wait, deadline: float, grace: float
) -> tuple[Assessment, bool]:
    """The last assessment, and whether it is the first that the lists gave."""
    reading.monitor.start()
    is_fresh, fresh_until, earlier = True, time.monotonic() + _TIMING.watch_timeout, None
    while True:
        began, assessment = time.thread_time(), reading.assess()
        is_complete = assessment.is_complete
        left = (deadline if is_complete else max(deadline, grace)) - time.monotonic()
        wait.on_progress(left, assessment)
        is_all_skipped = selection.manifests and assessment.is_empty and not assessment.unread
        if is_complete and is_all_skipped:
            return assessment, True
        if why := next(_reasons_to_stop(assessment, earlier, wait), ""):
            return replace(assessment, gave_up=[f"stopped waiting, since {why}"]), is_fresh
        if left <= 0 or assessment.passed:
            return assessment, is_fresh
        is_fresh = is_fresh and not is_complete and time.monotonic() < fresh_until
        earlier, pause = assessment, (time.thread_time() - began) / _LARGEST_SHARE
        time.sleep(min(max(pause, _POLL_SECONDS), left))


def _reasons_to_stop(now: Assessment, earlier: Assessment | None, wait: Wait) -> Iterator[str]:
    yield from now.refusals
    if not wait.fail_fast:
        return
    for row in now.beyond_waiting:
        yield f"only an edit can mend {describe(row)}: {row.verdict.detail}"
    gone = earlier.named - now.named if earlier else ()
    for row in earlier.answer.rows if earlier and gone else ():
        rules = now.store.system_named(row.system).gate
        if identity(row) in gone and rules.is_deletion_final(row.subject):
            yield f"{describe(row)} was deleted"

"""`check --wait`: watch until the answer passes or the time is up."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from exporter.check.assessment import Assessment, assess
from exporter.check.errors import CheckError
from exporter.check.selection import Selection
from exporter.cluster.auth.credentials import Credentials
from exporter.live import Config, Monitor, Timing

# Someone is waiting, and a new policy's kind may appear at any moment.
_TIMING = Timing(discovery_interval=1, watch_timeout=30, probe_interval=2)
_POLL_SECONDS = 0.2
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
    deadline, grace = time.monotonic() + wait.seconds, 0.0
    while True:
        assessment, is_fresh = _watch(credentials, config, selection, wait, deadline, grace)
        if is_fresh or not assessment.passed:
            break
        grace = time.monotonic() + _CONFIRMATION_SECONDS
    if assessment.passed:
        systems = {assessment.store.system_named(row.system) for row in assessment.answer.rows}
        caveats = filter(None, (system.troubleshooting.wait_caveat for system in systems))
        return assessment.adding(warnings=sorted(caveats))
    if assessment.store.discovery is None:
        raise CheckError(f"no answer in {wait.seconds:g}s: {assessment.unread[0].detail}")
    gave_up = f"timed out after {wait.seconds:g}s: {assessment.first_blocker}"
    if wait.fail_fast and (final := assessment.beyond_waiting):
        cause = f"{final[0].kind}/{final[0].name}: {final[0].verdict.detail}"
        gave_up = f"stopped waiting, since only an edit can mend {cause}"
    return assessment if assessment.is_empty else replace(assessment, gave_up=gave_up)


def _watch(
    credentials: Credentials,
    config: Config,
    selection: Selection,
    wait: Wait,
    deadline: float,
    grace: float,
) -> tuple[Assessment, bool]:
    """The last assessment, and whether it is the first that the lists gave."""
    store = config.make_store(selection.label_keys)
    monitor = Monitor(credentials, store, _TIMING, selection.wanted)
    monitor.start()
    is_fresh, fresh_until = True, time.monotonic() + _TIMING.watch_timeout
    try:
        while True:
            health = monitor.health()
            assessment = assess(store, selection, health)
            left = (deadline if health.ready else max(deadline, grace)) - time.monotonic()
            is_discovered = store.discovery and not health.discovery_fault
            if is_discovered and selection.manifests and not selection.targets(store)[0]:
                return assessment, True
            if left <= 0 or assessment.passed or (wait.fail_fast and assessment.beyond_waiting):
                return assessment, is_fresh
            is_fresh = is_fresh and not health.ready and time.monotonic() < fresh_until
            wait.on_progress(left, assessment)
            time.sleep(min(_POLL_SECONDS, left))
    finally:
        monitor.stop()

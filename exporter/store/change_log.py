"""Judges what changed every few seconds, so that changes get their true time, and logs them."""

import logging
import time
from collections.abc import Callable

from exporter.model import limits
from exporter.store.history import Transition
from exporter.store.store import Store
from exporter.util.text import counted
from exporter.util.threads import start_daemon

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 2
# While thousands of verdicts change at a time, judging them may take this share of a core.
_LARGEST_SHARE = 0.1
_WINDOW_SECONDS = 60


class ChangeLog:
    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        store.keep_history()
        self._store = store
        self._clock = clock
        self._window_began = clock()
        self._changes_in_window = 0

    def start(self) -> None:
        start_daemon("changes", self._run)

    def write(self) -> None:
        if self._clock() - self._window_began >= _WINDOW_SECONDS:
            if (unlogged := self._changes_in_window - limits.LOGGED_CHANGES) > 0:
                limit = f"past the limit of {limits.LOGGED_CHANGES} a minute"
                log.warning("left out %s of state, %s", counted(unlogged, "change"), limit)
            self._window_began, self._changes_in_window = self._clock(), 0
        transitions, dropped = self._store.take_transitions()
        for each in transitions[: max(limits.LOGGED_CHANGES - self._changes_in_window, 0)]:
            log.info("%s", _describe(each))
        self._changes_in_window += len(transitions) + dropped

    def _run(self) -> None:
        while True:
            began = time.thread_time()
            try:
                self.write()
            except Exception:
                log.exception("failed to judge the latest changes")
            time.sleep(max(_PAUSE_SECONDS, (time.thread_time() - began) / _LARGEST_SHARE))


def _describe(transition: Transition) -> str:
    subject, earlier, verdict = transition
    verb = f"went from {earlier} to" if earlier else "appeared as"
    return f"{subject} {verb} {verdict.state} ({verdict.reason}): {verdict.detail}"

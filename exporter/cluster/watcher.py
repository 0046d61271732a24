"""Lists and watches one collection into a sink, and reports when the sink may be out of date."""

import contextlib
import logging
import math
import random
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

import msgspec

from exporter.cluster.clock import Clock
from exporter.cluster.connection import Connection, Reply
from exporter.cluster.endpoint import Endpoint, Event, Listing, open_watch, read_events
from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.recovery import PACE_SECONDS, recover
from exporter.model import limits
from exporter.util.threads import start_daemon

log = logging.getLogger(__name__)

# Only a list notices a server whose versions went back without our seeing it restart.
RELIST_AFTER_TIMEOUTS = 10
# A watch that lasted this long resets the backoff.
_BACKOFF_RESET_SECONDS = 30
_PARALLEL_LISTS = 8


class Sink(Protocol):
    def replace(self, items: Iterable[msgspec.Raw]) -> None: ...
    def apply(self, item: msgspec.Raw, *, deleted: bool) -> None: ...
    def fail(self, *, forbidden: bool) -> None: ...


class Watcher:
    def __init__(
        self,
        name: str,
        endpoint: Endpoint,
        connection: Connection,
        sink: Sink,
        timeout: float,
        rediscover: Callable[[], None],
        triggers_discovery: bool,
        clock: Clock,
    ) -> None:
        self.name = name
        self._endpoint = endpoint
        self.events = 0
        self.errors: Counter[str] = Counter()
        # Why the sink may be out of date.
        self.fault: ClusterError | None = None
        self._connection = connection
        self._sink = sink
        self._timeout = timeout
        self._rediscover = rediscover
        self._triggers_discovery = triggers_discovery
        self._clock = clock
        self._random = random.Random()
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None
        self._reply: Reply | None = None
        self._version = ""
        self._listed = False
        self._is_watching = False
        # The sink counts as current until then, which is for ever while a watch is open.
        self._current_until = math.inf
        self._streak: Counter[Cause] = Counter()
        self._logged: set[Cause] = set()
        self._next_request = self._next_list = 0.0

    @property
    def up(self) -> bool:
        return self._listed and not self.why_down

    @property
    def why_down(self) -> str:
        """It is "" while it is up, and before its first list has ended."""
        if self.fault:
            return str(self.fault)
        if self._listed and self._clock.now() > self._current_until:
            limit = limits.UNWATCHED_SECONDS
            return f"a request is slow, so it has gone unwatched for over the limit of {limit} s"
        return ""

    def keep_running(self) -> None:
        """Start the thread, or start it again if it died."""
        if not (self._thread and self._thread.is_alive()):
            self._thread = start_daemon(self.name, self.run)

    def move_to(self, endpoint: Endpoint) -> None:
        """Read another version of the resource, from the next request on."""
        if endpoint != self._endpoint:
            self._endpoint, self._next_list = endpoint, 0

    def stop(self) -> None:
        self._stopped.set()
        if reply := self._reply:
            reply.interrupt()

    def list_once(self) -> None:
        """List without watching. Only routine failures are tried again."""
        with contextlib.closing(self._connection):
            while not (self._listed or self.fault):
                self._attempt(self._list)
        self._current_until = math.inf

    def run(self) -> None:
        """List and watch in this thread, until `stop` is called."""
        try:
            while not self._stopped.is_set():
                due = not self._version or self._clock.now() >= self._next_list
                self._is_watching = not due
                self._attempt(self._list if due else self._watch)
        except BaseException as error:
            self._recover(_internal(error))
        finally:
            self._connection.close()

    def _attempt(self, request: Callable[[], None]) -> None:
        if self._clock.wait(self._stopped, self._next_request - self._clock.now()):
            return
        self._next_request = self._clock.now() + PACE_SECONDS
        try:
            request()
        except ClusterError as error:
            self._recover(error)
        except Exception as error:
            self._recover(_internal(error))

    def _list(self) -> None:
        listing = Listing(self._connection, self._endpoint, self._timeout)
        self._sink.replace(self._mark_listed_when_exhausted(listing))
        self._mark_current()  # The swap may have waited for a scrape.
        self._version = listing.version
        period = self._timeout * RELIST_AFTER_TIMEOUTS * self._random.uniform(0.8, 1)
        self._next_list = self._clock.now() + period
        self._next_request = self._clock.now() + (PACE_SECONDS if self._streak else 0)

    def _mark_listed_when_exhausted(self, listing: Listing) -> Iterator[msgspec.Raw]:
        yield from listing
        # Before the swap, which makes the exporter ready: its first scrape should see us up.
        self._mark_current()
        self._listed = True

    def _mark_current(self) -> None:
        self._current_until = self._clock.now() + limits.UNWATCHED_SECONDS

    def _watch(self) -> None:
        seconds = math.ceil(self._timeout * self._random.uniform(0.8, 1))
        with open_watch(self._connection, self._endpoint, self._version, seconds) as reply:
            opened, started_from = self._clock.now(), self._version
            try:
                with self._watching(reply):
                    for event, version in read_events(reply):
                        self._apply(event)
                        self._version = version
            finally:
                lasted = self._clock.now() - opened
                if lasted >= min(_BACKOFF_RESET_SECONDS, seconds * 0.9):
                    self._streak.clear()
        if lasted < PACE_SECONDS * 0.9 and self._version == started_from:
            raise ClusterError(Cause.PROTOCOL, "the watch ended at once, with nothing in it")

    def _apply(self, event: Event) -> None:
        if event.type != "BOOKMARK":
            self._sink.apply(event.object, deleted=event.type == "DELETED")
            self.events += 1
            if self._triggers_discovery:
                self._rediscover()

    @contextlib.contextmanager
    def _watching(self, reply: Reply) -> Iterator[None]:
        """A 200 proves little, so a fault is over only once the watch has held for a moment."""
        self._reply, self._current_until = reply, math.inf
        if self._stopped.is_set():
            reply.interrupt()
        clearing = self._clock.after(PACE_SECONDS * 0.9, self._clear_fault)
        try:
            with clearing if self.fault else contextlib.nullcontext():
                yield
        finally:
            self._reply = None
            self._mark_current()

    def _clear_fault(self) -> None:
        self.fault = None
        if self._logged:
            log.info("reading %s again", self.name)
        self._logged.clear()

    def _recover(self, error: ClusterError) -> None:
        if self._stopped.is_set():
            return
        self._streak[error.cause] += 1
        recovery = recover(error, self._streak, self._random)
        self._next_request = max(self._next_request, self._clock.now() + recovery.wait)
        # Only a list shows that the objects are forbidden, and only a list ends that again.
        is_forbidden = error.cause is Cause.FORBIDDEN and not self._is_watching
        if recovery.relist:
            self._version = ""
        if recovery.is_down:
            # A copy, since the traceback would keep half a list alive.
            self.fault = ClusterError(error.cause, self._explain(error))
            self._sink.fail(forbidden=is_forbidden)
        if recovery.is_error:
            self.errors[error.cause] += 1
        if error.cause is Cause.NOT_FOUND:
            self._rediscover()  # most likely uninstalled, which discovery will log
        elif recovery.is_down and error.cause not in self._logged:
            self._logged.add(error.cause)
            log.warning("cannot read %s: %s", self.name, self.fault, exc_info=error.__cause__)

    def _explain(self, error: ClusterError) -> str:
        if error.cause is Cause.FORBIDDEN:
            return f"it needs permission to list and watch them; {error}"
        return str(error)


def list_all(watchers: Iterable[Watcher]) -> None:
    """The threads are daemons, so that Ctrl-C does not wait for a list that hangs."""
    waiting = deque(watchers)

    def work() -> None:
        with contextlib.suppress(IndexError):
            while True:
                waiting.popleft().list_once()

    for thread in [start_daemon("list", work) for _ in range(_PARALLEL_LISTS)]:
        thread.join()


def _internal(error: BaseException) -> ClusterError:
    wrapped = ClusterError(Cause.INTERNAL, f"the exporter failed: {type(error).__name__}")
    wrapped.__cause__ = error
    return wrapped

"""Runs discovery, and keeps one watcher going for everything that it finds."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exporter import descriptors
from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.clock import Clock
from exporter.cluster.connection import Connection
from exporter.cluster.discovery import Discovered, Discovery
from exporter.cluster.endpoint import TIMEOUT_MARGIN_SECONDS, Endpoint
from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.prober import Prober
from exporter.cluster.recovery import PACE_SECONDS
from exporter.cluster.watcher import Watcher, list_all
from exporter.live.plan import (
    Plan,
    adopt_kinds,
    discovery_fault,
    judges_any,
    plan_for,
    wanted_groups,
    watch_health,
)
from exporter.model import System
from exporter.model.discovery import ApiResource
from exporter.model.health import Health, WatchHealth
from exporter.store import Feed, Store, Stream
from exporter.util.threads import start_daemon

log = logging.getLogger(__name__)

# Discovery is served from memory, so a longer wait means a dead link.
_DISCOVERY_TIMEOUT_SECONDS = 10
_DISCOVERY_RETRY_SECONDS = 5
# An API server that is starting lists its CRDs late. A resource that leaves discovery is
# dropped when its own watch gets a 404, or else after this long.
_VANISH_GRACE_SECONDS = 30


@dataclass(frozen=True)
class Timing:
    discovery_interval: float = 15
    watch_timeout: float = 120
    probe_interval: float = 60
    # Whether each request waits out a 429 by itself, as `list_once` needs.
    retry_throttled: bool = False


class Monitor:
    def __init__(
        self,
        credentials: Credentials,
        store: Store,
        timing: Timing,
        only: Callable[[ApiResource], bool] | None = None,
    ) -> None:
        """With `only`, a system is read only if it judges a kind for which that is true."""
        self._only = only
        self._read_systems: Sequence[System] = store.systems
        self._warnings: list[str] = []
        self._credentials = credentials
        self._store = store
        self._timing = timing
        groups = wanted_groups(store.systems, store.settings)
        timeout = min(_DISCOVERY_TIMEOUT_SECONDS, timing.watch_timeout + TIMEOUT_MARGIN_SECONDS)
        self._connection = Connection(credentials, retry_throttled=timing.retry_throttled)
        self._discovery = Discovery(self._connection, groups, timeout)
        self._discovered: Discovered | None = None
        self._missing_since: dict[tuple[str, str], float] = {}
        self._fault = "it has not run yet"
        self._ready = False
        # These are replaced whole, so that `health` can read them from any thread.
        self._installed: dict[str, bool] = {}
        self._watchers: dict[tuple[System, Stream], Watcher] = {}
        self._undiscovered: list[WatchHealth] = []
        self._rediscover = threading.Event()
        self._stopped = threading.Event()

    def list_once(self) -> None:
        """Fill the store with no watch. Raises ClusterError if the cluster cannot be asked."""
        self._discover()
        list_all(self._watchers.values())

    def start(self) -> None:
        start_daemon("discovery", self._run)

    def stop(self) -> None:
        self._stopped.set()
        self._rediscover.set()

    def health(self) -> Health:
        self._ready = self._ready or (self._discovered is not None and self._store.settled)
        watches = [watch_health(*key, watcher) for key, watcher in self._watchers.items()]
        watches += self._undiscovered
        return Health(self._ready, self._fault, self._installed, watches, self._warnings)

    def _run(self) -> None:
        while not self._stopped.is_set():
            self._rediscover.clear()
            wait = self._timing.discovery_interval
            retry = min(wait, _DISCOVERY_RETRY_SECONDS)
            try:
                self._discover()
                self._start_watchers()
            except ClusterError as error:
                self._set_fault(str(error))
                self._stopped.wait(error.retry_after)
            except BaseException as error:  # nobody would start this thread again
                self._set_fault(f"the exporter failed: {type(error).__name__}", error)
            self._stopped.wait(PACE_SECONDS)
            self._rediscover.wait((retry if self._fault else wait) - PACE_SECONDS)
        for watcher in self._watchers.values():
            watcher.stop()
        self._connection.close()

    def _start_watchers(self) -> None:
        """Each takes a file descriptor, and some must stay for the server that reports on them."""
        idle = [watcher for watcher in self._watchers.values() if not watcher.is_running]
        room = descriptors.most_watches() - (len(self._watchers) - len(idle))
        for place, watcher in enumerate(idle):
            if place < room:
                watcher.keep_running()
            else:
                limit = descriptors.open_files_limit()
                watcher.refuse(
                    f"{len(self._watchers)} watches do not fit the limit of {limit} open files: "
                    "raise it (ulimit -n), or read fewer kinds"
                )

    def _discover(self) -> None:
        discovered = self._discovery.read()
        self._retain_recently_missing(discovered)
        # Kinds are adopted first, so that no reader sees one as served and not judged.
        plans = self._plan(discovered) if discovered != self._discovered else None
        self._store.set_discovery(discovered.served)
        if plans is not None:
            self._reconcile_watchers(plans)
            self._discovered = discovered
        self._set_fault(discovery_fault(self._read_systems, self._store.settings, discovered))

    def _plan(self, discovered: Discovered) -> dict[System, Plan]:
        systems, only = self._store.systems, self._only
        warnings = adopt_kinds(systems, discovered, only or (lambda _: True))
        for warning in warnings:
            if warning not in self._warnings:
                log.warning("%s", warning)
        self._warnings = warnings
        self._read_systems = [s for s in systems if not only or judges_any(s, discovered, only)]
        plans = {system: plan_for(system, self._store.settings, discovered) for system in systems}
        return {s: p if s in self._read_systems else Plan(p.installed) for s, p in plans.items()}

    def _retain_recently_missing(self, discovered: Discovered) -> None:
        earlier = self._discovered.resources if self._discovered else {}
        now = time.monotonic()
        missing = earlier.keys() - discovered.resources.keys()
        self._missing_since = {key: self._missing_since.get(key, now) for key in missing}
        not_yet_404 = {
            (stream.resource.group, stream.kind)
            for (_, stream), watcher in self._watchers.items()
            if not (watcher.fault and watcher.fault.cause is Cause.NOT_FOUND)
        }
        for key, since in self._missing_since.items():
            in_grace = key in not_yet_404 and now - since < _VANISH_GRACE_SECONDS
            if in_grace or key[0] in discovered.failed:
                discovered.resources[key] = earlier[key]

    def _reconcile_watchers(self, plans: dict[System, Plan]) -> None:
        watchers = {}
        for system, plan in plans.items():
            feeds = self._store.set_streams(system, plan.endpoints, plan.unserved)
            for stream, endpoint in plan.endpoints.items():
                watcher = self._watchers.get((system, stream)) or self._new_watcher(
                    feeds[stream], endpoint
                )
                watcher.move_to(endpoint)
                watchers[system, stream] = watcher
            if plan.installed is not None and plan.installed != self._installed.get(system.name):
                log.info("%s is %sinstalled", system.title, "" if plan.installed else "not ")
        for key in self._watchers.keys() - watchers.keys():
            self._watchers[key].stop()
        self._watchers = watchers
        self._undiscovered = [watch for plan in plans.values() for watch in plan.undiscovered]
        self._installed = {s.name: p.installed for s, p in plans.items() if p.installed is not None}

    def _new_watcher(self, feed: Feed, endpoint: Endpoint) -> Watcher:
        stream = feed.stream
        read, timing = stream.resource, self._timing
        return (Prober if read.dry_run else Watcher)(
            stream.description,
            endpoint,
            Connection(self._credentials, retry_throttled=timing.retry_throttled),
            feed,
            timing.probe_interval if read.dry_run else timing.watch_timeout,
            rediscover=self._rediscover.set,
            triggers_discovery=read.triggers_discovery,
            clock=Clock(),
            optional=read.optional,
        )

    def _set_fault(self, fault: str, error: BaseException | None = None) -> None:
        if fault and fault != self._fault:
            log.warning("discovery is down: %s", fault, exc_info=error)
        elif self._fault and not fault:
            log.info("discovery is up")
        self._fault = fault

"""Runs discovery, and keeps one watcher going for each request that the plan needs."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.clock import Clock
from exporter.cluster.connection import Connection
from exporter.cluster.discovery import Discovered, Discovery, collection_path
from exporter.cluster.endpoint import TIMEOUT_MARGIN_SECONDS, Endpoint, is_permitted
from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.prober import Aim, Prober
from exporter.cluster.recovery import PACE_SECONDS
from exporter.cluster.watcher import Watcher, list_all
from exporter.live.fanout import Consumer, Fanout
from exporter.live.plan import Planner, Read, SystemPlan, Wanted
from exporter.live.requests import SharedRequest, share_requests
from exporter.model import DryRun, System
from exporter.model.discovery import ApiResource, ServedResources
from exporter.model.health import Health, WatchHealth
from exporter.model.resources import Demand, Reference, Stream, Unread
from exporter.model.system import UnmetKinds, kind_selectors
from exporter.store import Feed, Store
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
    # For every request but a watch, in place of its own time-out.
    request_timeout: float | None = None


LIST_ONCE = Timing(watch_timeout=60, retry_throttled=True)


def connect(credentials: Credentials, timing: Timing) -> Connection:
    return Connection(
        credentials, retry_throttled=timing.retry_throttled, timeout=timing.request_timeout
    )


class _Request(NamedTuple):
    watcher: Watcher
    fanout: Fanout
    feeds: list[tuple[Read, Feed]]


class Monitor:
    def __init__(
        self,
        credentials: Credentials,
        store: Store,
        timing: Timing,
        wanted: Wanted | None = None,
        listener: Callable[[Read], Consumer] | None = None,
        demands: frozenset[Demand] = frozenset(),
    ) -> None:
        """`wanted` and `demands` are the planner's. `listener` gives each read a consumer."""
        self._planner = Planner(store.systems, store.settings, wanted)
        self._planner.demands = demands
        self._will_watch = False
        self._permitted_everywhere: dict[ApiResource, bool] = {}
        self._listener = listener
        self._credentials = credentials
        self._store = store
        self._timing = timing
        timeout = min(_DISCOVERY_TIMEOUT_SECONDS, timing.watch_timeout + TIMEOUT_MARGIN_SECONDS)
        self._connection = connect(credentials, timing)
        self._discovery = Discovery(self._connection, self._reads_group, timeout)
        self._discovered: Discovered | None = None
        self._unmet = UnmetKinds()
        self._missing_since: dict[tuple[str, str], float] = {}
        self._fault = "it has not run yet"
        self._ready = False
        # These are replaced whole, so that `health` can read them from any thread.
        self._installed: dict[str, bool] = {}
        self._requests: dict[frozenset[tuple[System, Stream]], _Request] = {}
        self._not_requested: list[WatchHealth] = []
        self._rediscover = threading.Event()
        self._stopped = threading.Event()
        self._followed: dict[System, frozenset[Reference]] = {}
        store.on_new_references(self._rediscover.set)

    def list_once(self) -> None:
        """Fill the store with no watch. Raises ClusterError if the cluster cannot be asked."""
        is_due, listed = True, set[Watcher]()
        while is_due:
            self._discover()
            watchers = [r.watcher for r in self._requests.values() if r.watcher not in listed]
            list_all(sorted(watchers, key=lambda watcher: not isinstance(watcher, Prober)))
            listed.update(watchers)
            is_due = self.demands != self._planner.demands or self._references() != self._followed

    @property
    def demands(self) -> frozenset[Demand]:
        earlier = self._planner.demands
        return earlier | self._store.demands() if self._planner.is_narrowed else earlier

    def start(self) -> None:
        self._will_watch = True
        start_daemon("discovery", self._run)

    def stop(self) -> None:
        self._stopped.set()
        self._rediscover.set()

    def health(self) -> Health:
        self._ready = self._ready or (self._discovered is not None and self._store.has_synced)
        watches = [
            self._watch_health(read, feed, request.watcher)
            for request in self._requests.values()
            for read, feed in request.feeds
        ]
        return Health(self._ready, self._fault, self._installed, watches + self._not_requested)

    def _reads_group(self, group: str) -> bool:
        has_namespace_labels = not group and bool(self._store.object_labels)
        return has_namespace_labels or self._planner.reads_group(group)

    def _watch_health(self, read: Read, feed: Feed, watcher: Watcher) -> WatchHealth:
        return WatchHealth(
            read.system.name,
            read.stream,
            watcher.up,
            watcher.why_down,
            watcher.events,
            dict(watcher.errors),
            feed.unread,
            skipped=read.stream.is_skipped(feed.unread, self._store.settings),
            judged=read.is_judged,
        )

    def _run(self) -> None:
        while not self._stopped.is_set():
            self._rediscover.clear()
            wait = self._timing.discovery_interval
            retry = min(wait, _DISCOVERY_RETRY_SECONDS)
            try:
                self._discover()
                for request in self._requests.values():
                    request.watcher.keep_running()
            except ClusterError as error:
                self._set_fault(str(error))
                self._stopped.wait(error.retry_after)
            except BaseException as error:  # nobody would start this thread again
                self._set_fault(f"the exporter failed: {error!r}", error)
            self._stopped.wait(PACE_SECONDS)
            self._rediscover.wait((retry if self._fault else wait) - PACE_SECONDS)
        for request in self._requests.values():
            request.watcher.stop()
        self._connection.close()

    def _discover(self) -> None:
        discovered = self._discovery.read()
        self._retain_recently_missing(discovered)
        kinds, failed = discovered.resources, discovered.failed
        demands, references = self.demands, self._references()
        is_asked_anew = demands != self._planner.demands or references != self._followed
        if is_asked_anew or discovered != self._discovered:
            # Kinds are selected first, so that no reader sees one as served and not judged.
            self._select(discovered.served)
            self._store.set_discovery(discovered.served)
            self._planner.demands, self._followed = demands, references
            known = discovered.served.listable | kinds  # An object may refer to any kind.
            self._follow(
                {s: self._planner.plan(s, known, failed, r) for s, r in references.items()}
            )
            self._discovered = discovered
        self._set_fault(self._planner.discovery_fault(kinds, failed))

    def _references(self) -> dict[System, frozenset[Reference]]:
        return {system: self._store.references(system) for system in self._store.systems}

    def _select(self, served: ServedResources) -> None:
        found = [
            s.select(served, self._planner.wanted) for s in kind_selectors(self._store.systems)
        ]
        unmet = UnmetKinds(
            [problem for each in found for problem in each.problems],
            [warning for each in found for warning in each.warnings],
        )
        for problem in unmet.problems:
            if problem not in self._unmet.problems:
                log.warning("%s", problem.detail)
        self._unmet = unmet
        self._store.set_unmet_kinds(unmet)

    def _retain_recently_missing(self, discovered: Discovered) -> None:
        earlier = self._discovered.resources if self._discovered else {}
        now = time.monotonic()
        missing = earlier.keys() - discovered.resources.keys()
        self._missing_since = {key: self._missing_since.get(key, now) for key in missing}
        not_yet_404 = {
            (read.kind.group, read.kind.kind)
            for watcher, _, feeds in self._requests.values()
            for read, _ in feeds
            if not (isinstance(watcher, Prober) or _is_gone(watcher))
        }
        for key, since in self._missing_since.items():
            in_grace = key in not_yet_404 and now - since < _VANISH_GRACE_SECONDS
            if in_grace or key[0] in discovered.failed:
                discovered.resources[key] = earlier[key]

    def _follow(self, plans: dict[System, SystemPlan]) -> None:
        feeds, not_requested = {}, []
        for system, plan in plans.items():
            feeds[system] = self._store.set_streams(
                system,
                plan.streams,
                plan.unserved,
                is_partial=plan.is_partial,
                followed=plan.followed,
            )
            for read in (*plan.waived, *plan.undiscovered):
                fault = plan.waived.get(read) or plan.undiscovered[read]
                why = Unread.WAIVED if read in plan.waived else Unread.NEVER_LISTED
                feeds[system][read.stream].fail(why)
                not_requested.append(read.health_when_unread(why, fault, self._store.settings))
            if plan.installed is not None and plan.installed != self._installed.get(system.name):
                log.info("%s: %sinstalled", system.title, "" if plan.installed else "not ")
        requests = {}
        reads = [read for plan in plans.values() for read in plan.reads]
        for shared in share_requests(reads, self._may_read_everywhere):
            key = frozenset((read.system, read.stream) for read in shared.reads)
            served = [(read, feeds[read.system][read.stream]) for read in shared.reads]
            requests[key] = self._requests.get(key) or self._new_request(shared, served)
            requests[key].watcher.move_to(shared.endpoint)
        for key in self._requests.keys() - requests.keys():
            self._requests[key].fanout.close()
            self._requests[key].watcher.stop()
        self._requests, self._not_requested = requests, not_requested
        self._installed = {s.name: p.installed for s, p in plans.items() if p.installed is not None}

    def _may_read_everywhere(self, kind: ApiResource) -> bool:
        """Only a gate asks. A server that is given namespaces is meant to keep to them."""
        if self._planner.is_narrowed and kind not in self._permitted_everywhere:
            endpoint = Endpoint(collection_path(kind, ""), metadata_only=True)
            permitted = is_permitted(self._connection, endpoint, watch=self._will_watch)
            self._permitted_everywhere[kind] = permitted
        return self._permitted_everywhere.get(kind, False)

    def _new_request(self, shared: SharedRequest, feeds: list[tuple[Read, Feed]]) -> _Request:
        (first, reads), timing = shared, self._timing
        resource = first.stream.resource
        listeners = [(read, self._listener(read)) for read in reads] if self._listener else []
        fanout = Fanout(first, [*listeners, *feeds])
        common = (
            first.stream.description,
            shared.endpoint,
            connect(self._credentials, timing),
            fanout,
        )
        if isinstance(resource, DryRun):
            aim = Aim(
                partial(self._store.dry_run_plan, first.system, resource),
                resource.first_guess(self._store.settings),
                partial(collection_path, first.kind),
            )
            return _Request(Prober(*common, timing.probe_interval, aim), fanout, feeds)
        watcher = Watcher(
            *common,
            timing.watch_timeout,
            rediscover=self._rediscover.set,
            triggers_discovery=any(read.stream.resource.triggers_discovery for read in reads),
            clock=Clock(),
        )
        return _Request(watcher, fanout, feeds)

    def _set_fault(self, fault: str, error: BaseException | None = None) -> None:
        if fault and fault != self._fault:
            log.warning("discovery is down: %s", fault, exc_info=error)
        elif self._fault and not fault:
            log.info("discovery is up")
        self._fault = fault


def _is_gone(watcher: Watcher) -> bool:
    return bool(watcher.fault and watcher.fault.cause is Cause.NOT_FOUND)

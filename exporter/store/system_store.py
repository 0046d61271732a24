"""One system's feeds, objects and verdicts. A verdict is made at the next read after a change."""

import threading
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple, TypeVar

from exporter.exposition.lines import Lines
from exporter.exposition.runs import Exposition
from exporter.kube.controllers import Workload
from exporter.model import (
    Judgement,
    Object,
    Resource,
    Section,
    Settings,
    State,
    Summary,
    System,
    Verdict,
    seconds,
)
from exporter.model.discovery import ServedResources
from exporter.model.families import OBJECTS
from exporter.model.system import qualified
from exporter.store.answer import JudgedObject
from exporter.store.feed import Feed, Stream
from exporter.store.history import Change, History
from exporter.store.judging import Judge
from exporter.store.table import Key, Table
from exporter.store.view import TrackingView

T = TypeVar("T")

_SUMMARY: Key = ("", "", "", "")
_GUIDE: Key = ("", "", "", "guide")
_OVERVIEW: Key = ("", "", "", "overview")
# An operator's clock may be this far ahead of ours. A later time is not believed.
_CLOCK_SKEW_SECONDS = 60


class _JudgedKind(NamedTuple):
    resource: Resource[Any]
    label: str
    # As kubectl spells it, such as `models.mlops.seldon.io`.
    resource_name: str


class SystemStore:
    """Every method expects its caller to hold `lock`."""

    def __init__(
        self,
        system: System,
        settings: Settings,
        object_labels: tuple[str, ...],
        kept_labels: tuple[str, ...],
        lock: threading.Lock,
    ) -> None:
        self.system = system
        self.kept_labels = (*object_labels, *kept_labels)
        self.history: History | None = None
        self._object_labels = object_labels
        self._now = 0.0
        self.lock = lock
        self.feeds: dict[Stream, Feed] = {}
        self.tables = {resource: Table() for resource in (*system.judged, *system.supporting)}
        self.exposition = Exposition()
        self.summary = Summary()
        # Verdicts are held back until every first list has ended, as a join on half of them
        # would be wrong. A kind that appears later does not hide the rest again.
        self.published = False
        # Grows with every change, so that readers can keep what they made of the last state.
        self.revision = 0
        self._unsettled: set[Feed] = set()
        self._view = TrackingView(self.tables, settings)
        self._view.dirty.add(_SUMMARY)
        self._judge = Judge(system, self._view, object_labels)
        # By the first two parts of a key: the kind and its group.
        self._kinds: dict[tuple[str, str], _JudgedKind] = {}
        self._judgements: dict[Key, Judgement] = {}
        # In a list, since a system may give None.
        self._overview: list[Section | None] | None = None

    def set_streams(self, streams: Collection[Stream], unserved: Collection[Resource[Any]]) -> None:
        for stream in self.feeds.keys() - streams:
            feed = self.feeds.pop(stream)
            feed.swap({})
            self._set_listed(feed, False)
            self._unsettled.discard(feed)
        for stream in streams:
            if stream not in self.feeds:
                self.tables.setdefault(stream.resource, Table())  # for a kind that was adopted
                self.feeds[stream] = Feed(self, stream)
                self._unsettled.add(self.feeds[stream])
        self._kinds = {
            (stream.kind, stream.resource.group): _JudgedKind(
                stream.resource, feed.kind, qualified(stream.plural, stream.resource.group)
            )
            for stream, feed in self.feeds.items()
            if stream.resource in self.system.judged
        }
        unserved = set(unserved)
        for resource, table in self.tables.items():
            if table.served == (resource in unserved):
                table.served = not table.served
                self._view.invalidate([resource])
        self._update_published()

    def update_sync_state(self, feed: Feed, *, listed: bool) -> None:
        """A list of this feed has ended. The cost does not grow with the number of feeds."""
        if (feed.settled, feed.listed) != (True, listed):
            feed.settled = True
            self._unsettled.discard(feed)
            self._set_listed(feed, listed)
            self._update_published()

    def change(self, resource: Resource[Any], key: Key, new: Object | None) -> None:
        topics = self.tables[resource].change(key, new)
        if not topics:
            return
        self.revision += 1
        self._view.invalidate(topics)
        if resource not in self.system.judged:
            return
        if new:
            self._view.dirty.add(key)
        else:
            self._view.dirty.discard(key)
            self._view.forget(key)
            self._record(key, None, {})
            if self.history:
                self.history.forget(key)

    def set_discovery(self, served: ServedResources | None) -> None:
        self._view.set_discovery(served)
        self.revision += 1

    def refresh(self, now: float) -> None:
        self._now = now
        self.revision += self._view.set_time(now)
        self._view.drain_dirty(self._refresh_one)
        if self.history:
            self.history.mark_started(now)

    def consult(self, function: Callable[..., T], *arguments: object) -> T | None:
        """Call one of the guide's functions with the view, and record none of its reads."""
        try:
            return self._view.track(_GUIDE, self._judge.guarded, function, *arguments, self._view)
        finally:
            self._view.forget(_GUIDE)
            self._view.clear_memo()

    def overview(self) -> Section | None:
        """It is kept until something that it read has changed, and made again only on demand."""
        if self._overview is None:
            make = self.system.troubleshooting.overview
            self._overview = [self._view.track(_OVERVIEW, self._judge.guarded, make, self._view)]
            self._view.clear_memo()
        return self._overview[0]

    def keywords(self, subject: Object) -> str:
        """This alone needs no lock."""
        return self._judge.guarded(self.system.troubleshooting.keywords, subject) or ""

    def changes(self, key: Key) -> tuple[Change, ...]:
        judgement = self._judgements.get(key)
        return self.history.of(key, judgement.verdict) if self.history and judgement else ()

    def rows(self) -> Iterator[JudgedObject]:
        dead_controller = self.summary.dead_controller
        for key, judgement in self._judgements.items():
            kind, group, namespace, name = key
            judged = self._kinds[kind, group]
            is_workload = judged.resource.shape is Workload
            subject = self.tables[judged.resource].objects[key]
            labels = subject.metadata.labels or {}
            since, at_least = self._since(key, subject, judgement.verdict)
            yield JudgedObject(
                self.system.name,
                judged.label,
                namespace,
                name,
                judged.resource_name,
                judgement.verdict,
                judgement.superseded,
                judgement.replicas,
                group=group,
                api_kind=kind,
                ignored=judgement.ignored,
                dead_controller=""
                if is_workload
                else dead_controller.get(namespace, dead_controller.get("", "")),
                subject=subject,
                labels={each: labels[each] for each in self._object_labels if each in labels},
                since=since,
                since_at_least=at_least,
            )

    def _since(self, key: Key, subject: Object, verdict: Verdict) -> tuple[int | None, bool]:
        own = None
        if verdict.state is not State.CONVERGED:
            deleted = subject.metadata.deletion_timestamp
            if deleted and verdict.reason in ("Terminating", "Deleting"):
                own = seconds(deleted)
            else:
                own = self._judge.guarded(self.system.troubleshooting.since, subject, verdict)
        if own and 0 < own <= self._now + _CLOCK_SKEW_SECONDS:
            return own, False
        changes = self.changes(key)
        return (changes[-1].time, changes[-1].at_least) if changes else (None, False)

    def _set_listed(self, feed: Feed, listed: bool) -> None:
        if feed.listed == listed:
            return
        feed.listed = listed
        stream, step = feed.stream, 1 if listed else -1
        self.tables[stream.resource].count_list(stream.kind, stream.namespace, step)
        self._view.invalidate([stream.resource])
        if stream.resource in self.system.judged:
            # A kind that was listed is counted in `objects` even when it has none.
            zeros = [OBJECTS(0, self.system.name, feed.kind, state) for state in State]
            self.exposition.count(zeros, step)

    def _update_published(self) -> None:
        self.published = bool(self.feeds) and (self.published or not self._unsettled)
        self.revision += 1

    def _refresh_one(self, key: Key) -> None:
        if key == _SUMMARY:
            self.summary, lines = self._view.track(key, self._judge.summarize)
            self.exposition.set_lines(key, lines)
            return
        if key == _OVERVIEW:
            self._overview = None
            self._view.forget(key)
            return
        resource, label, _ = self._kinds[key[:2]]
        subject = self.tables[resource].objects[key]
        judgement, lines = self._view.track(key, self._judge.judge, resource, label, subject)
        if self.history:
            earlier = self._judgements.get(key)
            old = earlier.verdict if earlier else None
            self.history.record(key, label, subject, old, judgement.verdict, self._now)
        self._record(key, judgement, lines)

    def _record(self, key: Key, judgement: Judgement | None, lines: Lines) -> None:
        self.exposition.set_lines(key, lines)
        earlier = self._judgements.pop(key, None)
        if judgement:
            self._judgements[key] = judgement
        old, new = earlier.samples if earlier else (), judgement.samples if judgement else ()
        if old != new:
            self.exposition.count(old, -1)
            self.exposition.count(new, 1)

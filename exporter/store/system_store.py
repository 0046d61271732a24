"""One system's feeds, objects and verdicts. A verdict is made at the next read after a change."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from exporter.exposition.lines import Lines
from exporter.exposition.runs import Exposition
from exporter.model import (
    Judgement,
    Object,
    Problem,
    Resource,
    Settings,
    State,
    Summary,
    System,
    View,
    qualified,
    seconds,
)
from exporter.model.discovery import ServedResources
from exporter.model.families import OBJECTS
from exporter.model.resources import Demand, Reference, Stream, Unread
from exporter.store.answer import JudgedObject
from exporter.store.causes import Cause, Standing
from exporter.store.feed import Feed
from exporter.store.history import Change, History
from exporter.store.judging import Judge, is_needed_by_all
from exporter.store.table import Key, Table
from exporter.store.view import TrackingView

K = TypeVar("K")
T = TypeVar("T")

_SUMMARY: Key = ("", "", "", "")
_CONSULTING: Key = ("", "", "", "consulting")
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
        clock: Callable[[], float],
    ) -> None:
        self.system = system
        self.kept_labels = (*object_labels, *kept_labels)
        self.history: History | None = None
        self._object_labels = object_labels
        self._has_references = system.reads.has_references or bool(object_labels)
        self._clock = clock
        self._now = 0.0
        self.lock = lock
        self.feeds: dict[Stream, Feed] = {}
        # Kinds are selected and referred to while it runs.
        self.tables: dict[Resource[Any], Table] = defaultdict(Table)
        # It is called when verdicts refer to something other than what the streams were set for.
        self.on_new_references: Callable[[], None] = lambda: None
        self._followed: frozenset[Reference] = frozenset()
        self.exposition = Exposition()
        self.summary = Summary()
        # Verdicts are held back until every first list has ended, as a join on half of them
        # would be wrong. A kind that appears later does not hide the rest again.
        self.published = False
        # Grows with every change, so that readers can keep what they made of the last state.
        self.revision = 0
        self._unsynced: set[Feed] = set()
        self._view = TrackingView(self.tables, settings)
        self._view.dirty.add(_SUMMARY)
        self._judge = Judge(system, self._view, object_labels)
        # By the first two parts of a key: the kind and its group. Selectors may divide a kind.
        self._kinds: dict[tuple[str, str], list[_JudgedKind]] = {}
        self._needing: set[Key] = set()
        self._judgements: dict[Key, Judgement] = {}
        self._problems: dict[Key, Sequence[Problem]] = {}
        self._on_demand: dict[Key, Any] = {}
        self._is_partial = False

    def set_streams(
        self,
        streams: Collection[Stream],
        unserved: Collection[Resource[Any]],
        is_partial: bool,
        followed: frozenset[Reference],
    ) -> None:
        self._followed = followed
        for stream in self.feeds.keys() - streams:
            feed = self.feeds.pop(stream)
            feed.swap({})
            self._set_state(feed, listed=False, unread=None)
            self._unsynced.discard(feed)
        for stream in streams:
            if stream not in self.feeds:
                label = self.system.kind_label(stream.resource, stream.kind)
                feed = self.feeds[stream] = Feed(self, stream, label)
                self._set_state(feed, listed=False, unread=Unread.NEVER_LISTED)
                self._unsynced.add(feed)
        self._kinds = {}
        for stream, feed in self.feeds.items():
            resource = stream.resource
            if resource in self.system.reads.judged:
                kind = _JudgedKind(
                    resource, feed.kind_label, qualified(stream.plural, resource.group)
                )
                known = self._kinds.setdefault((stream.kind, resource.group), [])
                known += [] if kind in known else [kind]
        unserved = set(unserved)
        for resource in {*self.tables, *unserved}:
            table = self.tables[resource]
            if table.served == (resource in unserved):
                table.served = not table.served
                self._view.invalidate([resource])
        self._is_partial = is_partial
        self._view.dirty.add(_SUMMARY)
        self._update_published()

    def end_list(self, feed: Feed, *, listed: bool, unread: Unread | None) -> None:
        """The cost does not grow with the number of feeds."""
        if self._set_state(feed, listed=listed, unread=unread) or feed in self._unsynced:
            self._unsynced.discard(feed)
            self._update_published()

    def has_synced_but_for(self, resource: Resource[Any]) -> bool:
        return all(feed.stream.resource is resource for feed in self._unsynced)

    def change(self, resource: Resource[Any], key: Key, new: Object | None) -> None:
        topics = self.tables[resource].change(key, new)
        if not topics:
            return
        self.revision += 1
        self._view.invalidate(topics)
        if resource not in self.system.reads.judged:
            return
        if new or self._judged_as(key):
            self._view.dirty.add(key)
        else:
            self._view.dirty.discard(key)
            self._view.forget(key)
            self._record(key, None, {})

    def set_discovery(self, served: ServedResources | None) -> None:
        self._view.set_discovery(served)
        self.revision += 1

    def refresh(self, now: float) -> None:
        self._now = now
        self.revision += self._view.set_time(now)
        self._view.drain_dirty(self._refresh_one)
        if self.history and self.published:
            self.history.mark_started(now)
        if self._view.references != self._followed:
            self.on_new_references()

    def references(self) -> frozenset[Reference]:
        if self._has_references and self.feeds and (self.published or not self._unsynced):
            self.refresh(self._clock())
            self.published = self.published or self._has_followed_all()
            return self._view.references
        return self._followed

    def consult(self, function: Callable[..., T], *arguments: object) -> T | None:
        """Call one of the system's functions with the view, and record none of its reads."""
        try:
            guarded = self._judge.guarded
            return self._view.track(_CONSULTING, guarded, function, *arguments, self._view)
        finally:
            self._view.forget(_CONSULTING)
            self._view.tidy()

    def on_demand(self, name: str, function: Callable[[View], T], now: float) -> T | None:
        """`function(view)`, kept until something that it read has changed. Nothing is judged."""
        key: Key = ("", "", name, "")
        self.revision += self._view.set_time(now)
        try:
            self._view.derive_dirty()
            if key in self._view.dirty or key not in self._on_demand:
                guarded = self._judge.guarded
                self._on_demand[key] = self._view.track(key, guarded, function, self._view)
                self._view.dirty.discard(key)
        finally:
            self._view.tidy()
        value: T | None = self._on_demand[key]
        return value

    def problems(self) -> list[Problem]:
        found = (*self.summary.problems, *(p for each in self._problems.values() for p in each))
        return [problem.of(self.system.name) for problem in found]

    @property
    def demands(self) -> Collection[Demand]:
        return self._view.demands

    def keywords(self, subject: Object) -> str:
        """This alone needs no lock."""
        return self._judge.guarded(self.system.troubleshooting.keywords, subject) or ""

    def changes(self, key: Key) -> tuple[Change, ...]:
        judgement = self._judgements.get(key)
        return self.history.of(key, judgement.verdict) if self.history and judgement else ()

    def mark_saved(self, *, is_dated: bool) -> None:
        self._view.is_live, self._view.is_dated = False, is_dated

    def standing(self, key: Key) -> Standing | None:
        if judgement := self._judgements.get(key):
            return Cause(self.system.name, self._kinds[key[:2]][0].label, *key[2:]), judgement
        return None

    def needing(self) -> Iterator[Standing]:
        return filter(None, map(self.standing, self._needing))

    def rows(self, causes: Mapping[Cause, Cause]) -> Iterator[JudgedObject]:
        outages, system = self.summary.outages, self.system.name
        for key, judgement in self._judgements.items():
            kind, group, namespace, name = key
            judged = self._judged_as(key)[0]
            is_workload = is_needed_by_all(judged.resource)
            subject = self.tables[judged.resource].objects[key]
            labels = {**(subject.metadata.labels or {}), **(judgement.inherited_labels or {})}
            own_time = self._own_time(subject, judgement)
            seen = None if own_time else next(reversed(self.changes(key)), None)
            outage = outages.get(namespace, outages.get(""))
            is_final = judgement.verdict.reason in self.system.reasons.final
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
                ignored=bool(judgement.ignored),
                problems=judgement.problems,
                outage=judgement.outage or (None if is_workload else outage),
                subject=subject,
                labels={each: labels[each] for each in self._object_labels if each in labels},
                since=seen.time if seen else own_time,
                since_at_least=bool(seen and seen.at_least),
                since_is_start=bool(own_time) and self.system.troubleshooting.since_is_start,
                critical=self._is_critical(judged.label, judgement),
                final=is_final if judgement.final is None else judgement.final,
                warning=judgement.warning,
                runbook=judgement.runbook,
                cause=causes.get(Cause(system, judged.label, namespace, name)) if causes else None,
            )

    def _judged_as(self, key: Key) -> list[_JudgedKind]:
        """Those that hold the object. If its labels fit several, the first judges it."""
        return [k for k in self._kinds.get(key[:2], ()) if key in self.tables[k.resource].objects]

    def _is_critical(self, kind: str, judgement: Judgement) -> bool:
        verdict = judgement.verdict
        may_be = verdict.state is not State.CONVERGED and not judgement.only_warns
        return may_be and self.system.reasons.is_critical(kind, verdict)

    def _own_time(self, subject: Object, judgement: Judgement) -> int | None:
        own, verdict = None, judgement.verdict
        if verdict.state is not State.CONVERGED:
            deleted = subject.metadata.deletion_timestamp
            if deleted and verdict.reason in ("Terminating", "Deleting"):
                own = seconds(deleted)
            else:
                since = self.system.troubleshooting.since
                own = judgement.since or self._judge.guarded(since, subject, verdict)
        return own if own and 0 < own <= self._now + _CLOCK_SKEW_SECONDS else None

    def _set_state(self, feed: Feed, *, listed: bool, unread: Unread | None) -> bool:
        """Returns whether that is a change."""
        stream, resource = feed.stream, feed.stream.resource
        table, unread = self.tables[resource], unread if resource.check else None
        if (feed.listed, feed.unread) == (listed, unread):
            return False
        if feed.listed != listed:
            step = 1 if listed else -1
            table.count_list(stream, step)
            if resource in self.system.reads.judged:
                # A kind that was listed is counted in `objects` even when it has none.
                zeros = [OBJECTS(0, self.system.name, feed.kind_label, state) for state in State]
                self.exposition.count(zeros, step)
        if feed.unread != unread:
            _set_or_remove(table.unread, stream, unread)
            if is_needed_by_all(resource):
                _set_or_remove(self._judge.missed_by_all, stream, unread)
                self._view.dirty.update(self._judgements)
        feed.listed, feed.unread = listed, unread
        self._view.invalidate([resource])
        return True

    def _update_published(self) -> None:
        if not self.feeds:
            self.published = False
        elif self._has_references and self._view.is_live and not self.published:
            self.references()
        else:
            self.published = self.published or not self._unsynced
        self.revision += 1

    def _has_followed_all(self) -> bool:
        return self._view.references <= self._followed

    def _refresh_one(self, key: Key) -> None:
        if key == _SUMMARY:
            self._refresh_summary()
        elif key in self._on_demand:
            del self._on_demand[key]
            self._view.forget(key)
        else:
            self._refresh_object(key)

    def _refresh_summary(self) -> None:
        lines: Lines = {}
        self.summary = Summary()
        if not self._is_partial:
            self.summary, lines = self._view.track(_SUMMARY, self._judge.summarize)
        self.exposition.set_lines(_SUMMARY, lines)

    def _refresh_object(self, key: Key) -> None:
        resource, label, _ = self._judged_as(key)[0]
        subject = self.tables[resource].objects[key]
        rendered = self._view.track(key, self._judge.judge, resource, label, subject)
        judgement, lines = rendered or (None, {})
        if self.history and judgement:
            earlier = self._judgements.get(key)
            old = earlier.verdict if earlier else None
            self.history.record(key, label, subject, old, judgement.verdict, self._now)
        self._record(key, judgement, lines)

    def _record(self, key: Key, judgement: Judgement | None, lines: Lines) -> None:
        self.exposition.set_lines(key, lines)
        earlier = self._judgements.pop(key, None)
        if judgement:
            self._judgements[key] = judgement
        elif self.history and earlier:
            self.history.record_gone(key, earlier.verdict, self._clock())
        if judgement and (judgement.needs or judgement.explains):
            self._needing.add(key)
        else:
            self._needing.discard(key)
        if self._problems or (judgement and judgement.problems):
            _set_or_remove(self._problems, key, judgement.problems if judgement else None)
        old, new = earlier.samples if earlier else (), judgement.samples if judgement else ()
        if old != new:
            self.exposition.count(old, -1)
            self.exposition.count(new, 1)


def _set_or_remove(held: dict[K, T], key: K, value: T | None) -> None:
    if value:
        held[key] = value
    else:
        held.pop(key, None)

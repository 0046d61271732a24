"""When each object's verdict changed, as this process saw it. No metric depends on this."""

from typing import NamedTuple

from exporter.model import Object, State, Verdict, limits, seconds
from exporter.store.table import Key
from exporter.util.text import object_path

# An object that is first seen this soon after its creation was seen from its beginning.
_NEW_SECONDS = 30


class Change(NamedTuple):
    time: int
    # None when it went.
    state: State | None
    reason: str
    # Whether the object was already so when it was first read, and perhaps long before.
    at_least: bool = False


class Transition(NamedTuple):
    """A change that has yet to be logged."""

    subject: str
    # None for a new object.
    earlier: State | None
    verdict: Verdict


class Unlogged:
    def __init__(self) -> None:
        self._transitions: list[Transition] = []
        self._dropped = 0

    def add(self, transition: Transition) -> None:
        if len(self._transitions) < limits.LOGGED_CHANGES:
            self._transitions.append(transition)
        else:
            self._dropped += 1

    def take(self) -> tuple[list[Transition], int]:
        taken = self._transitions, self._dropped
        self._transitions, self._dropped = [], 0
        return taken


class History:
    """An object that has not changed since the first judging takes no memory here."""

    def __init__(self, unlogged: Unlogged) -> None:
        self._unlogged = unlogged
        self._changes: dict[Key, tuple[Change, ...]] = {}
        self._gone: dict[Key, tuple[Change, ...]] = {}
        self._started: int | None = None

    def mark_started(self, now: float) -> None:
        if self._started is None:
            self._started = int(now)

    def of(self, key: Key, verdict: Verdict) -> tuple[Change, ...]:
        """Oldest first."""
        if self._started is None:
            return ()
        first = Change(self._started, verdict.state, verdict.reason, at_least=True)
        return self._changes.get(key) or (first,)

    def record(
        self, key: Key, label: str, subject: Object, old: Verdict | None, new: Verdict, now: float
    ) -> None:
        if self._started is None or (old and (old.state, old.reason) == (new.state, new.reason)):
            return
        created = subject.metadata.creation_timestamp
        found_late = not old and not (created and now - seconds(created) < _NEW_SECONDS)
        change = Change(int(now), new.state, new.reason, found_late)
        earlier = self.of(key, old) if old else self._gone.pop(key, ())
        self._changes[key] = (*earlier, change)[-limits.CHANGES_PER_OBJECT :]
        if new.state is not (old.state if old else State.CONVERGED):
            name = object_path(*key[2:])
            self._unlogged.add(Transition(f"{label} {name}", old.state if old else None, new))

    def record_gone(self, key: Key, last: Verdict, now: float) -> None:
        changes = (*self.of(key, last), Change(int(now), None, ""))
        self._changes.pop(key, None)
        self._gone[key] = changes[-limits.CHANGES_PER_OBJECT :]
        if len(self._gone) > limits.GONE_OBJECTS:
            del self._gone[next(iter(self._gone))]

    def gone(self, name: str) -> dict[Key, tuple[Change, ...]]:
        return {key: changes for key, changes in self._gone.items() if key[3] == name}

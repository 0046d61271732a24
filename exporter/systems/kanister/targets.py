"""The runs of one target. Failed ActionSets stay for ever, so later runs supersede them."""

import re
from collections.abc import Hashable
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple, cast

from exporter.model import State, View, seconds
from exporter.systems.kanister.resources import ACTION_SETS, IGNORED_OPTIONS, ActionSet, ActionSpec
from exporter.systems.kanister.verdict import decide

# The actions that are expected to succeed regularly, by name. The alert rules use these too.
BACKUP, NO_BACKUP = "(?i).*backup.*", "(?i).*(delete|remove|prune|restore).*"
# A day and some slack. A backup is overdue once this and twice its usual interval have passed.
_OVERDUE_SECONDS = 26 * 3600
OVERDUE = "BackupOverdue"
# Enough for a few manual runs not to move the median, and few enough to follow a new schedule.
_SUCCESSES_FOR_INTERVAL = 8
_ENDED_BADLY = (State.DEGRADED, State.FAILED)


class Target(NamedTuple):
    namespace: str
    action: str
    blueprint: str
    object_kind: str
    object_namespace: str
    object_name: str

    @property
    def is_backup(self) -> bool:
        return _is_backup(self.action)

    @property
    def subject(self) -> str:
        path = "/".join(filter(None, (self.object_namespace, self.object_name)))
        return f"{self.object_kind} {path}"


@lru_cache(maxsize=256)
def _is_backup(action: str) -> bool:
    return bool(re.fullmatch(BACKUP, action)) and not re.fullmatch(NO_BACKUP, action)


class History(NamedTuple):
    # The one ActionSet that carries the target's series. It is never a superseded one.
    series_owner: str
    # The runs that are not converged, and whose work a later run has done.
    redone: tuple[str, ...]
    failing: bool
    last_success: int | None
    interval: float | None
    # Whether the ignore annotation of its newest success accepts that no other follows.
    is_retired: bool = False

    def supersedes(self, run: ActionSet, state: State) -> bool:
        """Any later success supersedes a success. Any other run needs one of the same work."""
        if state is State.CONVERGED:
            return (self.last_success or 0) > (created(run) or 0)
        return run.metadata.name in self.redone


def is_overdue(target: Target, history: History, view: View) -> bool | None:
    """None for what is no backup, or has never succeeded."""
    if history.last_success is None or not target.is_backup:
        return None
    if history.is_retired:
        return False
    allowed = max(_OVERDUE_SECONDS, int(2 * (history.interval or 0)))
    return view.has_passed(history.last_success + allowed + 1)


def created(run: ActionSet) -> int | None:
    moment = run.metadata.creation_timestamp
    return seconds(moment) if moment else None


def targets_of(run: ActionSet) -> list[Target]:
    """A run with no creation time cannot be ordered among others, so it has no target."""
    if not run.metadata.creation_timestamp:
        return []
    return [_target(run, action) for action in run.spec.actions]


def _target(run: ActionSet, action: ActionSpec) -> Target:
    subject = action.object
    return Target(
        run.metadata.namespace,
        action.name,
        action.blueprint,
        subject.kind.lower(),
        subject.namespace,
        subject.name,
    )


def _work(run: ActionSet, target: Target, ignored_options: tuple[str, ...]) -> set[Hashable]:
    """What the run was to do for the target, which may be several things."""
    return {
        (action.profile, _options_without(action, ignored_options), action.artifacts)
        for action in run.spec.actions
        if _target(run, action) == target
    }


def _options_without(action: ActionSpec, ignored: tuple[str, ...]) -> Hashable:
    if not isinstance(action.options, dict):
        return cast(Hashable, action.options)
    return frozenset(each for each in action.options.items() if each[0] not in ignored) or None


def read_history(view: View, target: Target) -> History:
    runs = list(view.find(ACTION_SETS, targets_of, target))
    if len(runs) > 1:
        runs.sort(key=_in_order)
    good: list[ActionSet] = []
    others: list[ActionSet] = []
    ended_badly = []
    for run in runs:
        verdict = view.once(decide, run)
        (good if verdict.state is State.CONVERGED else others).append(run)
        if verdict.state in _ENDED_BADLY and not run.ignores(verdict.reason):
            ended_badly.append(run.metadata.name)
    if not good:
        return History(runs[0].metadata.name if runs else "", (), bool(ended_badly), None, None)
    redone = _redone(others, good, target, view) if others else ()
    successes = sorted({created(run) or 0 for run in good})[-_SUCCESSES_FOR_INTERVAL:]
    gaps = [later - earlier for earlier, later in pairwise(successes)]
    failing = not set(redone).issuperset(ended_badly)
    interval = median(gaps) if len(gaps) >= 2 else None
    newest = good[-1]
    return History(
        newest.metadata.name, redone, failing, successes[-1], interval, newest.ignores(OVERDUE)
    )


def _in_order(run: ActionSet) -> tuple[int | None, str]:
    return created(run), run.metadata.name


def _redone(
    others: list[ActionSet], good: list[ActionSet], target: Target, view: View
) -> tuple[str, ...]:
    ignored = view.settings[IGNORED_OPTIONS]
    last_done = {work: created(run) or 0 for run in good for work in _work(run, target, ignored)}
    # Within one second, the run that is not converged counts as the newer.
    return tuple(
        run.metadata.name
        for run in others
        if all(
            work in last_done and last_done[work] > (created(run) or 0)
            for work in _work(run, target, ignored)
        )
    )

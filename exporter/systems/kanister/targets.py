"""The runs of one target. Failed ActionSets stay for ever, so later runs supersede them."""

from collections.abc import Hashable
from itertools import pairwise
from statistics import median
from typing import NamedTuple, cast

import msgspec

from exporter.model import State, View, seconds
from exporter.systems.kanister.resources import ACTION_SETS, IGNORED_OPTIONS, ActionSet, ActionSpec
from exporter.systems.kanister.verdict import decide

# The actions that are expected to succeed regularly, by name. The alert rules use these too.
BACKUP, NO_BACKUP = "(?i).*backup.*", "(?i).*(delete|remove|prune|restore).*"
# A day and some slack. A backup is overdue once this and twice its usual interval have passed.
OVERDUE_SECONDS = 26 * 3600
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


class History(NamedTuple):
    # The one ActionSet that carries the target's series. It is never a superseded one.
    series_owner: str
    # The runs that are not converged, and whose work a later run has done.
    redone: tuple[str, ...]
    failing: bool
    last_success: int | None
    interval: float | None

    def supersedes(self, run: ActionSet, state: State) -> bool:
        """Any later success supersedes a success. Any other run needs one of the same work."""
        if state is State.CONVERGED:
            return (self.last_success or 0) > (created(run) or 0)
        return run.metadata.name in self.redone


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
    options = msgspec.json.decode(action.options) if ignored and action.options else None
    if not isinstance(options, dict):
        return cast(Hashable, action.options)
    kept = {key: value for key, value in options.items() if key not in ignored}
    return msgspec.json.encode(kept) if kept else None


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
    return History(good[-1].metadata.name, redone, failing, successes[-1], interval)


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

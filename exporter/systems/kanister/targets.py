"""The runs of one target. Failed ActionSets stay for ever, so later runs supersede them."""

import re
from collections.abc import Hashable
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from exporter.model import State, Verdict, View, by_path
from exporter.systems.kanister.dead_runs import verdict_of
from exporter.systems.kanister.resources import (
    ACTION_SETS,
    IGNORED_OPTIONS,
    Action,
    ActionSet,
    ActionSpec,
)
from exporter.util.text import object_path

# The actions that are expected to succeed regularly, by name. The alert rules use these too.
BACKUP, NO_BACKUP = "(?i).*backup.*", "(?i).*(delete|remove|prune|restore).*"
# A day and some slack. A backup is overdue once this and twice its usual interval have passed.
OVERDUE_SECONDS = 26 * 3600
OVERDUE = "BackupOverdue"
# Enough for a few manual runs not to move the median, and few enough to follow a new schedule.
_SUCCESSES_FOR_INTERVAL = 8
_FEW_ACTIONS = 8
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
        path = object_path(self.object_namespace, self.object_name)
        return f"{self.object_kind} {path}"

    @property
    def search(self) -> str:
        """The word that finds it and its runs, and nothing else. The chart's links spell it too."""
        return f"target={'/'.join(self[1:])}"


@lru_cache(maxsize=256)
def _is_backup(action: str) -> bool:
    return bool(re.fullmatch(BACKUP, action)) and not re.fullmatch(NO_BACKUP, action)


class History(NamedTuple):
    # The one ActionSet that carries the target's series.
    series_owner: str
    # The runs that are not converged and owe it nothing: they did its work, or a later run has.
    settled: tuple[str, ...]
    failing: bool
    last_success: int | None
    interval: float | None
    # Whether the ignore annotation of its newest success accepts that no other follows.
    is_retired: bool = False

    def supersedes(self, run: ActionSet, state: State) -> bool:
        """Any later success supersedes a success. Any other run needs one of the same work."""
        if state is State.CONVERGED:
            return (self.last_success or 0) > (run.began or 0)
        return run.metadata.name in self.settled


def is_overdue(target: Target, history: History, view: View) -> bool | None:
    """None for what is no backup, or has never succeeded."""
    if history.last_success is None or not target.is_backup:
        return None
    if history.is_retired:
        return False
    allowed = max(OVERDUE_SECONDS, int(2 * (history.interval or 0)))
    return view.has_passed(history.last_success + allowed + 1)


def targets_of(run: ActionSet) -> list[Target]:
    """One for each action. A run with no creation time cannot be ordered, so it has none."""
    if not run.metadata.creation_timestamp:
        return []
    namespace = run.metadata.namespace
    return [Target(namespace, a.name, a.blueprint, *a.object.identity) for a in run.actions]


class Outcome(Enum):
    GOOD = auto()
    UNFINISHED = auto()
    BAD = auto()


def outcomes(run: ActionSet, verdict: Verdict) -> list[Outcome]:
    """One for each action. Where one fails, the others still finish and can be restored."""
    count, status = len(run.actions), run.status
    if verdict.state not in _ENDED_BADLY:
        return [Outcome.GOOD if verdict.state is State.CONVERGED else Outcome.UNFINISHED] * count
    found = [_outcome(each, status.state) for each in status.actions[:count]] if status else []
    found += [Outcome.BAD] * (count - len(found))
    # An error that no action accounts for may be any one's.
    return found if Outcome.BAD in found else [Outcome.BAD] * count


def _outcome(action: Action, state_of_set: str) -> Outcome:
    states = {phase.state for phase in action.phases + action.deferred}
    if state_of_set == "failed" and "running" in states and "failed" not in states:
        return Outcome.UNFINISHED
    is_spoilt = action.is_edited or action.templates or action.has_only_empty_artifacts
    return (
        Outcome.GOOD if action.phases and states == {"complete"} and not is_spoilt else Outcome.BAD
    )


def _work(action: ActionSpec, ignored_options: tuple[str, ...]) -> Hashable:
    options = action.options
    if isinstance(options, dict):
        options = (
            frozenset(each for each in options.items() if each[0] not in ignored_options) or None
        )
    config_maps = frozenset((action.config_maps or {}).items())
    return action.profile, action.repository_server, config_maps, options, action.artifacts


class _Attempt(NamedTuple):
    """One action of one run."""

    run: ActionSet
    action: ActionSpec
    outcome: Outcome
    verdict: Verdict


def _attempts(run: ActionSet, verdict: Verdict) -> dict[Target, list[_Attempt]]:
    by_target: dict[Target, list[_Attempt]] = {}
    if not (targets := targets_of(run)):  # A run with no creation time may still have actions.
        return by_target
    for target, action, outcome in zip(targets, run.actions, outcomes(run, verdict), strict=True):
        by_target.setdefault(target, []).append(_Attempt(run, action, outcome, verdict))
    return by_target


def _attempts_at(target: Target, run: ActionSet, view: View) -> list[_Attempt]:
    """Each of a wide set's targets would otherwise go through all of its actions."""
    if len(run.actions) <= _FEW_ACTIONS:
        return _attempts(run, verdict_of(run, view))[target]
    return view.shared(_attempts_by_path, *by_path(run))[target]


def _attempts_by_path(view: View, path: tuple[str, str]) -> dict[Target, list[_Attempt]]:
    found = view.find(ACTION_SETS, by_path, path)
    return next((_attempts(run, verdict_of(run, view)) for run in found), {})


def histories_of(run: ActionSet, verdict: Verdict, view: View) -> dict[Target, History]:
    """A target's only run makes its history alone, which costs far less than sharing it."""
    return {
        target: _history(attempts, view)
        if view.has_one(ACTION_SETS, targets_of, target)
        else view.shared(read_history, target)
        for target, attempts in _attempts(run, verdict).items()
    }


def read_history(view: View, target: Target) -> History:
    runs = list(view.find(ACTION_SETS, targets_of, target))
    if len(runs) > 1:
        runs.sort(key=lambda run: (run.began, run.metadata.name))
    return _history([each for run in runs for each in _attempts_at(target, run, view)], view)


def _history(attempts: list[_Attempt], view: View) -> History:
    """The attempts are in the order of their runs."""
    good = [each for each in attempts if each.outcome is Outcome.GOOD]
    owed = [each for each in attempts if each.outcome is not Outcome.GOOD]
    if good and owed:
        ignored = view.settings[IGNORED_OPTIONS]
        last_done = {_work(each.action, ignored): each.run.began or 0 for each in good}
        # Within one second, the run that is not converged counts as the newer.
        owed = [
            e for e in owed if last_done.get(_work(e.action, ignored), -inf) <= (e.run.began or 0)
        ]
    failing = any(e.outcome is Outcome.BAD and not e.run.ignores(e.verdict.reason) for e in owed)
    if not good:
        return History(attempts[0].run.metadata.name if attempts else "", (), failing, None, None)
    unwell = {e.run.metadata.name for e in attempts if e.verdict.state is not State.CONVERGED}
    settled = tuple(sorted(unwell - {each.run.metadata.name for each in owed}))
    successes = sorted({each.run.began or 0 for each in good})[-_SUCCESSES_FOR_INTERVAL:]
    gaps = [later - earlier for earlier, later in pairwise(successes)]
    interval = median(gaps) if len(gaps) >= 2 else None
    newest = good[-1].run
    return History(
        newest.metadata.name, settled, failing, successes[-1], interval, newest.ignores(OVERDUE)
    )

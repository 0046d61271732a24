"""The runs of one target. Failed ActionSets stay for ever, so only the newest run matters."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

from exporter.model import State, View, seconds
from exporter.systems.kanister.resources import ACTION_SETS, ActionSet
from exporter.systems.kanister.verdict import decide

# Enough for a few manual runs not to move the median, and few enough to follow a new schedule.
_SUCCESSES_FOR_INTERVAL = 8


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
    failing: bool
    last_success: int | None
    interval: float | None


def created(run: ActionSet) -> int | None:
    moment = run.metadata.creation_timestamp
    return seconds(moment) if moment else None


def targets_of(run: ActionSet) -> list[Target]:
    """A run with no creation time cannot be ordered among others, so it has no target."""
    if not run.metadata.creation_timestamp:
        return []
    return [
        Target(
            run.metadata.namespace,
            action.name,
            action.blueprint,
            action.object.kind.lower(),
            action.object.namespace,
            action.object.name,
        )
        for action in run.spec.actions
    ]


def read_history(view: View, target: Target) -> History:
    """Walks back from the newest run and stops early, so old runs are not judged again."""
    runs = sorted(
        view.find(ACTION_SETS, targets_of, target),
        key=lambda run: (created(run), run.metadata.name),
    )
    series_owner, failing = runs[0].metadata.name if runs else "", False
    successes: list[int] = []
    for run in reversed(runs):
        state, time = view.once(decide, run).state, created(run) or 0
        if state is State.CONVERGED and time not in successes:
            series_owner = series_owner if successes else run.metadata.name
            successes.append(time)
        elif state in (State.DEGRADED, State.FAILED):
            # Within one second, the run that is not converged counts as the newer.
            failing = failing or not successes or time == successes[0]
        if len(successes) == _SUCCESSES_FOR_INTERVAL:
            break
    gaps = [later - earlier for later, earlier in pairwise(successes)]
    interval = median(gaps) if len(gaps) >= 2 else None
    return History(series_owner, failing, successes[0] if successes else None, interval)

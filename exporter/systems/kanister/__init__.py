"""Kanister: did the newest run of each backup, restore or other action really finish?"""

import re
from collections.abc import Iterator

from exporter.kube.controllers import with_controllers
from exporter.model import (
    Family,
    GateRules,
    Judgement,
    Object,
    Problem,
    Reads,
    Reasons,
    Sample,
    Summary,
    System,
    View,
    by_namespace,
    judges,
    seconds,
)
from exporter.model.families import total
from exporter.model.shapes import rfc3339
from exporter.systems.kanister.dead_runs import verdict_of
from exporter.systems.kanister.operator import CONTROLLER_SELECTOR, OPERATOR, OPERATOR_PODS
from exporter.systems.kanister.resources import ACTION_SETS, IGNORED_OPTIONS, ActionSet
from exporter.systems.kanister.targets import (
    OVERDUE,
    History,
    Target,
    histories_of,
    is_overdue,
)
from exporter.systems.kanister.troubleshooting import TROUBLESHOOTING

COMPLETED = Family(
    "kanister_completed_ratio",
    "Kanister's own percentCompleted, from 0 to 1. Sets that use one function share it, so it can "
    "run ahead, go back, and end at a half on a good run.",
)
CREATED = Family("kanister_created_timestamp_seconds", "When the ActionSet was created.")
PHASE = Family(
    "kanister_phase_state",
    "1 for each running or failed phase. The index is the action's and the phase's position.",
    ("action", "phase", "index", "state"),
)
UNTARGETED = Family(
    "kanister_untargeted", "1 for an ActionSet with no target, which no later run can supersede."
)
FAILING = Family(
    "kanister_target_failing",
    "1 while the target has an action that ended badly and was not done again, else 0.",
    Target._fields,
    per_object=False,
)
LAST_SUCCESS = Family(
    "kanister_target_last_success_timestamp_seconds",
    "When the run with the target's newest good action began.",
    Target._fields,
    per_object=False,
)
INTERVAL = Family(
    "kanister_target_success_interval_seconds",
    "Median gap between the target's latest successes, given three or more.",
    Target._fields,
    per_object=False,
)
TARGET_OVERDUE = Family(
    "kanister_target_overdue",
    "Whether a backup that has ever succeeded has the problem BackupOverdue.",
    Target._fields,
    per_object=False,
)
TARGET_LABELS = Family(
    "kanister_target_labels",
    "1, with the --object-label labels of the target's newest success, or else its first run.",
    Target._fields,
    per_object=False,
    carries_object_labels=True,
)
SUPERSEDED = Family(
    "kanister_superseded_actionsets",
    "ActionSets that later converged runs have superseded.",
    ("namespace",),
    per_object=False,
    merge=total,
)

_DECIMAL = re.compile(r"[0-9]{1,3}(\.[0-9]+)?")


def judge(run: ActionSet, view: View) -> Judgement:
    verdict, name = verdict_of(run, view), run.metadata.name
    histories = histories_of(run, verdict, view)
    superseded = bool(histories) and all(
        h.supersedes(run, verdict.state) for h in histories.values()
    )
    samples = [SUPERSEDED(superseded, run.metadata.namespace)]
    if not superseded:
        samples += (
            CREATED(run.metadata.created),
            UNTARGETED(None if histories else 1),
        )
        samples += _status_samples(run)
    problems = []
    for target, history in histories.items():
        if history.series_owner == name:
            overdue = is_overdue(target, history, view)
            samples += (
                (TARGET_OVERDUE, overdue, target),
                (FAILING, history.failing, target),
                (LAST_SUCCESS, history.last_success, target),
                (INTERVAL, history.interval, target),
                (TARGET_LABELS, 1, target),
            )
            if overdue:
                problems.append(_overdue(target, history))
    return Judgement(verdict, samples, superseded, problems=tuple(problems))


def _overdue(target: Target, history: History) -> Problem:
    detail = (
        f"the {target.action} of {target.subject} is overdue: its last success, "
        f"{target.namespace}/{history.series_owner}, began at {rfc3339(history.last_success or 0)}"
    )
    subject = "/".join(target[1:])
    return Problem(
        OVERDUE, detail, "KanisterBackupOverdue", target.namespace, subject, search=target.search
    )


def _status_samples(run: ActionSet) -> Iterator[Sample]:
    if run.status is None:
        return
    percent = run.status.progress.percent_completed
    if _DECIMAL.fullmatch(percent) and float(percent) <= 100:
        yield COMPLETED(float(f"{percent}e-2"))  # dividing would print 33.3 as 0.33299999999999996
    for action_index, action in enumerate(run.status.actions):
        for phase_index, phase in enumerate(action.phases + action.deferred):
            if phase.state in ("running", "failed"):
                yield PHASE(
                    1, action.name, phase.name, f"{action_index}.{phase_index}", phase.state
                )


def _summarize(view: View) -> Summary:
    """An operator's pods count only in a namespace that has runs."""
    occupied = view.keys(ACTION_SETS, by_namespace)
    return Summary(own_namespaces={OPERATOR_PODS: {*occupied}})


def _remark(run: Object) -> str:
    created = run.metadata.creation_timestamp
    if not (isinstance(run, ActionSet) and created):
        return ""
    return f"ActionSet/{run.metadata.name} passes on its run of {rfc3339(seconds(created))}"


def _applied_again(run: Object) -> Problem | None:
    """Its status has no copy of the options, so an edit of those shows only in these times."""
    if not (
        isinstance(run, ActionSet) and 0 < run.metadata.status_written < run.metadata.spec_written
    ):
        return None
    subject = f"ActionSet/{run.metadata.name}"
    detail = f"{subject} was applied again after it ran; give each run a new name"
    return Problem("AppliedAgain", detail, "KanisterActionFailing", run.metadata.namespace, subject)


_REASONS = Reasons(
    runbooks=((".*/progressing/.*", "KanisterActionSetStalled"), (".*", "KanisterActionFailing")),
    final=frozenset(
        {
            *("PhaseFailed", "DeferPhaseFailed", "SetupFailed", "ActionFailed", "InvalidSpec"),
            *("NotPickedUp", "Orphaned", "Abandoned"),
            *("NoActions", "SpecChanged", "Incomplete", "ArtifactEmpty"),
        }
    ),
)
SYSTEM = with_controllers(
    System(
        name="kanister",
        title="Kanister",
        reads=Reads(
            judges(ACTION_SETS, judge), (OPERATOR_PODS,), (CONTROLLER_SELECTOR, IGNORED_OPTIONS)
        ),
        families=(
            COMPLETED,
            CREATED,
            PHASE,
            UNTARGETED,
            FAILING,
            LAST_SUCCESS,
            INTERVAL,
            TARGET_OVERDUE,
            TARGET_LABELS,
            SUPERSEDED,
        ),
        summarize=_summarize,
        reasons=_REASONS,
        troubleshooting=TROUBLESHOOTING,
        gate=GateRules(_remark, _applied_again, lambda run: isinstance(run, ActionSet)),
    ),
    OPERATOR,
)

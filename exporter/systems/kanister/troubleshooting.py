"""A run's phases, each target's last success, and what to run next."""

import re
from collections.abc import Iterable

from exporter.model import (
    Explanation,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    kubectl,
)
from exporter.systems.kanister.resources import ACTION_SETS, ActionSet
from exporter.systems.kanister.targets import (
    BACKUP,
    NO_BACKUP,
    OVERDUE_SECONDS,
    History,
    Target,
    created,
    read_history,
    targets_of,
)
from exporter.util.text import counted

_STATES = {"complete": State.CONVERGED, "running": State.PROGRESSING, "failed": State.FAILED}


def _explain(run: ActionSet, verdict: Verdict, view: View) -> Explanation:
    phases = [
        Part(_STATES.get(phase.state), (action.name, phase.name, phase.state))
        for action in (run.status.actions if run.status else ())
        for phase in action.phases + action.deferred
    ]
    sections = [
        Section("Phases", ("Action", "Phase", "State"), phases),
        _targets("Targets", dict.fromkeys(targets_of(run)), view),
    ]
    if verdict.state is State.CONVERGED:
        return Explanation(sections)
    name = f"actionsets.{ACTION_SETS.group}/{run.metadata.name}"
    events = kubectl("See its events", "describe", name, namespace=run.metadata.namespace)
    return Explanation(sections, [events])


def _overview(view: View) -> Section:
    targets = sorted(filter(_is_backup, view.keys(ACTION_SETS, targets_of)))
    return _targets("Backup targets", targets, view)


def _targets(title: str, targets: Iterable[Target], view: View) -> Section:
    histories = {target: view.shared(read_history, target) for target in targets}
    overdue = {target for target in histories if _is_overdue(target, histories[target], view)}
    parts = [_part(target, history, target in overdue) for target, history in histories.items()]
    parts.sort(key=lambda part: part.state is not State.FAILED)
    late = len(overdue)
    alarm = f"{counted(late, 'backup target')} {'is' if late == 1 else 'are'} overdue"
    headings = ("Target", "Status", "Last success", "Action")
    return Section(title, headings, parts, alarm if late else "", "KanisterBackupOverdue")


def _part(target: Target, history: History, is_overdue: bool) -> Part:
    faults = ["overdue"] * is_overdue + ["failing"] * history.failing
    state = State.FAILED if faults else State.CONVERGED if history.last_success else None
    status = " and ".join(faults) or ("ok" if history.last_success else "not finished yet")
    action = f"{target.action} of the Blueprint {target.namespace}/{target.blueprint}"
    return Part(state, (_subject(target), status, history.last_success or "never", action))


def _is_backup(target: Target) -> bool:
    return bool(re.fullmatch(BACKUP, target.action)) and not re.fullmatch(NO_BACKUP, target.action)


def _is_overdue(target: Target, history: History, view: View) -> bool:
    """As KanisterBackupOverdue has it."""
    if history.last_success is None or not _is_backup(target):
        return False
    allowed = max(OVERDUE_SECONDS, int(2 * (history.interval or 0)))
    return view.has_passed(history.last_success + allowed + 1)


def _subject(target: Target) -> str:
    path = "/".join(filter(None, (target.object_namespace, target.object_name)))
    return f"{target.object_kind} {path}"


def _keywords(run: Object) -> str:
    targets = targets_of(run) if isinstance(run, ActionSet) else ()
    return " ".join(f"{_subject(each)} {each.action} {each.blueprint}" for each in targets)


def _since(run: Object, verdict: Verdict) -> int | None:
    """A run is never tried again, so one that is not converged has been so from its start."""
    return created(run) if isinstance(run, ActionSet) and not run.fault else None


TROUBLESHOOTING = Troubleshooting(
    explain=_explain,
    since=_since,
    keywords=_keywords,
    overview=_overview,
    final_reasons=frozenset(
        {"PhaseFailed", "DeferPhaseFailed", "SetupFailed", "ActionFailed", "NoActions"}
    ),
)

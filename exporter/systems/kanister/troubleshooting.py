"""A run's phases, each target's last success, and what to run next."""

from collections.abc import Iterable
from functools import partial

from exporter.model import (
    Explanation,
    Need,
    Object,
    Part,
    Section,
    State,
    Troubleshooting,
    Verdict,
    View,
    by_path,
    kubectl,
)
from exporter.systems.kanister.operator import CONTROLLER_SELECTOR
from exporter.systems.kanister.resources import ACTION_SETS, ActionSet
from exporter.systems.kanister.targets import (
    OVERDUE_SECONDS,
    History,
    Target,
    is_overdue,
    read_history,
    targets_of,
)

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
    kubectl_here = partial(kubectl, namespace=run.metadata.namespace)
    commands = [kubectl_here("See its events", "describe", name)]
    if verdict.reason in ("Orphaned", "NotPickedUp"):
        selector = view.settings[CONTROLLER_SELECTOR]
        commands.append(
            kubectl("See where operators run, and since when", "get", "pods", "-A", "-l", selector)
        )
    if verdict.reason in ("Orphaned", "Abandoned", "ArtifactEmpty", "ArtifactNotRendered"):
        for blueprint in sorted({each.blueprint for each in run.actions} - {""})[:1]:
            words = ("get", f"blueprints.{ACTION_SETS.group}/{blueprint}", "-o", "yaml")
            commands.append(kubectl_here("See its Blueprint's deferPhase and artifacts", *words))
    if run.spec is None and verdict.reason == "InvalidSpec":
        commands.append(kubectl_here("Delete it", "delete", name))
    return Explanation(sections, commands)


def _overview(view: View) -> Section:
    targets = sorted(each for each in view.keys(ACTION_SETS, targets_of) if each.is_backup)
    return _targets("Backup targets", targets, view)


def _targets(title: str, targets: Iterable[Target], view: View) -> Section:
    parts = [_part(target, view.shared(read_history, target), view) for target in targets]
    # The runs of one that fails are listed as well, but nothing else shows one that is late.
    parts.sort(key=lambda p: (p.state is not State.FAILED, p.cells[1] == "failing"))
    return Section(title, ("Target", "Status", "Last success", "Action"), parts)


def _part(target: Target, history: History, view: View) -> Part:
    path = (target.namespace, history.series_owner)
    faults = ["overdue"] * bool(is_overdue(target, history, view))
    if history.last_success is None:  # Its first run then owns its series.
        began = next((run.began for run in view.find(ACTION_SETS, by_path, path)), None)
        faults += ["no success in over a day"] * bool(
            began and view.has_passed(began + OVERDUE_SECONDS)
        )
    faults += ["failing"] * history.failing
    state = State.FAILED if faults else State.CONVERGED if history.last_success else None
    status = " and ".join(faults) or ("ok" if history.last_success else "not finished yet")
    action = f"{target.action} of the Blueprint {target.namespace}/{target.blueprint}"
    cells = (target.subject, status, history.last_success or "never", action)
    return Part(state, cells, Need("ActionSet", ACTION_SETS.group, *path), target.search)


def _keywords(run: Object) -> str:
    targets = targets_of(run) if isinstance(run, ActionSet) else ()
    return " ".join(
        f"{each.subject} {each.action} {each.blueprint} {each.search}" for each in targets
    )


def _since(run: Object, verdict: Verdict) -> int | None:
    """A run is never tried again, so one that is not converged has been so from its start."""
    return run.began if isinstance(run, ActionSet) and not run.fault else None


TROUBLESHOOTING = Troubleshooting(
    explain=_explain,
    since=_since,
    since_is_start=True,
    keywords=_keywords,
    overview=_overview,
)

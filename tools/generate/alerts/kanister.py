"""Alerts for Kanister. They follow targets, since a failed ActionSet stays for ever."""

from exporter.systems.kanister.targets import BACKUP, NO_BACKUP, Target
from tools.generate.alerts.promql import (
    Unconverged,
    clauses,
    latest,
    nested,
    recently,
    same_object,
    series,
    with_chosen_labels,
)
from tools.generate.alerts.rules import Alert, Record, Rule
from tools.generate.alerts.templates import (
    NAMESPACE,
    OBJECT_NAME,
    PERCENT,
    REASON,
    about_object,
    each,
)

BACKUP_ACTIONS = (f'action=~"{BACKUP}"', f'action!~"{NO_BACKUP}"')
_UNCONVERGED = Unconverged("kanister")
_TARGET = ", ".join(("cluster", "exported_namespace", *Target._fields))
_BACKUP_AGE = "convergence:kanister_backup_age:seconds"
_TARGET_NAME = (
    "{{ $labels.action }} of {{ $labels.object_kind }} "
    "{{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}"
)
_WHERE = "(Blueprint {{ $labels.blueprint }}, ActionSets in " + NAMESPACE + ")."


def _by_target(aggregation: str, family: str, *matchers: str) -> str:
    selector = series(f"kanister_target_{family}", *matchers)
    return nested(latest(selector), function=f"{aggregation} by ({_TARGET}) ")


def _labelled(expr: str) -> str:
    return with_chosen_labels(expr, latest(series("kanister_target_labels")), _TARGET)


_ENDED_WITHOUT_TARGET = clauses(
    _UNCONVERGED.name,
    same_object(
        "and",
        nested(
            recently(_UNCONVERGED.state('reason="NoActions"')),
            nested(
                recently(_UNCONVERGED.state('state=~"failed|degraded"')),
                same_object("and", recently(series("kanister_untargeted"))),
                function="or ",
            ),
        ),
    ),
)

RULES: list[Rule] = [
    _UNCONVERGED.record(),
    Record(
        _BACKUP_AGE,
        "time() - "
        + _by_target(
            "max",
            "last_success_timestamp_seconds",
            *BACKUP_ACTIONS,
        ),
        "The age of the last success of each action that is named like a backup.",
    ),
    Alert(
        name="KanisterActionFailing",
        severity="warning",
        comment="The second part is for an ActionSet that has no target to be named by.",
        expr=clauses(
            _labelled(_by_target("min", "failing") + " == 1"),
            nested(_ENDED_WITHOUT_TARGET, function="or "),
        ),
        delay="10m",
        why="Kanister never retries. This is time for a scheduler or a person to run it again.",
        summary="A Kanister action did not succeed, and no later run did the same work.",
        description=clauses(
            "{{ if $labels.name }}" + OBJECT_NAME + " ended with 0 actions run.",
            "{{- else }}A " + _TARGET_NAME + " did not succeed",
            _WHERE + "{{ end }}",
        ),
    ),
    *_UNCONVERGED.stuck(
        Alert(
            name="KanisterActionSetStalled",
            severity="warning",
            expr=_UNCONVERGED.and_having('state="progressing"'),
            delay="6h",
            why="A healthy phase that moves a large volume shows no progress for hours.",
            summary="A Kanister ActionSet has finished no phase for hours.",
            description=about_object(
                f"{OBJECT_NAME} has stayed at {PERCENT} of its phases",
                f"{REASON}.",
                each(
                    "group by (phase) (convergence_kanister_phase_state{%s,state='running'})",
                    " Phase {{ .Labels.phase }} is running.",
                    sort_by="phase",
                ),
            ),
        )
    ),
    Alert(
        name="KanisterBackupOverdue",
        severity="critical",
        comment="The exporter decides this, so that `check` and its page agree with the alert.",
        expr=_labelled(
            clauses(
                _BACKUP_AGE, same_object("and", _by_target("min", "overdue") + " == 1", _TARGET)
            )
        ),
        delay="15m",
        why="The threshold holds the slack. This only waits for a run that is about to finish.",
        summary="A Kanister backup has not succeeded for too long.",
        description=clauses(
            f"The last successful {_TARGET_NAME}",
            "began {{ $value | humanizeDuration }} ago " + _WHERE,
        ),
    ),
]

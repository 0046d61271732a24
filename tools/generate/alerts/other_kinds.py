"""The alert for the catalog's operators, and for every other kind with no alerts of its own."""

from exporter.kube import controllers, workloads
from exporter.systems import SYSTEMS
from exporter.systems.custom.operators import DOWN
from tools.generate.alerts.promql import (
    NO_WORKLOAD,
    PENDING_MINUTES,
    SYSTEM_OBJECT,
    UNCONVERGED_SINCE,
    Unconverged,
    clauses,
    firing,
    nested,
    or_held,
    recently,
    same_object,
    series,
    unless_firing,
)
from tools.generate.alerts.rules import Alert, Record, Rule
from tools.generate.alerts.templates import ANY_OBJECT_NAME, REASON, about_object

_NAME = "ConvergenceObjectNotConverged"
_WITH_OWN_ALERTS = "|".join(name for name in SYSTEMS if name != "custom")
OTHERS = Unconverged("other", f'system!~"{_WITH_OWN_ALERTS}", {NO_WORKLOAD}')
IS_DEAD_OPERATOR = (
    f'kind=~"({"|".join(controllers.KINDS)}).{workloads.GROUP}"',
    f'reason="{DOWN}"',
)
WARNING_ONLY = recently(series("warning_only"))

_FAILING = "convergence:other_failing:progress"
_FAILING_MINUTES = 15
_SUSPENDED = recently(series("suspended"))
_NORMAL = series("normal_duration_seconds")
_SUMMARY = "An object is not in effect."
_DESCRIPTION = about_object(f"{ANY_OBJECT_NAME} is not converged", f"{REASON}.")


def _join(operator: str, other: str) -> str:
    return same_object(operator, other, SYSTEM_OBJECT)


def _labels(severity: str) -> tuple[str, str]:
    return f'alertname="{_NAME}"', f'severity="{severity}"'


def _or_suspended(severity: str) -> str:
    suspended = clauses(OTHERS.name, _join("and", _SUSPENDED))
    return or_held(SYSTEM_OBJECT, suspended, *_labels(severity))


def _failing() -> Record:
    failed = OTHERS.state('state="failed"')
    dependants = series("dependants", 'state="failed"')
    is_early = nested(
        f"time() - {UNCONVERGED_SINCE} + {_FAILING_MINUTES * 60}",
        _join("<", f"max by ({SYSTEM_OBJECT}) {nested(_NORMAL, _join('and', failed))}"),
    )
    return Record(
        _FAILING,
        clauses(
            OTHERS.name,
            _join("and", nested(recently(failed), f"or {recently(dependants)}")),
            _join("unless", recently(OTHERS.state(*IS_DEAD_OPERATOR))),
            _join("unless", is_early),
        ),
        "The objects that have failed, or that are the cause of one that has. Some rules say that "
        "a first start may look so for a while.",
    )


def _is_late(waited: str, is_late_by_default: str) -> str:
    """The window lets a rule's time count on while the object flips to degraded and back."""
    normal = f"max by ({SYSTEM_OBJECT}) (last_over_time({_NORMAL}[55m]))"
    harmed = recently(series("dependants", 'state=~"degraded|failed"'))
    failed_before = f"{_FAILING} offset {_FAILING_MINUTES - PENDING_MINUTES}m"
    return nested(
        nested(is_late_by_default, _join("unless", nested(normal, _join("unless", harmed)))),
        nested(f"{waited} + {PENDING_MINUTES * 60}", _join(">=", normal), function="or "),
        nested(_FAILING, _join("and", failed_before), _join("and", WARNING_ONLY), function="or "),
    )


def rules() -> list[Rule]:
    held = nested(_SUSPENDED, _join("and", firing(*_labels("warning"))))
    paused = nested(OTHERS.state('reason="Paused"'), _join("unless", held))
    return [
        _failing(),
        Alert(
            name=_NAME,
            severity="critical",
            comment="This alert covers every kind that has none of its own. The last part keeps it "
            "while its object is suspended, which mends nothing.",
            expr=clauses(
                nested(_FAILING, _join("unless", WARNING_ONLY)), _or_suspended("critical")
            ),
            delay=f"{_FAILING_MINUTES}m",
            why="Most operators retry, so this is time for a passing fault to heal.",
            summary=_SUMMARY,
            description=_DESCRIPTION,
        ),
        *OTHERS.stuck(
            Alert(
                name=_NAME,
                severity="warning",
                comment="A rule may say how long its kind can be under way. A failure is only a "
                "warning where the rule was never tried on its running operator.",
                expr=clauses(
                    _join("unless", paused),
                    _join("unless", firing(*_labels("critical"))),
                    unless_firing(
                        "ConvergenceStatusUnknown",
                        "ConvergenceControllerDown",
                        labels=SYSTEM_OBJECT,
                    ),
                ),
                delay="1h",
                why="Where nothing is known of an operator's pace, the delay is generous.",
                summary=_SUMMARY,
                description=_DESCRIPTION,
            ),
            is_late=_is_late,
            or_else=_or_suspended("warning"),
        ),
    ]

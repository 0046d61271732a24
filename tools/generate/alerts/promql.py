"""The PromQL that rules share. A join takes its operator, and gives one clause of an expression.

Some rulers show a rule only what its group recorded in the round before. So no rule may depend on
seeing a record of the same round.
"""

import re
import textwrap
from collections.abc import Callable
from dataclasses import replace

from exporter.kube import controllers
from exporter.model.reasons import NOT_CHECKED
from tools.generate.alerts.rules import Alert, Record, Rule
from tools.generate.alerts.templates import OBJECT

SYSTEM_OBJECT = f"{OBJECT}, system"
PROBLEM = "cluster, system, reason, namespace, exported_namespace, subject"
UNCONVERGED_SINCE = "convergence:unconverged:since"
EXPORTER = "cluster, job, instance"
# How long a series may be missing before it counts as gone. It covers an exporter's restart, and
# is shorter than every alert's delay.
GAP = "4m"
# An operator's own workloads have the same alerts in every system.
WORKLOAD, NO_WORKLOAD = (f'kind{sign}"{"|".join(controllers.KINDS)}"' for sign in ("=~", "!~"))
# An object that lacks a check raises nothing itself. ConvergenceWatchDown names the read.
ALERTABLE = f'state!="converged", reason!="{NOT_CHECKED}"'
# The part of a stuck alert's delay that is left to `for`.
PENDING_MINUTES = 5
_TARGET_LABELS = (
    "job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica"
)


def clauses(*parts: str) -> str:
    return "\n".join(parts)


def nested(*parts: str, function: str = "") -> str:
    return f"{function}(\n{textwrap.indent(clauses(*parts), '  ')}\n)"


def series(family: str, *matchers: str) -> str:
    return f"convergence_{family}" + (f"{{{', '.join(matchers)}}}" if matchers else "")


def recently(selector: str) -> str:
    return f"max_over_time({selector}[{GAP}])"


def latest(selector: str) -> str:
    return f"last_over_time({selector}[{GAP}])"


def same_object(operator: str, other: str, labels: str = OBJECT) -> str:
    return f"{operator} on ({labels}) {other}"


def firing(*matchers: str) -> str:
    return f'ALERTS{{alertstate="firing", {", ".join(matchers)}}}'


def unless_firing(*alerts: str, labels: str = OBJECT) -> str:
    return same_object("unless", firing(f'alertname=~"{"|".join(alerts)}"'), labels)


def or_held(labels: str, lingering: str, *own: str) -> str:
    """Keeps the alert that `own` matches firing while `lingering` holds, and never starts it.

    An alert that inhibits others must outlast them, or they are sent as their cause is mended.
    """
    still_firing = same_object("and", firing(*own), labels)
    return nested(lingering, still_firing, function=f"or on ({labels}) ")


def unless_ignored(labels: str = OBJECT) -> str:
    return same_object("unless", series("ignored"), labels)


def unless_folded(labels: str = OBJECT) -> str:
    return same_object("unless", series("folded"), labels)


def while_restarting(*matchers: str, labels: str = OBJECT) -> str:
    """The states of an exporter that has just stopped reporting, unless another has the object."""
    return nested(
        recently(series("state", *matchers)),
        f"unless on ({EXPORTER}, system) {series('objects')}",
        same_object("unless", series("state", 'state="converged"'), labels),
    )


def chosen_labels(selector: str, labels: str) -> str:
    """One series for each object, with the labels of --object-label, whose names are not known."""
    dropped = _TARGET_LABELS if "system" in labels else f"{_TARGET_LABELS}, system"
    return f"topk by ({labels}) (1, max without ({dropped}) ({selector}))"


def with_chosen_labels(expr: str, selector: str, labels: str) -> str:
    """`expr` must have exactly these labels."""
    joined = nested(
        chosen_labels(selector, labels), same_object("*", "group_left ()", labels), nested(expr)
    )
    return clauses(joined, nested(expr, function=f"or on ({labels}) "))


def minutes(duration: str) -> int:
    return int(duration[:-1]) * {"m": 1, "h": 60}[duration[-1]]


class Unconverged:
    """A recorded series with the progress of each object that is not converged.

    Alerts time this series and not `convergence_state`, whose labels change with the reason.
    """

    def __init__(self, name: str, systems: str = "") -> None:
        """`systems` is a matcher, for a series that covers more than the system `name`."""
        self.name = f"convergence:{name}_unconverged:progress"
        self._systems = systems or f'system="{name}", {NO_WORKLOAD}'
        self.labels = SYSTEM_OBJECT if systems else OBJECT
        self._progress = f"max by ({self.labels}) ({series('progress_ratio', self._systems)})"

    def state(self, *matchers: str) -> str:
        return series("state", self._systems, *matchers)

    def record(self) -> Record:
        labels, unconverged = self.labels, ALERTABLE
        objects = f"group by ({labels}) ({self.state(unconverged)})"
        named = nested(
            chosen_labels(series("labels", self._systems), labels),
            same_object("or", objects, labels),
        )
        progress = nested(
            nested(self._progress, same_object("and", self.state(unconverged), labels)),
            f"or 0 * {objects}",
        )
        held = same_object(
            "and", while_restarting(self._systems, unconverged, labels=labels), labels
        )
        return Record(
            self.name,
            clauses(
                nested(
                    named,
                    same_object("*", f"group_left () {progress}", labels),
                    unless_ignored(labels),
                    unless_folded(labels),
                ),
                nested(self.name, held, function=f"or on ({labels}) "),
            ),
            "The progress of each object that is not converged, ignored or folded, or 0 if it has "
            "none, with the labels of --object-label. The last part keeps the series while its "
            "exporter restarts, so that no alert's delay starts again.",
        )

    def of(self, matcher: str) -> str:
        return f"{self.name}{{{matcher}}}" if matcher else self.name

    def having(self, *matchers: str) -> str:
        """The objects whose state has matched within the gap."""
        return clauses(self.name, self.and_having(*matchers))

    def causing(self, state: str) -> str:
        """A clause for the objects under which one in this state is folded."""
        dependants = series("dependants", self._systems, f'state="{state}"')
        return same_object("and", recently(dependants), self.labels)

    def and_having(self, *matchers: str) -> str:
        return same_object("and", recently(self.state(*matchers)), self.labels)

    def unless_reason(self, reason: str) -> str:
        return same_object("unless", self.state(f'reason="{reason}"'), self.labels)

    def stuck(
        self,
        alert: Alert,
        matcher: str = "",
        *,
        is_late: Callable[[str, str], str] = lambda _, by_default: by_default,
        or_else: str = "",
    ) -> list[Rule]:
        """The alert, for objects that meet the clauses in its `expr` and do not advance.

        A ruler expands the annotations of every pending alert in every round, and thousands of
        objects may be in progress. So a recorded time counts most of the delay, and not `for`.
        The chart finds and changes the window and the threshold by their form.

        `is_late` is given the time since the last advance, and the usual test of that time.
        """
        labels, objects, delay = self.labels, self.of(matcher), minutes(alert.delay)
        words = re.findall("[A-Z][a-z]*", alert.name.removeprefix("Convergence"))
        since = f"convergence:{'_'.join(words).lower()}:since"
        best = f"max by ({labels}) (max_over_time({objects}[{delay // 2}m] offset 1m))"
        record = Record(
            since,
            clauses(
                nested(
                    nested(
                        since, same_object("unless", nested(self._progress, f"> {best}"), labels)
                    ),
                    same_object("or", f"time() * group by ({labels}) ({objects})", labels),
                ),
                same_object("and", objects, labels),
                alert.expr,
            ),
            f"When each object that {alert.name} is about last advanced. "
            f"The alert fires {alert.delay} after that.",
        )
        waited = f"time() - {since}"
        late = is_late(waited, f"{waited} >= {(delay - PENDING_MINUTES) * 60}")
        expr = clauses(objects, same_object("and", late, labels), *filter(None, [or_else]))
        return [record, replace(alert, expr=expr, delay=f"{PENDING_MINUTES}m")]


def problems(*matchers: str) -> str:
    """Held while no exporter reports on their system, and ended at once when one does."""
    found = series("problem", *matchers)
    held = f"{recently(found)} unless on (cluster, system) {series('objects')}"
    return nested(found, f"or ({held})", function=f"group by ({PROBLEM}) ")

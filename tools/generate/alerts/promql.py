"""The PromQL that rules share. A join takes its operator, and gives one clause of an expression."""

import textwrap

from exporter import controllers
from exporter.model.families import OBJECT_LABELS
from tools.generate.alerts.rules import Record

OBJECT = ", ".join(("cluster", *OBJECT_LABELS))
# How long a series may be missing before it counts as gone. It covers an exporter's restart, and
# is shorter than every alert's delay.
GAP = "4m"
# An operator's own workloads have the same alerts in every system.
WORKLOAD, NO_WORKLOAD = (f'kind{sign}"{"|".join(controllers.KINDS)}"' for sign in ("=~", "!~"))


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


def unless_firing(*alerts: str, labels: str = OBJECT) -> str:
    firing = f'ALERTS{{alertstate="firing", alertname=~"{"|".join(alerts)}"}}'
    return same_object("unless", firing, labels)


def unless_ignored(labels: str = OBJECT) -> str:
    return same_object("unless", series("ignored"), labels)


class Unconverged:
    """A recorded series with the progress of each object that is not converged.

    Alerts time this series and not `convergence_state`, whose labels change with the reason.
    """

    def __init__(self, name: str, systems: str = "") -> None:
        """`systems` is a matcher, for a series that covers more than the system `name`."""
        self.name = f"convergence:{name}_unconverged:progress"
        self._systems = systems or f'system="{name}", {NO_WORKLOAD}'
        self._scope = "cluster, system" if systems else "cluster"
        self.labels = ", ".join((self._scope, *OBJECT_LABELS))

    def state(self, *matchers: str) -> str:
        return series("state", self._systems, *matchers)

    def record(self) -> Record:
        unconverged = clauses(self.state('state!="converged"'), unless_ignored(self.labels))
        objects = series("objects", self._systems)
        return Record(
            self.name,
            clauses(
                nested(
                    f"max by ({self.labels}) ({series('progress_ratio', self._systems)})",
                    same_object("and", unconverged, self.labels),
                ),
                nested(unconverged, function=f"or 0 * group by ({self.labels}) "),
                nested(
                    self.name,
                    f"and on ({self._scope}) {recently(objects)}",
                    f"unless on ({self._scope}) {objects}",
                    function="or ",
                ),
            ),
            "The progress of each object that is not converged, or 0 if it has none. The last part "
            "keeps the series while the exporter restarts, so that no alert's delay starts again.",
        )

    def of(self, matcher: str) -> str:
        return f"{self.name}{{{matcher}}}" if matcher else self.name

    def having(self, *matchers: str) -> str:
        """The objects whose state has matched within the gap."""
        return clauses(self.name, self.and_having(*matchers))

    def and_having(self, *matchers: str) -> str:
        return same_object("and", recently(self.state(*matchers)), self.labels)

    def unless_reason(self, reason: str) -> str:
        return same_object("unless", self.state(f'reason="{reason}"'), self.labels)

    def stuck(self, window: str, matcher: str = "") -> str:
        """The objects that are not advancing. The window is half of the alert's delay."""
        advancing = f"{self.name} > max_over_time({self.name}[{window}] offset 1m)"
        return clauses(self.of(matcher), f"unless {advancing}")

"""The list of conditions that most statuses have."""

from typing import Literal

from exporter.model.shapes import Shape, parse_time


class Condition(Shape, frozen=True):
    type: str
    status: Literal["True", "False", "Unknown"]
    reason: str = ""
    message: str = ""


class Conditions(Shape, frozen=True):
    """A status that has the usual list of conditions."""

    conditions: tuple[Condition, ...] = ()

    def __post_init__(self) -> None:
        self.share("conditions")

    def condition(self, name: str, status: str | None = None) -> Condition | None:
        """The condition of that type, if there is one and it has the status asked for."""
        for condition in self.conditions:
            if condition.type == name and status in (None, condition.status):
                return condition
        return None


class TimedCondition(Condition, frozen=True):
    # Text, so that a malformed time costs the object only its "since".
    last_transition_time: str = ""


class TimedConditions(Conditions, frozen=True):
    """For operators whose times are sound. Equal conditions with no time share their memory."""

    conditions: tuple[TimedCondition, ...] = ()

    def since(self, name: str, status: str) -> int | None:
        found = (c for c in self.conditions if (c.type, c.status) == (name, status))
        return next((parse_time(each.last_transition_time) for each in found), None)

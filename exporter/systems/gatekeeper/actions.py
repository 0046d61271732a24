"""What a constraint does at each enforcement point."""

from typing import NamedTuple

from exporter.systems.gatekeeper.policy_shapes import ConstraintSpec, ScopedAction
from exporter.util.caches import SizedCache

ADMISSION_POLICY_POINT = "vap.k8s.io"
NO_ACTION = "none"
_STRONGEST_FIRST = ("deny", "warn", "dryrun")


class Actions(NamedTuple):
    """The first four are label values, so none is ever the cluster's own text."""

    declared: str = "deny"
    webhook: str = "deny"
    admission_policy: str = "deny"
    audit: str = "deny"
    # An action that Gatekeeper does not know, where that leaves the constraint without effect.
    unknown: str = ""

    @property
    def needs_binding(self) -> bool:
        return self.webhook == NO_ACTION != self.admission_policy

    @property
    def at_admission(self) -> str:
        return self.admission_policy if self.needs_binding else self.webhook

    @property
    def is_for_audit_alone(self) -> bool:
        return self.at_admission == NO_ACTION != self.audit


def read_actions(spec: ConstraintSpec) -> Actions:
    return _ACTIONS[spec.enforcement_action or "deny", spec.scoped_enforcement_actions]


def _actions(declared: tuple[str, tuple[ScopedAction, ...]]) -> Actions:
    action, scoped = declared

    def at(point: str) -> list[str]:
        if action != "scoped":
            return [action]
        return [s.action for s in scoped for p in s.enforcement_points if p.name in (point, "*")]

    def strongest(actions: list[str]) -> str:
        return next((each for each in _STRONGEST_FIRST if each in actions), NO_ACTION)

    webhook, policy = at("validation.gatekeeper.sh"), at(ADMISSION_POLICY_POINT)
    audit = at("audit.gatekeeper.sh")
    meant = [*webhook, *policy] or audit
    return Actions(
        action if action in (*_STRONGEST_FIRST, "scoped") else "unrecognized",
        strongest(webhook),
        strongest(policy),
        strongest(audit),
        unknown=meant[0] if meant and strongest(meant) == NO_ACTION else "",
    )


_ACTIONS = SizedCache(_actions)

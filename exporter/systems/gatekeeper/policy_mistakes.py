"""The checks of a policy that every replica may hold, and that still does not do what was meant."""

from typing import NamedTuple

from exporter.model import Lenient, View
from exporter.systems.gatekeeper.actions import NO_ACTION, read_actions
from exporter.systems.gatekeeper.coverage import check_coverage
from exporter.systems.gatekeeper.data import Data, check_data
from exporter.systems.gatekeeper.match import check_match
from exporter.systems.gatekeeper.policy_shapes import (
    Constraint,
    Expansion,
    KindSet,
    Match,
    Mutator,
    Policy,
)
from exporter.systems.gatekeeper.resources import AUDIT_ONLY, MUTATING, VALIDATING, Webhook
from exporter.systems.gatekeeper.selection import Gap
from exporter.systems.gatekeeper.templates import find_template

_NO_MATCH = Lenient(Match())
_NO_APPLY_TO: Lenient[tuple[KindSet, ...]] = Lenient(())


class PolicyMistakes(NamedTuple):
    match: Gap = Gap()
    coverage: Gap = Gap()
    data: Data = Data()
    # The checks that were skipped for bad input.
    remarks: tuple[str, ...] = ()


def find_mistakes(policy: Policy, view: View) -> PolicyMistakes:
    """Policies that select the same things share one result."""
    if isinstance(policy, Constraint):
        acts = read_actions(policy.spec).at_admission not in (NO_ACTION, "dryrun")
        webhook = VALIDATING if acts else None
        return view.shared(_check, webhook, policy.spec.match, _NO_APPLY_TO, policy.kind)
    if isinstance(policy, Mutator):
        return view.shared(_check, MUTATING, policy.spec.match, policy.spec.apply_to, "")
    if isinstance(policy, Expansion):
        return view.shared(_check, VALIDATING, _NO_MATCH, policy.spec.apply_to, "")
    return PolicyMistakes()


def _check(
    view: View,
    webhook: Webhook | None,
    match: Lenient[Match],
    apply_to: Lenient[tuple[KindSet, ...]],
    constraint_kind: str,
) -> PolicyMistakes:
    data, operations = Data(), tuple[str, ...]()
    if constraint_kind:
        data, operations = view.shared(_read_template, constraint_kind)
    if match.value is None or apply_to.value is None:
        field, fault = ("match", match.fault) if match.fault else ("applyTo", apply_to.fault)
        remark = f"its {field} cannot be read, so it was not checked: {fault}"
        return PolicyMistakes(data=data, remarks=(remark, data.remark))
    matching, sending = check_match(view, match.value, apply_to.value), Gap()
    if webhook and not view.settings[AUDIT_ONLY] and not matching.whole:
        sending = check_coverage(view, webhook, match.value, apply_to.value, operations)
    return PolicyMistakes(matching, sending, data, (data.remark,))


def _read_template(view: View, kind: str) -> tuple[Data, tuple[str, ...]]:
    """The state of its data, and the operations that it declares."""
    template = find_template(view, kind)
    if template is None:
        return Data(), ()
    targets = template.spec.targets.value or ()
    operations = dict.fromkeys(each for target in targets for each in target.operations)
    return check_data(template, view), tuple(operations)

"""The checks of a policy that every replica may hold, and that still does not do what was meant."""

from typing import NamedTuple

from exporter.model import Lenient, View
from exporter.systems.gatekeeper.actions import NO_ACTION, read_actions
from exporter.systems.gatekeeper.coverage import check_coverage
from exporter.systems.gatekeeper.data import Data, check_data, check_providers
from exporter.systems.gatekeeper.match import check_match
from exporter.systems.gatekeeper.policy_shapes import (
    Constraint,
    Expansion,
    KindSet,
    Match,
    Mutator,
    Policy,
)
from exporter.systems.gatekeeper.rego_findings import read_findings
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


class _Template(NamedTuple):
    data: Data = Data()
    # Those that it declares, or that its Rego needs.
    operations: tuple[str, ...] = ()
    never_fires: str = ""


def find_mistakes(policy: Policy, view: View) -> PolicyMistakes:
    """Policies that select the same things share one result."""
    if isinstance(policy, Constraint):
        acts = read_actions(policy.spec).at_admission not in (NO_ACTION, "dryrun")
        webhook = VALIDATING if acts else None
        return view.shared(_check, webhook, policy.spec.match, _NO_APPLY_TO, policy.kind)
    if isinstance(policy, Mutator):
        found = view.shared(_check, MUTATING, policy.spec.match, policy.spec.apply_to, "")
        parameters = policy.spec.parameters.value
        if source := parameters and parameters.assign.external_data:
            found = found._replace(
                data=Data(provider_missing=check_providers([source.provider], view))
            )
        return found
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
    data, operations, never_fires = (
        view.shared(_read_template, constraint_kind) if constraint_kind else _Template()
    )
    if never_fires:
        return PolicyMistakes(Gap(never_fires), data=data, remarks=(data.remark,))
    if match.value is None or apply_to.value is None:
        field, fault = ("match", match.fault) if match.fault else ("applyTo", apply_to.fault)
        remark = f"its {field} cannot be read, so it was not checked: {fault}"
        return PolicyMistakes(data=data, remarks=(remark, data.remark))
    matching, sending = check_match(view, match.value, apply_to.value), Gap()
    if webhook and not view.settings[AUDIT_ONLY] and not matching.whole:
        sending = check_coverage(view, webhook, match.value, apply_to.value, operations)
    return PolicyMistakes(matching, sending, data, (data.remark,))


def _read_template(view: View, kind: str) -> _Template:
    template = find_template(view, kind)
    if template is None:
        return _Template()
    rego, targets = read_findings(template), template.spec.targets.value or ()
    declared = tuple(dict.fromkeys(each for target in targets for each in target.operations))
    cause = "its Rego reads input.request, which only plain OPA gives: write input.review"
    return _Template(
        check_data(template, rego, view),
        ("DELETE",) if rego.needs_delete else declared,
        cause * rego.is_for_plain_opa,
    )

"""OPA Gatekeeper: does every replica that gets admission requests hold every policy?"""

from collections.abc import Iterator
from functools import partial

from exporter.model import Family, Judgement, Sample, Summary, System, View, seconds
from exporter.model.system import qualified
from exporter.systems.gatekeeper.fleet import ROLES, is_registered, read_fleet
from exporter.systems.gatekeeper.resources import (
    AUDIT_ONLY,
    CATEGORIES,
    NAMESPACE,
    POD_SELECTOR,
    PODS,
    TEMPLATES,
    WEBHOOK_SELECTOR,
    WEBHOOKS,
    Category,
    Constraint,
    ConstraintSpec,
    Policy,
)
from exporter.systems.gatekeeper.verdict import decide

EXPECTED = Family(
    "gatekeeper_expected_replicas", "Ready replicas that should enforce the policy.", ("role",)
)
ENFORCING = Family(
    "gatekeeper_enforcing_replicas", "Ready replicas that enforce the current policy.", ("role",)
)
REPLICA = Family(
    "gatekeeper_replica_enforcing",
    "Whether one expected replica enforces the current policy; 0 also if it reports nothing.",
    ("role", "gatekeeper_pod"),
)
INFO = Family(
    "gatekeeper_constraint_info",
    "1, with the constraint's action and what the webhook does once scoped is resolved.",
    ("enforcement_action", "admission_action"),
)
VIOLATIONS = Family("gatekeeper_constraint_violations", "Violations that the last audit found.")
READY = Family("gatekeeper_ready_replicas", "Ready pods in each role.", ("role",), per_object=False)
REGISTERED = Family(
    "gatekeeper_webhook_registered",
    "Whether the API server is configured to call the webhook.",
    ("role",),
    per_object=False,
)
AUDIT_TIME = Family(
    "gatekeeper_audit_timestamp_seconds",
    "The newest audit time on any constraint.",
    per_object=False,
    merge=max,
)

_STRONGEST_FIRST = ("deny", "warn", "dryrun")


def judge(category: Category, policy: Policy, view: View) -> Judgement:
    verdict, coverage = decide(policy, category, view)
    samples = list(_constraint_samples(policy)) if isinstance(policy, Constraint) else []
    if coverage is None:
        return Judgement(verdict, samples)
    replicas = {}
    for role, shortfalls in coverage.shortfalls.items():
        enforces = {pod: not gap for pod, gap in shortfalls.items()}
        samples += (EXPECTED(len(enforces), role), ENFORCING(sum(enforces.values()), role))
        samples += [REPLICA(holds, role, pod) for pod, holds in enforces.items()]
        replicas.update(enforces)
    return Judgement(verdict, samples, replicas=replicas)


def _constraint_samples(constraint: Constraint) -> Iterator[Sample]:
    action = constraint.spec.enforcement_action or "deny"
    declared = action if action in (*_STRONGEST_FIRST, "scoped") else "unrecognized"
    yield INFO(1, declared, _admission_action(action, constraint.spec))
    yield VIOLATIONS(constraint.status.total_violations)
    if constraint.status.audit_timestamp:
        yield AUDIT_TIME(seconds(constraint.status.audit_timestamp))


def _admission_action(action: str, spec: ConstraintSpec) -> str:
    actions = [action]
    if action == "scoped":
        actions = [
            scoped.action
            for scoped in spec.scoped_enforcement_actions
            for point in scoped.enforcement_points
            if point.name in ("validation.gatekeeper.sh", "*")
        ]
    return next((each for each in _STRONGEST_FIRST if each in actions), "none")


def summarize(view: View) -> Summary:
    webhooks = () if view.settings[AUDIT_ONLY] else WEBHOOKS
    unused_roles = {webhook.role for webhook in WEBHOOKS if webhook not in webhooks}
    samples, warnings = [], []
    if fleet := view.shared(read_fleet):
        samples += [READY(len(fleet.expected[r]), r) for r in ROLES if r not in unused_roles]
    else:
        warnings.append("Gatekeeper's Pods are not known, so no policy can be judged")
    if not view.readable(TEMPLATES.policies):
        warnings.append("the ConstraintTemplates are not known, so no constraint can be judged")
    for webhook in webhooks:
        registered = is_registered(view, webhook)
        samples.append(REGISTERED(registered, webhook.role))
        if registered is None:
            resource = webhook.configurations
            names = (qualified(plural, resource.group) for plural in resource.kinds.values())
            warnings.append(
                f"whether Gatekeeper's {webhook.role} is registered is not known "
                f"without {', '.join(names)}"
            )
    return Summary(samples, warnings)


SYSTEM = System(
    name="gatekeeper",
    title="Gatekeeper",
    judged={category.policies: partial(judge, category) for category in CATEGORIES},
    families=(EXPECTED, ENFORCING, REPLICA, INFO, VIOLATIONS, READY, REGISTERED, AUDIT_TIME),
    supporting=(
        PODS,
        *(category.pod_statuses for category in CATEGORIES),
        *(webhook.configurations for webhook in WEBHOOKS),
    ),
    options=(NAMESPACE, POD_SELECTOR, WEBHOOK_SELECTOR, AUDIT_ONLY),
    summarize=summarize,
    unreadable_reason="UnreadableStatus",
)

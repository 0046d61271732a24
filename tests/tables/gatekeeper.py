from exporter.demo import objects as make
from exporter.systems.gatekeeper.resources import AUDIT_ONLY, CONFIGS, NAMESPACE
from tests.support import EVERYONE, GONE, REPLICAS, edit, gatekeeper_fleet
from tests.tables.case import Case

FLEET = gatekeeper_fleet()
AUDIT_POD, POD_A, POD_B, POD_C, VALIDATING, MUTATING, TEMPLATE = FLEET
PODS, HOOKS = FLEET[:4], FLEET[4:6]
WITHOUT_C = [each for each in FLEET if each is not POD_C]
HELD = make.constraint("NeedsLabel", "p", EVERYONE)
SHORT = make.constraint("NeedsLabel", "p", EVERYONE[:-1])
MUTATOR = make.mutator("m", EVERYONE)
TWO_THIRDS = 2 / 3
ENFORCED, UNDER = "converged Enforced", "degraded UnderEnforced"
CONFLICT = {
    "type": "ErrConflictingSchema",
    "message": "conflict: [Assign.mutations.gatekeeper.sh /m,Assign.mutations.gatekeeper.sh /other]",
}
TENANT = make.gatekeeper_pod("impostor", "webhook", namespace="tenant")
ARGS = "spec.containers.0.args"


def entries(policy, **fields):
    return edit(policy, {f"status.byPod.{n}.{k}": v for n in range(4) for k, v in fields.items()})


def pod_status(policy, pod, namespace="gatekeeper-system", **fields):
    kind = "MutatorPodStatus" if policy["kind"] == "Assign" else "ConstraintPodStatus"
    status = policy["status"]["byPod"][0] | {"id": pod} | fields
    name = f"{namespace}/{pod}-{policy['metadata']['name']}"
    return make.kube("status.gatekeeper.sh/v1beta1", kind, name, status=status)


def reported(group, kind, uid_field, **fields):
    entry = {uid_field: f"uid-{kind}-x", "observedGeneration": 1, **fields}
    status = {"byPod": [{"id": pod, **entry} for pod in EVERYONE]}
    return make.kube(f"{group}.gatekeeper.sh/v1beta1", kind, "x", status=status)


OTHER = entries(make.mutator("other", EVERYONE), errors=[CONFLICT])

# fmt: off
CASES = [
    Case("wrong type", "unknown UnreadableStatus", None, edit(HELD, {"status.byPod": "x"}), *FLEET),
    Case("no UID", "unknown UnreadableStatus", None, edit(HELD, {"metadata.uid": GONE}), *FLEET),
    Case("no Pods", "unknown ReplicasUnreadable", None, HELD, *HOOKS, TEMPLATE),
    Case("only an unreadable Pod", "unknown ReplicasUnreadable", None,
         HELD, edit(POD_A, {"status": 1}), *HOOKS, TEMPLATE),
    Case("no templates", "unknown TemplateUnreadable", None, HELD, *PODS, *HOOKS),
    Case("unreadable template", "unknown TemplateUnreadable", None,
         HELD, *PODS, *HOOKS, edit(TEMPLATE, {"spec.crd": []})),
    Case("no PodStatus kind", "unknown NotReported", None,
         make.config(EVERYONE), *FLEET, unserved=[CONFIGS.pod_statuses]),
    Case("no webhook pod", "failed NoReadyReplicas", 0, HELD, AUDIT_POD, *HOOKS, TEMPLATE),
    Case("no mutation pod", "failed NoReadyReplicas", 0,
         MUTATOR, AUDIT_POD, edit(POD_A, {ARGS: ["--operation=webhook"]}), *HOOKS),
    Case("hook without rules", "failed WebhookUnregistered", 0,
         HELD, *PODS, edit(VALIDATING, {"webhooks.0.rules": []}), TEMPLATE),
    Case("mutating hook gone", "failed WebhookUnregistered", 0,
         MUTATOR, *PODS, VALIDATING, edit(MUTATING, {"webhooks": []})),
    Case("someone else's hook", "failed WebhookUnregistered", 0,
         HELD, *PODS, edit(VALIDATING, {"metadata.labels": {}}), TEMPLATE),
    Case("hook by URL", ENFORCED, 1, HELD, *PODS, TEMPLATE,
         edit(VALIDATING, {"webhooks.0.clientConfig": {"url": "https://gk.example/v1/admit"}})),
    Case("registration not known", ENFORCED, 1, HELD, *PODS, TEMPLATE),
    Case("named by another's conflict", "failed Conflict", 0, MUTATOR, OTHER, *FLEET),
    Case("named by a PodStatus", "failed Conflict", 0, MUTATOR, make.mutator("other", []),
         pod_status(OTHER, "webhook-a"), *FLEET),
    Case("conflict of a deleted mutator", ENFORCED, 1, MUTATOR, pod_status(OTHER, "webhook-a"), *FLEET),
    Case("conflict of an old generation", ENFORCED, 1,
         MUTATOR, edit(OTHER, {"metadata.generation": 2}), *FLEET),
    Case("conflict seen by dead pods", ENFORCED, 1, MUTATOR, entries(OTHER, id="dead"), *FLEET),
    Case("conflict of a longer name", ENFORCED, 1, make.mutator("oth", EVERYONE), OTHER, *FLEET),
    Case("rejected edit", "failed Rejected", 0, entries(HELD, errors=[{"message": "bad"}]), *FLEET),
    Case("errors of an old generation", "progressing NotLoaded", 0,
         edit(entries(HELD, errors=[{"message": "bad"}]), {"metadata.generation": 2}), *FLEET),
    Case("admission policy error", ENFORCED, 1,
         entries(HELD, errors=[{"message": "could not create VAP: no such API"}]), *FLEET),
    Case("VAP after the colon", "failed Rejected", 0,
         entries(HELD, errors=[{"message": "bad rego: VAP"}]), *FLEET),
    Case("one replica on old Rego", "degraded TemplateNotCurrent", TWO_THIRDS,
         HELD, *PODS, *HOOKS, make.template("NeedsLabel", EVERYONE[:-1])),
    Case("its template is gone", "failed TemplateMissing", 0,
         HELD, *PODS, *HOOKS, make.template("Other", EVERYONE)),
    Case("old Rego and a missing entry", UNDER, 1 / 3,
         SHORT, *PODS, *HOOKS, make.template("NeedsLabel", ["audit-a", "webhook-a"])),
    Case("no status", "progressing NotLoaded", 0, edit(HELD, {"status": None}), *FLEET),
    Case("earlier object's entries", "progressing NotLoaded", 0,
         entries(HELD, constraintUID="earlier"), *FLEET),
    Case("not enforced", "progressing NotLoaded", 0, entries(HELD, enforced=GONE), *FLEET),
    Case("two of three", UNDER, TWO_THIRDS, SHORT, *FLEET),
    Case("a dry run", UNDER, TWO_THIRDS, edit(SHORT, {"spec.enforcementAction": "dryrun"}), *FLEET),
    Case("PodStatus ahead of byPod", ENFORCED, 1, SHORT, pod_status(HELD, "webhook-c"), *FLEET),
    Case("PodStatus behind byPod", UNDER, TWO_THIRDS,
         HELD, pod_status(HELD, "webhook-c", enforced=False), *FLEET),
    Case("PodStatus from another namespace", UNDER, TWO_THIRDS,
         SHORT, pod_status(HELD, "webhook-a"), pod_status(HELD, "webhook-c", "tenant"), *FLEET),
    Case("terminating pod", ENFORCED, 1,
         SHORT, *WITHOUT_C, edit(POD_C, {"metadata.deletionTimestamp": make.timestamp(0)})),
    Case("pod not Ready", ENFORCED, 1,
         SHORT, *WITHOUT_C, edit(POD_C, {"status.conditions.0.status": "False"})),
    Case("unreadable pod", UNDER, TWO_THIRDS, SHORT, *WITHOUT_C, edit(POD_C, {"status": "x"})),
    Case("operation as two words", UNDER, TWO_THIRDS,
         SHORT, *WITHOUT_C, edit(POD_C, {ARGS: ["--operation", "status,webhook"]})),
    Case("no operation means all", UNDER, TWO_THIRDS, SHORT, *WITHOUT_C, edit(POD_C, {ARGS: GONE})),
    Case("another operation", ENFORCED, 1,
         SHORT, *WITHOUT_C, edit(POD_C, {ARGS: ["--operation", "status"]})),
    Case("tenant's pod, PodStatus elsewhere", ENFORCED, 1,
         HELD, pod_status(HELD, "webhook-a"), TENANT, *FLEET),
    Case("tenant's pod, namespace given", ENFORCED, 1,
         HELD, TENANT, *FLEET, settings={NAMESPACE: "gatekeeper-system"}),
    Case("tenant's pod, usual namespace", ENFORCED, 1, HELD, TENANT, *FLEET),
    Case("pod past the limit", "unknown ReplicasUnreadable", None,
         HELD, edit(POD_A, {ARGS: ["--port=" + "4" * 9000]}), *HOOKS, TEMPLATE),
    Case("audit lacks it", "degraded NotAudited", 1,
         make.constraint("NeedsLabel", "p", REPLICAS), *FLEET),
    Case("audit needs no mutator", ENFORCED, 1, make.mutator("m", REPLICAS), *FLEET),
    Case("all hold it", ENFORCED, 1, HELD, *FLEET),
    Case("active", ENFORCED, 1, reported("externaldata", "Provider", "providerUID", active=True), *FLEET),
    Case("not active", "progressing NotLoaded", 0,
         reported("externaldata", "Provider", "providerUID"), *FLEET),
    Case("audit only", ENFORCED, 1, HELD, AUDIT_POD, TEMPLATE, settings={AUDIT_ONLY: True}),
    Case("audit only, and none Ready", "failed NoReadyReplicas", 0,
         HELD, POD_A, TEMPLATE, settings={AUDIT_ONLY: True}),
]

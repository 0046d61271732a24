"""Gatekeeper's panels: the path of a request, the replicas, and the audit."""

from exporter.demo.objects import Json
from tools.generate.dashboards.frame import Row, wide
from tools.generate.dashboards.headline import controllers, object_link
from tools.generate.dashboards.panels import (
    GREEN,
    GREY,
    ORANGE,
    PLAIN,
    PURPLE,
    RED,
    graph,
    mapping,
    stat,
    steps,
)
from tools.generate.dashboards.queries import IN_CLUSTER, by, dashed, joined, relabel, series
from tools.generate.dashboards.tables import CLUSTER, NAME, Column, duration, matrix, table

_POLICY = "cluster, kind, name"
_ROLE = "cluster, role"
# Each step's reasons, and the resources that only its check reads.
_STEPS = {
    "reachable": ("NoReadyReplicas|WebhookUnregistered|WebhookUnreachable", "services|configs"),
    "covered": ("NotCovered|PartlyCovered|Ignored", "namespaces"),
    "loaded": (
        "UnderEnforced|NotLoaded|TemplateNotCurrent|Rejected|Conflict|NotAudited|Terminating|"
        "TemplateMissing|FeatureDisabled|NoConstraintKind|UnknownAction",
        "",
    ),
    "matches": ("MatchesNothing|PartlyMatches|Overridden", ""),
    "data": ("DataNotSynced|ProviderMissing|PartlySynced", "syncsets"),
    "binding": ("NoBinding|BindingPending|StaleBinding", "validatingadmissionpolic.+"),
}
_OWN = 'system="gatekeeper"'
_ACTION = by(f"{_POLICY}, admission_action", "gatekeeper_constraint_info")
_ONE_ACTION = f"topk by ({_POLICY}) (1, {_ACTION})"


def _path_of_request() -> Json:
    judged = by("cluster", "gatekeeper_ready_replicas", taking="group")
    columns = []
    for step, (reasons, resources) in _STEPS.items():
        broken = by(_POLICY, "state", _OWN, f'reason=~"{reasons}"')
        choices = [f"count by (cluster) ({broken})"]
        if resources:
            skipped = series("optional_read_up", _OWN, f'resource=~"{resources}"')
            choices.append(f"-group by (cluster) ({skipped} == 0)")
        query = dashed(" or ".join([*choices, f"0 * {judged}"]), "cluster")
        words = mapping({0: ("ok", GREEN), -1: ("not tested", PURPLE)})
        columns.append(Column(step, 85, query, grows=True).painted(mappings=words, **steps(RED)))
    return table(
        "Path of a request",
        "The policies that are broken at each step, from a request to its refusal.",
        [CLUSTER, *columns],
        order=[f"-{step}" for step in _STEPS],
        empty="Gatekeeper's pods are not known.",
    )


def _by_replica() -> Json:
    cells = by(f"{_POLICY}, gatekeeper_pod", "gatekeeper_replica_enforcing", taking="min")
    nobody = by(_POLICY, "gatekeeper_expected_replicas", 'role!="audit"') + " == 0"
    cells = f"({cells} or {relabel(nobody, 'gatekeeper_pod', 'no Ready webhook')})"
    # Each cluster has pods of its own, so two in one matrix would leave half the cells empty.
    worst = f"topk(1, sum by (cluster) (1 - {cells}))"
    acting = f"{_ONE_ACTION} or on ({_POLICY}) group by ({_POLICY}) {cells}"
    query = f"({cells} and on (cluster) {worst})"
    query += f" * on ({_POLICY}) group_left (admission_action) ({acting})"
    query = joined(query, "policy", "  ", "name", "kind", "admission_action", "cluster")
    query = relabel(
        query, "gatekeeper_pod", "$2", "gatekeeper_pod", "gatekeeper-(controller-manager-)?(.+)"
    )
    return matrix(
        "Policies by replica",
        "The chosen cluster that has the most gaps, which come first. A row has the policy's name, "
        "kind, action and cluster.",
        f"sort({query})",
        Column("policy", 700),
        Column("gatekeeper_pod", 190).painted(
            mappings=mapping({0: ("NO", RED), 1: ("yes", GREEN)})
        ),
        empty="No policy is known.",
    )


def _webhooks() -> Json:
    yes_or_no = mapping({0: ("NO", RED), 1: ("yes", GREEN)})

    def lowest(family: str) -> str:
        return by(_ROLE, f"gatekeeper_{family}", 'role=~".*webhook"', taking="min")

    probe = relabel(by("cluster", "gatekeeper_probe_success", taking="min"), "role", "webhook")
    expiry = f"{lowest('webhook_ca_expiry_timestamp_seconds')} - time()"
    # An empty cell takes the lowest step's colour.
    expiring = steps(PLAIN, (-1e12, RED), (0, ORANGE), (7 * 86400, PLAIN))
    reachable = f"{probe} == 0 or {lowest('webhook_reachable')}"
    return table(
        "Webhooks",
        "Whether the API server calls each webhook. A probe that fails counts as not reachable.",
        [
            Column("role", 150, grows=True),
            Column("reachable", 90, reachable).painted(mappings=yes_or_no),
            Column("registered", 95, lowest("webhook_registered")).painted(mappings=yes_or_no),
            Column("Ready", 70, lowest("ready_replicas")).painted(**steps(RED, (1, PLAIN))),
            duration("CA expires in", expiry, 120).painted(**expiring),
            CLUSTER,
        ],
        order=["reachable", "cluster"],
        empty="No webhook is known.",
    )


def _violations() -> Json:
    found = by(_POLICY, "gatekeeper_constraint_violations") + " > 0"
    query = dashed(
        f"({found}) * on ({_POLICY}) group_left (admission_action) {_ONE_ACTION}", "cluster"
    )
    actions = {"deny": GREEN, "warn": ORANGE, "dryrun": GREY, "none": GREY}
    return table(
        "Violations",
        "What the last audit found, and what the webhook does with a new violation.",
        [
            Column("violations", 95, query),
            Column("action", 80, label="admission_action").words(actions),
            NAME.linked(object_link(namespace="-")),
            Column("kind", 300),
            CLUSTER,
        ],
        order=["-violations"],
        empty="The audit found none, or has not run.",
    )


def rows() -> list[Row]:
    enforcing = by(f"{_POLICY}, role", "gatekeeper_enforcing_replicas", taking="min")
    expected = by(f"{_POLICY}, role", "gatekeeper_expected_replicas")
    # With no Ready replica nothing is covered, where a bare division would leave a gap.
    share = f"sum by ({_ROLE}) ({enforcing}) / clamp_min(sum by ({_ROLE}) ({expected}), 1)"
    about = "Of all pairs of a policy and a Ready replica, the share that enforce."
    coverage = graph("Coverage", about, {"{{cluster}} {{role}}": share}, unit="percentunit", max=1)
    failures = (
        f'apiserver_admission_webhook_fail_open_count{{{IN_CLUSTER}, name=~".*gatekeeper.*"}}'
    )
    failing_open = graph(
        "Admitted unchecked",
        "Requests a second that the API server let in because its call to Gatekeeper failed.",
        {"{{cluster}} {{name}}": f"sum by (cluster, name) (rate({failures}[$__rate_interval]))"},
        unit="reqps",
        noValue="None, or the API server is not scraped.",
    )
    age = f"time() - {by('cluster', 'gatekeeper_audit_timestamp_seconds')}"
    audit = stat(
        "Audit age",
        "Time since the newest audit result.",
        relabel(f"sort_desc(topk(4, {age}))", "cluster", "cluster", "cluster", ""),
        "{{cluster}}",
        unit="s",
        **steps(PLAIN, (3600, ORANGE)),
    )
    return [
        (6, [_path_of_request(), controllers("gatekeeper")]),
        (9, [_by_replica()]),
        (6, [_webhooks(), failing_open]),
        (7, [wide(16, _violations()), audit]),
        (7, [coverage]),
    ]

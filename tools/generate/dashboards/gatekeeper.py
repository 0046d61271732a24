"""Gatekeeper's panels: the path of a request, the replicas, and the audit."""

from exporter.demo.objects import Json
from tools.generate.dashboards.frame import Section, uid, wide
from tools.generate.dashboards.headline import controllers
from tools.generate.dashboards.links import KEEP, object_link
from tools.generate.dashboards.panels import (
    GREEN,
    GREY,
    ORANGE,
    PLAIN,
    PURPLE,
    RED,
    graph,
    if_current,
    mapping,
    stat,
    steps,
)
from tools.generate.dashboards.queries import IN_CLUSTER, by, joined, ranked, relabel, series
from tools.generate.dashboards.tables import (
    CLUSTER,
    KIND,
    NAME,
    REASON,
    STATE,
    Column,
    duration,
    matrix,
    shown_as,
    table,
    with_scope,
)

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
_ACTIONS = {"deny": PLAIN, "warn": ORANGE, "dryrun": GREY, "none": GREY}
_ACTION_COLUMN = Column("action", 80, label="admission_action").words(_ACTIONS)
_ENFORCING = by(f"{_POLICY}, gatekeeper_pod", "gatekeeper_replica_enforcing", taking="min")
_USUAL_PREFIX = "gatekeeper-(?:controller-manager-)?"


def _path_of_request() -> Json:
    judged = by("cluster", "gatekeeper_ready_replicas", taking="group")
    columns = []
    for step, (reasons, resources) in _STEPS.items():
        broken = by(_POLICY, "state", _OWN, f'reason=~"{reasons}"')
        choices = [f"count by (cluster) ({broken})"]
        if resources:
            skipped = series("optional_read_up", _OWN, f'resource=~"{resources}"')
            choices.append(f"-group by (cluster) ({skipped} == 0)")
        query = " or ".join([*choices, f"0 * {judged}"])
        words = mapping({0: ("ok", GREEN), -1: ("not tested", PURPLE)})
        columns.append(Column(step, 88, query, grows=True).painted(mappings=words, **steps(RED)))
    return table(
        "Path of a request",
        "The policies that are broken at each step, from a request to its refusal.",
        [CLUSTER, *columns],
        order=[f"-{step}" for step in _STEPS],
        empty="Gatekeeper's pods are not known.",
    )


def _void() -> str:
    """The policies that no replica could enforce, whether or not it has loaded them."""
    reasons = "|".join(each for step, (each, _) in _STEPS.items() if step != "loaded")
    return by(_POLICY, "state", _OWN, 'state="failed"', f'reason=~"{reasons}"')


def _with_action(expr: str) -> str:
    acting = f"{_ONE_ACTION} or on ({_POLICY}) group by ({_POLICY}) ({expr})"
    return f"({expr}) * on ({_POLICY}) group_left (admission_action) ({acting})"


def _lacking() -> Json:
    gaps = f"group by ({_POLICY}, gatekeeper_pod) ({_ENFORCING} == 0)"
    gaps += f" unless on ({_POLICY}) {_void()}"
    reasons = f"topk by ({_POLICY}) (1, {by(f'{_POLICY}, reason', 'state', _OWN)})"
    query = f"{_with_action(gaps)} * on ({_POLICY}) group_left (reason) {reasons}"
    return table(
        "Replicas that lack a policy",
        "Each Ready replica that should enforce a policy and does not. Those that deny come first.",
        [
            Column("replica", 175, label="short").painted(**steps(RED)),
            NAME.linked(object_link(namespace="-")),
            KIND,
            _ACTION_COLUMN,
            REASON,
            CLUSTER,
        ],
        rows=ranked(
            relabel(query, "short", "$2", "gatekeeper_pod", f"({_USUAL_PREFIX})?(.+)"),
            "admission_action",
            ("", *_ACTIONS),
        ),
        order=["rank", "replica", "name"],
        empty=if_current("no Ready replica lacks a policy"),
    )


def _by_replica() -> Json:
    void = f"0.5 + ({_ENFORCING} == 0 and on ({_POLICY}) {_void()})"
    nobody = by(_POLICY, "gatekeeper_expected_replicas", 'role!="audit"') + " == 0"
    # A pod's last five characters tell it from the others, and fit a narrow column.
    cells = relabel(f"({void} or {_ENFORCING})", "replica", "$1", "gatekeeper_pod", "(.+)")
    cells = relabel(cells, "replica", "$1$2", "replica", f"{_USUAL_PREFIX}(audit-)?.*-(.+)")
    cells = f"({cells} or {relabel(nobody, 'replica', 'none Ready')})"
    # Each cluster has pods of its own, so two in one matrix would leave half the cells empty.
    worst = f"topk(1, sum by (cluster) (1 - {cells}))"
    query = with_scope(_with_action(f"{cells} and on (cluster) {worst}"))
    # A row has one text. It is the query of the row's link, and is shown as its values alone.
    parts = {"name": "name", "kind": "kind", "admission_action": "action", "scope": "cluster"}
    for label, variable_name in parts.items():
        query = relabel(query, label, f"var-{variable_name}=$1", label, "(.*)")
    query = f"min by (policy, replica) ({joined(query, 'policy', '&', *parts)})"
    values = "&".join(f"var-{each}=(.*?)" for each in parts.values())
    link = f"/d/{uid('object')}?${{__value.raw:raw}}&var-namespace=-&{KEEP}"
    words = {0: ("NO", RED), 0.5: ("no effect", GREY), 1: ("yes", GREEN)}
    return matrix(
        "Policies by replica",
        "The chosen cluster that has the most gaps, which come first. A row has the policy's name, "
        'kind, action and cluster. "No effect" means that no request reaches the policy.',
        f"sort({query})",
        Column("policy", 640)
        .styled(mappings=shown_as("$1  $2  $3  $4", values + "(All)?"))
        .linked(("Its history and detail", link)),
        Column("replica", 100).painted(mappings=mapping(words)),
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
            Column("role", 135, grows=True),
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
    found = _with_action(by(_POLICY, "gatekeeper_constraint_violations") + " > 0")
    states = f"topk by ({_POLICY}) (1, {by(f'{_POLICY}, state', 'state', _OWN)})"
    return table(
        "Violations",
        "What the last audit found. The action applies to a new one only while it is in effect.",
        [
            Column("violations", 95, f"{found} * on ({_POLICY}) group_left (state) {states}"),
            STATE,
            _ACTION_COLUMN,
            NAME.linked(object_link(namespace="-")),
            KIND,
            CLUSTER,
        ],
        order=["-violations", "name"],
        empty=if_current("the audit found none, or has not run"),
    )


def sections() -> list[Section]:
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
        "Time since the newest audit result, in the chosen cluster where that is longest.",
        f"max({age})",
        unit="s",
        **steps(PLAIN, (3600, ORANGE)),
    )
    return [
        Section("Replicas", [(6, [_lacking()]), (9, [_by_replica()]), (6, [coverage])]),
        Section(
            "The webhook",
            [
                (5, [_path_of_request()]),
                (6, [wide(13, _webhooks()), failing_open]),
                (5, [controllers("gatekeeper")]),
            ],
        ),
        Section("The audit", [(7, [wide(20, _violations()), audit])]),
    ]

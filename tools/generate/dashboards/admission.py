"""The panels for admission policies and webhooks."""

from exporter.demo.objects import Json
from tools.generate.dashboards.frame import Section
from tools.generate.dashboards.links import object_link
from tools.generate.dashboards.panels import (
    GREEN,
    GREY,
    ORANGE,
    PLAIN,
    RED,
    graph,
    if_current,
    mapping,
    steps,
)
from tools.generate.dashboards.queries import IN_CLUSTER, STATES, by, ranked
from tools.generate.dashboards.tables import CLUSTER, REASON, STATE, Column, duration, table

_OBJECT = "cluster, kind, name"


def _hooks() -> Json:
    hook = f"{_OBJECT}, hook"
    reachable = by(f"{hook}, failure_policy", "admission_hook_reachable", taking="min")
    expiry = by(hook, "admission_hook_ca_expiry_timestamp_seconds", taking="min")
    policy = f"topk by ({hook}) (1, group by ({hook}, failure_policy) ({reachable}))"
    left = f"({expiry} - time()) * on ({hook}) group_left (failure_policy) {policy}"
    # An empty cell takes the lowest step's colour.
    expiring = steps(PLAIN, (-1e12, RED), (0, ORANGE), (7 * 86400, PLAIN))
    return table(
        "Hooks",
        "Each hook that some request is meant for. A wrong CA shows only in the graphs below.",
        [
            Column("reachable", 95, reachable).painted(
                mappings=mapping({0: ("NO", RED), 1: ("yes", GREEN)})
            ),
            Column("hook", 260, grows=True),
            Column("on failure", 100, label="failure_policy").styled(
                mappings=mapping({"ignore": ("admits", "text"), "fail": ("refuses", "text")})
            ),
            duration("CA expires in", left, 120).painted(**expiring),
            Column("name", 260, grows=True).linked(object_link(namespace="-")),
            Column("kind", 240),
            CLUSTER,
        ],
        order=["reachable", "hook"],
        empty="No hook is known to be live.",
    )


def _bindings() -> Json:
    info = f"topk by ({_OBJECT}) (1, {by(f'{_OBJECT}, policy, action', 'admission_binding_info')})"
    states = by(f"{_OBJECT}, state, reason", "state", 'system="admission"')
    with_info = f"{states} * on ({_OBJECT}) group_left (policy, action) {info}"
    actions = {"deny": PLAIN, "mutate": PLAIN, "warn": GREY, "audit": GREY}
    return table(
        "Bindings",
        "Each binding, with the policy that it puts into effect.",
        [
            STATE,
            Column("name", 250, grows=True).linked(object_link(namespace="-")),
            Column("policy", 250, grows=True),
            Column("action", 80).words(actions),
            REASON,
            Column("kind", 260),
            CLUSTER,
        ],
        rows=ranked(with_info, "state", STATES),
        order=["rank", "name"],
        empty=if_current("there is no binding"),
    )


def _failed_calls(title: str, outcome: str, counter: str, *matchers: str) -> Json:
    selector = f"apiserver_admission_webhook_{counter}{{{', '.join((IN_CLUSTER, *matchers))}}}"
    return graph(
        title,
        f"Requests a second that the API server {outcome} because its call to a hook failed.",
        {"{{cluster}} {{name}}": f"sum by (cluster, name) (rate({selector}[$__rate_interval]))"},
        unit="reqps",
        noValue="None, or the API server is not scraped.",
    )


def sections() -> list[Section]:
    admitted = _failed_calls("Admitted unchecked", "let in", "fail_open_count")
    uncalled = 'error_type="calling_webhook_error"'
    refused = _failed_calls("Refused unchecked", "refused", "rejection_count", uncalled)
    return [
        Section("Webhooks", [(8, [_hooks()]), (7, [admitted, refused])]),
        Section("Policies", [(8, [_bindings()])]),
    ]

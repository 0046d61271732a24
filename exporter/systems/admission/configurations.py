"""The table from a webhook configuration to its verdict."""

from collections.abc import Iterator

from msgspec.structs import replace

from exporter.kube.admission_rules import Request
from exporter.kube.hook_standing import HookStanding, read_standing
from exporter.kube.rule_reach import versions_left_out
from exporter.kube.webhooks import WebhookConfiguration
from exporter.model import (
    Family,
    Judgement,
    Sample,
    State,
    Verdict,
    View,
    converged,
    degraded,
    failed,
    unknown,
)
from exporter.systems.admission.bindings import UNREADABLE

LIVE = Family("admission_live_hooks", "Hooks of a configuration that some request is meant for.")
REACHABLE = Family("admission_reachable_hooks", "Those of them that objects show no fault in.")
HOOK_REACHABLE = Family(
    "admission_hook_reachable",
    "Whether the API server can reach a live hook, as far as objects tell.",
    ("hook", "failure_policy"),
)
CA_EXPIRY = Family(
    "admission_hook_ca_expiry_timestamp_seconds",
    "When the certificate in a live hook's caBundle that lasts longest expires.",
    ("hook",),
)
FAMILIES = (LIVE, REACHABLE, HOOK_REACHABLE, CA_EXPIRY)


def judge_configuration(configuration: WebhookConfiguration, view: View) -> Judgement:
    for hook in configuration.webhooks:
        if fault := hook.namespace_selector.fault or hook.object_selector.fault:
            return Judgement(
                unknown(UNREADABLE, f"a selector of {hook.name} cannot be read: {fault}")
            )
    hooks = [read_standing(hook, view) for hook in configuration.webhooks]
    rows = list(_matching_rows(hooks, view))
    # Accepting one finding must not hide the next.
    unwell = (each for each in rows if each.state is not State.CONVERGED)
    verdict = next((each for each in unwell if not configuration.ignores(each.reason)), rows[0])
    if remarks := [remark for each in hooks for remark in each.route.remarks]:
        verdict = replace(verdict, detail="; ".join([verdict.detail, *remarks]))
    return Judgement(verdict, list(_samples([each for each in hooks if each.is_live])))


def _matching_rows(hooks: list[HookStanding], view: View) -> Iterator[Verdict]:
    live = [each for each in hooks if each.is_live]
    outages = [each.outage for each in live if each.outage]
    count = f"{len(live) - len(outages)} of {len(live)} live hooks can be reached"
    if outages and len(outages) == len(live):
        yield failed("WebhookUnreachable", "; ".join(outages), 0)
    elif outages:
        share = 1 - len(outages) / len(live)
        yield degraded("PartlyUnreachable", "; ".join([count, *outages]), share)
    if hooks and not live and all(each.is_service_missing for each in hooks):
        cause = f"no request is meant for it, and {hooks[0].hook.client_config.service} is gone"
        yield failed("Leftover", f"{cause}: delete it, since it would block a new install", 0)
    covered = frozenset[Request]().union(
        *(each.reach.requests for each in hooks if not each.hook.is_switched_off)
    )
    if hooks and all(each.reach.has_only_mistakes or each.hook.is_switched_off for each in hooks):
        yield failed("MatchesNothing", "; ".join(dict.fromkeys(map(_why_inert, hooks))), 0)
    elif missed := [why for each in hooks for why in each.reach.missed(covered)]:
        yield degraded("PartlyMatches", "; ".join(dict.fromkeys(missed)), 1)
    is_exact = any(each.hook.match_policy == "Exact" for each in hooks)
    if versions := ", ".join(versions_left_out(covered, view.discovery()) if is_exact else ()):
        yield degraded(
            "PartlyCovered", f"matchPolicy Exact leaves out {versions}: write Equivalent", 1
        )
    yield converged("Enforced", count) if live else converged("Idle", "no request is meant for it")


def _why_inert(standing: HookStanding) -> str:
    if standing.hook.is_switched_off:
        return f"the hook {standing.hook.name} has the match condition false: remove it"
    return standing.reach.mistakes


def _samples(live: list[HookStanding]) -> Iterator[Sample]:
    known = [not each.outage if each.outage or each.is_checked else None for each in live]
    yield LIVE(len(live))
    yield REACHABLE(None if None in known else known.count(True))
    for each, is_reachable in zip(live, known, strict=True):
        name, fails_open = each.hook.name, each.hook.failure_policy == "Ignore"
        yield HOOK_REACHABLE(is_reachable, name, "ignore" if fails_open else "fail")
        yield CA_EXPIRY(each.route.ca_expiry, name)

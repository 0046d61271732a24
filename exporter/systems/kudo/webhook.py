"""KUDO's webhook picks the plan for an edit. Without it an edit is accepted, and nothing runs."""

from exporter.kube import webhooks
from exporter.kube.webhooks import Hook, WebhookConfiguration
from exporter.model import NAMESPACES, Check, Outage, Problem, Resource, Summary, View
from exporter.model.settings import IS_GATE
from exporter.systems.kudo.resources import INSTANCES, Instance

WEBHOOKS = Resource(
    webhooks.GROUP,
    {"MutatingWebhookConfiguration": "mutatingwebhookconfigurations"},
    WebhookConfiguration,
    check=Check(
        "whether KUDO's webhook is registered",
        ("mutatingwebhookconfigurations", "controllers"),
        optional=(IS_GATE, NAMESPACES),  # No Role can grant it.
    ),
)
MISSING = "WebhookMissing"
_ALERT = "KudoWebhookMissing"


def _own_hooks(view: View) -> list[Hook]:
    """A hook for `*` is some policy engine's."""
    return [
        hook
        for configuration in view.all(WEBHOOKS)
        for hook in configuration.webhooks
        if any(INSTANCES.group in r.api_groups and "instances" in r.resources for r in hook.rules)
    ]


def webhook_namespaces(view: View) -> list[str]:
    services = (hook.client_config.service for hook in _own_hooks(view))
    return sorted(each.namespace for each in services if each)


def _by_needing_it(instance: Instance) -> tuple[bool]:
    return (instance.needs_webhook,)


def summarize(view: View) -> Summary:
    is_needed = True in view.keys(INSTANCES, _by_needing_it) and view.was_listed(WEBHOOKS)
    if not is_needed or _own_hooks(view) or any(each.fault for each in view.all(WEBHOOKS)):
        return Summary()
    cause = "no MutatingWebhookConfiguration has a rule for instances.kudo.dev"
    problem = Problem(MISSING, f"{cause}, so an edit of an Instance runs no plan", _ALERT)
    outage = Outage(cause, MISSING, _ALERT, "an edit of {} runs no plan")
    return Summary(problems=[problem], outages={"": outage})

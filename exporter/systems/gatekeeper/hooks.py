"""Which hooks of the cluster's webhook configurations are Gatekeeper's."""

from typing import NamedTuple

from exporter.kube.reachability import find_service
from exporter.kube.selectors import Selector
from exporter.kube.webhooks import Hook, ServiceReference
from exporter.model import View
from exporter.systems.gatekeeper.placement import own_pods
from exporter.systems.gatekeeper.resources import SERVICES, WEBHOOK_SELECTOR, Webhook


class Registration(NamedTuple):
    # None when it is not known.
    registered: bool | None
    hooks: tuple[Hook, ...] = ()
    # Configurations without the label that may be Gatekeeper's, since their Service is not known.
    undecided: tuple[str, ...] = ()


def read_registration(view: View, webhook: Webhook) -> Registration:
    """Other products use the same paths, so a hook needs the label or a Service of Gatekeeper's."""
    if not view.readable(webhook.configurations):
        return Registration(None)
    selector = Selector(view.settings[WEBHOOK_SELECTOR])
    hooks, undecided, unreadable = [], [], False
    for configuration in sorted(view.all(webhook.configurations), key=lambda c: c.metadata.name):
        labelled = selector.matches(configuration.metadata.labels or {})
        unreadable |= labelled and bool(configuration.fault)
        for hook in configuration.webhooks:
            if not _calls(hook, webhook.path):
                continue
            reference = hook.client_config.service
            if labelled or (reference and _leads_to_gatekeeper(view, reference)):
                hooks.append(hook)
            elif reference and not view.readable(SERVICES, reference.namespace):
                undecided.append(configuration.metadata.name)
    may_have_one = unreadable or (undecided and view.is_unread(SERVICES))
    registered = None if may_have_one and not hooks else bool(hooks)
    return Registration(registered, tuple(hooks), tuple(undecided))


def _calls(hook: Hook, path: str) -> bool:
    config = hook.client_config
    has_path = config.service.path == path if config.service else config.url.endswith(path)
    return bool(hook.rules) and has_path


def _leads_to_gatekeeper(view: View, reference: ServiceReference) -> bool:
    service, pods = find_service(view, SERVICES, reference), view.shared(own_pods)
    return service is not None and any(map(service.selects, pods or ()))

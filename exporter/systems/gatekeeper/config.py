"""The one Config that Gatekeeper obeys, and the namespaces that it excludes."""

from exporter.model import View, by_name
from exporter.systems.gatekeeper.policy_shapes import Config
from exporter.systems.gatekeeper.replicas import Replicas, read_replicas
from exporter.systems.gatekeeper.resources import CONFIGS, Webhook, is_known

CONFIG_NAME = "config"


def is_obeyed(config: Config, replicas: Replicas) -> bool:
    metadata = config.metadata
    in_place = replicas.namespace in ("", metadata.namespace)
    return metadata.name == CONFIG_NAME and in_place


def obeyed_configs(view: View) -> list[Config] | None:
    """Usually one or none. None if that is not known."""
    replicas = view.shared(read_replicas)
    if not replicas or not is_known(view, CONFIGS.policies, replicas.namespace):
        return None
    found: list[Config] = list(view.find(CONFIGS.policies, by_name, CONFIG_NAME))
    return [c for c in found if is_obeyed(c, replicas) and not c.metadata.deletion_timestamp]


def excluded_namespaces(view: View, webhook: Webhook) -> tuple[str, ...]:
    return tuple(
        pattern
        for config in obeyed_configs(view) or ()
        for exclusion in config.spec.match.value or ()
        if {webhook.role, "*"} & set(exclusion.processes)
        for pattern in exclusion.excluded_namespaces
    )

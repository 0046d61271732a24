"""The alert rules: one file for each system that has rules of its own, and one for all systems."""

from collections.abc import Iterable

from tools.generate.alerts import (
    admission,
    common,
    controllers,
    deleted_policies,
    gatekeeper,
    kanister,
    kudo,
    mco,
    other_kinds,
    seldon,
)
from tools.generate.alerts.rules import rule_file

OWN_RULES = {
    "gatekeeper": gatekeeper.RULES,
    "admission": admission.RULES,
    "seldon": seldon.RULES,
    "kudo": kudo.RULES,
    "kanister": kanister.RULES,
    "mco": mco.RULES,
}


def rule_files() -> Iterable[tuple[str, str]]:
    """Each file's name and text."""
    groups = {
        **OWN_RULES,
        "exporter": [
            *controllers.rules(),
            *common.RULES,
            *other_kinds.rules(),
            deleted_policies.ALERT,
        ],
    }
    return ((f"{name}.rules.yaml", rule_file(name, rules)) for name, rules in groups.items())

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
    lapses,
    mco,
    other_kinds,
    seldon,
)
from tools.generate.alerts.rules import rule_file, rule_group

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
    for name, rules in OWN_RULES.items():
        yield f"{name}.rules.yaml", rule_file(rule_group(name, rules))
    # The controllers' rules read this record too.
    shared = [other_kinds.OTHERS.record(), *controllers.rules(), *common.RULES]
    shared += [*other_kinds.rules(), deleted_policies.ALERT]
    records = rule_group("lapses", lapses.rules(), lapses.SECONDS)
    yield "exporter.rules.yaml", rule_file(records, rule_group("exporter", shared))

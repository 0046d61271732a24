"""The template of a constraint kind, and the pods that run it."""

from typing import NamedTuple

from exporter.model import View
from exporter.systems.gatekeeper.entries import (
    current_errors,
    lacks_identity,
    read_entries,
    shortfall,
)
from exporter.systems.gatekeeper.policy_shapes import Template
from exporter.systems.gatekeeper.replicas import read_replicas
from exporter.systems.gatekeeper.resources import TEMPLATES


class TemplateState(NamedTuple):
    # "" if there is no such template.
    name: str = ""
    # The pods that run its current version, and those that rejected it.
    running: frozenset[str] = frozenset()
    rejecting: frozenset[str] = frozenset()


def _by_constraint_kind(template: Template) -> tuple[str]:
    # Gatekeeper requires a template's name to be its kind in lower case.
    return (template.spec.crd.spec.names.kind or template.metadata.name,)


def find_template(view: View, kind: str) -> Template | None:
    found = view.find(TEMPLATES.policies, _by_constraint_kind, kind) or view.find(
        TEMPLATES.policies, _by_constraint_kind, kind.lower()
    )
    live: list[Template] = [each for each in found if not each.metadata.deletion_timestamp]
    return min(live, key=lambda t: (t.metadata.name != kind.lower(), t.metadata.name), default=None)


def read_template_state(view: View, kind: str) -> TemplateState | None:
    """None if the template is not known."""
    if not view.readable(TEMPLATES.policies):
        return None
    template = find_template(view, kind)
    if template is None:
        return TemplateState()
    if template.fault or lacks_identity(template):
        return None
    entries = read_entries(template, TEMPLATES, view.shared(read_replicas), view)
    return TemplateState(
        template.metadata.name,
        frozenset(pod for pod in entries if not shortfall(template, TEMPLATES, entries[pod])),
        frozenset(pod for pod in entries if current_errors(template, entries[pod])),
    )

"""A policy joined with the replicas that should hold it."""

from collections.abc import Mapping
from dataclasses import dataclass

from exporter.model import View
from exporter.systems.gatekeeper.admission import Admission, read_admission
from exporter.systems.gatekeeper.conflicts import conflict_of
from exporter.systems.gatekeeper.data import syncs_something
from exporter.systems.gatekeeper.entries import current_errors, shortfall
from exporter.systems.gatekeeper.policy_shapes import Config, Entry, Policy
from exporter.systems.gatekeeper.replicas import AUDIT, Replicas
from exporter.systems.gatekeeper.resources import MUTATORS, Category
from exporter.systems.gatekeeper.templates import TemplateState

_WATCH_ERROR = "error establishing watches"


@dataclass(slots=True)
class Enforcement:
    admission: Admission
    entries: dict[str, Entry]
    # Role -> pod -> why that pod does not enforce the policy, or "".
    shortfalls: dict[str, dict[str, str]]
    # The replicas in the admission role that would enforce it if they ran its template.
    lacking_template: list[str]
    # The message that names a mutator in a conflict.
    conflict: str
    # The errors of a Config that works apart from some of its syncs.
    watch_errors: list[str]

    @property
    def lagging(self) -> dict[str, str]:
        return self.lagging_in(self.admission.role)

    def lagging_in(self, role: str) -> dict[str, str]:
        return {pod: why for pod, why in self.shortfalls.get(role, {}).items() if why}

    @property
    def enforcing(self) -> int:
        return len(self.admission.replicas) - len(self.lagging)

    @property
    def progress(self) -> float:
        return self.enforcing / len(self.admission.replicas)

    @property
    def count(self) -> str:
        replicas, role = self.admission.replicas, self.admission.role
        return f"{self.enforcing} of {len(replicas)} {role} replicas enforce it"


def read_enforcement(
    policy: Policy,
    category: Category,
    entries: dict[str, Entry],
    replicas: Replicas,
    template: TemplateState | None,
    view: View,
) -> Enforcement:
    admission = view.shared(read_admission, category.webhook)
    expected = {admission.role: admission.replicas}
    conflict = ""
    if category is MUTATORS:
        conflict = conflict_of(policy, admission.replicas, replicas, view)
    elif admission.role != AUDIT:
        expected[AUDIT] = dict.fromkeys(replicas.expected[AUDIT], "")
    watch_errors = []
    if isinstance(policy, Config):
        watch_errors = _watch_errors(policy, [entries.get(pod) for pod in admission.replicas], view)

    shortfalls: dict[str, dict[str, str]] = {role: {} for role in expected}
    lacking_template = []
    for role, pods in expected.items():
        for pod, not_serving in pods.items():
            entry = entries.get(pod)
            excused = watch_errors and _only_about_watches(current_errors(policy, entry))
            why = not_serving or ("" if excused else shortfall(policy, category, entry))
            if not why and template is not None and pod not in template.running:
                why = "does not run its current template"
                lacking_template += [pod] if role == admission.role else []
            shortfalls[role][pod] = why
    return Enforcement(admission, entries, shortfalls, lacking_template, conflict, watch_errors)


def _only_about_watches(errors: list[str]) -> bool:
    return bool(errors) and all(_WATCH_ERROR in error for error in errors)


def _watch_errors(config: Config, entries: list[Entry | None], view: View) -> list[str]:
    """One kind that is not served gives every pod an error, yet the rest of the Config works."""
    errors = [error for entry in entries for error in current_errors(config, entry)]
    return errors if _only_about_watches(errors) and syncs_something(config, errors, view) else []


def listing(shortfalls: Mapping[str, str]) -> str:
    """Say each shortfall once, however many pods share it."""
    pods_by_shortfall: dict[str, list[str]] = {}
    for pod, why in shortfalls.items():
        pods_by_shortfall.setdefault(why, []).append(pod)
    return "; ".join(
        f"{pods[0]} {why}" if len(pods) == 1 else f"each of {', '.join(pods)} {why}"
        for why, pods in pods_by_shortfall.items()
    )

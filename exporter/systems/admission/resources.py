"""The six kinds of admissionregistration.k8s.io, and whatever kinds policies take as params."""

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from exporter.kube import hook_standing, webhooks
from exporter.kube.webhooks import WebhookConfiguration
from exporter.model import Check, Object, Resource
from exporter.model.discovery import ApiResource
from exporter.model.resources import unless_asked_for
from exporter.systems.admission.shapes import Binding, Param, Policy

ObjectT = TypeVar("ObjectT", bound=Object)

NAME = "admission"
PARAMS = Check("whether its params exist", ("params",))


def _judged(kind: str, shape: type[ObjectT]) -> Resource[ObjectT]:
    plural = f"{kind.lower()}s".replace("policys", "policies")
    check = unless_asked_for(NAME, ApiResource.assumed(webhooks.GROUP, kind, plural), (plural,))
    return Resource(webhooks.GROUP, {kind: plural}, shape, check=check)


@dataclass(frozen=True, eq=False)
class PolicyType:
    """A policy acts only through a binding of its own type."""

    policies: Resource[Policy]
    bindings: Resource[Binding]


POLICY_TYPES = tuple(
    PolicyType(
        _judged(f"{sort}AdmissionPolicy", Policy), _judged(f"{sort}AdmissionPolicyBinding", Binding)
    )
    for sort in ("Validating", "Mutating")
)
CONFIGURATIONS = tuple(
    _judged(f"{sort}WebhookConfiguration", WebhookConfiguration)
    for sort in ("Validating", "Mutating")
)
OWN = (
    *(each for sort in POLICY_TYPES for each in (sort.policies, sort.bindings)),
    *CONFIGURATIONS,
    *hook_standing.RESOURCES,
)


@cache
def params_of(group: str, kind: str, plural: str) -> Resource[Any]:
    """A dump saves a kind once for a system, so one that is read anyway is not read twice."""
    own = next((each for each in OWN if each.covers(group, kind)), None)
    return own or Resource(group, {kind: plural}, Param, check=PARAMS, by_reference=True)

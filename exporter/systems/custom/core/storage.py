"""The tables for claims and volumes."""

from exporter.kube.quantities import amount
from exporter.model import (
    Keep,
    Object,
    Shape,
    Verdict,
    View,
    by_name,
    converged,
    failed,
    progressing,
    quoting,
)
from exporter.systems.custom.core.related import STORAGE_CLASSES, Related

_SELECTED_NODE = "volume.kubernetes.io/selected-node"


class _Amounts(Shape, frozen=True):
    storage: str = "0"


class _Resources(Shape, frozen=True):
    requests: _Amounts = _Amounts()


class _ClaimSpec(Shape, frozen=True):
    storage_class_name: str = ""
    resources: _Resources = _Resources()


class _Status(Shape, frozen=True):
    phase: str = ""
    message: str = ""
    capacity: _Amounts = _Amounts()


class Claim(Object, frozen=True):
    keep = Keep(annotations=(_SELECTED_NODE,))

    spec: _ClaimSpec = _ClaimSpec()
    status: _Status = _Status()


class Volume(Object, frozen=True):
    status: _Status = _Status()


def decide_claim(claim: Claim, view: View, related: Related) -> Verdict:
    status, name = claim.status, claim.spec.storage_class_name
    held, requested = status.capacity.storage, claim.spec.resources.requests.storage
    if status.phase == "Lost":
        return failed("Lost", "its volume is gone", 0)
    if status.phase == "Bound" and (amount(held) or 0) < (amount(requested) or 0):
        return progressing("Resizing", f"it holds {held} of the {requested} that it asks for")
    if status.phase == "Bound":
        return converged("Bound", "it is bound")
    if not name:
        return failed("NoStorageClass", "it has no storage class, and no volume matches it", 0)
    if not view.readable(related[STORAGE_CLASSES]):
        return progressing("Provisioning", f"it is not bound, and its class {name} was not read")
    classes = view.find(related[STORAGE_CLASSES], by_name, name)
    if not classes:
        return failed("NoStorageClass", f"its storage class {name} does not exist", 0)
    waits = any(each.volume_binding_mode == "WaitForFirstConsumer" for each in classes)
    if waits and _SELECTED_NODE not in (claim.metadata.annotations or ()):
        return converged("AwaitingConsumer", "its class binds it only when a pod needs it")
    return progressing("Provisioning", f"its class {name} has not made its volume yet")


def decide_volume(volume: Volume, view: View, related: Related) -> Verdict:
    phase = volume.status.phase
    if phase == "Failed":
        return failed("Failed", quoting("it could not be reclaimed", volume.status.message), 0)
    if phase in ("Available", "Bound"):
        return converged("Exists", f"it is {phase.lower()}")
    return progressing("Provisioning", f"it is {phase.lower() or 'new'}, so no claim can bind it")

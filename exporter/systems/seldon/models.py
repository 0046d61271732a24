"""The tables for Models and Servers. docs/systems/seldon.md shows them."""

from exporter.model import (
    Verdict,
    View,
    converged,
    degraded,
    failed,
    progressing,
    quoting,
    unknown,
    unreadable,
)
from exporter.systems.seldon.resources import MODELS, Model, Server

_FAILURES = ("ScheduleFailed", "ModelFailed")
_READABLE_WORDS = (*_FAILURES, "ModelAvailable", "ModelProgressing", "ModelScaledDown")


def _state_word(model: Model) -> tuple[str, str]:
    """The state word and the error text, which Seldon puts in `message` and `reason`."""
    ready = model.status.condition("ModelReady")
    if ready is None:
        return "", ""
    # Releases before 2.5 wrote no word for a Model that is ready.
    return ready.message or ("ModelAvailable" if ready.status == "True" else ""), ready.reason


def _namespace_if_new_release(model: Model) -> tuple[str, ...]:
    status = model.status
    is_new = status.available_replicas is not None or status.modelgw_ready is not None
    return (model.metadata.namespace,) if is_new else ()


def _has_new_release(view: View, namespace: str) -> bool:
    """Each namespace has a scheduler of its own, so another's Models say nothing of its release."""
    return namespace in view.keys(MODELS, _namespace_if_new_release)


def available_replicas(model: Model, view: View) -> int | None:
    """The field is omitted at 0 and did not exist before 2.9, so its absence needs reading."""
    status = model.status
    if model.fault:
        return None
    if status.available_replicas is not None:
        return status.available_replicas
    if _state_word(model)[0] == "ModelAvailable":
        return status.replicas
    if not status.replicas or status.selector == "server=":
        return 0
    return 0 if view.shared(_has_new_release, model.metadata.namespace) else None


def decide_model(model: Model, available: int | None) -> Verdict:
    word, error = _state_word(model)
    desired = model.spec.desired
    progress = 1.0 if desired == 0 else None if available is None else min(available / desired, 1)
    count = f"{'an unknown number' if available is None else available} of {desired}"
    detail = quoting(f"{count} replicas available", error)

    if word == "ModelTerminateFailed":
        return degraded("TerminateFailed", quoting("it could not be unloaded", error), progress)
    if model.metadata.deletion_timestamp or word in ("ModelTerminating", "ModelTerminated"):
        return progressing("Terminating", "it is being deleted", progress)
    if model.fault:
        return unreadable(model)
    if not model.status.conditions:
        return progressing("NoStatus", "the operator has not reported on it", progress)
    if word not in _READABLE_WORDS:
        return unknown("Unreadable", quoting("ModelReady gives no known state", word, error))
    if word in _FAILURES and available == 0 and desired > 0:
        return failed(word, detail, progress)
    if word in _FAILURES:
        return degraded(word, detail, progress)
    if word == "ModelProgressing" and error:
        return degraded("SchedulerUnreachable", detail, progress)
    if word == "ModelProgressing":
        return progressing("Loading", detail, progress)
    if desired == 0 and available == 0:
        return converged("ScaledToZero", "it is scaled to zero")
    if word == "ModelAvailable" and available is not None:
        if available == desired:
            return converged("Available", detail)
        if _is_autoscaled(model, available):
            return converged("Autoscaled", f"{detail}, which is within its minimum and maximum")
        if available < desired and model.status.replicas > available:
            return progressing("Loading", detail, progress)
        if 0 < model.spec.min_replicas <= available < desired:
            return degraded("PartiallyScheduled", detail, progress)
    return progressing("StatusStale", f"{detail}; the status is about an earlier spec", progress)


def _is_autoscaled(model: Model, available: int) -> bool:
    """Seldon's autoscaler leaves the spec alone. From 2.9, fewer may mean partly scheduled."""
    spec = model.spec
    if not spec.desired or not (spec.min_replicas or spec.max_replicas):
        return False
    within = max(spec.min_replicas, 1) <= available <= (spec.max_replicas or available)
    return within and (available > spec.desired or model.status.available_replicas is None)


def decide_server(server: Server) -> Verdict:
    status, desired = server.status, server.spec.desired
    # Never `Ready`: a leftover of the condition's old name holds it False for ever.
    ready = status.condition("StatefulSetOrDeploymentReady") or status.condition("StatefulSetReady")

    if not status.conditions:
        return progressing("NoStatus", "the operator has not reported on it")
    if ready is None or ready.status == "Unknown":
        return unknown("Unreadable", "no condition says whether its pods are ready")
    if ready.status == "True" and status.replicas == desired:
        return converged("Ready", f"{desired} of {desired} replicas ready")
    if ready.status == "True":
        return progressing("StatusStale", f"{status.replicas} of {desired} replicas reconciled")
    if ready.reason.endswith("does not match desired replicas"):
        return progressing("PodsNotReady", quoting("not all its pods are ready", ready.reason))
    if status.replicas == 0:
        return failed("ReconcileError", quoting("it was never reconciled", ready.reason), 0)
    return degraded("ReconcileError", quoting("its spec was not applied", ready.reason))

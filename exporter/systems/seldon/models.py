"""The table for Models. docs/systems/seldon.md shows it."""

from exporter.model import (
    Need,
    State,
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
from exporter.systems.seldon.resources import MODELS, Model
from exporter.systems.seldon.servers import has_surplus, only_server, ready_pods, short_servers
from exporter.util.text import counted

_FAILURES = ("ScheduleFailed", "ModelFailed")
_READABLE_WORDS = (*_FAILURES, "ModelAvailable", "ModelProgressing", "ModelScaledDown")
_FOR_WANT_OF_PODS = ("ServerNotReady", "ScheduleFailed", "PartiallyScheduled", "Loading")


def _state_word(model: Model) -> tuple[str, str]:
    """The state word and the error text, which Seldon puts in `message` and `reason`."""
    ready = model.status.condition("ModelReady")
    if ready is None:
        return "", ""
    # After a mending edit that moves no replica, this error stays until the operator restarts.
    is_about_limits = ready.message == "ModelFailed" and ready.reason.startswith("scaling spec")
    if is_about_limits and model.spec.is_within_limits and model.status.available_replicas:
        return "ModelAvailable", ""
    # Releases before 2.5 wrote no word for a Model that is ready.
    return ready.message or ("ModelAvailable" if ready.status == "True" else ""), ready.reason


def _namespace_if_new_release(model: Model) -> tuple[str, ...]:
    status = model.status
    is_new = status.available_replicas is not None or status.modelgw_ready is not None
    return (model.metadata.namespace,) if is_new else ()


def _has_new_release(view: View, namespace: str) -> bool:
    """Each namespace has a scheduler of its own, so another's Models say nothing of its release."""
    return namespace in view.keys(MODELS, _namespace_if_new_release)


def _reported_replicas(model: Model, view: View) -> int | None:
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


def assess_model(model: Model, view: View) -> tuple[Verdict, int | None]:
    """Its verdict, and how many replicas can serve. Seldon counts those on dead pods too."""
    available, desired = _reported_replicas(model, view), model.spec.desired
    verdict, place = _decide(model, available), (model.metadata.namespace, model.server)
    if not model.server or verdict.reason in ("Terminating", "Unreadable"):
        return verdict, available
    if verdict.reason == "ModelFailed" and verdict.state is State.FAILED:
        if model.metadata.generation > 1 and view.shared(has_surplus, *place):
            old = "an earlier version may still serve, and is lost when its pod is replaced"
            return degraded("UpdateFailed", f"the update failed, but {old}; {verdict.detail}", 0), 0
    elif _state_word(model)[0] == "ModelAvailable" and available:
        ready = view.shared(ready_pods, *place)
        if ready is not None and ready < min(available, desired):
            pods = f"the Server {model.server} has {counted(ready, 'ready pod')}"
            detail = f"{ready} of {desired} replicas available, since {pods}"
            if not ready:
                return failed("ServerNotReady", detail, 0), 0
            return degraded("ServerNotReady", detail, ready / desired), ready
    return verdict, available


def _decide(model: Model, available: int | None) -> Verdict:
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
    # Seldon writes no status for one that is created with no replicas.
    is_unwritten = word == "ModelStateUnknown" and not model.status.replicas
    if not (desired or model.spec.min_replicas) and (is_unwritten or not model.status.conditions):
        return converged("ScaledToZero", "it was created with no replicas")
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


def model_needs(model: Model, verdict: Verdict, view: View) -> list[Need]:
    """A Model that is on no Server may be waiting for the one that it names, or the only one."""
    if verdict.reason not in _FOR_WANT_OF_PODS:
        return []
    namespace = model.metadata.namespace
    server = model.server or model.spec.server or view.shared(only_server, namespace)
    is_short = server in view.shared(short_servers, namespace)
    return [Need("Server", MODELS.group, namespace, server)] if is_short else []

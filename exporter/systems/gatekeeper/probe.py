"""What the reply to the probe proves. Gatekeeper refuses every Config not named `config`."""

from typing import NamedTuple

from exporter.model import View
from exporter.systems.gatekeeper.cluster_shapes import Hook
from exporter.systems.gatekeeper.config import excluded_namespaces
from exporter.systems.gatekeeper.coverage import Requests, selects_namespace, sends
from exporter.systems.gatekeeper.reachability import read_reachability
from exporter.systems.gatekeeper.resources import (
    AUDIT_ONLY,
    NAMESPACE_OBJECTS,
    PROBE,
    PROBE_NAMESPACE,
    VALIDATING,
    by_name,
)
from exporter.systems.gatekeeper.selection import NamedKind, matches_any

_REFUSAL = "must have name 'config'"
_FIX = "check the serving certificate, the caBundle and any firewall in front of the pods"


class Probe(NamedTuple):
    # None when it is not known, or the probe is off.
    arrived: bool | None
    # Why it did not arrive, or why its reply proves nothing.
    cause: str = ""


def is_probing(view: View) -> bool:
    return bool(view.settings[PROBE_NAMESPACE]) and not view.settings[AUDIT_ONLY]


def read_probe(view: View) -> Probe:
    reply = next(iter(view.all(PROBE)), None) if is_probing(view) else None
    if reply is None:
        return Probe(None)
    hooks = view.shared(read_reachability, VALIDATING).hooks
    if reply.code == 422 and _REFUSAL in reply.message:
        return Probe(True)
    names_hook = any(f'"{hook.name}"' in reply.message for hook in hooks)
    if reply.code == 500 and names_hook:
        return Probe(False, f"the probe did not arrive ({reply.message}): {_FIX}")
    if reply.code not in (200, 201):
        return Probe(None, f"the API server answered {reply.code}: {reply.message}")
    if doubt := _why_it_may_be_admitted(view, hooks):
        return Probe(None, doubt)
    return Probe(False, f"the probe, which Gatekeeper always refuses, was admitted: {_FIX}")


def _why_it_may_be_admitted(view: View, hooks: tuple[Hook, ...]) -> str:
    name, served = view.settings[PROBE_NAMESPACE], view.discovery()
    if matches_any(view.shared(excluded_namespaces, VALIDATING), name):
        return f"the Config excludes the namespace {name}"
    config = NamedKind((PROBE.group,), "Config")
    requests = Requests(config, tuple(config.resources(served)) if served else (), (), ())
    taking = [hook for hook in hooks if sends([hook], requests, "CREATE")]
    if not taking:
        return "no hook's rules send the creation of a Config"
    if not (taking := [hook for hook in taking if _certainly_selects(hook, name, view)]):
        return f"the hook's namespaceSelector is not known to select {name}"
    if not any(map(_is_unconditional, taking)):
        return "the hook has match conditions or an object selector, which may leave it out"
    return ""


def _certainly_selects(hook: Hook, name: str, view: View) -> bool:
    selector = hook.namespace_selector.value
    namespaces = view.find(NAMESPACE_OBJECTS, by_name, name)
    return selector is not None and (
        selector.is_empty or any(selects_namespace(hook, each) for each in namespaces)
    )


def _is_unconditional(hook: Hook) -> bool:
    selector = hook.object_selector.value
    return selector is not None and selector.is_empty and not hook.match_conditions

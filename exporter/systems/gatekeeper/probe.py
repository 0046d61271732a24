"""Where to send the probe, and what its reply proves.

Gatekeeper refuses every Config not named `config`, before it looks at any exclusion.
"""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from exporter.kube.namespaces import Namespace
from exporter.kube.webhooks import Hook
from exporter.model import Check, DryRun, DryRunPlan, DryRunReply, Scope, View, by_name
from exporter.systems.gatekeeper.coverage import Requests, sends
from exporter.systems.gatekeeper.placement import own_namespace
from exporter.systems.gatekeeper.reachability import read_reachability
from exporter.systems.gatekeeper.resources import (
    AUDIT_ONLY,
    CONFIGS,
    NAMESPACE_OBJECTS,
    PROBE_NAMESPACE,
    VALIDATING,
    Webhook,
)
from exporter.systems.gatekeeper.selection import NamedKind

_REFUSAL = "must have name 'config'"
_FIX = "check the serving certificate, the caBundle and any firewall in front of the pods"
# Every cluster has these. The chart grants the probe's Role in the first.
_FIRST_CHOICES = ("default", "kube-system")
_OTHER_CHOICES = 2


class Probe(NamedTuple):
    # None when it is not known.
    arrived: bool | None
    # Why it did not arrive, or why nothing was proved. It is "" if the check itself did not run.
    cause: str = ""


def plan_probe(view: View) -> DryRunPlan:
    reachability = view.shared(read_reachability, VALIDATING)
    flagged = view.settings[PROBE_NAMESPACE]
    return DryRunPlan(
        (flagged,) if flagged else view.shared(_covered_namespaces),
        depends_on=(reachability.hooks, reachability.fault, tuple(reachability.endpoints)),
        is_urgent=view.shared(read_probe).arrived is False,
    )


PROBE = DryRun(
    CONFIGS.policies.group,
    CONFIGS.policies.kinds,
    DryRunReply,
    Scope(names=("convergence-probe",), unless=AUDIT_ONLY),
    Check("delivery", ("probe",), optional=True),
    plan=plan_probe,
    first_guess=lambda settings: settings[PROBE_NAMESPACE] or _FIRST_CHOICES[0],
)


def probe_for(view: View, webhook: Webhook) -> Probe:
    """A mutating hook shares the result if it is called in the same way."""
    probed, own = (view.shared(read_reachability, each).hooks for each in (VALIDATING, webhook))
    if {*map(_way_to, own)} <= {*map(_way_to, probed)}:
        return view.shared(read_probe)
    return Probe(None, "its hook has another Service or caBundle than the one that is probed")


def _way_to(hook: Hook) -> object:
    config, service = hook.client_config, hook.client_config.service
    address = (service.namespace, service.name, service.port) if service else config.url
    return address.rpartition("/v1/")[0] if isinstance(address, str) else address, config.ca_bundle


def read_probe(view: View) -> Probe:
    if view.settings[AUDIT_ONLY] or not view.readable(PROBE):
        return Probe(None)
    reply = next(iter(view.all(PROBE)), None)
    if reply is None:
        return Probe(None, "no hook is known to send the creation of a Config from any namespace")
    if reply.code == 403:
        return Probe(None)
    if reply.code == 422 and _REFUSAL in reply.message:
        return Probe(True)
    hooks = view.shared(read_reachability, VALIDATING).hooks
    if reply.code == 500 and any(f'"{hook.name}"' in reply.message for hook in hooks):
        return Probe(False, f"the probe did not arrive ({reply.message}): {_FIX}")
    if reply.code not in (200, 201):
        return Probe(None, f"the API server answered the probe with {reply.code}: {reply.message}")
    if doubt := _why_it_may_be_admitted(view, reply.metadata.namespace):
        return Probe(None, f"the probe was admitted, but {doubt}")
    return Probe(False, f"the probe, which Gatekeeper always refuses, was admitted: {_FIX}")


def _hooks_for_configs(view: View) -> list[Hook]:
    served, config = view.discovery(), NamedKind((PROBE.group,), "Config")
    requests = Requests(config, tuple(config.resources(served)) if served else (), (), ())
    hooks = view.shared(read_reachability, VALIDATING).hooks
    return [hook for hook in hooks if sends([hook], requests, "CREATE", served)]


def _covered_namespaces(view: View) -> tuple[str, ...]:
    hooks = _hooks_for_configs(view)
    if not view.readable(NAMESPACE_OBJECTS):
        return _FIRST_CHOICES if hooks else ()

    def covered(namespaces: Iterable[Namespace]) -> Iterable[str]:
        usable = (each for each in namespaces if not each.metadata.deletion_timestamp)
        names = (n.metadata.name for n in usable if any(hook.selects(n) for hook in hooks))
        return (name for name in names if name != view.shared(own_namespace))

    first = (n for name in _FIRST_CHOICES for n in view.find(NAMESPACE_OBJECTS, by_name, name))
    if chosen := tuple(covered(first)):
        return chosen
    return tuple(islice(covered(sorted(view.all(NAMESPACE_OBJECTS), key=by_name)), _OTHER_CHOICES))


def _why_it_may_be_admitted(view: View, namespace: str) -> str:
    if not (taking := _hooks_for_configs(view)):
        return "no hook's rules send the creation of a Config"
    if not (taking := [hook for hook in taking if _certainly_selects(hook, namespace, view)]):
        return f"the hook's namespaceSelector is not known to select {namespace}"
    if not any(map(_takes_unlabelled_objects, taking)):
        return "the hook has match conditions or an object selector, which may leave it out"
    return ""


def _certainly_selects(hook: Hook, name: str, view: View) -> bool:
    selector = hook.namespace_selector.value
    if selector is None or selector.is_empty:
        return selector is not None
    namespaces = view.find(NAMESPACE_OBJECTS, by_name, name)
    return view.readable(NAMESPACE_OBJECTS) and any(map(hook.selects, namespaces))


def _takes_unlabelled_objects(hook: Hook) -> bool:
    selector = hook.object_selector.value
    return selector is not None and selector.matches({}) and not hook.match_conditions

"""Whether a binding's requests find the params that its policy needs."""

from typing import Any, NamedTuple

from exporter.kube.hook_standing import selected_namespaces
from exporter.kube.selectors import Requirement, label_keys
from exporter.model import Object, Resource, View, by_name, by_namespace, by_path
from exporter.model.discovery import ApiResource
from exporter.systems.admission.matching import Matching
from exporter.systems.admission.resources import PARAMS, params_of
from exporter.systems.admission.shapes import ParamKind, ParamRef, PolicySpec


class Params(NamedTuple):
    """Each text names the cause and the fix, or is empty."""

    # Why they fail for every live request, and why for some.
    missing: str = ""
    partly_missing: str = ""
    # Whether the fault is an error, and not one that `parameterNotFoundAction: Allow` passes over.
    is_error: bool = True
    # Whether they are optional, and there is none.
    is_idle: bool = False
    # Why they cannot be looked for at all.
    unchecked: str = ""
    # For params in each request's namespace: how many that are selected have one, and of how many.
    namespaces: tuple[int, int] | None = None

    @property
    def share(self) -> float:
        return self.namespaces[0] / self.namespaces[1] if self.namespaces else 1


def served_kind(view: View, wanted: ParamKind) -> ApiResource | None:
    """The API server also takes a kind that is all in lower case."""
    served = view.discovery()
    fitting = (
        each
        for each in (served.resources if served else ())
        if each.api_version == wanted.api_version and wanted.kind in (each.kind, each.kind.lower())
    )
    return next((r for r in fitting if not r.is_subresource and "list" in r.verbs), None)


def is_kind_missing(wanted: ParamKind, view: View) -> bool:
    served = view.discovery()
    is_known = served and wanted.api_version.rpartition("/")[0] not in served.failed_groups
    return bool(is_known) and not view.shared(served_kind, wanted)


def find_params(policy: PolicySpec, ref: ParamRef | None, matching: Matching, view: View) -> Params:
    if not (policy.param_kind and matching.is_live):
        return Params()
    if ref is None:
        return Params(
            "it has no paramRef, and its policy reads params: add one" * policy.needs_params
        )
    kind = view.shared(served_kind, policy.param_kind)
    if kind is None:
        cause = f"the discovery of {policy.param_kind.api_version} failed"
        return _unchecked(cause, view) if view.discovery() else Params()
    if ref.namespace and not kind.namespaced:
        return Params(f"{kind.kind} is cluster-scoped: take the namespace out of paramRef")
    misplaced = ""
    if kind.namespaced and not ref.namespace and matching.outside_namespaces:
        misplaced = f"a cluster-scoped request has no namespace in which to find a {kind.kind}"
        misplaced += ": give paramRef one"
        if not matching.in_namespaces:
            return Params(misplaced)
    if (kind.group, kind.kind) == ("", "Secret"):
        found = _unchecked("Secrets are never read", view)
    else:
        found = _look_for(kind, ref, matching, view)
    if misplaced and not (found.missing or found.partly_missing):
        return found._replace(partly_missing=misplaced, is_error=True, is_idle=False)
    return found


def _unchecked(cause: str, view: View) -> Params:
    if PARAMS.is_waived(view.settings):
        return Params()
    return Params(unchecked=f"{PARAMS.subject} was not tested, since {cause}: see --skip params")


def _look_for(kind: ApiResource, ref: ParamRef, matching: Matching, view: View) -> Params:
    resource = params_of(kind.group, kind.kind, kind.name)
    if not view.readable(resource, ref.namespace, ref.name):
        return Params()
    wanted = ref.selector.requirements if ref.selector else frozenset[Requirement]()
    places = view.shared(_namespaces_with_one, resource, ref.namespace, ref.name, wanted)
    is_allowed, is_local = (
        ref.parameter_not_found_action == "Allow",
        kind.namespaced and not ref.namespace,
    )
    is_optional = is_allowed and (is_local or not ref.name)
    what = f"{kind.kind} {ref.name}" if ref.name else f"{kind.kind} that paramRef selects"
    missing = f"there is no {what}" + f" in {ref.namespace}" * bool(ref.namespace)
    found = Params(is_error=not is_allowed)
    if is_local:
        selected = selected_namespaces(matching.namespace_selector, view)
        if selected is None:
            return found
        present = selected.count_among(places)
        found = found._replace(namespaces=(present, selected.total))
        missing += f" in {selected.total - present} of the {selected.total} selected namespaces"
        if 0 < present < selected.total and not is_optional:
            return found._replace(partly_missing=f"{missing}: create it there")
        places = places if present else frozenset()
    if places:
        return found
    return (
        found._replace(is_idle=True)
        if is_optional
        else found._replace(missing=f"{missing}: create it")
    )


def _namespaces_with_one(
    view: View, resource: Resource[Any], namespace: str, name: str, wanted: frozenset[Requirement]
) -> frozenset[str]:
    if name:
        found = (
            view.find(resource, by_path, (namespace, name))
            if namespace
            else view.find(resource, by_name, name)
        )
    elif key := min((each.key for each in wanted if not each.negated), default=""):
        values = next(each.values for each in wanted if each.key == key and not each.negated)
        found = [p for v in values or (None,) for p in view.find(resource, _by_label, (key, v))]
    else:
        found = view.find(resource, by_namespace, namespace) if namespace else view.all(resource)
    return frozenset(
        each.metadata.namespace
        for each in found
        if namespace in ("", each.metadata.namespace)
        and all(requirement.holds(each.metadata.labels or {}) for requirement in wanted)
    )


def _by_label(param: Object) -> list[tuple[str, str | None]]:
    return label_keys(param.metadata.labels or {})

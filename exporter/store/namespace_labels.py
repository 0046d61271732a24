"""Teams label namespaces, so a namespace's label stands in for one that an object lacks."""

from exporter.model import Check, Keep, Object, Resource, View, by_name


class _Namespace(Object, frozen=True):
    keep = Keep(metadata_only=True)


_NAMESPACES = Resource(
    "",
    {"Namespace": "namespaces"},
    _Namespace,
    check=Check("whether namespaces have the chosen labels", ("namespaces",), optional=True),
    by_reference=True,
)


def inherited_labels(subject: Object, keys: tuple[str, ...], view: View) -> dict[str, str]:
    namespace, own = subject.metadata.namespace, subject.metadata.labels or {}
    lacking = [key for key in keys if not own.get(key)]
    labels = view.shared(_labels_of, namespace) if namespace and lacking else {}
    return {key: labels[key] for key in lacking if key in labels}


def _labels_of(view: View, name: str) -> dict[str, str]:
    found = view.find(_NAMESPACES, by_name, name) if view.readable(_NAMESPACES) else ()
    return next((each.metadata.labels or {} for each in found), {})

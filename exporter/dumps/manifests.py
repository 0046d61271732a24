"""The objects that manifests declare, for `check -m`."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from exporter.dumps.documents import Found, documents_in, objects_of
from exporter.dumps.errors import DumpError, EmptyError
from exporter.dumps.kubectl_scalars import as_kubectl_reads
from exporter.dumps.sources import UNREADABLE, explain, is_collection, members, named_file
from exporter.model.decoding import normalize_json

_HOOK = "helm.sh/hook"
# Its kinds are read by kubectl itself, and never sent.
_KUSTOMIZE = "kustomize.config.k8s.io"
# What the API server refuses in any name, since it is part of a path.
_NO_NAME = re.compile(r"\.\.?|.*[/%].*", re.DOTALL)


class Manifest(NamedTuple):
    group: str
    version: str
    kind: str
    # "" if it names none.
    namespace: str
    name: str
    labels: dict[str, object]
    is_hook: bool
    body: dict[str, Any]


def read_manifests(names: Iterable[str]) -> list[Manifest]:
    """Raises DumpError for any file that cannot be read, since it may declare anything."""
    manifests: list[Manifest] = []
    for name in names:
        is_folder = is_collection(name)
        for member in members(name, packed=False) if is_folder else [named_file(name)]:
            try:
                with member.open() as file:
                    manifests += _declared(file, is_in_folder=is_folder)
            except EmptyError:
                continue
            except UNREADABLE as error:
                raise DumpError(explain(member.source, error)) from None
    return manifests


def _declared(file: IO[bytes], *, is_in_folder: bool) -> Iterator[Manifest]:
    documents, _ = documents_in(file, as_kubectl_reads)
    for number, document in enumerate(documents, 1):
        try:
            # A folder may also hold values, and other files that are no manifests.
            if not is_in_folder or _has_any(document, "kind", "metadata", "items"):
                _check_kinds(document)
            for found in objects_of(document, typed=True):
                if found.group != _KUSTOMIZE:
                    yield _manifest(found)
        except (DumpError, ValueError) as error:
            raise DumpError(f"document {number}: {error}") from None


def _has_any(document: object, *fields: str) -> bool:
    return isinstance(document, dict) and any(field in document for field in fields)


def _check_kinds(document: Any) -> None:
    """The items of a typed list, such as a PodList, need none."""
    is_list = _has_any(document, "items") and document.get("kind", "List") == "List"
    items = document["items"] if is_list else document
    for item in filter(None, items if isinstance(items, list) else [items]):
        for field in ("kind", "apiVersion"):
            if not (_has_any(item, field) and item[field] and isinstance(item[field], str)):
                raise DumpError(f"it has no {field}")


def _manifest(found: Found) -> Manifest:
    if not found.kind:
        raise DumpError("it has no kind")
    metadata = _mapping(normalize_json(found.body), "metadata")
    is_hook = _HOOK in _mapping(metadata, "annotations")
    namespace, name = (metadata.get(field, "") for field in ("namespace", "name"))
    if not (name or is_hook):
        hint = ", as with generateName: give -m the output of kubectl create -o json"
        raise DumpError(f"the {found.kind} has no name{hint * ('generateName' in metadata)}")
    for field, value in (("name", name), ("namespace", namespace)):
        if not isinstance(value, str):
            raise DumpError(f"the {field} of the {found.kind} is not text: put it in quotes")
        if _NO_NAME.fullmatch(value):
            raise DumpError(f"the {field} of the {found.kind} is not one that Kubernetes allows")
    group, version, kind = map(normalize_json, (found.group, found.version, found.kind))
    labels = _mapping(metadata, "labels")
    return Manifest(group, version, kind, namespace, name, labels, is_hook, found.body)


def _mapping(holder: dict[str, Any], field: str) -> dict[str, Any]:
    value = holder.get(field)
    return value if isinstance(value, dict) else {}

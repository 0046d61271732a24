"""The objects that manifests declare, for `check -m`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exporter.dumps.documents import Found, objects_in
from exporter.dumps.errors import DumpError, EmptyError
from exporter.dumps.sources import (
    UNREADABLE,
    explain,
    is_collection,
    members,
    named_file,
)
from exporter.model.decoding import normalize_json


class Manifest(NamedTuple):
    source: str
    group: str
    kind: str
    # Either may be "".
    namespace: str
    name: str
    labels: dict[str, object]


def read_manifests(names: Iterable[str]) -> list[Manifest]:
    """Raises DumpError for any file that cannot be read, since it may declare anything."""
    manifests: list[Manifest] = []
    for name in names:
        for member in members(name, packed=False) if is_collection(name) else [named_file(name)]:
            try:
                with member.open() as file:
                    manifests += _declared(member.source, objects_in(file))
            except EmptyError:
                continue
            except UNREADABLE as error:
                raise DumpError(explain(member.source, error)) from None
    return manifests


def _declared(source: str, objects: list[Found]) -> Iterator[Manifest]:
    for found in objects:
        if not found.kind:
            raise DumpError("an object in it has no apiVersion or no kind")
        metadata = normalize_json(found.body.get("metadata"))
        metadata = metadata if isinstance(metadata, dict) else {}
        namespace, name = (str(metadata.get(field, "")) for field in ("namespace", "name"))
        labels = metadata["labels"] if isinstance(metadata.get("labels"), dict) else {}
        yield Manifest(source, found.group, found.kind, namespace, name, labels)

"""The text of a dump: a `v1` List with an index, discovery and the objects, one on each line."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from exporter.dumps.index import DumpIndex
from exporter.model.discovery import ServedResources, as_documents
from exporter.util.text import json_safe

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_CONTAINER_LISTS = ("containers", "initContainers", "ephemeralContainers")


def redact(item: dict[str, Any]) -> None:
    """Remove what is large or may hold secrets, and that no verdict reads."""
    metadata = item["metadata"]
    metadata.get("annotations", {}).pop(_LAST_APPLIED, None)
    if writes := metadata.pop("managedFields", None):
        metadata["managedFields"] = [{"time": each["time"]} for each in writes if "time" in each]
    _remove_env(item)


def _remove_env(value: Any) -> None:
    """At any depth, since operators' own kinds embed pod specs too."""
    if isinstance(value, dict):
        for containers in (value.get(name) for name in _CONTAINER_LISTS):
            for container in containers if isinstance(containers, list) else ():
                if isinstance(container, dict):
                    container.pop("env", None)
        value = list(value.values())
    for child in value if isinstance(value, list) else ():
        _remove_env(child)


def dump_text(index: DumpIndex, served: ServedResources, items: Iterable[bytes]) -> Iterator[bytes]:
    yield b'{"apiVersion":"v1","kind":"List","items":[\n' + encode(index)
    for item in (*map(encode, as_documents(served)), *items):
        yield b",\n" + item
    yield b"\n]}\n"


def encode(item: object) -> bytes:
    return json_safe(msgspec.json.encode(item).decode()).encode()

"""Fetches the OpenAPI v3 schemas of kinds, which any account may read."""

import time
from typing import Any

import msgspec

from exporter.cluster.connection import Connection
from exporter.cluster.discovery import version_path
from exporter.cluster.errors import ClusterError
from exporter.cluster.recovery import PACE_SECONDS
from exporter.kube.schema import Schema

_TIMEOUT_SECONDS = 10


class _Components(msgspec.Struct):
    schemas: dict[str, dict[str, Any]] = {}


class _Document(msgspec.Struct):
    components: _Components


class Schemas:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._found: dict[tuple[str, str, str], Schema] = {}
        # By group and version: when they may be fetched again, and why a kind is not among them.
        self._fetched: dict[tuple[str, str], tuple[float, str]] = {}

    def of(self, group: str, version: str, kind: str) -> Schema | None:
        """A new CRD's schema is published a moment after its kind, so it is asked for again."""
        due, _ = self._fetched.get((group, version), (0, ""))
        if (group, version, kind) not in self._found and time.monotonic() >= due:
            fault = self._fetch(group, version) or "the API server has not published it"
            self._fetched[group, version] = time.monotonic() + PACE_SECONDS, fault
        return self._found.get((group, version, kind))

    def why_missing(self, group: str, version: str) -> str:
        return self._fetched[group, version][1]

    def _fetch(self, group: str, version: str) -> str:
        path = f"/openapi/v3{version_path(group, version)}"
        try:
            with self._connection.get(path, _TIMEOUT_SECONDS) as reply:
                definitions = reply.decode(_Document).components.schemas
        except ClusterError as error:
            return str(error)
        for node in definitions.values():
            for each in node.get("x-kubernetes-group-version-kind", ()):
                key = (each.get("group", ""), each.get("version"), each.get("kind"))
                self._found.setdefault(key, Schema(node, definitions))
        return ""

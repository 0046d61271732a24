"""Finds out whether Secrets exist, and never asks for their data."""

import time
from collections.abc import Iterable
from urllib.parse import quote

from exporter.cluster.connection import Connection
from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.recovery import PACE_SECONDS
from exporter.model import limits

# Metadata would hold the data too, in the last-applied annotation, and so would a default Table.
_ACCEPT = {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
_QUERY = {"includeObject": "None"}
_TIMEOUT_SECONDS = 10


class SecretFinder:
    def __init__(self, connection: Connection) -> None:
        # By namespace and name: None for one that exists, or else the answer to its request.
        self.answers: dict[tuple[str, str], ClusterError | None] = {}
        self._connection = connection
        self._due = 0.0

    def look_for(self, secrets: Iterable[tuple[str, str]]) -> None:
        """Asks again for those that were not found, unless it has only just done so."""
        if time.monotonic() < self._due:
            return
        outage = None
        for key in secrets:
            if self.answers.get(key, True) is not None:
                answer = self.answers[key] = outage or self._ask(*key)
                if answer and answer.cause not in (Cause.NOT_FOUND, Cause.FORBIDDEN):
                    outage = answer  # Each of the others might wait for the time-out too.
        self._due = time.monotonic() + PACE_SECONDS

    def _ask(self, namespace: str, name: str) -> ClusterError | None:
        path = f"/api/v1/namespaces/{quote(namespace, safe='')}/secrets/{quote(name, safe='')}"
        try:
            with self._connection.get(path, _TIMEOUT_SECONDS, _QUERY, _ACCEPT) as reply:
                reply.read(limits.MIB)
        except ClusterError as error:
            return ClusterError(error.cause, str(error))
        return None

"""Sends a dry run again and again, and keeps a sink equal to the API server's last reply."""

import msgspec

from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.watcher import Watcher

# The API server itself gives up on a write after 34 seconds, webhooks included.
_TIMEOUT_SECONDS = 40


class Prober(Watcher):
    """It never learns a version to watch from, so the watcher's loop only ever calls `_list`.

    The watcher's timeout is the time between dry runs.
    """

    def _list(self) -> None:
        self._next_request = self._clock.now() + self._timeout
        endpoint = self._endpoint
        metadata = {"name": endpoint.name}
        body = {"apiVersion": endpoint.api_version, "kind": endpoint.kind, "metadata": metadata}
        path = f"{endpoint.path}/{endpoint.name}"
        status = self._connection.apply_dry_run(path, body, _TIMEOUT_SECONDS)
        self._listed = True
        self._streak.clear()
        self._clear_fault()
        reply = {"metadata": metadata, "code": status.code, "message": status.message}
        self._sink.relist([msgspec.Raw(msgspec.json.encode(reply))])

    def _explain(self, error: ClusterError) -> str:
        if error.cause is Cause.FORBIDDEN:
            return f"it needs permission to create and patch {self._endpoint.name}; {error}"
        return str(error)

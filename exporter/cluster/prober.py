"""Sends a dry run again and again, and keeps a sink equal to the API server's last reply."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from exporter.cluster.clock import Clock
from exporter.cluster.connection import Connection, Status
from exporter.cluster.endpoint import Endpoint
from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.watcher import Sink, Watcher
from exporter.model import DryRunPlan

# The API server itself gives up on a write after 34 seconds, webhooks included.
_TIMEOUT_SECONDS = 40
# While a fault shows, its end should show soon too.
_URGENT_SECONDS = 5
_LISTS_POLL_SECONDS = 0.02


class Aim(NamedTuple):
    # Gives None while the lists that the plan rests on are under way.
    plan: Callable[[], DryRunPlan | None]
    first_guess: str
    # The path of the collection in a namespace.
    path_in: Callable[[str], str]


class Prober(Watcher):
    """It never learns a version to watch from, so the watcher's loop calls `_list` each second."""

    def __init__(
        self,
        name: str,
        endpoint: Endpoint,
        connection: Connection,
        sink: Sink,
        interval: float,
        aim: Aim,
    ) -> None:
        super().__init__(name, endpoint, connection, sink, interval, lambda: None, False, Clock())
        self._aim = aim
        self._followed: DryRunPlan | None = None
        self._due = 0.0

    def _list(self) -> None:
        replies: dict[str, Status] = {}
        if not self._aim.plan():
            # A dry run can wait for a hook's time-out, so it goes beside the lists.
            replies[self._aim.first_guess] = self._send(self._aim.first_guess)
        while not (plan := self._aim.plan()):
            if self._clock.wait(self._stopped, _LISTS_POLL_SECONDS):
                return
        if plan == self._followed and self._clock.now() < self._due:
            return
        interval = min(self._timeout, _URGENT_SECONDS) if plan.is_urgent else self._timeout
        # A failure to send is tried again with backoff, and a refusal only at the next interval.
        self._followed = None
        reply = self._first_permitted(plan.namespaces, replies)
        self._followed, self._due = plan, self._clock.now() + interval
        if reply and reply[1].code == 403:
            if self._listed and not plan.is_urgent:  # A fault that was seen stays, and no success.
                self._sink.replace([self._as_object(*reply)])
            raise reply[1].as_error()
        self._listed = True
        self._streak.clear()
        self._clear_fault()
        self._sink.replace([self._as_object(*reply)] if reply else [])

    def _first_permitted(
        self, namespaces: tuple[str, ...], replies: dict[str, Status]
    ) -> tuple[str, Status] | None:
        """Or else the first refusal."""
        for namespace in namespaces:
            replies[namespace] = replies.get(namespace) or self._send(namespace)
            if replies[namespace].code != 403:
                return namespace, replies[namespace]
        return (namespaces[0], replies[namespaces[0]]) if namespaces else None

    def _send(self, namespace: str) -> Status:
        endpoint = self._endpoint
        metadata = {"name": endpoint.name}
        body = {"apiVersion": endpoint.api_version, "kind": endpoint.kind, "metadata": metadata}
        path = f"{self._aim.path_in(namespace)}/{endpoint.name}"
        return self._connection.apply_dry_run(path, body, _TIMEOUT_SECONDS)

    def _as_object(self, namespace: str, status: Status) -> msgspec.Raw:
        metadata = {"namespace": namespace, "name": self._endpoint.name}
        reply = {"metadata": metadata, "code": status.code, "message": status.message}
        return msgspec.Raw(msgspec.json.encode(reply))

    def _explain(self, error: ClusterError) -> str:
        if error.cause is Cause.FORBIDDEN:
            return f"it needs permission to create and patch that one name; {error}"
        return str(error)

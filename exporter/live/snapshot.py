"""Lists everything that the systems read, once and whole, for `dump`."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.clock import Clock
from exporter.cluster.connection import Connection
from exporter.cluster.discovery import Discovery
from exporter.cluster.endpoint import Endpoint, Listing
from exporter.cluster.errors import ClusterError
from exporter.cluster.watcher import Watcher, list_all
from exporter.dumps import index
from exporter.dumps.index import DumpIndex, Failed, Listed
from exporter.dumps.writing import dump_text, encode, redact
from exporter.live.plan import adopt_kinds, discovery_fault, plan_for, wanted_groups, watch_health
from exporter.model import Settings, System
from exporter.model.decoding import decode_plain
from exporter.model.health import Health
from exporter.store import Stream

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Snapshot:
    text: Iterator[bytes]
    health: Health


class _Collector:
    """A watcher's sink that keeps whole objects, as the text to write."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._type = {"apiVersion": endpoint.api_version, "kind": endpoint.kind}
        self.items: list[bytes] = []

    def relist(self, items: Iterable[msgspec.Raw]) -> None:
        self.items = [self._text(item) for item in items]

    def apply(self, item: msgspec.Raw, *, deleted: bool) -> None:
        raise AssertionError("a snapshot opens no watch")

    def fail(self, *, relisting: bool = False) -> None:
        """The watcher's own `fault` tells of it."""

    def _text(self, item: msgspec.Raw) -> bytes:
        # An item of a list may have no kind, or the kind PartialObjectMetadata.
        plain = self._type | decode_plain(item) | self._type
        redact(plain)
        return encode(plain)


def take_snapshot(
    credentials: Credentials, systems: Sequence[System], settings: Settings
) -> Snapshot:
    """Raises ClusterError if the cluster cannot be asked."""
    began = datetime.now(UTC).replace(microsecond=0)
    with contextlib.closing(Connection(credentials, retry_throttled=True)) as connection:
        discovered = Discovery(
            connection, wanted_groups(systems, settings), _TIMEOUT_SECONDS
        ).read()
        cluster_uid = _cluster_uid(connection)
    warnings = adopt_kinds(systems, discovered, lambda _: True)
    plans = {system: plan_for(system, settings, discovered) for system in systems}
    reads = [(s, *each) for s, plan in plans.items() for each in plan.endpoints.items()]
    collectors = [_Collector(endpoint) for _, _, endpoint in reads]
    watchers = [
        Watcher(
            stream.description,
            endpoint,
            Connection(credentials, retry_throttled=True),
            collector,
            _TIMEOUT_SECONDS,
            rediscover=lambda: None,
            triggers_discovery=False,
            clock=Clock(),
            optional=stream.resource.optional,
        )
        for (_, stream, endpoint), collector in zip(reads, collectors, strict=True)
    ]
    list_all(watchers)

    listed, failed = [], []
    watches = [watch for plan in plans.values() for watch in plan.undiscovered]
    for (system, stream, endpoint), watcher in zip(reads, watchers, strict=True):
        watches.append(watch_health(system, stream, watcher))
        if watcher.up:
            listed.append(Listed(*_request(stream, endpoint)))
        else:
            failed.append(Failed(*_request(stream, endpoint), error=str(watcher.fault)))
    health = Health(
        discovery_fault=discovery_fault(systems, settings, discovered),
        installed={s.name: p.installed for s, p in plans.items() if p.installed is not None},
        watches=watches,
        warnings=warnings,
    )
    heading = DumpIndex(
        index.API_VERSION,
        index.KIND,
        began,
        tuple(listed),
        tuple(failed),
        discovery=True,
        failed_groups=tuple(sorted(discovered.served.failed_groups)),
        discovery_error=health.discovery_fault,
        cluster_uid=cluster_uid,
        server=credentials.current()[0].address,
    )
    items = (item for collector in collectors for item in collector.items)
    return Snapshot(dump_text(heading, discovered.served, items), health)


def _request(stream: Stream, endpoint: Endpoint) -> tuple[str, str, str, str, str]:
    return stream.resource.group, stream.kind, stream.namespace, endpoint.selector, endpoint.name


def _cluster_uid(connection: Connection) -> str:
    """A cluster has no identity of its own, but this namespace cannot be deleted."""
    endpoint = Endpoint("/api/v1/namespaces", name="kube-system", metadata_only=True)
    with contextlib.suppress(ClusterError):  # It needs a permission that is optional.
        for item in Listing(connection, endpoint, _TIMEOUT_SECONDS):
            return str(decode_plain(item)["metadata"]["uid"])
    return ""

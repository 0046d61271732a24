"""Lists a cluster once, and gives the text of its dump: a `v1` List with one item on each line."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from exporter.cluster.connection import Connection
from exporter.cluster.endpoint import Endpoint, Listing
from exporter.cluster.errors import ClusterError
from exporter.dumps import index
from exporter.dumps.index import DumpIndex, Failed, Listed
from exporter.live import Config, Monitor
from exporter.live.monitor import LIST_ONCE, connect
from exporter.live.plan import Read
from exporter.model import DryRun, Object, Settings
from exporter.model.decoding import decode_object, decode_whole, encode_object, without_secrets
from exporter.model.discovery import ServedResources, as_documents
from exporter.model.health import Health
from exporter.model.resources import Stream, Unread
from exporter.model.system import kind_selectors
from exporter.store import Store
from exporter.store.trimming import Trimmer
from exporter.systems import options
from exporter.util.text import json_safe


@dataclass(frozen=True)
class Snapshot:
    text: Iterator[bytes]
    health: Health
    store: Store


class _Version(msgspec.Struct, rename="camel"):
    resource_version: str = ""


class _Versioned(msgspec.Struct):
    metadata: _Version


class _Item(NamedTuple):
    namespace: str
    name: str
    line: bytes


class _Collector:
    """Keeps what the store does of each object, and all its labels for `check -l`."""

    def __init__(self, read: Read) -> None:
        self.read = read
        self.items: list[_Item] = []
        self._trimmer = Trimmer(read.stream, labels=True)

    def decode(self, item: msgspec.Raw) -> _Item:
        resource, kind = self.read.stream.resource, self.read.kind
        kept = self._trimmer.trim(
            decode_object(item, Object if resource.reducer else resource.shape)
        )
        plain = msgspec.json.decode(encode_object(kept))
        if resource.reducer:
            fields = without_secrets(resource.reducer.project(decode_whole(item)))
            plain = (
                fields | plain | {"metadata": _joined(plain["metadata"], fields.get("metadata"))}
            )
        with contextlib.suppress(ValueError, RecursionError):
            if version := msgspec.json.decode(item, type=_Versioned).metadata.resource_version:
                plain["metadata"]["resourceVersion"] = version
        heading = {"apiVersion": kind.api_version, "kind": kind.kind}
        if isinstance(resource, DryRun):
            heading = {"apiVersion": index.API_VERSION, "kind": index.REPLY_KIND}
        line = _encode(heading | plain | heading | {index.SYSTEM_FIELD: self.read.system.name})
        return _Item(kept.metadata.namespace, kept.metadata.name, line)

    def replace(self, objects: Iterable[_Item]) -> None:
        self.items = list(objects)

    def apply(self, decoded: object, *, deleted: bool) -> None:
        raise AssertionError("a snapshot opens no watch")

    def fail(self, why: Unread = Unread.NEVER_LISTED) -> None:
        """The monitor's health tells of it."""

    def own_items(self, store: Store) -> Iterator[_Item]:
        """Less those that only carry the operator's labels."""
        own = store.summary(self.read.system).own_namespaces.get(self.read.stream.resource)
        return (each for each in self.items if own is None or each.namespace in own)


def take_snapshot(config: Config) -> Snapshot:
    """Raises ClusterError if the cluster cannot be asked."""
    began = datetime.now(UTC).replace(microsecond=0)
    store, credentials = config.make_store(), config.make_credentials()
    timing = replace(LIST_ONCE, request_timeout=config.request_timeout)
    collectors: dict[tuple[str, Stream], _Collector] = {}

    def collect(read: Read) -> _Collector:
        return collectors.setdefault((read.system.name, read.stream), _Collector(read))

    monitor = Monitor(credentials, store, timing, listener=collect)
    monitor.list_once()
    health, served = monitor.health(), store.discovery or ServedResources(())
    listed, failed = _requests(health, store.settings)
    heading = DumpIndex(
        index.API_VERSION,
        index.KIND,
        began,
        listed,
        failed,
        discovery=True,
        failed_groups=tuple(sorted(served.failed_groups)),
        discovery_error=health.discovery_fault,
        cluster_uid=_cluster_uid(connect(credentials, timing)),
        server=credentials.current()[0].address,
        flags={
            option.flag: store.settings[option]
            for option in options()
            if option.from_dump != "never" and not store.settings.is_default(option)
        },
        rules=tuple(rule for each in kind_selectors(store.systems) for rule in each.rules),
    )
    used = (collectors.get((watch.system, watch.stream)) for watch in health.watches)
    return Snapshot(_text(heading, served, _lines(filter(None, used), store)), health, store)


def _lines(collectors: Iterable[_Collector], store: Store) -> Iterable[bytes]:
    """An object that a system read twice, for different fields, is saved once with them all."""
    lines: dict[tuple[object, ...], bytes] = {}
    for collector in collectors:
        read = collector.read
        kind = index.saved_kind(read.stream.resource, read.kind.kind)
        for namespace, name, line in collector.own_items(store):
            key = (read.system.name, kind, namespace, name)
            if (other := lines.setdefault(key, line)) != line:
                lines[key] = _encode(_joined(*map(msgspec.json.decode, (other, line))))
    return lines.values()


def _joined(one: Any, other: Any) -> Any:
    if isinstance(one, dict) and isinstance(other, dict):
        return one | {key: _joined(one.get(key), each) for key, each in other.items()}
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return list(map(_joined, one, other))
    return one if other is None else other


def _requests(health: Health, settings: Settings) -> tuple[tuple[Listed, ...], tuple[Failed, ...]]:
    listed, failed = [], []
    for watch in health.watches:
        stream, resource = watch.stream, watch.stream.resource
        group, kind = index.saved_kind(resource, stream.kind)
        selector = resource.scope.label_selector(settings)
        request = (group, kind, stream.namespace, selector, stream.name, watch.system)
        if watch.up:
            fields = tuple(sorted(resource.reducer.fields)) if resource.reducer else ()
            listed.append(Listed(*request, fields))
        elif watch.unread is not Unread.WAIVED:
            failed.append(Failed(*request, error=watch.fault))
    return tuple(listed), tuple(failed)


def _cluster_uid(connection: Connection) -> str:
    """A cluster has no identity of its own, but this namespace cannot be deleted."""
    endpoint = Endpoint("/api/v1/namespaces", name="kube-system", metadata_only=True)
    with (
        contextlib.closing(connection),
        contextlib.suppress(ClusterError),  # Nothing else may need this permission.
    ):
        for item in Listing(connection, endpoint, LIST_ONCE.watch_timeout):
            return decode_object(item, Object).metadata.uid
    return ""


def _text(heading: DumpIndex, served: ServedResources, items: Iterable[bytes]) -> Iterator[bytes]:
    yield b'{"apiVersion":"v1","kind":"List","items":[\n' + _encode(heading)
    for item in (*map(_encode, as_documents(served)), *items):
        yield b",\n" + item
    yield b"\n]}\n"


def _encode(item: object) -> bytes:
    return json_safe(msgspec.json.encode(item).decode()).encode()

"""Puts objects straight into etcd, many times faster than the API server takes them."""

import base64
import itertools
import json
from collections.abc import Iterable, Sequence

from exporter.demo.objects import Json
from tools.rig.cluster import Cluster
from tools.rig.process import direct_session, eventually

_TRANSACTION_SIZE = 100
_OWN_GROUPS = ("", "apps", "admissionregistration.k8s.io", "discovery.k8s.io")
_STORED_AS = {"services": "services/specs", "nodes": "minions"}


def write_to_etcd(cluster: Cluster, items: Iterable[Json]) -> None:
    pending = iter(items)
    last: dict[str, Json] = {}
    while batch := list(itertools.islice(pending, _TRANSACTION_SIZE)):
        last |= {item["kind"]: item for item in batch}
        _call(
            cluster, "txn", {"success": [{"requestPut": _entry(cluster, each)} for each in batch]}
        )
    # A read at version 0 comes from the server's cache, so this waits for that to catch up.
    paths = [f"{cluster.path(item)}?resourceVersion=0" for item in last.values()]
    eventually(lambda: all(cluster.request("GET", path) for path in paths), seconds=600)


def delete_from_etcd(cluster: Cluster, items: Sequence[Json]) -> None:
    for item in items:
        _call(cluster, "deleterange", {"key": _key(cluster, item)})


def _entry(cluster: Cluster, item: Json) -> Json:
    return {"key": _key(cluster, item), "value": _encoded(json.dumps(item))}


def _key(cluster: Cluster, item: Json) -> str:
    """Kubernetes' own kinds are stored without their group."""
    group, metadata = item["apiVersion"].rpartition("/")[0], item["metadata"]
    plural = cluster.path(item).split("/")[-2]
    prefix = "" if group in _OWN_GROUPS else group
    parts = (
        prefix,
        _STORED_AS.get(plural, plural) if not prefix else plural,
        metadata.get("namespace"),
        metadata["name"],
    )
    return _encoded("/".join(["/registry", *filter(None, parts)]))


def _call(cluster: Cluster, method: str, body: Json) -> None:
    with direct_session() as session:
        url = f"{cluster.server.etcd_url}/v3/kv/{method}"
        session.post(url, json=body, timeout=120).raise_for_status()


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()

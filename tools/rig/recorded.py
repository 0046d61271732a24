"""Serves a recorded cluster with its own UIDs, generations and times, which no request can set."""

import contextlib
import json
import re
import time
from collections.abc import Iterator, Sequence

from exporter.demo.objects import NEVER_CALLED, Json
from exporter.model.shapes import parse_time, rfc3339
from tools.rig.cluster import Cluster
from tools.rig.etcd import delete_from_etcd, write_to_etcd

_TIME = re.compile(r'(?<=")\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ(?=")')
_NOT_STORED = ("DumpIndex", "APIResourceList")


@contextlib.contextmanager
def write_recorded(cluster: Cluster, recorded: Sequence[Json]) -> Iterator[None]:
    """Every time is moved by as much as the recording is old, so its ages are as they were."""
    made = [parse_time(each["time"]) for each in recorded if each["kind"] == "DumpIndex"]
    age = int(time.time()) - made[0] if made and made[0] else 0
    text = json.dumps([each for each in recorded if each["kind"] not in _NOT_STORED])
    items = json.loads(_TIME.sub(lambda found: rfc3339((parse_time(found[0]) or 0) + age), text))
    for item in items:
        item["metadata"].pop("resourceVersion", None)
        for entry in item["metadata"].get("managedFields", ()):
            entry.setdefault("manager", "recorded")
        for hook in item.get("webhooks", ()):
            hook.setdefault("matchConditions", [NEVER_CALLED])
    write_to_etcd(cluster, items)
    try:
        yield
    finally:
        delete_from_etcd(cluster, items)

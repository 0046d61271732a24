import json

import msgspec

from exporter.store import Stream
from tests.support import new_store


def raw(item):
    return msgspec.Raw(json.dumps(item).encode())


def key_of(item):
    group, metadata = item["apiVersion"].rpartition("/")[0], item["metadata"]
    return group, item["kind"], metadata.get("namespace"), metadata["name"]


class Fed:
    """A store with a feed for each of these objects' kinds, fed as a watch feeds it."""

    def __init__(self, items, store=None, listed=True):
        self.store, self.feeds = store or new_store(), {}
        kinds = {key_of(item)[:2] for item in items}
        for system in self.store.systems:
            resources = [r for r in system.resources(self.store.settings) if not r.dry_run]
            streams = [Stream(r, k, k) for r in resources for g, k in kinds if r.covers(g, k)]
            for stream, feed in self.store.set_streams(system, streams).items():
                self.feeds[stream.resource.group, stream.kind] = feed
        if listed:
            self.relist([])

    def relist(self, items, kinds=None):
        for kind in kinds or self.feeds:
            self.feeds[kind].relist([raw(item) for item in items if key_of(item)[:2] == kind])

    def apply(self, item, deleted=False):
        self.feeds[key_of(item)[:2]].apply(raw(item), deleted=deleted)

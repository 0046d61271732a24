import json

import msgspec

from exporter.model import DryRun
from exporter.model.resources import Stream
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
        self.store.mark_saved(is_dated=True)  # No planner follows what its verdicts refer to.
        kinds = {key_of(item)[:2] for item in items}
        for system in self.store.systems:
            resources = [
                r for r in system.reads.needed(self.store.settings) if not isinstance(r, DryRun)
            ]
            streams = [Stream(r, k, k) for r in resources for g, k in kinds if r.covers(g, k)]
            for stream, feed in self.store.set_streams(system, streams).items():
                self.feeds.setdefault((stream.resource.group, stream.kind), []).append(feed)
        if listed:
            self.relist([])

    def relist(self, items, kinds=None):
        for kind in kinds or self.feeds:
            for feed in self.feeds[kind]:
                feed.replace(self._decoded(feed, [i for i in items if key_of(i)[:2] == kind]))

    def apply(self, item, deleted=False, kind=None):
        for feed in self.feeds[kind or key_of(item)[:2]]:
            feed.apply(feed.decode(raw(item)), deleted=deleted)

    @staticmethod
    def _decoded(feed, items):
        return [feed.decode(raw(item)) for item in items]

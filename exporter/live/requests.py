"""Which reads share a request."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from exporter.cluster.discovery import collection_path
from exporter.cluster.endpoint import Endpoint
from exporter.live.plan import Read
from exporter.model import DryRun
from exporter.model.discovery import ApiResource


class SharedRequest(NamedTuple):
    # What is asked of the API server. It takes in every one of the reads.
    asked: Read
    reads: list[Read]

    @property
    def endpoint(self) -> Endpoint:
        _, stream, kind, selector = self.asked
        return Endpoint(
            collection_path(kind, stream.namespace),
            selector,
            stream.name,
            all(read.stream.resource.shape.keep.metadata_only for read in self.reads),
            kind.api_version,
            kind.kind,
        )


def share_requests(
    reads: Sequence[Read], may_read_everywhere: Callable[[ApiResource], bool]
) -> list[SharedRequest]:
    """Reads in several namespaces become one for the cluster, where that is allowed."""
    alike: dict[object, list[Read]] = {}
    whole = {_collection(read) for read in reads if _is_whole(read)}
    # What is referred to needs no request of its own where its whole kind is read anyway.
    riders = [r for r in reads if r.stream.resource.by_reference and not _is_whole(r)]
    riders = [each for each in riders if _collection(each) in whole]
    for read in (each for each in reads if not (riders and each in riders)):
        alike.setdefault((_collection(read), read.selector, read.stream.name), []).append(read)
    places: dict[object, list[SharedRequest]] = {}
    for same in alike.values():
        by_namespace: dict[str, list[Read]] = {}
        for read in same:
            by_namespace.setdefault(read.stream.namespace, []).append(read)
        if len(by_namespace) > 1 and may_read_everywhere(same[0].kind):
            by_namespace = {"": same}
        for namespace, served in by_namespace.items():
            asked = served[0]._replace(stream=served[0].stream._replace(namespace=namespace))
            here = places.setdefault((_collection(asked), namespace), [])
            here.append(SharedRequest(asked, served))
    for rider in riders:
        here = places[_collection(rider), ""]
        next(each for each in here if _is_whole(each.asked)).reads.append(rider)
    return [request for here in places.values() for request in _joined(here)]


def _is_whole(read: Read) -> bool:
    return not (read.stream.namespace or read.stream.name or read.selector)


def _collection(read: Read) -> object:
    return read.kind.api_version, read.kind.kind, isinstance(read.stream.resource, DryRun)


def _joined(requests: list[SharedRequest]) -> list[SharedRequest]:
    """Kubernetes cannot join selectors with "or", so only a request with none can serve others."""
    for each in requests:
        endpoint = each.endpoint
        if not (endpoint.selector or endpoint.name or endpoint.metadata_only):
            return [SharedRequest(each.asked, [read for r in requests for read in r.reads])]
    return requests

"""The two requests made of a collection: a paged list, and one watch."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from exporter.cluster.connection import Connection, Reply, Status, decode
from exporter.cluster.errors import Cause, ClusterError
from exporter.model import limits

# Half of what kubectl asks for: all first lists run at once, and their pages set peak memory.
_PAGE_OBJECTS = 250
_FEWEST_PAGE_OBJECTS = 5
# The server ends a watch on time, so this much later the link is dead. Silence alone says
# nothing: a quiet resource gets no bookmarks.
TIMEOUT_MARGIN_SECONDS = 3
_TRIAL_SECONDS = 10


class _Position(msgspec.Struct, rename="camel"):
    resource_version: str
    name: str = ""
    next_page: str = msgspec.field(default="", name="continue")


class _Page(msgspec.Struct):
    metadata: _Position
    items: list[msgspec.Raw] | None


class _Versioned(msgspec.Struct):
    metadata: _Position


class Event(msgspec.Struct):
    type: str
    object: msgspec.Raw


@dataclass(frozen=True)
class Endpoint:
    path: str
    selector: str = ""
    # The one object to read, or "" for all.
    name: str = ""
    metadata_only: bool = False
    api_version: str = ""
    kind: str = ""

    def query(self, **parameters: str) -> dict[str, str]:
        by_name = self.name and "metadata.name=" + re.sub(r"[\\,=]", r"\\\g<0>", self.name)
        query = {"labelSelector": self.selector, "fieldSelector": by_name, **parameters}
        return {key: value for key, value in query.items() if value}

    def headers(self, *, watch: bool) -> dict[str, str]:
        """Asked for in the list's form, a watch would end at once and empty."""
        form = "PartialObjectMetadata" if watch else "PartialObjectMetadataList"
        accept = f"application/json;as={form};g=meta.k8s.io;v=v1"
        return {"Accept": accept} if self.metadata_only else {}


class Listing:
    """Iterates over a consistent list. `version` is then where a watch should start."""

    def __init__(self, connection: Connection, endpoint: Endpoint, timeout: float) -> None:
        self.version = ""
        self._connection = connection
        self._endpoint = endpoint
        self._timeout = timeout + TIMEOUT_MARGIN_SECONDS
        self._limit = _PAGE_OBJECTS

    def __iter__(self) -> Iterator[msgspec.Raw]:
        token = ""
        while True:
            page = self._page(token)
            self.version = page.metadata.resource_version
            if not self.version or token == page.metadata.next_page != "":
                raise ClusterError(Cause.PROTOCOL, "the list had no version, or did not advance")
            yield from page.items or ()
            token = page.metadata.next_page
            del page  # its items keep the whole body alive
            if not token:
                return

    def _page(self, token: str) -> _Page:
        path, headers = self._endpoint.path, self._endpoint.headers(watch=False)
        while True:
            query = self._endpoint.query(limit=str(self._limit), **{"continue": token})
            is_smallest = self._limit == _FEWEST_PAGE_OBJECTS
            try:
                with self._connection.get(path, self._timeout, query, headers) as reply:
                    body = reply.read(limits.PAGE_BYTES if is_smallest else limits.USUAL_PAGE_BYTES)
            except ClusterError as error:
                if error.cause is not Cause.TOO_LARGE or is_smallest:
                    raise
                self._limit = max(self._limit // 8, _FEWEST_PAGE_OBJECTS)
                continue
            if len(body) < limits.USUAL_PAGE_BYTES // 4:  # The large objects were only a few.
                self._limit = min(self._limit * 2, _PAGE_OBJECTS)
            return decode(body, _Page)


def open_watch(
    connection: Connection, endpoint: Endpoint, version: str, seconds: int
) -> contextlib.AbstractContextManager[Reply]:
    query = endpoint.query(
        watch="true",
        allowWatchBookmarks="true",
        resourceVersion=version,
        timeoutSeconds=str(seconds),
    )
    timeout = seconds + TIMEOUT_MARGIN_SECONDS
    return connection.get(endpoint.path, timeout, query, endpoint.headers(watch=True))


def is_permitted(connection: Connection, endpoint: Endpoint, *, watch: bool) -> bool:
    """Tries the requests themselves, at their smallest. Any failure counts as a refusal."""
    query, headers = endpoint.query(limit="1"), endpoint.headers(watch=False)
    try:
        with connection.get(endpoint.path, _TRIAL_SECONDS, query, headers) as reply:
            version = reply.decode(_Page).metadata.resource_version
        with open_watch(connection, endpoint, version, 1) if watch else contextlib.nullcontext():
            return True
    except ClusterError:
        return False


def read_events(reply: Reply) -> Iterator[tuple[Event, str]]:
    """Each event with the version to resume from. An ERROR event is raised."""
    for line in reply.lines():
        event = decode(line, Event)
        if event.type == "ERROR":
            raise decode(bytes(event.object), Status).as_error()
        position = decode(bytes(event.object), _Versioned).metadata
        is_change = event.type in ("ADDED", "MODIFIED", "DELETED") and position.name
        if not position.resource_version or not (is_change or event.type == "BOOKMARK"):
            raise ClusterError(Cause.PROTOCOL, "an event had no type, name or version")
        yield event, position.resource_version

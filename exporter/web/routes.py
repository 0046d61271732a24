"""What each path answers."""

import threading
from collections.abc import Callable, Sequence
from http import HTTPStatus
from importlib.resources import files
from typing import NamedTuple

from prometheus_client import generate_latest

from exporter.exposition.blocks import Block, compress
from exporter.model.health import Health
from exporter.store import Answer, Store
from exporter.web.own_metrics import own_registry
from exporter.web.page import render_page

PROBES = ("/healthz", "/readyz")
_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_ASSETS = {"/page.css": "text/css", "/page.js": "text/javascript", "/icon.svg": "image/svg+xml"}


class Response(NamedTuple):
    status: HTTPStatus
    content_type: str
    body: Sequence[Block]


def plain(status: HTTPStatus, text: str) -> Response:
    return Response(status, "text/plain; charset=utf-8", [compress(f"{text}\n".encode())])


def _ok(content_type: str, body: bytes) -> Response:
    return Response(HTTPStatus.OK, f"{content_type}; charset=utf-8", [compress(body)])


class Routes:
    """Health is always read before the store, so "up" is never said of older objects."""

    def __init__(self, store: Store, health: Callable[[], Health], *, demo: bool = False) -> None:
        self._store = store
        self._health = health
        self._demo = demo
        self._registry = own_registry(health)
        # Pages are made one at a time, so that many readers cost no more memory than one.
        self._rendering = threading.Lock()
        self._last_json: tuple[object, Response] | None = None

    def answer(self, path: str, query: str) -> Response:
        if path == "/metrics":
            own = compress(generate_latest(self._registry))
            return Response(HTTPStatus.OK, _METRICS_TYPE, [*self._store.scrape(), own])
        if path == "/healthz":
            return plain(HTTPStatus.OK, "ok")
        if path == "/readyz":
            # It needs no password, so it does not say what is being waited for.
            ready = self._health().ready
            status = HTTPStatus.OK if ready else HTTPStatus.SERVICE_UNAVAILABLE
            return plain(status, "ok" if ready else "waiting for discovery and the first lists")
        if path == "/":
            return self._page(query)
        if path == "/api/v1/objects":
            return self._objects()
        if path in _ASSETS:
            return _ok(_ASSETS[path], (files(__package__) / f"assets{path}").read_bytes())
        return plain(HTTPStatus.NOT_FOUND, "not found: try / or /metrics")

    def _page(self, query: str) -> Response:
        with self._rendering:
            health = self._health()
            page = render_page(self._store.systems, health, self._store.answer(), query, self._demo)
            return _ok("text/html", page.encode(errors="replace"))

    def _objects(self) -> Response:
        with self._rendering:
            health, answer = self._health(), self._store.answer()
            warnings = health.problems + answer.warnings + health.skipped
            state = (answer, warnings)  # Tuples compare by identity first, so this is cheap.
            if not self._last_json or self._last_json[0] != state:
                body = Answer(answer.rows, warnings, answer.problems).as_json()
                self._last_json = (state, _ok("application/json", body))
            return self._last_json[1]

"""What each path answers."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from http import HTTPStatus
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import unquote

from prometheus_client import generate_latest

from exporter.exposition.blocks import Block, compress
from exporter.model import limits
from exporter.model.health import Health
from exporter.store import Store
from exporter.util.text import printable
from exporter.web.filters import Filter, FilterError
from exporter.web.object_page import object_page
from exporter.web.own_metrics import own_registry
from exporter.web.page import status_page
from exporter.web.rendering import render
from exporter.web.request_queue import BusyError, RequestQueue

PROBES = ("/healthz", "/readyz")
# Every other route is for this machine, or for those who have said who they are.
OPEN_TO_ALL = ("/metrics", *PROBES)
_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_OBJECT_PATH = re.compile("/objects(/[^/]+){3}")
_ASSETS = {"/page.css": "text/css", "/page.js": "text/javascript", "/icon.svg": "image/svg+xml"}


class Response(NamedTuple):
    status: HTTPStatus
    content_type: str
    body: Sequence[Block]


def plain(status: HTTPStatus, text: str) -> Response:
    return Response(status, "text/plain; charset=utf-8", [compress(f"{text}\n".encode())])


def _ok(content_type: str, body: bytes) -> Response:
    return Response(HTTPStatus.OK, f"{content_type}; charset=utf-8", [compress(body)])


def _root_from(path: str) -> str:
    """Links are relative, so that the pages work under any prefix of a proxy."""
    return "../" * (path.count("/") - 1) or "./"


def _error(status: HTTPStatus, text: str, path: str) -> Response:
    """It needs no template, since it must not wait for its turn."""
    if path.startswith("/api/"):
        return plain(status, text)
    root = _root_from(path)
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{status.phrase}</title><link rel="stylesheet" href="{root}page.css">'
        f'<main><h1>{status.phrase}</h1><p id="error">{html.escape(text)}</p>'
        f'<p><a href="{root}">Go to the status page</a></p></main></html>'
    )
    return _ok("text/html", page.encode(errors="replace"))._replace(status=status)


class Routes:
    """Health is always read before the store, so "up" is never said of older objects."""

    def __init__(
        self,
        store: Store,
        health: Callable[[], Health],
        *,
        demo: bool = False,
        dropped_log_lines: Callable[[], int] = lambda: 0,
    ) -> None:
        self._store = store
        self._health = health
        self._demo = demo
        self._registry = own_registry(health, dropped_log_lines)
        # Pages are made one at a time, so that many readers cost no more memory than one.
        self._rendering = RequestQueue()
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
        if path in _ASSETS:
            return _ok(_ASSETS[path], (files(__package__) / f"assets{path}").read_bytes())
        if not (path in ("/", "/api/v1/objects", "/runbooks") or _OBJECT_PATH.fullmatch(path)):
            hint = "/objects/SYSTEM/KIND/NAME" if path.startswith("/objects") else "/metrics"
            return _error(HTTPStatus.NOT_FOUND, f"not found: try / or {hint}", path)
        if len(unquote(query)) > limits.QUERY_CHARACTERS:
            why = f"the query is longer than the limit of {limits.QUERY_CHARACTERS:,} characters"
            return _error(HTTPStatus.REQUEST_URI_TOO_LONG, why, path)
        try:
            with self._rendering.take():
                return self._render(path, query)
        except BusyError as error:
            return _error(HTTPStatus.SERVICE_UNAVAILABLE, str(error), path)
        except FilterError as error:
            return _error(HTTPStatus.BAD_REQUEST, printable(str(error)), path)

    def _render(self, path: str, query: str) -> Response:
        health = self._health()
        if path == "/runbooks":
            return self._html("runbooks.html", path, health, {})
        if _OBJECT_PATH.fullmatch(path):
            status, given = object_page(self._store, health, path, query)
            return self._html("object.html", path, health, given)._replace(status=status)
        chosen = Filter.parse(query, self._store.systems)
        if path == "/":
            return self._html("page.html", path, health, status_page(self._store, chosen))
        return self._objects(health, chosen)

    def _html(self, template: str, path: str, health: Health, given: dict[str, Any]) -> Response:
        store = self._store
        shared = {"root": _root_from(path), "health": health, "demo": self._demo, "now": store.now}
        shared |= {"runbook_of": store.runbook, "command_of": store.command, "locate": store.locate}
        return _ok("text/html", render(template, **shared, **given))

    def _objects(self, health: Health, chosen: Filter) -> Response:
        answer = self._store.answer().given(health)
        state = (answer, chosen)  # Its rows compare by identity first, so this is cheap.
        if not self._last_json or self._last_json[0] != state:
            rows = list(filter(chosen.has_state, chosen.search(answer.rows, self._store)))
            body = replace(answer, rows=rows).as_json()
            self._last_json = (state, _ok("application/json", body))
        return self._last_json[1]

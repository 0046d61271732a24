"""An HTTP server on which no client can hold up another, or hold anything for long."""

import contextlib
import io
import logging
import math
import socket
import socketserver
import ssl
import threading
import time
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import urlsplit

from exporter.exposition.blocks import as_gzip, as_text
from exporter.model import limits
from exporter.util.threads import start_daemon
from exporter.web.access import Access, WebConfig, is_local
from exporter.web.request_queue import BusyError
from exporter.web.routes import OPEN_TO_ALL, PROBES, Response, Routes, plain

log = logging.getLogger(__name__)

# How long a new connection waits for a place, and how long a client may pause and keep its own.
_ROOM_SECONDS = 2
_PAUSE_SECONDS = 0.25
_HOW_TO_OPEN = (
    "This page tells which policies do not work, so it is served only to this machine, at "
    "localhost or 127.0.0.1, as through kubectl port-forward. To open it to others, set a password "
    "or client certificates with --web.config.file, or give --web.public-page (in the chart, set "
    "externalUrl)."
)
_COMMON_HEADERS = {
    "Cache-Control": "no-store",
    # A second guard beside escaping, should cluster text ever become markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept-Encoding",
    # Idle connections would count against the limit, and outlive a changed certificate.
    "Connection": "close",
}


@dataclass(eq=False)
class _Client:
    # A second handle on the connection, which stays good once TLS has wrapped the first.
    handle: socket.socket
    deadline: float
    # Since when it has owed us its request, or has read nothing. Infinite while we do the work.
    awaited_since: float

    def disconnect(self) -> None:
        with contextlib.suppress(OSError):
            self.handle.shutdown(socket.SHUT_RDWR)


class Server(socketserver.TCPServer):
    """A thread for each connection.

    At the limit, it closes the connection of the client that it has waited for the longest.
    """

    allow_reuse_address = True
    request_queue_size = 2 * limits.CONNECTIONS

    def __init__(self, host: str, port: int, routes: Routes, access: Access) -> None:
        """Raises OSError if it cannot listen. No host means every address, of both families."""
        self.routes = routes
        self.access = access
        self._clients: set[_Client] = set()
        self._changed = threading.Condition()
        host = host or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), socketserver.BaseRequestHandler)  # `_serve` makes ours

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        scheme = "https" if self.access.policy().tls else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/"

    def server_bind(self) -> None:
        if self.address_family == socket.AF_INET6:
            self.socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        super().server_bind()

    def process_request(self, request: Any, client_address: Any) -> None:
        with self._changed:
            if not self._make_room():
                self._reject(request)
                return
            now = time.monotonic()
            client = _Client(request.dup(), now + limits.REQUEST_SECONDS, awaited_since=now)
            self._clients.add(client)
        serve = partial(self._serve, request, client_address, client, self.access.policy())
        try:
            start_daemon("http", serve)
        except RuntimeError:
            self._release(client)
            raise

    def get_request(self) -> tuple[socket.socket, Any]:
        try:
            return self.socket.accept()
        except OSError as error:
            # With no file descriptor left the connection stays queued, and this loop would spin.
            log.warning("cannot accept a connection: %s", error.strerror)
            time.sleep(0.5)
            raise

    def handle_error(self, request: Any, client_address: Any) -> None:
        """The default prints to standard error, which may block."""
        log.exception("failed to take a connection")

    def service_actions(self) -> None:
        """Deadlines cover a whole request, since a timeout per read allows a byte at a time."""
        with self._changed:
            for client in self._clients:
                if client.deadline < time.monotonic():
                    client.disconnect()

    def _make_room(self) -> bool:
        give_up_at = time.monotonic() + _ROOM_SECONDS
        while len(self._clients) >= limits.CONNECTIONS:
            now = time.monotonic()
            if now > give_up_at:
                return False
            slowest = min(self._clients, key=lambda client: client.awaited_since)
            if now - slowest.awaited_since > _PAUSE_SECONDS:
                log.debug("at the limit of %d connections", limits.CONNECTIONS)
                slowest.disconnect()
            self._changed.wait(_PAUSE_SECONDS)
        return True

    def _reject(self, request: socket.socket) -> None:
        why = f"past the limit of {limits.CONNECTIONS} connections\n"
        with request, contextlib.suppress(OSError):
            request.send(f"HTTP/1.0 503 Service Unavailable\r\n\r\n{why}".encode())

    def _serve(
        self, link: socket.socket, address: Any, client: _Client, web_config: WebConfig
    ) -> None:
        try:
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if web_config.tls:
                link = web_config.tls.wrap_socket(link, server_side=True)
                web_config.check_client(link)
            _Handler(link, address, self, client, web_config)
        except OSError as error:
            log.debug("lost %s: %s", address[0], error)
        finally:
            link.close()
            self._release(client)

    def _release(self, client: _Client) -> None:
        with self._changed:
            self._clients.remove(client)
            client.handle.close()
            self._changed.notify()


class _BoundedReader(io.BufferedReader):
    """The standard library alone would take 100 header lines of 64 KiB from every client."""

    allowance = limits.REQUEST_BYTES

    def readline(self, size: int | None = -1, /) -> bytes:
        line = super().readline(self.allowance + 1)
        self.allowance -= len(line)
        if self.allowance < 0:
            raise OverflowError
        return line


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = 1 << 16
    server: Server

    def __init__(
        self,
        link: socket.socket,
        address: Any,
        server: Server,
        client: _Client,
        web_config: WebConfig,
    ) -> None:
        self._client = client
        self._web_config = web_config
        super().__init__(link, address, server)

    def handle(self) -> None:
        self.rfile.close()
        self.rfile = _BoundedReader(self.connection.makefile("rb", buffering=0))
        self.request_version, self.requestline, self.command = self.protocol_version, "", ""
        try:
            self.handle_one_request()
        except OverflowError:
            why = f"the request is larger than the limit of {limits.REQUEST_BYTES} bytes"
            self._send(plain(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, why), gzip=False)

    def do_GET(self) -> None:
        self._client.awaited_since = math.inf
        self._send(self._answer(), gzip=_accepts_gzip(self.headers.get("Accept-Encoding", "")))

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *arguments: Any) -> None:
        log.debug(format, *arguments)

    def version_string(self) -> str:
        return "convergence-exporter"

    def _answer(self) -> Response:
        try:
            url = urlsplit(self.path)
        except ValueError:
            return plain(HTTPStatus.BAD_REQUEST, "that is not a URL")
        authorization = self.headers.get("Authorization", "")
        try:
            if url.path not in PROBES and not self._web_config.admits(authorization):
                return plain(HTTPStatus.UNAUTHORIZED, "a name and password are needed")
        except BusyError as error:
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        if url.path not in OPEN_TO_ALL and not self._may_see_pages():
            return plain(HTTPStatus.FORBIDDEN, _HOW_TO_OPEN)
        self._client.deadline = time.monotonic() + limits.RESPONSE_SECONDS
        try:
            return self.server.routes.answer(url.path, url.query)
        except Exception:
            log.exception("failed to answer %s", url.path)
            return plain(HTTPStatus.INTERNAL_SERVER_ERROR, "the exporter failed: see its log")

    def _may_see_pages(self) -> bool:
        """Any password was checked before this."""
        link = self.connection
        has_certificate = isinstance(link, ssl.SSLSocket) and link.getpeercert()
        is_known = self._web_config.users or has_certificate
        return (
            bool(is_known)
            or self.server.access.is_public
            or is_local(link, self.headers.get("Host", ""))
        )

    def _send(self, response: Response, *, gzip: bool) -> None:
        headers = {**_COMMON_HEADERS, "Content-Type": response.content_type}
        if gzip:
            compressed = as_gzip(response.body)
            headers["Content-Encoding"] = "gzip"
        size = sum(map(len, compressed)) if gzip else sum(block.size for block in response.body)
        headers["Content-Length"] = str(size)
        if response.status is HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = 'Basic realm="convergence-exporter"'
        self.send_response(response.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            for piece in compressed if gzip else as_text(response.body):
                self._client.awaited_since = time.monotonic()
                self.wfile.write(piece)


def _accepts_gzip(header: str) -> bool:
    for choice in header.lower().replace(" ", "").split(","):
        coding, _, weight = choice.partition(";q=")
        if coding == "gzip":
            return not weight or bool(weight.strip("0."))
    return False

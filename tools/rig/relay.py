"""A loopback relay in front of the API server, which can cut, freeze or answer in its place."""

import contextlib
import http.client
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from tools.rig.apiserver import ApiServer


@dataclass
class Request:
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    time: float = field(default_factory=time.monotonic)

    @property
    def is_watch(self) -> bool:
        return "watch" in self.query


@dataclass
class Forged:
    status: int = 200
    chunks: Iterable[bytes] = ()
    headers: dict[str, str] = field(default_factory=dict)
    # Whether the connection drops where the reply should have ended.
    cut: bool = False


class Relay(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, upstream: ApiServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.upstream = upstream
        self.tls = ssl.create_default_context(cafile=upstream.ca_file)
        self.requests: list[Request] = []
        # Sees each request first, and may change its headers or answer it.
        self.intercept: Callable[[Request], Forged | None] = lambda _: None
        self.flowing = threading.Event()
        self.flowing.set()
        self.links: set[socket.socket] = set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def cut(self) -> None:
        for link in list(self.links):
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)

    def mend(self) -> None:
        self.intercept = lambda _: None
        self.flowing.set()

    def handle_error(self, *_: Any) -> None:
        """Broken connections are the point."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.cut()
        self.flowing.set()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Relay

    def handle(self) -> None:
        self.server.links.add(self.connection)
        try:
            super().handle()
        finally:
            self.server.links.discard(self.connection)

    def do_PATCH(self) -> None:
        self.do_GET()

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        request = Request(url.path, dict(parse_qsl(url.query)), dict(self.headers))
        self.server.requests.append(request)
        self.server.flowing.wait()
        if forged := self.server.intercept(request):
            self._send(forged)
            return
        port = self.server.upstream.port
        link = http.client.HTTPSConnection("127.0.0.1", port, context=self.server.tls)
        with contextlib.closing(link):
            link.request(self.command, self.path, body or None, request.headers)
            reply = link.getresponse()
            framing = ("transfer-encoding", "content-length", "connection")
            headers = {k: v for k, v in reply.getheaders() if k.lower() not in framing}
            self._send(Forged(reply.status, _stream(reply), headers))

    def _send(self, reply: Forged) -> None:
        self.send_response_only(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        if reply.status == 304:
            self.end_headers()
            return
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in reply.chunks:
            self.server.flowing.wait()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.server.flowing.wait()
        self.close_connection = reply.cut
        self.wfile.write(b"" if reply.cut else b"0\r\n\r\n")


def _stream(reply: http.client.HTTPResponse) -> Iterator[bytes]:
    while chunk := reply.read1(1 << 16):
        yield chunk

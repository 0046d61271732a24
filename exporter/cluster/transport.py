"""Makes requests use our TLS context, and gives each of its replies a deadline."""

import http.client
import io
import socket
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from requests.adapters import HTTPAdapter

from exporter.cluster.auth.credentials import ConnectionSettings

# What has already arrived is read even past the deadline, since then we were the slow side.
_LAST_LOOK_SECONDS = 0.001
# Each of hundreds of watches holds one. A body that is larger is read past it.
_BUFFER_BYTES = 2048


class _TimedReader(io.RawIOBase):
    """A socket's timeout starts again with each byte, so alone it lets a reply trickle for ever."""

    def __init__(self, raw: Any, link: socket.socket, deadline: Callable[[], float]) -> None:
        self._raw = raw
        self._link = link
        self._deadline = deadline

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._link.settimeout(max(self._deadline() - time.monotonic(), _LAST_LOOK_SECONDS))
        count: int | None = self._raw.readinto(buffer)
        return count

    def close(self) -> None:
        self._raw.close()
        super().close()


def _timed_response(
    deadline: Callable[[], float], link: socket.socket, *arguments: Any, **named: Any
) -> http.client.HTTPResponse:
    response = http.client.HTTPResponse(link, *arguments, **named)
    reader = _TimedReader(response.fp.detach(), link, deadline)
    response.fp = io.BufferedReader(reader, _BUFFER_BYTES)
    return response


class Adapter(HTTPAdapter):
    """Uses our TLS context as it is. Left alone, requests would add public authorities."""

    def __init__(self, settings: ConnectionSettings, deadline: Callable[[], float]) -> None:
        self._settings = settings
        self._response_class = staticmethod(partial(_timed_response, deadline))
        super().__init__(pool_connections=1, pool_maxsize=1)

    def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
        host, _ = super().build_connection_pool_key_attributes(*arguments, **named)
        tls = self._settings.tls
        pool = {
            "ssl_context": tls,
            "cert_reqs": tls.verify_mode.name,
            "server_hostname": self._settings.server_name,
        }
        return host, pool if host["scheme"] == "https" else {}

    def get_connection_with_tls_context(self, *arguments: Any, **named: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **named)
        if "ConnectionCls" not in vars(pool):
            members = {"response_class": self._response_class}
            pool.ConnectionCls = type("TimedConnection", (pool.ConnectionCls,), members)
        return pool

    def proxy_manager_for(self, proxy: str, **named: Any) -> Any:
        if proxy.startswith("https:"):  # kubectl trusts the cluster's authority for it too.
            named["proxy_ssl_context"] = self._settings.tls
        return super().proxy_manager_for(proxy, **named)

    def cert_verify(self, *arguments: Any, **named: Any) -> None:
        """The context has already decided."""

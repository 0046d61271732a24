"""One thread's connection to the API server. Every failure leaves as a ClusterError."""

import contextlib
import math
import ssl
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import msgspec
import requests
import urllib3

from exporter.cluster.auth.credentials import ConnectionSettings, Credentials
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.transport import Adapter
from exporter.model import limits
from exporter.model.decoding import decode_envelope
from exporter.model.version import __version__
from exporter.util.errors import root_cause
from exporter.util.secrecy import without_url_secrets
from exporter.util.text import clipped

T = TypeVar("T")

_CONNECT_SECONDS = 5
# Longer than this, and an operator would rather see us try.
_LONGEST_RETRY_AFTER = 120
# As many as kubectl makes.
_THROTTLED_TRIES = 11
_READ_BYTES = 1 << 16
_BATCH_SECONDS = 0.25


class Status(msgspec.Struct):
    code: int
    message: str = ""

    def as_error(self, retry_after: float = 0) -> ClusterError:
        said = f": {clipped(without_url_secrets(self.message), 500)}" if self.message else ""
        message = f"the API server answered {self.code}{said}"
        return ClusterError(Cause.of_status(self.code), message, retry_after)


@dataclass
class _Deadline:
    """Times on the monotonic clock."""

    request: float = math.inf
    # Set while a part of an event has arrived.
    event: float = math.inf

    def __call__(self) -> float:
        return min(self.request, self.event)


class Reply:
    def __init__(self, response: requests.Response, deadline: _Deadline) -> None:
        self._deadline = deadline
        self.status = response.status_code
        self.headers = response.headers
        self._raw = response.raw

    def decode(self, shape: type[T]) -> T:
        return decode(self.read(limits.PAGE_BYTES), shape)

    def read(self, limit: int) -> bytearray:
        body = bytearray()
        for chunk in self._chunks():
            body += chunk
            _check_size(len(body), limit, "a reply")
        return body

    def lines(self) -> Iterator[bytes]:
        pending = bytearray()
        for chunk in self._in_batches(self._chunks()):
            *ended, rest = chunk.split(b"\n")
            for end in ended:
                line = bytes(pending) + end
                pending.clear()
                _check_size(len(line), limits.EVENT_BYTES, "an event")
                if line.strip():
                    yield line
            if ended or not pending:
                self._deadline.event = time.monotonic() + limits.EVENT_SECONDS if rest else math.inf
            pending += rest
            _check_size(len(pending), limits.EVENT_BYTES, "an event")
        if pending.strip():
            yield bytes(pending)

    def interrupt(self) -> None:
        """Free a reader in another thread. Closing would wait for the server instead."""
        with contextlib.suppress(ValueError, RuntimeError, OSError):
            self._raw.shutdown()

    def _in_batches(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Waking up costs more than an event does, so a busy stream is left to gather a few.

        A lone event is never delayed, and there is no pause while data is waiting.
        """
        previous = paused = 0.0
        for chunk in chunks:
            yield chunk
            now = time.monotonic()
            # Time since the last pause lets the libraries' own buffers drain first.
            busy = now - previous < _BATCH_SECONDS and now - paused > _BATCH_SECONDS / 10
            link = getattr(self._raw.connection, "sock", None)
            if busy and link and not urllib3.util.wait_for_read(link, timeout=0):
                time.sleep(_BATCH_SECONDS)
                now = paused = time.monotonic()
            previous = now

    def _chunks(self) -> Iterator[bytes]:
        try:
            while chunk := self._raw.read1(_READ_BYTES, decode_content=True):
                yield chunk
        except urllib3.exceptions.TimeoutError:
            raise ClusterError(
                Cause.TIMEOUT, "the API server went silent, or its reply came too slowly"
            ) from None
        except (urllib3.exceptions.HTTPError, OSError):
            raise ClusterError(Cause.CUT, "the connection was cut") from None


class Connection:
    """Not pooled with others: after a frozen link, a pool would hand out dead connections."""

    def __init__(
        self,
        credentials: Credentials,
        *,
        retry_throttled: bool = False,
        timeout: float | None = None,
    ) -> None:
        """`retry_throttled` waits out a 429, for a caller with no loop of its own.

        `timeout` takes the place of that of every request but a watch.
        """
        self._timeout = timeout
        self._credentials = credentials
        self._tries = _THROTTLED_TRIES if retry_throttled else 1
        self._deadline = _Deadline()
        self._settings: ConnectionSettings | None = None
        self._session = requests.Session()
        self._session.trust_env = False  # or REQUESTS_CA_BUNDLE and .netrc would apply
        self._session.headers.update(
            {
                "Accept": "application/json",
                "Accept-Encoding": "gzip",
                "User-Agent": f"convergence-exporter/{__version__}",
            }
        )

    def get(
        self,
        path: str,
        timeout: float,
        query: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> contextlib.AbstractContextManager[Reply]:
        return self._request("GET", path, timeout, query, headers, accepted=(200, 304))

    def apply_dry_run(self, path: str, body: object, timeout: float) -> Status:
        """The only write. An answer that admission may have given is a result, not an error."""
        with self._request(
            "PATCH",
            path,
            timeout,
            {"dryRun": "All", "fieldManager": "convergence-exporter"},
            {"Content-Type": "application/apply-patch+yaml"},
            accepted=(200, 201, 400, 403, 404, 422, 500),
            body=msgspec.json.encode(body),
        ) as reply:
            text = reply.read(limits.MIB)
            return Status(reply.status) if reply.status < 300 else decode(text, Status)

    @contextlib.contextmanager
    def _request(
        self,
        method: str,
        path: str,
        timeout: float,
        query: Mapping[str, str] | None,
        headers: Mapping[str, str] | None,
        accepted: tuple[int, ...],
        body: bytes | None = None,
    ) -> Iterator[Reply]:
        if self._timeout and "watch" not in (query or ()):
            timeout = self._timeout
        for tries_left in reversed(range(self._tries)):
            try:
                settings, authorization = self._credentials.current()
            except CredentialsError as error:
                raise ClusterError(Cause.CREDENTIALS, str(error)) from None
            if settings is not self._settings:
                self._use(settings)
            self._deadline.request, self._deadline.event = time.monotonic() + timeout, math.inf
            try:
                response = self._session.request(
                    method,
                    settings.server + path,
                    params=query,
                    data=body,
                    headers={**(headers or {}), "Authorization": authorization or None},
                    timeout=(min(_CONNECT_SECONDS, timeout), timeout),
                    stream=True,
                    allow_redirects=False,
                )
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                raise _connection_error(error, settings) from None
            with response:
                self._credentials.note_answer(unauthorized=response.status_code == 401)
                reply = Reply(response, self._deadline)
                if reply.status in accepted:
                    yield reply
                    return
                secret = authorization.partition(" ")[2]
                # The error gets no name here, as that cycle would keep the connection open.
                if not (tries_left and reply.status == 429 and "Retry-After" in reply.headers):
                    raise _status_error(reply, secret)
                pause = _status_error(reply, secret).retry_after
            time.sleep(pause)

    def close(self) -> None:
        self._session.close()

    def _use(self, settings: ConnectionSettings) -> None:
        self.close()
        self._settings = settings
        for scheme in ("http", "https"):
            self._session.mount(f"{scheme}://", Adapter(settings, self._deadline))
        self._session.proxies = {"all": settings.proxy} if settings.proxy else {}


def decode(data: bytes | bytearray, shape: type[T]) -> T:
    try:
        return decode_envelope(data, shape)
    except ValueError:
        what = "HTML, perhaps from a proxy" if data.lstrip()[:1] == b"<" else "garbled"
        raise ClusterError(Cause.PROTOCOL, f"the answer was {what}") from None


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        message = f"{what} is larger than the limit of {limit // limits.MIB} MiB"
        raise ClusterError(Cause.TOO_LARGE, message)


def _status_error(reply: Reply, secret: str) -> ClusterError:
    message = ""
    with contextlib.suppress(ClusterError):  # a 404's body is plain text, and a proxy's is HTML
        message = decode(reply.read(limits.MIB), Status).message
    asked = reply.headers.get("Retry-After", "")
    wait = min(float(asked), _LONGEST_RETRY_AFTER) if asked.isdecimal() else 0
    return Status(reply.status, message.replace(secret, "...") if secret else message).as_error(
        wait
    )


def _connection_error(error: BaseException, settings: ConnectionSettings) -> ClusterError:
    """Named by its root cause alone, since the wrappers quote URLs, which may hold passwords."""
    timed_out = isinstance(error, requests.Timeout)
    error = root_cause(error)
    cause = Cause.TLS if isinstance(error, ssl.SSLError) else Cause.CONNECTION
    why = getattr(error, "strerror", None) or type(error).__name__
    if timed_out:
        cause, why = Cause.TIMEOUT, "it did not answer in time"
    return ClusterError(cause, f"cannot reach the API server at {settings.address}: {why}")

"""Keeps credentials current: reloaded when a file changes, a token expires or a 401 comes."""

import ssl
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.kubeconfig import Profile
from exporter.cluster.plugin import Issued
from exporter.files import stamps
from exporter.model import seconds

# Hundreds of watches meet the same 401 together, and one reload answers them all.
_RELOAD_GAP_SECONDS = 1
_RENEW_EARLY_SECONDS = 10


@dataclass(frozen=True)
class Route:
    """All that a connection depends on. A new one is made when this changes."""

    server: str
    tls: ssl.SSLContext
    server_name: str | None
    proxy: str | None = field(repr=False)

    @property
    def address(self) -> str:
        """The server as it may be shown: without any user and password."""
        return urlsplit(self.server).netloc.rpartition("@")[2]


class Credentials:
    def __init__(
        self, load: Callable[[], Profile], clock: Callable[[], float] = time.monotonic
    ) -> None:
        """Raises ClusterError for a bad kubeconfig. No plugin runs before the first request."""
        self._load = load
        self._clock = clock
        self._lock = threading.Lock()
        self._profile = load()
        self._stamps = stamps(self._profile.files)
        self._issued: Issued | None = None
        self._route = _route(self._profile, None)
        self._had_identity = _has_identity(self._profile)
        self._refused = False
        self._failure: ClusterError | None = None
        self._tried_at = -float("inf")

    def current(self) -> tuple[Route, str]:
        """The route and the Authorization header. Raises rather than go on anonymously."""
        with self._lock:
            if self._is_due() and self._clock() - self._tried_at >= _RELOAD_GAP_SECONDS:
                try:
                    self._reload()
                    self._failure = None
                except ClusterError as error:
                    self._failure = error
                self._tried_at = self._clock()
            if self._failure:
                raise ClusterError(Cause.CREDENTIALS, str(self._failure))
            return self._route, self._header()

    def refused(self) -> None:
        self._refused = True

    def _is_due(self) -> bool:
        if self._refused or self._failure or stamps(self._profile.files) != self._stamps:
            return True
        if self._issued is None:
            return self._profile.plugin is not None
        expiry = self._issued.expiration_timestamp
        return expiry is not None and seconds(expiry) - _RENEW_EARLY_SECONDS <= time.time()

    def _reload(self) -> None:
        profile = self._load()
        if profile.server != self._profile.server:
            # Someone ran `kubectl config use-context`. Mixing two clusters would be wrong.
            message = "the kubeconfig now names another server; pin one with --context"
            raise ClusterError(Cause.CREDENTIALS, message)
        if self._had_identity and not _has_identity(profile):
            raise ClusterError(Cause.CREDENTIALS, "the kubeconfig no longer holds a credential")
        loaded = stamps(profile.files)
        issued = profile.plugin.run() if profile.plugin else None
        self._route = _route(profile, issued)
        self._profile, self._stamps, self._issued, self._refused = profile, loaded, issued, False

    def _header(self) -> str:
        try:
            token = self._issued.token.strip() if self._issued else ""
            header = f"Bearer {token}" if token else self._profile.authorization()
        except Exception as error:  # the client's refresh hook reads files and calls providers
            self._refused = True
            message = f"the token could not be refreshed ({type(error).__name__})"
            raise ClusterError(Cause.CREDENTIALS, message) from None
        if not (header.isascii() and header.isprintable()):
            raise ClusterError(Cause.CREDENTIALS, "the token has characters that HTTP cannot carry")
        return header


def _has_identity(profile: Profile) -> bool:
    return bool(profile.plugin or profile.cert_file or profile.authorization())


def _route(profile: Profile, issued: Issued | None) -> Route:
    try:
        tls = ssl.create_default_context(cafile=profile.ca_file)
        # Python 3.13 turns this on, and it rejects the authorities of older managed clusters.
        tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if not profile.verify:
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        if issued and issued.client_certificate_data:
            with tempfile.TemporaryDirectory() as folder:
                chain = Path(folder, "client.pem")
                chain.write_text(f"{issued.client_certificate_data}\n{issued.client_key_data}")
                tls.load_cert_chain(chain, password="")
        elif profile.cert_file:
            tls.load_cert_chain(profile.cert_file, profile.key_file, password="")
    except OSError as error:
        message = f"the cluster's or the user's certificate cannot be used: {error.strerror}"
        raise ClusterError(Cause.CREDENTIALS, message) from None
    return Route(profile.server, tls, profile.server_name, profile.proxy)

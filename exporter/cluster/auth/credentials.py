"""Keeps credentials current: reloaded when a file changes, a token expires or a 401 comes."""

import ssl
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from exporter.cluster.auth.authorities import trusting
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.auth.kubeconfig import KubeconfigContext
from exporter.cluster.auth.plugin import RENEW_EARLY_SECONDS, ExecCredentialStatus
from exporter.model import seconds
from exporter.util.files import file_versions

# Hundreds of watches meet the same 401 together, and one reload answers them all.
_RELOAD_GAP_SECONDS = 1
# A plugin may call a cloud or prompt a person, so while its answers do not work, the gap doubles.
_LONGEST_RELOAD_GAP_SECONDS = 30


@dataclass(frozen=True)
class ConnectionSettings:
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
        self, load: Callable[[], KubeconfigContext], clock: Callable[[], float] = time.monotonic
    ) -> None:
        """Raises CredentialsError for a bad kubeconfig. No plugin runs before the first request."""
        self._load = load
        self._clock = clock
        self._lock = threading.Lock()
        self._context = load()
        self._file_versions = file_versions(self._context.files)
        self._credential: ExecCredentialStatus | None = None
        self._settings = _connection_settings(self._context, None)
        self._had_identity = _has_identity(self._context)
        self._unauthorized = False
        self._failure: CredentialsError | None = None
        self._tried_at = -float("inf")
        self._tried_versions = self._file_versions
        self._fruitless_reloads = 0

    def current(self) -> tuple[ConnectionSettings, str]:
        """The settings and the Authorization header. Raises rather than go on anonymously."""
        with self._lock:
            if self._is_due() and self._clock() - self._tried_at >= self._gap():
                self._fruitless_reloads += 1
                self._tried_versions = file_versions(self._context.files)
                try:
                    self._reload()
                    self._failure = None
                except CredentialsError as error:
                    self._failure = error
                self._tried_at = self._clock()
            if self._failure:
                raise CredentialsError(str(self._failure))
            return self._settings, self._header()

    @property
    def namespace(self) -> str:
        return self._context.namespace

    def note_answer(self, *, unauthorized: bool) -> None:
        if unauthorized:
            self._unauthorized = True
        else:
            self._fruitless_reloads = 0

    def _gap(self) -> float:
        if not self._context.issuer or file_versions(self._context.files) != self._tried_versions:
            return _RELOAD_GAP_SECONDS
        doublings = min(max(self._fruitless_reloads - 1, 0), 8)
        return float(min(_RELOAD_GAP_SECONDS * 2**doublings, _LONGEST_RELOAD_GAP_SECONDS))

    def _is_due(self) -> bool:
        if (
            self._unauthorized
            or self._failure
            or file_versions(self._context.files) != self._file_versions
        ):
            return True
        if self._credential is None:
            return self._context.issuer is not None
        expiry = self._credential.expiration_timestamp
        return expiry is not None and seconds(expiry) - RENEW_EARLY_SECONDS <= time.time()

    def _reload(self) -> None:
        context = self._load()
        if context.server != self._context.server:
            # Someone ran `kubectl config use-context`. Mixing two clusters would be wrong.
            message = "the kubeconfig now names another server; pin one with --context"
            raise CredentialsError(message)
        if self._had_identity and not _has_identity(context):
            raise CredentialsError("the kubeconfig no longer holds a credential")
        loaded = file_versions(context.files)
        credential = context.issuer.run() if context.issuer else None
        self._settings = _connection_settings(context, credential)
        self._context, self._file_versions = context, loaded
        self._credential, self._unauthorized = credential, False

    def _header(self) -> str:
        try:
            token = self._credential.token.strip() if self._credential else ""
            header = f"Bearer {token}" if token else self._context.authorization()
        except Exception as error:  # the client's refresh hook reads files and calls providers
            self._unauthorized = True
            message = f"the token could not be refreshed ({type(error).__name__})"
            raise CredentialsError(message) from None
        if not (header.isascii() and header.isprintable()):
            raise CredentialsError("the token has characters that HTTP cannot carry")
        return header


def _has_identity(context: KubeconfigContext) -> bool:
    return bool(context.issuer or context.cert_file or context.authorization())


def _connection_settings(
    context: KubeconfigContext, credential: ExecCredentialStatus | None
) -> ConnectionSettings:
    try:
        tls = trusting(context.ca_file)
        if not context.verify:
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        if credential and credential.client_certificate_data:
            with tempfile.TemporaryDirectory() as folder:
                chain = Path(folder, "client.pem")
                chain.write_text(
                    f"{credential.client_certificate_data}\n{credential.client_key_data}"
                )
                tls.load_cert_chain(chain, password="")
        elif context.cert_file:
            tls.load_cert_chain(context.cert_file, context.key_file, password="")
    except OSError as error:
        message = f"the cluster's or the user's certificate cannot be used: {error.strerror}"
        raise CredentialsError(message) from None
    return ConnectionSettings(context.server, tls, context.server_name, context.proxy)

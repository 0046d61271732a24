"""TLS and passwords, from a file in the format of Prometheus's exporter-toolkit."""

import base64
import hashlib
import ipaddress
import logging
import re
import secrets
import socket
import ssl
from collections import deque
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import bcrypt
import msgspec
import yaml

from exporter.util.files import FileVersions, file_versions
from exporter.web.request_queue import RequestQueue

log = logging.getLogger(__name__)

_BCRYPT_HASH = re.compile(r"\$2[aby]\$(0[4-9]|[12][0-9]|3[01])\$[./A-Za-z0-9]{53}")
_BCRYPT_BYTES = 72  # it never reads more, and its library now refuses more
_REMEMBERED_REFUSALS = 1_000
_TLS_VERSIONS = {"TLS12": ssl.TLSVersion.TLSv1_2, "TLS13": ssl.TLSVersion.TLSv1_3}
_CLIENT_AUTH = {
    "NoClientCert": ssl.CERT_NONE,
    "VerifyClientCertIfGiven": ssl.CERT_OPTIONAL,
    "RequireAndVerifyClientCert": ssl.CERT_REQUIRED,
}


class WebConfigError(Exception):
    pass


class _Tls(msgspec.Struct, forbid_unknown_fields=True):
    cert_file: str
    key_file: str
    client_auth_type: Literal[
        "NoClientCert", "VerifyClientCertIfGiven", "RequireAndVerifyClientCert"
    ] = "NoClientCert"
    client_ca_file: str = ""
    client_allowed_sans: tuple[str, ...] = ()
    min_version: Literal["TLS12", "TLS13"] = "TLS12"
    max_version: Literal["TLS12", "TLS13"] = "TLS13"


class _Http(msgspec.Struct, forbid_unknown_fields=True):
    http2: bool = False


class _File(msgspec.Struct, forbid_unknown_fields=True):
    tls_server_config: _Tls | None = None
    http_server_config: _Http | None = None
    basic_auth_users: dict[str, str] | None = None


class WebConfig:
    """The settings that the file held when it was last read."""

    def __init__(
        self, tls: ssl.SSLContext | None, users: dict[str, str], allowed_sans: tuple[str, ...] = ()
    ) -> None:
        self.tls = tls
        self.allowed_sans = frozenset(map(_canonical, allowed_sans))
        self.users = users
        self._admitted: set[bytes] = set()
        self._salt = secrets.token_bytes(16)
        self._hashing = RequestQueue()
        self._refused: deque[bytes] = deque(maxlen=_REMEMBERED_REFUSALS)

    def inherit_logins(self, old: "WebConfig") -> None:
        """A renewed certificate must not send Prometheus back to wait for bcrypt."""
        if old.users == self.users:
            self._salt, self._admitted = old._salt, old._admitted

    def check_client(self, link: ssl.SSLSocket) -> None:
        """Raises OSError unless its certificate has one of the allowed names, if any are set."""
        certificate: Any = link.getpeercert() or {}
        names = {_canonical(name) for _, name in certificate.get("subjectAltName", ())}
        if self.allowed_sans and not names & self.allowed_sans:
            raise PermissionError("its certificate has none of client_allowed_sans")

    def admits(self, authorization: str) -> bool:
        """bcrypt is slow on purpose: it runs one at a time, and once for each password.

        Raises BusyError.
        """
        if not self.users:
            return True
        scheme, _, encoded = authorization.partition(" ")
        try:
            name, _, password = base64.b64decode(encoded.strip(), validate=True).partition(b":")
        except ValueError:
            return False
        password = password[:_BCRYPT_BYTES]
        fingerprint = hashlib.blake2b(name + b":" + password, key=self._salt).digest()
        if scheme.lower() != "basic":
            return False
        if fingerprint in self._admitted:
            return True
        if fingerprint in self._refused.copy():
            return False
        hashed = self.users.get(name.decode(errors="replace"))
        with self._hashing.take():
            # An unknown name takes as long as a known one, so that timing shows no names.
            matches = bcrypt.checkpw(password, (hashed or min(self.users.values())).encode())
        (self._admitted.add if matches and hashed else self._refused.append)(fingerprint)
        return matches and hashed is not None


class Access:
    def __init__(self, path: Path | None, *, is_public: bool = False) -> None:
        """`is_public` opens the pages to clients that have not said who they are.

        Raises WebConfigError.
        """
        self.is_public = is_public
        self._path = path
        self._files: list[Path] = []
        self._file_versions: FileVersions = []
        self._web_config = self._read(path) if path else WebConfig(None, {})

    def policy(self) -> WebConfig:
        """Read again whenever the file or a certificate has changed. Called from one thread."""
        if self._path and file_versions(self._files) != self._file_versions:
            try:
                new = self._reject_downgrade(self._read(self._path))
                new.inherit_logins(self._web_config)
                self._web_config = new
                log.info("reloaded %s", self._path)
            except WebConfigError as error:
                log.error("%s; keeping the earlier settings", error)
        return self._web_config

    def _reject_downgrade(self, new: WebConfig) -> WebConfig:
        """A half-written file must not turn TLS or authentication off."""
        old = self._web_config
        lost_tls = old.tls and (not new.tls or new.tls.verify_mode < old.tls.verify_mode)
        if lost_tls or (old.users and not new.users) or (old.allowed_sans and not new.allowed_sans):
            what = "TLS, client certificates, their names or passwords"
            raise WebConfigError(f"{self._path}: turning off {what} needs a restart")
        return new

    def _read(self, path: Path) -> WebConfig:
        self._files = self._files or [path]
        self._file_versions = file_versions(self._files)
        try:
            config = msgspec.convert(yaml.safe_load(path.read_bytes()) or {}, _File)
            users, tls = config.basic_auth_users or {}, config.tls_server_config
            if config.http_server_config and config.http_server_config.http2:
                raise ValueError("http2 is not supported")
            for name, hashed in users.items():
                if not _BCRYPT_HASH.fullmatch(hashed):
                    raise ValueError(f"the password of {name!r} is not a bcrypt hash")
                bcrypt.checkpw(b"", f"$2b$04${hashed[7:]}".encode())  # raises on a bad salt
            named = (tls.cert_file, tls.key_file, tls.client_ca_file) if tls else ()
            self._files = [path, *(path.parent / name for name in named if name)]
            self._file_versions[1:] = file_versions(self._files[1:])
            return WebConfig(
                _context(tls, path.parent) if tls else None,
                users,
                tls.client_allowed_sans if tls else (),
            )
        except (ValueError, OSError, RecursionError, yaml.YAMLError) as error:
            raise WebConfigError(f"cannot use web config {path}: {_explain(error)}") from None


def is_local(link: socket.socket, host: str) -> bool:
    """Whether a request comes from this machine, and was addressed to it by a loopback name.

    Any web page can point a name of its own at 127.0.0.1. And a service mesh's sidecar passes on
    other pods' requests from a loopback address, but to the pod's own.
    """
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    ends = (link.getpeername()[0], link.getsockname()[0])
    return all(map(_is_loopback, ends)) and (name.rstrip(".") == "localhost" or _is_loopback(name))


def _is_loopback(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _canonical(name: str) -> str:
    """An IPv6 address has many spellings."""
    try:
        return str(ipaddress.ip_address(name))
    except ValueError:
        return name


def _context(tls: _Tls, folder: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if tls.min_version > tls.max_version:
        raise ValueError("min_version is above max_version")
    context.minimum_version = _TLS_VERSIONS[tls.min_version]
    context.maximum_version = _TLS_VERSIONS[tls.max_version]
    for name in filter(None, (tls.cert_file, tls.key_file, tls.client_ca_file)):
        (folder / name).open().close()  # the ssl module would not say which file
    context.load_cert_chain(folder / tls.cert_file, folder / tls.key_file, password="")
    context.verify_mode = _CLIENT_AUTH[tls.client_auth_type]
    if bool(tls.client_ca_file) != (context.verify_mode != ssl.CERT_NONE):
        raise ValueError("client_ca_file and a client_auth_type that verifies need each other")
    if tls.client_allowed_sans and not tls.client_ca_file:
        raise ValueError("client_allowed_sans needs client_ca_file")
    if tls.client_ca_file:
        context.load_verify_locations(folder / tls.client_ca_file)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # Go trusts an intermediate CA too.
    return context


def _explain(error: Exception) -> str:
    if isinstance(error, ssl.SSLError):
        return f"its certificate or key is not usable ({error.reason or 'not PEM'})"
    if isinstance(error, OSError):
        return f"{error.strerror}: {error.filename}"
    if isinstance(error, yaml.YAMLError):  # its own message would quote the hashes
        mark = getattr(error, "problem_mark", None)
        return "it is not valid YAML" + (f" at line {mark.line + 1}" if mark else "")
    unsupported = {
        "Object contains unknown field": "unsupported key",
        "Invalid enum": "unsupported",
    }
    return re.sub("|".join(unsupported), lambda found: unsupported[found[0]], str(error))

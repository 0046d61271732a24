"""`auth-provider: oidc`. A refresh token works once, so its successor is saved for kubectl.

The official client cannot do this for us: it needs an id-token and a client-secret to be there
already, and it waits for the provider with no time limit.
"""

import atexit
import base64
import contextlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote_plus

import urllib3
import yaml

from exporter.cluster.auth.authorities import trusting
from exporter.cluster.auth.entries import Entry, read_kubeconfig
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.auth.plugin import RENEW_EARLY_SECONDS, ExecCredentialStatus
from exporter.cluster.auth.proxies import proxy_for

_TIMEOUT_SECONDS = 10


class OidcProvider:
    def __init__(self, user: Entry) -> None:
        self._user = user.name
        self._path = user.source.resolve()

    def run(self) -> ExecCredentialStatus:
        """Raises CredentialsError, whose message holds no token."""
        try:
            token = self._settings(read_kubeconfig(self._path)).get("id-token") or ""
            if _expiry(token) - RENEW_EARLY_SECONDS <= time.time():
                token = self._refresh()
            return ExecCredentialStatus(
                token, expiration_timestamp=datetime.fromtimestamp(_expiry(token), UTC)
            )
        except OSError as error:
            why = f"{error.strerror}: {error.filename}" if error.filename else type(error).__name__
        except _RefusedError as error:
            why = str(error)
        except (
            urllib3.exceptions.HTTPError,
            ValueError,
            LookupError,
            TypeError,
            yaml.YAMLError,
        ) as error:
            why = f"its provider or its settings failed ({type(error).__name__})"
        raise CredentialsError(f"the OIDC token cannot be refreshed: {why}")

    def _settings(self, config: dict[str, Any]) -> dict[str, Any]:
        users = [each["user"] for each in config["users"] if each.get("name") == self._user]
        settings: dict[str, Any] = users[0]["auth-provider"]["config"]
        return settings

    def _refresh(self) -> str:
        # The new file is opened first, so that no token is spent whose successor cannot be saved.
        with _locked(self._path), _replacement(self._path) as file:
            config = read_kubeconfig(self._path)
            settings = self._settings(config)
            if _expiry(settings.get("id-token") or "") - RENEW_EARLY_SECONDS <= time.time():
                issued = _exchange(settings)
                settings["refresh-token"] = issued.get("refresh_token") or settings["refresh-token"]
                settings["id-token"] = issued.get("id_token") or ""
            yaml.safe_dump(config, file, sort_keys=False)
        if not settings["id-token"]:
            raise _RefusedError("the provider gave no id_token")
        return str(settings["id-token"])


class _RefusedError(Exception):
    pass


def _expiry(token: str) -> float:
    """0 for what is no JWT. The API server checks the signature."""
    try:
        return float(json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["exp"])
    except (ValueError, LookupError, TypeError):
        return 0


def _exchange(settings: dict[str, Any]) -> dict[str, Any]:
    for key in ("idp-issuer-url", "client-id", "refresh-token"):
        if not settings.get(key):
            raise _RefusedError(f"its config has no {key}")
    issuer = settings["idp-issuer-url"].rstrip("/")
    authority = base64.b64decode(settings.get("idp-certificate-authority-data") or "").decode()
    tls = (
        trusting(None, authority)
        if authority
        else trusting(settings.get("idp-certificate-authority"))
    )
    options: dict[str, Any] = {"ssl_context": tls, "timeout": _TIMEOUT_SECONDS, "retries": False}
    proxy = proxy_for(issuer, None)
    with (
        urllib3.ProxyManager(proxy, **options) if proxy else urllib3.PoolManager(**options) as http
    ):
        endpoint = http.request("GET", f"{issuer}/.well-known/openid-configuration").json()[
            "token_endpoint"
        ]
        form = {"grant_type": "refresh_token", "refresh_token": settings["refresh-token"]}
        client, secret = settings["client-id"], settings.get("client-secret") or ""
        login = urllib3.make_headers(basic_auth=f"{quote_plus(client)}:{quote_plus(secret)}")
        in_form = {"client_id": client} | ({"client_secret": secret} if secret else {})
        # Providers differ in where they want the client's name, so kubectl tries both too.
        for headers, fields in ((login, form), ({}, form | in_form)):
            reply = http.request(
                "POST", endpoint, fields=fields, headers=headers, encode_multipart=False
            )
            if reply.status == 200:
                return dict(reply.json())
    raise _RefusedError(f"the provider answered {reply.status}; log in again")


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """kubectl takes the same lock."""
    lock = path.with_name(f"{path.name}.lock")
    lock.touch(exist_ok=False)
    with _removed(lock):
        yield


@contextlib.contextmanager
def _replacement(path: Path) -> Iterator[IO[str]]:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    with _removed(Path(name)):
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            yield file
        shutil.copymode(path, name)
        Path(name).replace(path)


@contextlib.contextmanager
def _removed(path: Path) -> Iterator[None]:
    """The process may end while this runs in another thread."""
    remove = partial(path.unlink, missing_ok=True)
    atexit.register(remove)
    try:
        yield
    finally:
        atexit.unregister(remove)
        remove()

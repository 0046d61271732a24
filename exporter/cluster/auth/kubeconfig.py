"""Reads a kubeconfig or a pod's service account."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from exporter.cluster.auth.entries import Entry, choose, read_kubeconfig
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.auth.oidc import OidcProvider
from exporter.cluster.auth.plugin import Plugin
from exporter.cluster.auth.proxies import proxy_for

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
# The official client turns these into the files and the header that a connection takes.
_LOADED_BY_CLIENT = frozenset(
    {
        *("certificate-authority-data", "client-certificate-data", "client-key-data"),
        *("username", "auth-provider"),
    }
)


@dataclass(frozen=True)
class KubeconfigContext:
    server: str
    ca_file: str | None
    cert_file: str | None
    key_file: str | None
    verify: bool
    server_name: str | None
    proxy: str | None
    # Gives the Authorization header, or "". It may refresh a token, so it needs a lock.
    authorization: Callable[[], str]
    # The files that it was made from. When one changes, it is time to load again.
    files: tuple[Path, ...]
    # Where kubectl puts a manifest that names no namespace.
    namespace: str = "default"
    # What to ask for a credential, if the files hold none.
    issuer: Plugin | OidcProvider | None = None


def load_context(
    kubeconfig: str | None, context: str | None, service_account: Path = SERVICE_ACCOUNT
) -> KubeconfigContext:
    """Look where kubectl does, and then in the pod."""
    named, found, source = _locate(kubeconfig)
    try:
        if found:
            return _from_kubeconfig(found, context)
        if named or context:
            raise ValueError("there is no such file")
        if not os.environ.get("KUBERNETES_SERVICE_HOST"):
            raise ValueError("there is no such file, and this is not a pod; see --kubeconfig")
        source = "the pod's service account"
        return _from_service_account(service_account)
    except Exception as error:  # the client lets every kind of exception out for a malformed file
        raise CredentialsError(f"cannot use {source}: {_explain(error)}") from None


def context_names(kubeconfig: str | None) -> list[str]:
    _, found, source = _locate(kubeconfig)
    try:
        listed = (each for path in found for each in read_kubeconfig(path).get("contexts") or ())
        if names := sorted({str(each["name"]) for each in listed}):
            return names
        raise ValueError("it has no context" if found else "there is no such file")
    except Exception as error:
        raise CredentialsError(f"cannot use {source}: {_explain(error)}") from None


def _locate(kubeconfig: str | None) -> tuple[bool, list[Path], str]:
    """Whether a kubeconfig was named, its files that exist, and what messages call it."""
    named = kubeconfig or os.environ.get("KUBECONFIG")
    places = [Path(each).expanduser() for each in (named or "~/.kube/config").split(os.pathsep)]
    found = [place for place in places if place.name and place.exists()]
    return bool(named), found, f"kubeconfig {named or places[0]}"


def _from_kubeconfig(paths: list[Path], context: str | None) -> KubeconfigContext:
    chosen, cluster, user = choose(paths, context)
    if urlsplit(cluster.fields.get("server", "")).scheme not in ("http", "https"):
        raise ValueError(f"cluster {cluster.name!r} has no http or https server")
    if user.fields.keys() & {"as", "as-uid", "as-groups"}:
        raise ValueError("impersonation (as, as-groups) is not supported")

    issuer = _issuer(user, cluster)
    # The client would run a plugin with no timeout, and go on anonymously if it failed. It would
    # also take `token` before `tokenFile`.
    withheld = [
        "exec",
        *["auth-provider"] * bool(issuer),
        *["token"] * ("tokenFile" in user.fields),
    ]
    given = {key: value for key, value in user.fields.items() if key not in withheld}
    files = (*paths, *cluster.files, *user.files)
    loaded = _context_from(cluster.fields, given, files)
    if not _LOADED_BY_CLIENT.isdisjoint({*cluster.fields, *given}):
        loaded = _through_client(loaded, cluster.fields, given)
    if given.keys() & {"tokenFile", "auth-provider"} and not loaded.authorization():
        raise ValueError(f"user {user.name!r} gives an empty token")
    return replace(loaded, issuer=issuer, namespace=str(chosen.fields.get("namespace", "default")))


def _context_from(
    cluster: dict[str, Any], user: dict[str, Any], files: tuple[Path, ...]
) -> KubeconfigContext:
    server = cluster["server"].rstrip("/")
    for file in files:
        file.stat()  # Its error names the file, which that of the TLS library does not.
    token = Path(user["tokenFile"]).read_text() if "tokenFile" in user else user.get("token", "")
    authorization = f"Bearer {token.strip()}" if token.strip() else ""
    return KubeconfigContext(
        server=server,
        ca_file=cluster.get("certificate-authority"),
        cert_file=user.get("client-certificate"),
        key_file=user.get("client-key"),
        verify=not cluster.get("insecure-skip-tls-verify"),
        server_name=cluster.get("tls-server-name"),
        proxy=proxy_for(server, cluster.get("proxy-url")),
        authorization=lambda: authorization,
        files=files,
    )


def _through_client(
    context: KubeconfigContext, cluster: dict[str, Any], user: dict[str, Any]
) -> KubeconfigContext:
    # Imported late, since it takes 14 MiB and a pod's service account has no need of it.
    from kubernetes.client import Configuration
    from kubernetes.config import load_kube_config_from_dict

    configuration = Configuration()
    merged = {
        "contexts": [{"name": "chosen", "context": {"cluster": "chosen", "user": "chosen"}}],
        "clusters": [{"name": "chosen", "cluster": cluster}],
        "users": [{"name": "chosen", "user": user}],
    }
    load_kube_config_from_dict(merged, "chosen", configuration, persist_config=False)
    # The client sets itself up anew each time that it is asked, which only a provider needs.
    ask = partial(_authorization, configuration)
    header = ask()
    return replace(
        context,
        ca_file=configuration.ssl_ca_cert,
        cert_file=configuration.cert_file,
        key_file=configuration.key_file,
        authorization=ask if "auth-provider" in user else lambda: header,
    )


def _issuer(user: Entry, cluster: Entry) -> Plugin | OidcProvider | None:
    if user.fields.get("auth-provider", {}).get("name") == "oidc":
        return OidcProvider(user)
    is_given = user.fields.keys() & {
        "token",
        "tokenFile",
        "username",
        "client-key",
        "client-key-data",
    }
    if "exec" in user.fields and not is_given:
        return Plugin.from_stanza(
            user.fields["exec"], cluster.fields, user.source.absolute().parent
        )
    return None


def _from_service_account(folder: Path) -> KubeconfigContext:
    token, authority, own = folder / "token", folder / "ca.crt", folder / "namespace"
    host = os.environ["KUBERNETES_SERVICE_HOST"]
    address = f"[{host}]" if ":" in host else host
    server = f"https://{address}:{os.environ.get('KUBERNETES_SERVICE_PORT') or 443}"
    cluster = {"server": server, "certificate-authority": str(authority)}
    loaded = _context_from(cluster, {"tokenFile": token}, (token, authority))
    if not loaded.authorization():
        raise ValueError("its token is empty")
    return replace(loaded, namespace=own.read_text().strip()) if own.exists() else loaded


def _authorization(configuration: Any) -> str:
    header: str = configuration.auth_settings().get("BearerToken", {}).get("value") or ""
    scheme, _, token = header.partition(" ")
    return f"{scheme} {token.strip()}" if token.strip() else ""


def _explain(error: Exception) -> str:
    """The client's and the parser's own messages quote the file, tokens included."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"it is not valid YAML at line {error.problem_mark.line + 1}"
    if isinstance(error, OSError):
        return f"{error.strerror}: {error.filename}"
    if type(error) is ValueError or type(error).__name__ == "ConfigException":
        return re.sub(r"\{.*", "...", str(error), flags=re.DOTALL)
    return "it does not have the form of a kubeconfig"

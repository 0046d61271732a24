"""Reads a kubeconfig or a pod's service account through the official client."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from exporter.cluster.auth.entries import Entry, choose
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.auth.oidc import OidcProvider
from exporter.cluster.auth.plugin import Plugin
from exporter.cluster.auth.proxies import proxy_for

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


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
    named = kubeconfig or os.environ.get("KUBECONFIG")
    places = [Path(each).expanduser() for each in (named or "~/.kube/config").split(os.pathsep)]
    found = [place for place in places if place.name and place.exists()]
    source = f"kubeconfig {named or places[0]}"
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


def _from_kubeconfig(paths: list[Path], context: str | None) -> KubeconfigContext:
    # Imported late: `check -f` and the demo need not pay its 14 MiB.
    from kubernetes.client import Configuration
    from kubernetes.config import load_kube_config_from_dict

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
    configuration = Configuration()
    merged = {
        "contexts": [{"name": "chosen", "context": {"cluster": cluster.name, "user": user.name}}],
        "clusters": [{"name": cluster.name, "cluster": cluster.fields}],
        "users": [{"name": user.name, "user": given}],
    }
    load_kube_config_from_dict(merged, "chosen", configuration, persist_config=False)
    if given.keys() & {"tokenFile", "auth-provider"} and not _authorization(configuration):
        raise ValueError(f"user {user.name!r} gives an empty token")
    files = (*paths, *cluster.files, *user.files)
    loaded = _context_from(configuration, cluster.fields.get("proxy-url"), files)
    if "auth-provider" in given:  # The client renews such a token itself when it expires.
        loaded = replace(loaded, authorization=lambda: _authorization(configuration))
    return replace(loaded, issuer=issuer, namespace=str(chosen.fields.get("namespace", "default")))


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
    from kubernetes.client import Configuration
    from kubernetes.config.incluster_config import InClusterConfigLoader

    token, authority = folder / "token", folder / "ca.crt"
    configuration = Configuration()
    InClusterConfigLoader(str(token), str(authority)).load_and_set(configuration)
    loaded, own = _context_from(configuration, None, (token, authority)), folder / "namespace"
    return replace(loaded, namespace=own.read_text().strip()) if own.exists() else loaded


def _context_from(
    configuration: Any, proxy_url: str | None, files: tuple[Path, ...]
) -> KubeconfigContext:
    # Asked once, as the client sets itself up anew each time. A new token changes one of `files`.
    authorization = _authorization(configuration)
    return KubeconfigContext(
        server=configuration.host,
        ca_file=configuration.ssl_ca_cert,
        cert_file=configuration.cert_file,
        key_file=configuration.key_file,
        verify=configuration.verify_ssl,
        server_name=configuration.tls_server_name,
        proxy=proxy_for(configuration.host, proxy_url),
        authorization=lambda: authorization,
        files=files,
    )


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

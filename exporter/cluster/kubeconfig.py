"""Reads a kubeconfig or a pod's service account through the official client."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from exporter.cluster.errors import Cause, ClusterError
from exporter.cluster.plugin import Plugin

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_FILE_KEYS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")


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
    plugin: Plugin | None
    # The files that it was made from. When one changes, it is time to load again.
    files: tuple[Path, ...]
    # Where kubectl puts a manifest that names no namespace.
    namespace: str = "default"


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
        raise ClusterError(Cause.CREDENTIALS, f"cannot use {source}: {_explain(error)}") from None


def _from_kubeconfig(paths: list[Path], context: str | None) -> KubeconfigContext:
    # Imported late: `check -f` and the demo need not pay its 14 MiB.
    from kubernetes.client import Configuration
    from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

    merger = KubeConfigMerger(os.pathsep.join(map(str, paths)))
    # kubectl takes the first file's current context, and the client the last one's.
    current = (file.get("current-context") for file in merger.config_files.values())
    context = context or next(filter(None, current), None)
    if not context:
        raise ValueError("it has no current-context; see --context")
    chosen = _entry(merger.config, "context", context)[0]
    cluster, cluster_folder = _entry(merger.config, "cluster", chosen.get("cluster"))
    user: dict[str, Any] = {}
    user_folder = cluster_folder
    if chosen.get("user"):
        user, user_folder = _entry(merger.config, "user", chosen["user"])
    if urlsplit(cluster.get("server", "")).scheme not in ("http", "https"):
        raise ValueError(f"cluster {chosen['cluster']!r} has no http or https server")
    if any(key in user for key in ("as", "as-uid", "as-groups")):
        raise ValueError("impersonation (as, as-groups) is not supported")

    # The client would run a plugin with no timeout, and go on anonymously if it failed.
    stanza = user.pop("exec", None)
    configuration = Configuration()
    KubeConfigLoader(merger.config, context, config_base_path=None).load_and_set(configuration)
    if ("tokenFile" in user or "auth-provider" in user) and not _authorization(configuration):
        raise ValueError(f"user {chosen['user']!r} gives an empty token")
    files = [
        folder / section[key]
        for section, folder in ((cluster, cluster_folder), (user, user_folder))
        for key in _FILE_KEYS
        if section.get(key)
    ]
    plugin = Plugin.from_stanza(stanza, cluster, user_folder) if stanza else None
    loaded = _context_from(configuration, plugin, (*paths, *files))
    return replace(loaded, namespace=str(chosen.get("namespace") or "default"))


def _entry(config: Any, section: str, name: str | None) -> tuple[dict[str, Any], Path]:
    for node in config.value[f"{section}s"]:
        if node.value.get("name") == name:
            node.value[section] = node.value.get(section) or {}
            return node.value[section], Path(node.path).absolute().parent
    raise ValueError(f"it has no {section} named {name!r}")


def _from_service_account(folder: Path) -> KubeconfigContext:
    from kubernetes.client import Configuration
    from kubernetes.config.incluster_config import InClusterConfigLoader

    token, authority = folder / "token", folder / "ca.crt"
    configuration = Configuration()
    InClusterConfigLoader(str(token), str(authority)).load_and_set(configuration)
    loaded, own = _context_from(configuration, None, (token, authority)), folder / "namespace"
    return replace(loaded, namespace=own.read_text().strip()) if own.exists() else loaded


def _context_from(
    configuration: Any, plugin: Plugin | None, files: tuple[Path, ...]
) -> KubeconfigContext:
    from kubernetes.client.rest import should_bypass_proxies

    bypass = configuration.proxy and should_bypass_proxies(
        configuration.host, no_proxy=configuration.no_proxy or ""
    )
    return KubeconfigContext(
        server=configuration.host,
        ca_file=configuration.ssl_ca_cert,
        cert_file=configuration.cert_file,
        key_file=configuration.key_file,
        verify=configuration.verify_ssl,
        server_name=configuration.tls_server_name,
        proxy=None if bypass else configuration.proxy,
        authorization=lambda: _authorization(configuration),
        plugin=plugin,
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

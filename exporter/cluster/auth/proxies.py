"""Which proxy kubectl would use for a server."""

import contextlib
import ipaddress
import os
from urllib.parse import urlsplit

from requests.utils import should_bypass_proxies


def proxy_for(server: str, proxy_url: str | None) -> str | None:
    """The kubeconfig's `proxy-url` is used whatever NO_PROXY says. ALL_PROXY is never read."""
    proxy = proxy_url or _from_environment(server)
    if not proxy:
        return None
    # With the h, the proxy resolves the server's name, as it does for kubectl.
    return proxy.replace("socks5://", "socks5h://") if "://" in proxy else f"http://{proxy}"


def _from_environment(server: str) -> str:
    url = urlsplit(server)
    is_loopback = url.hostname == "localhost"
    with contextlib.suppress(ValueError):
        is_loopback = ipaddress.ip_address(url.hostname or "").is_loopback
    if is_loopback or should_bypass_proxies(server, _variable("no_proxy") or None):
        return ""
    return _variable(f"{url.scheme}_proxy")


def _variable(name: str) -> str:
    return os.environ.get(name.upper()) or os.environ.get(name, "")

"""Shares the limit on open files between the watches and the server that reports on them."""

import resource
import sys

from exporter.model import limits

# For the standard streams, discovery and whatever is open for a moment.
_SUNDRY = 30
# The server takes two for each connection.
_FOR_SERVER = 2 * limits.CONNECTIONS + _SUNDRY


def open_files_limit() -> int:
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def most_watches() -> int:
    return open_files_limit() - _kept_for_server()


def most_connections() -> int:
    """A probe and a scrape fit under any limit."""
    return min(limits.CONNECTIONS, max((_kept_for_server() - _SUNDRY) // 2, 2))


def _kept_for_server() -> int:
    return min(_FOR_SERVER, open_files_limit() // 2)

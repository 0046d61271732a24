"""Serves the store over HTTP: the metrics, the status page, its JSON and the probes."""

from exporter.web.access import Access, WebConfigError
from exporter.web.routes import Routes
from exporter.web.server import Server

__all__ = ["Access", "Routes", "Server", "WebConfigError"]

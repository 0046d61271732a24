"""Feeds the store from saved files instead of a cluster."""

from exporter.dumps.documents import DumpError
from exporter.dumps.loading import Dump
from exporter.dumps.reading import read_dump

__all__ = ["Dump", "DumpError", "read_dump"]

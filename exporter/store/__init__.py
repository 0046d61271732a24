"""Keeps the few fields that are read, and each object's verdict and rendered lines."""

from exporter.store.answer import Answer, JudgedObject
from exporter.store.feed import Feed
from exporter.store.store import Store

__all__ = ["Answer", "Feed", "JudgedObject", "Store"]

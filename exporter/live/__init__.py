"""Feeds the store from a cluster: plans what to read, and lists and watches it."""

from exporter.live.config import Config
from exporter.live.monitor import Monitor, Timing

__all__ = ["Config", "Monitor", "Timing"]

"""Feeds the store from a cluster: what discovery finds of each system is listed and watched."""

from exporter.live.monitor import Monitor, Timing

__all__ = ["Monitor", "Timing"]

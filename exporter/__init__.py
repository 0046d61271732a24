"""Tells whether what Kubernetes operators were told is really in effect."""

__version__ = "0.2.0"

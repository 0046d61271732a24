"""Tells whether what Kubernetes operators were told is really in effect."""

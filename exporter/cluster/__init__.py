"""Speaks to a Kubernetes API server: credentials, discovery, list and watch. Knows no system."""

"""RequestQueue samples into the Prometheus text format, and keeps that text compressed."""

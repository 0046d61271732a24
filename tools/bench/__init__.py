"""`make bench`: what the exporter costs. docs/performance.md has the method."""

"""Apart from the rest, so that every command can catch it without importing that."""


class ReportError(Exception):
    """Prometheus, or a file that is needed to ask it, cannot be used."""

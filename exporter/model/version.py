"""The release. The wheel takes its version from here."""

__version__ = "0.3.0"

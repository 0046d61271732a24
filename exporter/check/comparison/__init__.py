"""Whether a live object is the one that a manifest declares. docs/systems/core.md has the rules."""

from exporter.check.comparison.differences import Comparison, compare
from exporter.check.comparison.ignored_paths import IgnoredPath, parse_ignored_path

__all__ = ["Comparison", "IgnoredPath", "compare", "parse_ignored_path"]

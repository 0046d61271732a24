"""Tells when files have changed, also those that Kubernetes swaps behind a link."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

FileVersions: TypeAlias = list[tuple[int, int, int] | None]


def file_versions(files: Iterable[Path]) -> FileVersions:
    return [_version(file) for file in files]


def _version(file: Path) -> tuple[int, int, int] | None:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size

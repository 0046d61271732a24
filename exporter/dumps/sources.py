"""The files that a name stands for: one file, standard input, a folder or an archive."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import posixpath
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from exporter.dumps import archives
from exporter.dumps.documents import read_bytes
from exporter.dumps.errors import DumpError
from exporter.model.decoding import TooDeepError

_DOCUMENTS = (".json", ".yaml", ".yml")
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
# A must-gather can hold an Insights archive. Nothing real goes deeper.
_ARCHIVE_DEPTH = 2
UNREADABLE = (DumpError, TooDeepError, OSError, MemoryError, *archives.BROKEN)

_Opener = Callable[[], contextlib.AbstractContextManager[IO[bytes]]]


class Member(NamedTuple):
    # As messages name it.
    source: str
    # It must be called before the next member is asked for. It raises one of UNREADABLE.
    open: _Opener


def is_collection(name: str) -> bool:
    return name != "-" and (os.path.isdir(name) or archives.is_archive(name))  # noqa: PTH112


def named_file(name: str) -> Member:
    if name == "-":
        return Member("standard input", lambda: contextlib.nullcontext(sys.stdin.buffer))
    return Member(name, partial(_decompressed, name, partial(_open_file, Path(name))))


def members(name: str, *, packed: bool = True) -> Iterator[Member]:
    """The JSON and YAML files of a folder or an archive. Raises DumpError for a bad archive.

    Without `packed`, the archives and compressed files within it are left out.
    """
    walk = _Walk(packed)
    if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a bad name)
        yield from walk.folder(name)
        return
    try:
        with Path(name).open("rb") as file:
            yield from walk.archive(name, file, depth=1)
    except UNREADABLE as error:
        raise DumpError(explain(name, error)) from None


def explain(source: str, error: BaseException) -> str:
    why = getattr(error, "strerror", None) or str(error) or "there is not enough memory"
    is_broken = isinstance(error, archives.BROKEN) and not isinstance(error, TooDeepError)
    return f"cannot read {source}: {'it is cut off, damaged or locked: ' * is_broken}{why}"


class _Walk:
    def __init__(self, packed: bool) -> None:
        self._packed = packed
        self._budget = archives.Budget()

    def folder(self, top: str) -> Iterator[Member]:
        """Links are followed, and each folder is read once however many lead to it."""
        unlistable: list[OSError] = []
        seen = set()
        for folder, folders, names in os.walk(top, onerror=unlistable.append, followlinks=True):
            if (real := os.path.realpath(folder)) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders.sort()
            for path in (Path(folder, name) for name in sorted(names)):
                if not os.path.exists(path):  # noqa: PTH110
                    if self._is_wanted(path.name) or not path.suffix:
                        yield _failing(str(path), DumpError("it is a link that leads nowhere"))
                elif self._is_wanted(path.name) and path.is_file():
                    yield from self._file(str(path), partial(_open_file, path), depth=0)
        yield from (_failing(error.filename, error) for error in unlistable)

    def archive(self, name: str, file: IO[bytes], depth: int) -> Iterator[Member]:
        for path, opener in archives.entries(name, file, self._is_wanted, self._budget):
            yield from self._file(f"{name}/{path.removeprefix('./')}", opener, depth)

    def _file(self, source: str, opener: _Opener, depth: int) -> Iterator[Member]:
        if not archives.is_archive(source):
            yield Member(source, partial(_decompressed, source, opener))
            return
        try:
            if depth == _ARCHIVE_DEPTH:
                raise DumpError("it is packed within two archives: unpack it")
            with opener() as file:
                # Reading one goes back and forth, which is slow within another.
                whole = io.BytesIO(read_bytes(file)) if depth else file
                yield from self.archive(source, whole, depth + 1)
        except UNREADABLE as error:
            yield _failing(source, error)

    def _is_wanted(self, path: str) -> bool:
        name = posixpath.basename(path).lower()
        if name.startswith("._"):  # macOS puts a file of attributes beside each.
            return False
        stem, ending = posixpath.splitext(name)
        is_compressed = ending in (*_DECOMPRESSORS, ".zst") and stem.endswith(_DOCUMENTS)
        return ending in _DOCUMENTS or (
            self._packed and (is_compressed or archives.is_archive(name))
        )


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


@contextlib.contextmanager
def _decompressed(name: str, opener: _Opener) -> Iterator[IO[bytes]]:
    decompress = _DECOMPRESSORS.get(posixpath.splitext(name)[1].lower(), contextlib.nullcontext)
    with opener() as file, decompress(file) as plain:
        yield plain


def _failing(source: str, error: BaseException) -> Member:
    def fail() -> NoReturn:
        raise error

    return Member(source, fail)

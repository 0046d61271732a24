"""The files that a name stands for: one file, standard input, a folder or an archive."""

import contextlib
import lzma
import os
import posixpath
import stat
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn, cast

from exporter.dumps.documents import DumpError, LimitError, check_size
from exporter.model import limits
from exporter.model.decoding import TooDeepError

_ENDINGS = (".json", ".yaml", ".yml")
_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".zip")
_PACKED = (*_ARCHIVES, *(f"{ending}.gz" for ending in _ENDINGS))
# zipfile raises a RuntimeError for a member that is encrypted, or packed in an unknown way.
BROKEN_ARCHIVE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
)
UNREADABLE = (DumpError, TooDeepError, OSError, MemoryError, *BROKEN_ARCHIVE)

_Opener = Callable[[], IO[bytes]]
_Extract = Callable[[tarfile.TarInfo], IO[bytes]]


class PackedError(DumpError):
    def __init__(self) -> None:
        super().__init__("it is packed: unpack it, or name an archive with a -f of its own")


class Member(NamedTuple):
    # As messages name it.
    source: str
    # It must be called before the next member is asked for. It raises one of UNREADABLE.
    open: Callable[[], contextlib.AbstractContextManager[IO[bytes]]]


def is_collection(name: str) -> bool:
    return name != "-" and (os.path.isdir(name) or name.lower().endswith(_ARCHIVES))  # noqa: PTH112


def named_file(name: str) -> Member:
    if name == "-":
        return Member("standard input", lambda: contextlib.nullcontext(sys.stdin.buffer))
    return Member(name, partial(_open_file, Path(name)))


def members(name: str) -> Iterator[Member]:
    """The JSON and YAML files of a folder or an archive. Raises DumpError for a bad archive."""
    if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a bad name)
        yield from _in_folder(name)
        return
    try:
        yield from _in_archive(name)
    except UNREADABLE as error:
        raise DumpError(explain(name, error)) from None


def explain(source: str, error: BaseException) -> str:
    why = getattr(error, "strerror", None) or str(error) or "there is not enough memory"
    prefix = "it is cut off, damaged or locked: " if isinstance(error, BROKEN_ARCHIVE) else ""
    return f"cannot read {source}: {prefix}{why}"


def _is_document(path: str) -> bool:
    # macOS puts a file of attributes beside each, under the same ending.
    return path.lower().endswith(_ENDINGS) and not posixpath.basename(path).startswith("._")


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _failing(source: str, error: Exception) -> Member:
    def fail() -> NoReturn:
        raise error

    return Member(source, fail)


def _in_folder(top: str) -> Iterator[Member]:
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
            is_wanted = _is_document(path.name)
            if not os.path.exists(path) and (is_wanted or not path.suffix):  # noqa: PTH110
                yield _failing(str(path), DumpError("it is a link that leads nowhere"))
            elif is_wanted and path.is_file():
                yield Member(str(path), partial(_open_file, path))
            elif path.name.lower().endswith(_PACKED) and path.is_file():
                yield _failing(str(path), PackedError())
    yield from (_failing(error.filename, error) for error in unlistable)


def _in_archive(name: str) -> Iterator[Member]:
    """Nothing is unpacked to disk. Sizes are those that the archive states, and keeps to."""
    unpacked = 0
    entries = _in_zip(name) if name.lower().endswith(".zip") else _in_tar(name)
    for count, (path, size, opener) in enumerate(entries, 1):
        unpacked += size
        if unpacked > limits.ARCHIVE_BYTES:
            limit = limits.ARCHIVE_BYTES // limits.MIB
            raise LimitError(f"it unpacks to more than the limit of {limit:,} MiB")
        if count > limits.ARCHIVE_MEMBERS:
            raise LimitError(f"it has more than the limit of {limits.ARCHIVE_MEMBERS:,} members")
        source = f"{name}/{path.removeprefix('./')}"
        # A link with no ending may have led to a folder.
        if opener and (_is_document(path) or (opener is _outside and not Path(path).suffix)):
            yield Member(source, partial(_open_within_limit, size, opener))
        elif opener and path.lower().endswith(_PACKED):
            yield _failing(source, PackedError())


def _open_within_limit(size: int, opener: _Opener) -> IO[bytes]:
    check_size(size)
    return opener()


def _in_zip(name: str) -> Iterator[tuple[str, int, _Opener | None]]:
    with zipfile.ZipFile(name) as archive:
        for entry in archive.infolist():
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            opener = _outside if is_link else partial(archive.open, entry)
            yield entry.filename, entry.file_size, None if entry.is_dir() else opener


def _in_tar(name: str) -> Iterator[tuple[str, int, _Opener | None]]:
    """A link is passed over if it leads to a member that is read in its own right."""
    with tarfile.open(name) as archive:
        links, read = [], set()
        for entry in archive:
            if entry.issym():
                links.append(entry)
            read.add(posixpath.normpath(entry.name))
            opener = partial(cast(_Extract, archive.extractfile), entry) if entry.isfile() else None
            yield entry.name, entry.size, opener
        # tarfile takes a cut between two members for the end.
        if not archive.fileobj or not _ends_properly(archive.fileobj, archive.offset):
            raise EOFError("it ends before its last block")
        for link in links:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(link.name), link.linkname))
            if target not in read or (_is_document(link.name) and not _is_document(target)):
                yield link.name, 0, _outside


def _ends_properly(file: Any, offset: int) -> bool:
    file.seek(offset)
    return bool(file.read(tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE))


def _outside() -> NoReturn:
    raise DumpError("it is a link, which is not followed in an archive")

"""The members of a tar or zip archive. Nothing is unpacked to disk."""

import gzip
import lzma
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, NoReturn, TypeAlias

from exporter.dumps.documents import check_size
from exporter.dumps.errors import DumpError
from exporter.model import limits

_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".tar.zst", ".zip")
# zipfile raises a RuntimeError for a member that is encrypted or packed in an unknown way, and a
# UnicodeError for a name that is not the UTF-8 that it claims to be.
BROKEN = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
    UnicodeError,
)

Entry: TypeAlias = tuple[str, Callable[[], IO[bytes]]]


class Budget:
    """Sizes are those that an archive states, and keeps to."""

    def __init__(self) -> None:
        self._bytes = self._members = 0

    def spend(self, size: int) -> None:
        self._bytes, self._members = self._bytes + size, self._members + 1
        if self._bytes > limits.ARCHIVE_BYTES:
            limit = limits.ARCHIVE_BYTES // limits.MIB
            raise DumpError(f"it unpacks to more than the limit of {limit:,} MiB")
        if self._members > limits.ARCHIVE_MEMBERS:
            raise DumpError(f"it has more than the limit of {limits.ARCHIVE_MEMBERS:,} members")


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def entries(
    name: str, file: IO[bytes], is_wanted: Callable[[str], bool], budget: Budget
) -> Iterator[Entry]:
    """Those that are wanted, and the links that may have led to some."""
    return (_in_zip if name.lower().endswith(".zip") else _in_tar)(file, is_wanted, budget)


def _in_zip(file: IO[bytes], is_wanted: Callable[[str], bool], budget: Budget) -> Iterator[Entry]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            budget.spend(entry.file_size)
            if stat.S_ISLNK(entry.external_attr >> 16):
                if is_wanted(entry.filename) or _may_be_folder(entry.filename):
                    yield entry.filename, _unfollowed
            elif is_wanted(entry.filename) and not entry.is_dir():
                yield entry.filename, partial(_open, archive.open, entry, entry.file_size)


def _in_tar(file: IO[bytes], is_wanted: Callable[[str], bool], budget: Budget) -> Iterator[Entry]:
    with tarfile.open(fileobj=file) as archive:
        links, held = [], {}
        for entry in archive:
            budget.spend(entry.size)
            held[posixpath.normpath(entry.name)] = entry
            if entry.issym() or entry.islnk():
                links.append(entry)
            elif entry.isfile() and is_wanted(entry.name):
                yield entry.name, partial(_open, archive.extractfile, entry, entry.size)
        _check_end(archive.fileobj, archive.offset, budget)
        for link in links:
            folder = posixpath.dirname(link.name) if link.issym() else ""
            target = held.get(posixpath.normpath(posixpath.join(folder, link.linkname)))
            if target and (is_wanted(target.name) or not is_wanted(link.name)):
                continue  # It is read in its own right, or it is no document.
            if target and target.isfile():
                budget.spend(target.offset_data + target.size)  # To go back is to unpack again.
                yield link.name, partial(_open, archive.extractfile, target, target.size)
            elif is_wanted(link.name) or _may_be_folder(link.name):
                yield link.name, _unfollowed


def _check_end(file: Any, offset: int, budget: Budget) -> None:
    """tarfile takes a cut or a damaged header for the end, and stops before gzip's checksum."""
    file.seek(offset)
    size = 0
    while chunk := file.read(limits.MIB):
        budget.spend(len(chunk))
        size += len(chunk)
        if chunk.strip(b"\0"):
            raise tarfile.ReadError("a header is damaged, or more follows its last block")
    if size < 2 * tarfile.BLOCKSIZE:
        raise EOFError("it ends before its last block")


def _may_be_folder(path: str) -> bool:
    return not posixpath.splitext(path)[1]


def _open(extract: Callable[[Any], Any], entry: object, size: int) -> IO[bytes]:
    check_size(size)
    opened: IO[bytes] = extract(entry)
    return opened


def _unfollowed() -> NoReturn:
    raise DumpError("it is a link to something that the archive does not hold")

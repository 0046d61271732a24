"""Reads the files, folders, archives and standard input that `check -f` names."""

from collections.abc import Iterable

from exporter.dumps.documents import (
    DumpError,
    UndecodableError,
    objects_in,
    read_text,
)
from exporter.dumps.loading import Dump
from exporter.dumps.sources import (
    UNREADABLE,
    Member,
    PackedError,
    explain,
    is_collection,
    members,
    named_file,
)
from exporter.store import Store


def read_dump(names: Iterable[str], store: Store) -> Dump:
    """Raises DumpError for a file that was named and cannot be read."""
    dump = Dump(store)
    for name in names:
        if is_collection(name):
            for member in members(name):
                _read_member(member, name, dump)
        else:
            _read_named(named_file(name), dump)
    dump.load()
    dump.warnings += dump.advice()
    return dump


def _read_named(member: Member, dump: Dump) -> None:
    try:
        with member.open() as file:
            dump.add(member.source, objects_in(read_text(file), required=True))
    except UNREADABLE as error:
        raise DumpError(explain(member.source, error)) from None


def _read_member(member: Member, top: str, dump: Dump) -> None:
    """A folder may hold anything, so a bad file in it fails the check only if it may be ours."""
    path, text = member.source.removeprefix(top), None
    try:
        with member.open() as file:
            text = read_text(file)
        found = objects_in(text)
        if not all(each.kind for each in found) and not dump.concerns_us(f"{path} {text}"):
            # Some collectors save objects with no kind, and most are none of ours.
            found = [each for each in found if each.kind]
        dump.add(member.source, found)
    except UNREADABLE as error:
        if isinstance(error, UndecodableError):
            text = error.legible
        elif isinstance(error, PackedError):
            text = ""  # Only its path can tell. Most often the folder was unpacked from it.
        matters = text is None or dump.concerns_us(f"{path} {text}")
        (dump.gaps if matters else dump.warnings).append(explain(member.source, error))

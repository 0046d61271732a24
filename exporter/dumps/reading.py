"""Reads the files, folders, archives and standard input that `check -f` names."""

from collections.abc import Iterable, Sequence

from exporter.dumps.documents import objects_in
from exporter.dumps.errors import DumpError
from exporter.dumps.saved import SavedFiles
from exporter.dumps.sources import UNREADABLE, Member, explain, is_collection, members, named_file
from exporter.model import System


def read_files(names: Iterable[str], systems: Sequence[System]) -> SavedFiles:
    """Raises DumpError for a file that was named and cannot be read."""
    files = SavedFiles(systems)
    for name in names:
        if is_collection(name):
            for member in members(name):
                _read_member(member, name, files)
        else:
            _read_named(named_file(name), files)
    return files


def _read_named(member: Member, files: SavedFiles) -> None:
    try:
        with member.open() as file:
            files.add(member.source, objects_in(file, required=True))
    except UNREADABLE as error:
        raise DumpError(explain(member.source, error)) from None


def _read_member(member: Member, top: str, files: SavedFiles) -> None:
    """A bad file fails the check, since it may hold anything, and costs no other its verdicts."""
    try:
        with member.open() as file:
            found = objects_in(file)
        typed = [each for each in found if each.kind]
        # Some collectors save Nodes and the like with no kind.
        if len(typed) < len(found) and not files.names_a_group(member.source.removeprefix(top)):
            files.warnings.append(f"{member.source}: left out the objects that have no kind")
            found = typed
        files.add(member.source, found)
    except UNREADABLE as error:
        files.fail(member.source, explain(member.source, error))

"""Reads the files, folders and standard input that `check -f` names."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from exporter.dumps.documents import DumpError, LimitError, objects_in, read_text
from exporter.dumps.loading import Dump
from exporter.model.decoding import TooDeepError
from exporter.store import Store

_ENDINGS = (".json", ".yaml", ".yml")
_UNREADABLE = (DumpError, TooDeepError, OSError, MemoryError)


def read_dump(names: Iterable[str], store: Store) -> Dump:
    """Raises DumpError for a file that was named and cannot be read."""
    dump = Dump(store)
    for name in names:
        if name != "-" and os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a bad name)
            _read_folder(name, dump)
        else:
            _read_named(name, dump)
    dump.load()
    dump.warnings += dump.advice()
    return dump


def _read_named(name: str, dump: Dump) -> None:
    source = "standard input" if name == "-" else name
    try:
        text = read_text(sys.stdin.buffer) if name == "-" else _read_file(Path(name))
        found = objects_in(text)
        if not found and "items" not in text:  # an empty list is a fair answer from kubectl
            raise DumpError("it holds no Kubernetes object")
        dump.add(source, found)
    except _UNREADABLE as error:
        raise DumpError(_explain(source, error)) from None


def _read_folder(top: str, dump: Dump) -> None:
    """A folder may hold anything, so a bad file in it costs only itself."""

    def note_unlistable(error: OSError) -> None:
        dump.gaps.append(_explain(error.filename, error))

    for folder, folders, names in os.walk(top, onerror=note_unlistable):
        folders.sort()
        for path in (Path(folder, name) for name in sorted(names)):
            if path.suffix.lower() not in _ENDINGS or not path.is_file():
                continue
            text = None
            try:
                text = _read_file(path)
                found = objects_in(text)
                if not dump.concerns_us(f"{path} {text}"):
                    # Some collectors save objects with no kind, and most are none of ours.
                    found = [each for each in found if each.kind]
                dump.add(str(path), found)
            except _UNREADABLE as error:
                unopened = isinstance(error, OSError | LimitError)
                matters = dump.concerns_us(f"{path} {text}") or unopened
                (dump.gaps if matters else dump.warnings).append(_explain(str(path), error))


def _read_file(path: Path) -> str:
    with path.open("rb") as file:
        return read_text(file)


def _explain(source: str, error: BaseException) -> str:
    why = (
        error.strerror if isinstance(error, OSError) else str(error) or "there is not enough memory"
    )
    return f"cannot read {source}: {why}"

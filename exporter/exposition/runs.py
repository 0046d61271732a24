"""One system's part of the scrape. A scrape compresses only what changed since the last."""

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from exporter.exposition.blocks import Block, as_text, compress
from exporter.exposition.lines import Lines, render
from exporter.model import Family, Sample

# Anything that tells objects apart and sorts them.
Key: TypeAlias = tuple[str, ...]

# Smaller runs make a change cheaper; larger ones compress better.
_RUN_OBJECTS = 64


class _Packed(NamedTuple):
    """One family's lines in a run. To save memory, they are held in no other form."""

    block: Block
    keys: tuple[Key, ...]
    # Where each object's lines end in the text.
    ends: "array[int]"

    def unpack(self) -> dict[Key, bytes]:
        text = b"".join(as_text([self.block]))
        spans = zip(self.keys, pairwise((0, *self.ends)), strict=True)
        return {key: text[start:end] for key, (start, end) in spans}


def _pack(texts: dict[Key, bytes]) -> _Packed:
    keys = tuple(sorted(texts))
    ordered = list(map(texts.__getitem__, keys))
    return _Packed(compress(b"".join(ordered)), keys, array("I", accumulate(map(len, ordered))))


class _Run:
    """Objects that are neighbours in sorted order, and their compressed lines by family."""

    def __init__(self, first: Key, pending: dict[Key, Lines]) -> None:
        self.first = first
        self.keys = set(pending)
        # Lines that take the place of what is packed for their object.
        self.pending = pending
        self.packed: dict[Family, _Packed] = {}

    def split(self) -> "_Run":
        """Hand the later half to a new run. A list comes in order, so this half is complete."""
        lines: dict[Key, Lines] = {key: {} for key in self.keys}
        for family, packed in self.packed.items():
            for key, text in packed.unpack().items():
                lines.setdefault(key, {})[family] = text
        lines |= self.pending
        keys = sorted(self.keys)
        earlier, later = keys[: len(keys) // 2], keys[len(keys) // 2 :]
        self.keys, self.packed = set(earlier), {}
        self.pending = {key: lines[key] for key in earlier}
        self.pack_changes()
        return _Run(later[0], {key: lines[key] for key in later})

    def pack_changes(self) -> None:
        changes: dict[Family, dict[Key, bytes]] = {family: {} for family in self.packed}
        for key, lines in self.pending.items():
            for family, text in lines.items():
                changes.setdefault(family, {})[key] = text
        for family, new in changes.items():
            packed = self.packed.get(family)
            if packed and not new and self.pending.keys().isdisjoint(packed.keys):
                continue
            texts = packed.unpack() if packed else {}
            replaced = {key: texts.pop(key) for key in self.pending if key in texts}
            if not (texts or new):
                del self.packed[family]
            elif replaced != new:
                self.packed[family] = _pack(texts | new)
        self.pending = {}


class Exposition:
    def __init__(self) -> None:
        self._runs = [_Run((), {})]
        self._merged: dict[Family, dict[tuple[str, ...], Counter[float]]] = {}

    def set_lines(self, key: Key, lines: Lines) -> None:
        place = bisect_right(self._runs, key, key=attrgetter("first")) - 1
        run = self._runs[place]
        if not lines and key not in run.keys:
            return
        run.pending[key] = lines
        (run.keys.add if lines else run.keys.discard)(key)
        if len(run.keys) > _RUN_OBJECTS:
            self._runs.insert(place + 1, run.split())
        elif place and not run.keys:
            del self._runs[place]
        elif len(run.pending) > 2 * _RUN_OBJECTS:  # Objects come and go, and nobody scrapes.
            run.pack_changes()

    def count(self, samples: Iterable[Sample], times: int) -> None:
        """Add, or with -1 take back, what an object gives to families that merge."""
        for family, value, labels in samples:
            series = self._merged.setdefault(family, {})
            values = series.get(labels) or series.setdefault(labels, Counter())
            values[value or 0] += times
            if not values[value or 0]:
                del values[value or 0]
                if not values:
                    del series[labels]

    def blocks(self) -> dict[Family, list[Block]]:
        found: dict[Family, list[Block]] = {}
        for run in self._runs:
            if run.pending:
                run.pack_changes()
            for family, packed in run.packed.items():
                found.setdefault(family, []).append(packed.block)
        merged = [
            family(family.merge(values), *labels)
            for family, series in self._merged.items()
            for labels, values in sorted(series.items())
            if family.merge
        ]
        for family, text in render(merged).items():
            found[family] = [compress(text)]
        return found

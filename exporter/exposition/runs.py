"""One system's part of the scrape. A scrape compresses only what changed since the last."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter
from typing import TypeAlias

from exporter.exposition.blocks import Block, compress
from exporter.exposition.lines import Lines, render
from exporter.model import Family, Sample

# Anything that tells objects apart and sorts them.
Key: TypeAlias = tuple[str, ...]

# Smaller runs make a change cheaper; larger ones compress better.
_RUN_OBJECTS = 64


class _Run:
    """Objects that are neighbours in sorted order, and their compressed lines by family."""

    def __init__(self, first: Key, lines: dict[Key, Lines]) -> None:
        self.first = first
        self.lines = lines
        self.blocks: dict[Family, Block] = {}
        self.changed = {family for held in lines.values() for family in held}

    def split(self) -> "_Run":
        """Hand the later half to a new run."""
        keys = sorted(self.lines)[len(self.lines) // 2 :]
        later = _Run(keys[0], {key: self.lines.pop(key) for key in keys})
        self.changed |= later.changed
        return later

    def compress_changes(self) -> None:
        ordered = [self.lines[key] for key in sorted(self.lines)]
        for family in self.changed:
            if text := b"".join([held[family] for held in ordered if family in held]):
                self.blocks[family] = compress(text)
            else:
                self.blocks.pop(family, None)
        self.changed.clear()


class Exposition:
    def __init__(self) -> None:
        self._runs = [_Run((), {})]
        self._merged: dict[Family, dict[tuple[str, ...], Counter[float]]] = {}

    def set_lines(self, key: Key, lines: Lines) -> None:
        place = bisect_right(self._runs, key, key=attrgetter("first")) - 1
        run = self._runs[place]
        earlier = run.lines.pop(key, {})
        run.changed.update(dict(earlier.items() ^ lines.items()) if earlier else lines)
        if lines:
            run.lines[key] = lines
        if len(run.lines) > _RUN_OBJECTS:
            self._runs.insert(place + 1, run.split())
        elif place and not run.lines:
            del self._runs[place]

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
            if run.changed:
                run.compress_changes()
            for family, block in run.blocks.items():
                found.setdefault(family, []).append(block)
        merged = [
            family(family.merge(values), *labels)
            for family, series in self._merged.items()
            for labels, values in sorted(series.items())
            if family.merge
        ]
        for family, text in render(merged).items():
            found[family] = [compress(text)]
        return found

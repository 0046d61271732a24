"""Writes history into a Prometheus data folder, before Prometheus starts."""

import json
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path

from tools.rig.scrape import Series
from tools.setup.programs import program

_BLOCK_SECONDS = 7200


def backfill(
    folder: Path, start: int, end: int, scrape_at: Callable[[int], Mapping[Series, float]]
) -> None:
    """One sample a minute. promtool reads its whole input for each block, so each gets a file."""
    text = folder / "history.txt"
    for block in range(start - start % _BLOCK_SECONDS, end, _BLOCK_SECONDS):
        names: dict[Series, str] = {}
        with text.open("w") as file:
            for time in range(max(block, start), min(block + _BLOCK_SECONDS, end), 60):
                for key, value in scrape_at(time).items():
                    name = names.get(key) or names.setdefault(key, _spelled(key))
                    file.write(f"{name} {value} {time}\n")
            file.write("# EOF\n")
        command = [program("promtool"), "tsdb", "create-blocks-from", "openmetrics"]
        subprocess.run([*command, text, folder / "tsdb"], check=True, capture_output=True)
    text.unlink()


def _spelled(key: Series) -> str:
    labels = ",".join(f"{name}={json.dumps(value)}" for name, value in sorted(key[1]) if value)
    return f"{key[0]}{{{labels}}}"

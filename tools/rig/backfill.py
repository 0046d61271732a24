"""Writes history into a Prometheus data folder, before Prometheus starts."""

import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path

from tools.rig.scrape import Series
from tools.setup.programs import program


def backfill(
    folder: Path,
    start: int,
    end: int,
    scrape_at: Callable[[int], Mapping[Series, float]],
    hours_a_block: int = 2,
) -> None:
    """One sample a minute. promtool reads its whole input for each block, so each gets a file."""
    text = folder / "history.txt"
    length = hours_a_block * 3600  # Prometheus takes 2 hours times a power of 3.
    for block in range(start - start % length, end, length):
        names: dict[Series, str] = {}
        with text.open("w") as file:
            for time in range(max(block, start), min(block + length, end), 60):
                for key, value in scrape_at(time).items():
                    name = names.get(key) or names.setdefault(key, _spelled(key))
                    file.write(f"{name} {value} {time}\n")
            file.write("# EOF\n")
        command = [program("promtool"), "tsdb", "create-blocks-from", "openmetrics"]
        command.append(f"--max-block-duration={hours_a_block}h")
        subprocess.run([*command, text, folder / "tsdb"], check=True, capture_output=True)
    text.unlink()


def _spelled(key: Series) -> str:
    labels = ",".join(f"{name}={_quoted(value)}" for name, value in sorted(key[1]) if value)
    return f"{key[0]}{{{labels}}}"


def _quoted(value: str) -> str:
    return '"' + value.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n") + '"'

"""Unpacks Debian packages into a folder, with an apt state of our own so as to need no root."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path


def unpack(packages: Sequence[str], target: Path) -> None:
    """Unpack the packages, and whatever they need that the machine lacks, under `target`."""
    if not shutil.which("apt-get"):
        raise SystemExit(f"apt-get is not here: install {', '.join(packages)} and run again")
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch)
        state.chmod(0o755)  # as root, apt downloads as another user
        for folder in ("lists/partial", "archives/partial"):
            (state / folder).mkdir(parents=True)
        apt = [
            *("apt-get", "-qq"),
            *("-o", f"Dir::State::lists={state / 'lists'}"),
            *("-o", f"Dir::Cache={state}"),
            *("-o", "Debug::NoLocking=true"),
        ]
        subprocess.run([*apt, "update"], check=True)
        download = ["install", "--download-only", "--reinstall", "--no-install-recommends"]
        subprocess.run([*apt, *download, *packages], check=True)
        for archive in (state / "archives").glob("*.deb"):
            subprocess.run(["dpkg", "-x", archive, target], check=True)

"""Makes the virtual environment, also where Python was packaged without ensurepip."""

import importlib.util
import subprocess
import sys
import venv
from pathlib import Path

from tools.setup import TOOLS, debian

OLDEST_PYTHON = (3, 11)


def create(folder: Path) -> None:
    if sys.version_info < OLDEST_PYTHON:
        raise SystemExit("Python 3.11 or later is needed: name one with make PYTHON=...")
    has_pip = importlib.util.find_spec("ensurepip") is not None
    venv.create(folder, with_pip=has_pip, symlinks=True)
    if not has_pip:
        debian.unpack(["python3-pip-whl"], TOOLS / "pip")
        wheel = next((TOOLS / "pip").rglob("pip-*.whl"))
        subprocess.run([folder / "bin/python", wheel / "pip", "install", "-q", wheel], check=True)


if __name__ == "__main__":
    create(Path(sys.argv[1]))

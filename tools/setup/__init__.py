"""Sets a bare machine up without root. Only the standard library is there at first."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"

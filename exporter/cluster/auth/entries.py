"""The cluster and the user that kubeconfig files choose, merged as kubectl merges them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

_FILE_KEYS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")


@dataclass(frozen=True)
class Entry:
    name: str
    # Empty fields are left out, and paths are absolute.
    fields: dict[str, Any]
    # The kubeconfig that it came from.
    source: Path

    @property
    def files(self) -> list[Path]:
        return [Path(self.fields[key]) for key in _FILE_KEYS if key in self.fields]


def read_kubeconfig(path: Path) -> dict[str, Any]:
    config: dict[str, Any] = yaml.safe_load(path.read_bytes()) or {}
    return config


def choose(paths: list[Path], context: str | None) -> tuple[Entry, Entry, Entry]:
    """The context, its cluster and its user. Of two files that set a thing, the first wins."""
    configs = {path: read_kubeconfig(path) for path in paths}

    def find(section: str, name: str | None) -> Entry:
        for path, config in configs.items():
            for each in config.get(f"{section}s") or ():
                if each.get("name") == name:
                    fields = {key: v for key, v in (each.get(section) or {}).items() if v}
                    for key in fields.keys() & _FILE_KEYS:
                        fields[key] = str(path.absolute().parent / fields[key])
                    return Entry(str(name), fields, path)
        raise ValueError(f"it has no {section} named {name!r}")

    if not any(configs.values()):
        raise ValueError("it is empty")
    current = (config.get("current-context") for config in configs.values())
    if not (context := context or next(filter(None, current), None)):
        raise ValueError("it has no current-context; see --context")
    chosen = find("context", context)
    user = chosen.fields.get("user")
    nobody = Entry("", {}, chosen.source)
    return (
        chosen,
        find("cluster", chosen.fields.get("cluster")),
        find("user", user) if user else nobody,
    )

"""Which cluster to read, and what of it."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.kubeconfig import load_context
from exporter.exposition.lines import label_name
from exporter.model import Option, Settings
from exporter.model.settings import SettingsError
from exporter.store import Store
from exporter.systems import build_systems

T = TypeVar("T")


@dataclass(frozen=True)
class Config:
    kubeconfig: str | None = None
    context: str | None = None
    # The names of the systems to run, or none for all.
    systems: tuple[str, ...] = ()
    settings: Settings = field(default_factory=Settings)
    object_labels: tuple[str, ...] = ()

    def adding(self, option: Option[T], value: T) -> "Config":
        return replace(self, settings=self.settings.adding(option, value))

    def make_store(self, kept_labels: tuple[str, ...] = ()) -> Store:
        """Raises SettingsError."""
        keys: dict[str, str] = {}
        for key in self.object_labels:
            name = label_name(key)
            if (other := keys.setdefault(name, key)) != key:
                raise SettingsError(f"--object-label {other} and {key} both give {name}")
        systems = build_systems(self.settings, self.systems)
        return Store(systems, self.settings, tuple(keys.values()), kept_labels)

    def make_credentials(self) -> Credentials:
        """Raises CredentialsError."""
        return Credentials(partial(load_context, self.kubeconfig, self.context))

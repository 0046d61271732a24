"""Which cluster to read, and what of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from exporter.cluster.auth.credentials import Credentials
from exporter.cluster.auth.kubeconfig import context_names, load_context
from exporter.exposition.lines import label_name
from exporter.model import Option, Settings, System
from exporter.model.settings import CHOSEN_SYSTEMS, CONTEXT, KUBECONFIG, SettingsError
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
    request_timeout: float | None = None

    def adding(self, option: Option[T], value: T) -> "Config":
        return replace(self, settings=self.settings.adding(option, value))

    def make_store(self, kept_labels: tuple[str, ...] = (), more: Sequence[System] = ()) -> Store:
        """`more` are run beside the systems that the flags choose. Raises SettingsError."""
        keys: dict[str, str] = {}
        for key in self.object_labels:
            name = label_name(key)
            if (other := keys.setdefault(name, key)) != key:
                raise SettingsError(f"--object-label {other} and {key} both give {name}")
        settings = self.settings.adding(CHOSEN_SYSTEMS, self.systems)
        settings = settings.adding(CONTEXT, self.context or "")
        if self.kubeconfig:
            settings = settings.adding(KUBECONFIG, str(Path(self.kubeconfig).absolute()))
        systems = [*build_systems(settings, self.systems), *more]
        return Store(systems, settings, tuple(keys.values()), kept_labels)

    def contexts(self) -> list[str]:
        """All that the kubeconfig has. Raises CredentialsError."""
        return context_names(self.kubeconfig)

    def make_credentials(self) -> Credentials:
        """Raises CredentialsError."""
        return Credentials(partial(load_context, self.kubeconfig, self.context))

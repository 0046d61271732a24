"""What is read of the Machine Config Operator."""

from collections.abc import Iterator
from typing import Any

import msgspec

from exporter.kube.conditions import Conditions, TimedConditions
from exporter.kube.managed_fields import TimedMetadata
from exporter.kube.selectors import LabelSelector
from exporter.model import (
    Check,
    Count,
    Keep,
    Lenient,
    Object,
    Resource,
    Scope,
    Settings,
    Shape,
)
from exporter.model.discovery import ApiResource
from exporter.model.settings import CHOSEN_SYSTEMS, DECLARED, KINDS, NAMED
from exporter.util.secrecy import digest

GROUP = "machineconfiguration.openshift.io"
_GENERATED_BY = f"{GROUP}/generated-by-controller-version"


class Named(Shape, frozen=True):
    name: str = ""


class ConfigVersion(Shape, frozen=True):
    current: str = ""
    desired: str = ""


class ConfigImage(Shape, frozen=True):
    current_image: str = ""
    desired_image: str = ""


class PinnedImageSet(Shape, frozen=True):
    name: str = ""
    current_generation: Count = 0
    desired_generation: Count = 0
    last_failed_generation: Count = 0
    last_failed_generation_error: str = ""
    last_failed_generation_errors: tuple[str, ...] = ()  # v1alpha1

    @property
    def error(self) -> str:
        return self.last_failed_generation_error or "".join(self.last_failed_generation_errors[-1:])


class IrreconcilableChange(Shape, frozen=True):
    field_path: str = ""


class NodeSpec(Shape, frozen=True):
    pool: Named = Named()
    config_version: ConfigVersion = ConfigVersion()
    config_image: ConfigImage = ConfigImage()


class NodeStatus(TimedConditions, frozen=True):
    config_version: ConfigVersion | None = None
    config_image: ConfigImage = ConfigImage()
    pinned_image_sets: tuple[PinnedImageSet, ...] = ()
    irreconcilable_changes: tuple[IrreconcilableChange, ...] = ()


class Node(Object, frozen=True):
    spec: NodeSpec = NodeSpec()
    status: NodeStatus = NodeStatus()


class RenderedConfig(Named, frozen=True):
    source: tuple[Named, ...] = ()


class PoolSpec(Shape, frozen=True):
    configuration: RenderedConfig = RenderedConfig()
    machine_config_selector: Lenient[LabelSelector] = Lenient(LabelSelector())
    paused: bool = False
    pinned_image_sets: tuple[Named, ...] = ()


class Synchronizer(Shape, frozen=True):
    pool_synchronizer_type: str = ""
    machine_count: Count = 0
    updated_machine_count: Count = 0


class PoolStatus(TimedConditions, frozen=True):
    observed_generation: Count = 0
    configuration: RenderedConfig = RenderedConfig()
    machine_count: Count | None = None
    updated_machine_count: Count | None = None
    ready_machine_count: Count | None = None
    unavailable_machine_count: Count | None = None
    degraded_machine_count: Count | None = None
    pool_synchronizers_status: tuple[Synchronizer, ...] = ()

    @property
    def counts(self) -> tuple[int | None, ...]:
        """All machines, then the updated, ready, unavailable and degraded ones."""
        return (
            self.machine_count,
            self.updated_machine_count,
            self.ready_machine_count,
            self.unavailable_machine_count,
            self.degraded_machine_count,
        )


class Pool(Object, frozen=True):
    keep = Keep(labels=True)

    spec: PoolSpec = PoolSpec()
    status: PoolStatus = PoolStatus()


class ConfigurationStatus(Conditions, frozen=True):
    observed_generation: Count | None = None


class ConfigurationSpec(Shape, frozen=True):
    managed_boot_images: dict[str, Any] | None = None
    node_disruption_policy: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        # Only whether anything is declared is read.
        for field in self.__struct_fields__:
            self.keep_only(field, dict.fromkeys(getattr(self, field) or (), True) or None)


class Configuration(Object, frozen=True):
    spec: ConfigurationSpec = ConfigurationSpec()
    status: ConfigurationStatus = ConfigurationStatus()


class MachineConfig(Object, frozen=True):
    keep = Keep(labels=True, annotations=(_GENERATED_BY,), owners=True, metadata_only=True)

    metadata: TimedMetadata = TimedMetadata()

    @property
    def is_generated(self) -> bool:
        """Its owner or its name tells where a file has lost the annotation."""
        metadata = self.metadata
        return (
            _GENERATED_BY in (metadata.annotations or ())
            or metadata.name.startswith("rendered-")
            or any(each.api_version.startswith(f"{GROUP}/") for each in metadata.owner_references)
        )

    @property
    def role(self) -> str:
        return (self.metadata.labels or {}).get(f"{GROUP}/role", "")

    @property
    def written(self) -> int | None:
        """None for an edited one from kubectl, which leaves managedFields out."""
        metadata = self.metadata
        return metadata.created if metadata.generation <= 1 else metadata.last_written or None


class SettingsSpec(Shape, frozen=True):
    """Of the settings, only a digest of each value is kept, by its path."""

    machine_config_pool_selector: LabelSelector | None = None
    kubelet_config: dict[str, Any] | None = None
    container_runtime_config: dict[str, Any] | None = None
    digests: dict[str, str] | None = msgspec.field(default=None, name="<digests>")

    def __post_init__(self) -> None:
        for field in ("kubelet_config", "container_runtime_config"):
            if settings := getattr(self, field):
                self.keep_only("digests", dict(_digests(settings)))
            self.keep_only(field, None)


def _digests(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _digests(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, digest(value)


class SettingsStatus(TimedConditions, frozen=True):
    observed_generation: Count = 0

    def __post_init__(self) -> None:
        self.keep_only("conditions", self.conditions[-1:])  # The others are history.

    @property
    def failure(self) -> str | None:
        """Its message. `Failure` has the status False before 4.22, and True since."""
        for last in self.conditions:
            if last.type == "Failure" or (last.type, last.status) == ("Accepted", "False"):
                return last.message
        return None


class SettingsConfig(Object, frozen=True):
    """A KubeletConfig or a ContainerRuntimeConfig."""

    metadata: TimedMetadata = TimedMetadata()
    spec: SettingsSpec = SettingsSpec()
    status: SettingsStatus = SettingsStatus()


class OperatorExtension(Shape, frozen=True):
    last_sync_error: str = ""


class OperatorStatus(TimedConditions, frozen=True):
    extension: OperatorExtension = OperatorExtension()


class ClusterOperator(Object, frozen=True):
    status: OperatorStatus = OperatorStatus()


NAMESPACE = "openshift-machine-config-operator"
NODES = Resource(GROUP, {"MachineConfigNode": "machineconfignodes"}, Node)
POOLS = Resource(GROUP, {"MachineConfigPool": "machineconfigpools"}, Pool, aliases=("mcp",))
CONFIGURATIONS = Resource(
    "operator.openshift.io", {"MachineConfiguration": "machineconfigurations"}, Configuration
)
MACHINE_CONFIGS = Resource(
    GROUP,
    {"MachineConfig": "machineconfigs"},
    MachineConfig,
    check=Check("whether its MachineConfigs were rendered", ("machineconfigs",)),
    aliases=("mc",),
)


def _settings_configs(kind: str, *aliases: str) -> Resource[SettingsConfig]:
    plural = f"{kind.lower()}s"
    assumed = ApiResource.assumed(GROUP, kind, plural)._replace(short_names=aliases)

    def is_optional(settings: Settings) -> bool:
        """A gate on a pool does without it."""
        is_declared = any(each[:2] == (GROUP, kind) for each in settings[DECLARED])
        is_named = assumed.is_among([*settings[KINDS], *(text for text, _ in settings[NAMED])])
        return not (is_declared or is_named or "mco" in settings[CHOSEN_SYSTEMS])

    check = Check(f"any {kind}", (plural,), optional=is_optional, binds=True)
    return Resource(GROUP, {kind: plural}, SettingsConfig, check=check, aliases=aliases)


SETTINGS_CONFIGS = {
    "KubeletConfig": _settings_configs("KubeletConfig"),
    "ContainerRuntimeConfig": _settings_configs("ContainerRuntimeConfig", "ctrcfg"),
}
CLUSTER_OPERATORS = Resource(
    "config.openshift.io",
    {"ClusterOperator": "clusteroperators"},
    ClusterOperator,
    Scope(names=("machine-config",)),
    Check("its ClusterOperator", ("clusteroperators",)),
)

"""What is read of the Machine Config Operator."""

from typing import Any

from exporter.kube.conditions import Conditions, TimedConditions
from exporter.kube.selectors import LabelSelector
from exporter.model import Check, Count, Keep, Lenient, Object, Resource, Scope, Shape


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
    configuration: Named = Named()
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
    keep = Keep(labels=True, metadata_only=True)


class OperatorExtension(Shape, frozen=True):
    last_sync_error: str = ""


class OperatorStatus(TimedConditions, frozen=True):
    extension: OperatorExtension = OperatorExtension()


class ClusterOperator(Object, frozen=True):
    status: OperatorStatus = OperatorStatus()


NAMESPACE = "openshift-machine-config-operator"
_GROUP = "machineconfiguration.openshift.io"
NODES = Resource(_GROUP, {"MachineConfigNode": "machineconfignodes"}, Node)
POOLS = Resource(_GROUP, {"MachineConfigPool": "machineconfigpools"}, Pool, aliases=("mcp",))
CONFIGURATIONS = Resource(
    "operator.openshift.io", {"MachineConfiguration": "machineconfigurations"}, Configuration
)
MACHINE_CONFIGS = Resource(
    _GROUP,
    {"MachineConfig": "machineconfigs"},
    MachineConfig,
    check=Check("whether its MachineConfigs were rendered", ("machineconfigs",)),
)
CLUSTER_OPERATORS = Resource(
    "config.openshift.io",
    {"ClusterOperator": "clusteroperators"},
    ClusterOperator,
    Scope(names=("machine-config",)),
    Check("its ClusterOperator", ("clusteroperators",)),
)

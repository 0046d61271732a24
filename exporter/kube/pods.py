"""Why a pod does not become ready."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exporter.kube.conditions import Condition, Conditions
from exporter.model import Keep, Object, Shape, quoting

TEMPLATE_GENERATION = "pod-template-generation"
# By a waiting container's reason. The first of them that applies is a pod's cause.
_WAITING = {
    "InvalidImageName": "InvalidImage",
    **dict.fromkeys(("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull"), "ImagePull"),
    **dict.fromkeys(
        ("CreateContainerConfigError", "CreateContainerError", "RunContainerError"),
        "ContainerConfig",
    ),
    "CrashLoopBackOff": "CrashLoop",
}
POD_CAUSES = (*dict.fromkeys(_WAITING.values()), "Unschedulable")


class Obstacle(NamedTuple):
    reason: str
    # A clause that names the pod and quotes its message.
    text: str


class _Waiting(Shape, frozen=True):
    reason: str = ""
    message: str = ""


class _Terminated(Shape, frozen=True):
    """Its message is left out, since that is the container's own output."""

    exit_code: int = 0
    reason: str = ""

    def __str__(self) -> str:
        return f"it exited with {self.exit_code}" + (f" ({self.reason})" if self.reason else "")


class _ContainerState(Shape, frozen=True):
    waiting: _Waiting = _Waiting()
    terminated: _Terminated = _Terminated()


class _ContainerStatus(Shape, frozen=True):
    name: str = ""
    restart_count: int = 0
    state: _ContainerState = _ContainerState()
    last_state: _ContainerState = _ContainerState()

    @property
    def cause(self) -> str:
        has_crashed = self.restart_count and self.state.terminated.exit_code
        return _WAITING.get(self.state.waiting.reason, "CrashLoop" if has_crashed else "")

    @property
    def texts(self) -> Iterator[str]:
        yield from (self.state.waiting.reason, self.state.waiting.message)
        ends = (self.state.terminated, self.last_state.terminated)
        yield next((str(each) for each in ends if each.exit_code), "")


class PodStatus(Conditions, frozen=True):
    phase: str = ""
    reason: str = ""
    message: str = ""
    init_container_statuses: tuple[_ContainerStatus, ...] = ()
    container_statuses: tuple[_ContainerStatus, ...] = ()

    def __post_init__(self) -> None:
        ready = [Condition("Ready", "True")] if self.condition("Ready", "True") else []
        unscheduled = filter(None, [self.condition("PodScheduled", "False")])
        self.keep_only("conditions", (*ready, *unscheduled))
        self.share("conditions")
        for field in ("init_container_statuses", "container_statuses"):
            containers: tuple[_ContainerStatus, ...] = getattr(self, field)
            kept = (each for each in containers if each.cause or each.state.terminated.exit_code)
            self.keep_only(field, tuple(kept))

    @property
    def containers(self) -> tuple[_ContainerStatus, ...]:
        """Those in trouble."""
        return self.init_container_statuses + self.container_statuses


class Pod(Object, frozen=True):
    keep = Keep(labels=(TEMPLATE_GENERATION,), owners=True)

    status: PodStatus = PodStatus()

    @property
    def is_ready(self) -> bool:
        return bool(self.status.condition("Ready", "True"))

    def obstacles(self) -> Iterator[Obstacle]:
        status, name = self.status, self.metadata.name
        if self.is_ready or status.phase in ("Succeeded", "Failed"):
            return
        for container in status.containers:
            if container.cause:
                where = f"pod {name}, container {container.name}"
                yield Obstacle(container.cause, quoting(where, *container.texts))
        scheduled = status.condition("PodScheduled", "False")
        if scheduled and scheduled.reason == "Unschedulable":
            yield Obstacle("Unschedulable", quoting(f"pod {name} has no node", scheduled.message))


def worst_obstacle(pods: Iterable[Pod]) -> Obstacle | None:
    found = (
        each for pod in pods if not pod.metadata.deletion_timestamp for each in pod.obstacles()
    )
    return min(found, key=lambda each: (POD_CAUSES.index(each.reason), each.text), default=None)

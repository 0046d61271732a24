"""What is read of Gatekeeper's Pods, and of the admission policies that it generates."""

import re
from itertools import pairwise

from exporter.kube.conditions import Condition, Conditions
from exporter.kube.services import ContainerPort
from exporter.model import Keep, Object, Shape, limits

# The only flags that are kept, since any other may hold a secret.
_FLAGS = (
    *("operation", "port", "sync-vap-enforcement-scope"),
    *("enable-generator-resource-expansion", "enable-external-data"),
)
_SPELLINGS = frozenset(dashes + name for name in _FLAGS for dashes in ("-", "--"))
_RELEASE_TAG = re.compile(r"gatekeeper[^/:]{0,64}:v?([0-9]{1,4})\.([0-9]{1,4})\.")


class Container(Shape, frozen=True):
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    ports: tuple[ContainerPort, ...] = ()

    def __post_init__(self) -> None:
        # Go takes one dash or two, and the value after `=` or as the next word.
        flags = []
        for word, following in pairwise((*self.command, *self.args, "")):
            flag, has_value, value = word.partition("=")
            if flag in _SPELLINGS:
                value = value if has_value else "" if following.startswith("-") else following
                flags.append(f"--{flag.lstrip('-')}={value}")
        tag = _RELEASE_TAG.search(self.image)
        self.keep_only("image", tag[0] if tag else "")
        self.keep_only("command", ())
        self.keep_only("args", tuple(flags))

    @property
    def release(self) -> tuple[int, int] | None:
        tag = _RELEASE_TAG.search(self.image)
        return (int(tag[1]), int(tag[2])) if tag else None


class PodSpec(Shape, frozen=True):
    containers: tuple[Container, ...] = ()


class PodReadiness(Conditions, frozen=True):
    def __post_init__(self) -> None:
        ready = self.condition("Ready")
        self.keep_only("conditions", (Condition(ready.type, ready.status),) if ready else ())


class Pod(Object, frozen=True):
    keep = Keep(labels=True, most_bytes=limits.LABELLED_OBJECT_BYTES)

    spec: PodSpec = PodSpec()
    status: PodReadiness = PodReadiness()

    def flag_values(self, name: str) -> list[str]:
        start = f"--{name}="
        flags = (flag for container in self.spec.containers for flag in container.args)
        return [flag.removeprefix(start) for flag in flags if flag.startswith(start)]


class AdmissionPolicy(Object, frozen=True):
    keep = Keep(owners=True, metadata_only=True)


class BindingSpec(Shape, frozen=True):
    policy_name: str = ""


class Binding(Object, frozen=True):
    keep = Keep(owners=True)

    spec: BindingSpec = BindingSpec()

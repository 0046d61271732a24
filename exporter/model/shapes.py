"""The fields that all Kubernetes objects share. A shape declares only what is read."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar

import msgspec

from exporter.util.caches import SizedCache

IGNORE_ANNOTATION = "convergence-exporter/ignore"

Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]

# Gives an equal value that was seen recently, so that memory holds one copy.
interned: Callable[[Hashable], Any] = SizedCache[Hashable, Any](lambda value: value).__getitem__


class Shape(msgspec.Struct, frozen=True, gc=False, rename="camel"):
    """Part of an object. A missing or null field takes its default; without one it is a fault."""

    def share(self, field: str) -> None:
        """For `__post_init__`, where thousands of objects hold equal values in a field."""
        msgspec.structs.force_setattr(self, field, interned(getattr(self, field)))

    def freeze(self, field: str) -> None:
        """For `__post_init__`: turn free-form JSON into text, which can be compared and hashed."""
        if (value := getattr(self, field)) is not None:
            text = msgspec.json.encode(value, order="sorted") if value != {} else None
            msgspec.structs.force_setattr(self, field, text)


class OwnerReference(Shape, frozen=True):
    kind: str = ""
    name: str = ""
    uid: str = ""


class Metadata(Shape, frozen=True):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    generation: Count = 0
    creation_timestamp: datetime | None = None
    deletion_timestamp: datetime | None = None
    # The store empties these three, except for what the object's shape asks it to keep.
    labels: dict[str, str] | None = None
    annotations: dict[str, str] | None = None
    owner_references: tuple[OwnerReference, ...] = ()


@dataclass(frozen=True)
class Keep:
    """The metadata that verdicts read of a shape: True for all of a field, or the keys."""

    labels: bool | tuple[str, ...] = ()
    annotations: bool | tuple[str, ...] = ()
    owners: bool = False

    def adding(self, labels: tuple[str, ...], annotations: tuple[str, ...]) -> "Keep":
        return Keep(
            self.labels is True or (*(self.labels or ()), *labels),
            self.annotations is True or (*(self.annotations or ()), *annotations),
            self.owners,
        )


class Object(Shape, frozen=True):
    """A whole object. Every field needs a default, which stands in for a section with a fault."""

    keep: ClassVar[Keep] = Keep()

    kind: str = ""
    metadata: Metadata = Metadata()
    # What could not be read, or "". The odd wire name keeps clusters from setting it.
    fault: str = msgspec.field(default="", name="<fault>")

    def ignores(self, reason: str) -> bool:
        """Whether its ignore annotation accepts a verdict with this reason."""
        if not self.metadata.annotations:
            return False
        words = self.metadata.annotations.get(IGNORE_ANNOTATION, "").lower().split(",")
        return any(word.strip() in ("true", reason.lower()) for word in words)


class DryRunReply(Object, frozen=True):
    """What the API server answered to the dry run of a resource that has `dry_run` set."""

    code: int = 0
    message: str = ""


def parse_time(text: object) -> int | None:
    """None unless it is an RFC 3339 time. Go's zero time, in the year 1, counts as none."""
    try:
        moment = seconds(msgspec.convert(text, datetime))
    except msgspec.ValidationError:
        return None
    return moment if moment > 0 else None


def rfc3339(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def seconds(moment: datetime) -> int:
    """Whole seconds since the epoch. A time with no zone is in UTC, as YAML has it."""
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())

"""The fields that all Kubernetes objects share. A shape declares only what is read."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal

import msgspec

from exporter.util.caches import SizedCache
from exporter.util.secrecy import digest

IGNORE_ANNOTATION = "convergence-exporter/ignore"

Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]

# Gives an equal value that was seen recently, so that memory holds one copy.
interned: Callable[[Hashable], Any] = SizedCache[Hashable, Any](lambda value: value).__getitem__


class Shape(msgspec.Struct, frozen=True, gc=False, rename="camel", omit_defaults=True):
    """Part of an object. A missing or null field takes its default; without one it is a fault.

    A dump saves exactly what a shape holds, so `__post_init__` drops or digests whatever no verdict
    needs, and must give the same again when it meets its own result.
    """

    def keep_only(self, field: str, value: object) -> None:
        """For `__post_init__`: hold this in place of what the field was decoded as."""
        msgspec.structs.force_setattr(self, field, value)

    def share(self, field: str) -> None:
        """For `__post_init__`, where thousands of objects hold equal values in a field."""
        self.keep_only(field, interned(getattr(self, field)))

    def keep_digest(self, field: str) -> None:
        """For `__post_init__`, where free-form JSON is only compared, and may hold a secret."""
        if (value := getattr(self, field)) is not None:
            self.keep_only(field, digest(value) if value != {} else None)


class OwnerReference(Shape, frozen=True):
    api_version: str = ""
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

    @property
    def created(self) -> int | None:
        return seconds(self.creation_timestamp) if self.creation_timestamp else None


@dataclass(frozen=True)
class Keep:
    """The metadata that verdicts read of a shape: True for all of a field, or the keys."""

    labels: bool | tuple[str, ...] = ()
    annotations: bool | tuple[str, ...] = ()
    owners: bool = False

    # Whether to ask for metadata alone, where bodies are large or may hold secrets.
    metadata_only: bool = False
    # For objects that any tenant can make: past this size as JSON, one counts as unreadable.
    most_bytes: int = 0

    def adding(self, labels: Literal[True] | tuple[str, ...]) -> "Keep":
        """With these labels too, and the ignore annotation."""
        return replace(
            self,
            labels=self.labels is True or labels is True or (*(self.labels or ()), *labels),
            annotations=self.annotations is True or (*(self.annotations or ()), IGNORE_ANNOTATION),
        )


class Object(Shape, frozen=True):
    """A whole object. Every field needs a default, which stands in for a section with a fault."""

    keep: ClassVar[Keep] = Keep()
    # An object with a `fault` is `unknown`, and its verdict function is not called. Set this for
    # a function that can say more of such an object, and that calls `unreadable` itself.
    judged_when_unreadable: ClassVar[bool] = False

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

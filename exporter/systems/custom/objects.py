"""All that is kept of an object: its judgement, or else the few fields that its rule reads."""

from typing import Any, TypeAlias

from exporter.model import Judgement, Keep, Object

Plain: TypeAlias = dict[str, Any]


class CustomObject(Object, frozen=True):
    group: str = ""
    # None for one that has a `body`.
    judgement: Judgement | None = None
    has_status: bool = False
    has_rule: bool = False
    # Both are JSON: what its rule tells other rules, and what it reads beside the time or those.
    facts: bytes = b""
    body: bytes = b""


class MetadataOnly(CustomObject, frozen=True):
    """For a kind of which nothing else is read, and whose spec may hold a secret."""

    keep = Keep(metadata_only=True)

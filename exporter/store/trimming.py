"""From an object's JSON to the few fields that are kept of it."""

import sys
from typing import Literal

import msgspec
from msgspec.structs import replace

from exporter.model import Metadata, Object
from exporter.model.decoding import decode_object, decode_whole, encode_object
from exporter.model.resources import Stream


class Trimmer:
    def __init__(self, stream: Stream, labels: Literal[True] | tuple[str, ...]) -> None:
        """`labels` are kept beside those that the resource's shape asks for."""
        self._stream = stream
        self._keep = stream.resource.shape.keep.adding(labels)

    def decode(self, item: msgspec.Raw) -> Object:
        resource = self._stream.resource
        if resource.reducer:
            subject = self.trim(decode_object(item, Object))
            return resource.reducer.reduce(subject, decode_whole(item))
        return self.trim(decode_object(item, resource.shape))

    def trim(self, decoded: Object) -> Object:
        metadata, keep = decoded.metadata, self._keep
        metadata = replace(
            metadata,
            namespace=sys.intern(metadata.namespace),
            labels=metadata.labels and _select(metadata.labels, keep.labels),
            annotations=metadata.annotations and _select(metadata.annotations, keep.annotations),
            owner_references=metadata.owner_references if keep.owners else (),
        )
        # Items of a list may come without their kind.
        trimmed = replace(decoded, kind=self._stream.kind, metadata=metadata)
        if keep.most_bytes and len(encode_object(trimmed)) > keep.most_bytes:
            identity = Metadata(
                metadata.name,
                metadata.namespace,
                metadata.uid,
                creation_timestamp=metadata.creation_timestamp,
            )
            fault = f"what is read of it is larger than the limit of {keep.most_bytes:,} bytes"
            return type(trimmed)(trimmed.kind, identity, fault)
        return trimmed


def _select(found: dict[str, str], keys: bool | tuple[str, ...]) -> dict[str, str] | None:
    if keys is True:
        return found
    return {key: found[key] for key in keys or () if key in found} or None

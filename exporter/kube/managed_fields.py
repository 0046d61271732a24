"""When an object was written, which only its managedFields tell. They count in seconds."""

import msgspec

from exporter.model import Metadata, Shape
from exporter.model.shapes import parse_time


class _Owned(Shape, frozen=True):
    pass


class _Sections(Shape, frozen=True):
    spec: _Owned | None = msgspec.field(default=None, name="f:spec")
    status: _Owned | None = msgspec.field(default=None, name="f:status")


class _Entry(Shape, frozen=True):
    time: str = ""
    subresource: str = ""
    fields_v1: _Sections = _Sections()


class TimedMetadata(Metadata, frozen=True):
    """Of the entries, only the newest times are kept. Each is 0 where it is not known."""

    managed_fields: tuple[_Entry, ...] = ()
    spec_written: int = msgspec.field(default=0, name="<specWritten>")
    status_written: int = msgspec.field(default=0, name="<statusWritten>")
    last_written: int = msgspec.field(default=0, name="<lastWritten>")

    def __post_init__(self) -> None:
        for entry in self.managed_fields:
            time, owned = parse_time(entry.time) or 0, entry.fields_v1
            self.keep_only("last_written", max(time, self.last_written))
            if owned.status or entry.subresource == "status":
                self.keep_only("status_written", max(time, self.status_written))
            elif owned.spec:
                self.keep_only("spec_written", max(time, self.spec_written))
        self.keep_only("managed_fields", ())

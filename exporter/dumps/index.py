"""The first item of what `dump` writes. Users keep these files, so no field may change meaning."""

from collections.abc import Sequence
from datetime import datetime
from itertools import combinations
from typing import Any

import msgspec

from exporter.dumps.errors import DumpError
from exporter.model import DryRun, Resource
from exporter.model.resources import FieldPath, is_refusal

GROUP = "convergence-exporter"
API_VERSION = f"{GROUP}/v1"
KIND = "DumpIndex"
REPLY_KIND = "DryRunReply"
# The field of a saved object that names the system for which it was saved.
SYSTEM_FIELD = "<system>"


class Listed(msgspec.Struct, frozen=True, omit_defaults=True):
    """One list request. An empty field means every kind, namespace, label or name."""

    group: str
    kind: str = ""
    namespace: str = ""
    selector: str = ""
    name: str = ""
    # The system that it was made for, whose fields alone were saved. "" is for whole objects.
    system: str = ""
    # Those fields, for a kind that was read with no shape.
    fields: tuple[FieldPath, ...] = ()


class Failed(Listed, frozen=True):
    error: str = ""

    @property
    def is_forbidden(self) -> bool:
        return is_refusal(self.error)


class DumpIndex(msgspec.Struct, frozen=True, rename="camel"):
    api_version: str
    kind: str
    time: datetime
    listed: tuple[Listed, ...]
    failed: tuple[Failed, ...] = ()
    # Whether the APIResourceList documents are all of discovery, apart from `failed_groups`.
    discovery: bool = False
    failed_groups: tuple[str, ...] = ()
    # Why a group that a system needs could not be discovered, or "".
    discovery_error: str = ""
    # The UID of the namespace kube-system, if it could be read, and the API server's address.
    cluster_uid: str = msgspec.field(default="", name="clusterUID")
    server: str = ""
    # The flags that chose what to read, and the user's rules. None in a dump of whole objects.
    flags: dict[str, bool | str | tuple[str, ...]] | None = None
    rules: tuple[dict[str, Any], ...] = ()


def saved_kind(resource: Resource[Any], kind: str) -> tuple[str, str]:
    """The group and kind under which a dump holds it. A dry run's reply is none of its kind."""
    return (GROUP, REPLY_KIND) if isinstance(resource, DryRun) else (resource.group, kind)


def check_one_cluster(indexes: Sequence[tuple[str, DumpIndex]]) -> None:
    """Raises DumpError unless the dumps, given with their files, are separate parts of a whole."""
    for (source, one), (other_source, other) in combinations(indexes, 2):
        both = f"{source} and {other_source}"
        has_uids = one.cluster_uid and other.cluster_uid
        if one.cluster_uid != other.cluster_uid if has_uids else one.server != other.server:
            raise DumpError(f"{both} are dumps of different clusters: check them one at a time")
        if one != other and _requests(one) & _requests(other):
            # Merged, they would show objects that were deleted between the two.
            raise DumpError(f"{both} are two dumps of the same kinds: check them one at a time")


def _requests(index: DumpIndex) -> set[tuple[str, ...]]:
    return {(e.group, e.kind, e.namespace, e.selector, e.name) for e in index.listed}

"""The first item of what `dump` writes. Users keep these files, so no field may change meaning."""

from collections.abc import Sequence
from datetime import datetime
from itertools import combinations

import msgspec

from exporter.dumps.documents import DumpError

GROUP = "convergence-exporter"
API_VERSION = f"{GROUP}/v1"
KIND = "DumpIndex"


class Listed(msgspec.Struct, frozen=True, omit_defaults=True):
    """One list request. An empty field means every kind, namespace, label or name."""

    group: str
    kind: str = ""
    namespace: str = ""
    selector: str = ""
    name: str = ""


class Failed(Listed, frozen=True):
    error: str = ""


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


def check_one_cluster(indexes: Sequence[tuple[str, DumpIndex]]) -> None:
    """Raises DumpError unless the dumps, given with their files, are separate parts of a whole."""
    for (source, one), (other_source, other) in combinations(indexes, 2):
        both = f"{source} and {other_source}"
        has_uids = one.cluster_uid and other.cluster_uid
        if one.cluster_uid != other.cluster_uid if has_uids else one.server != other.server:
            raise DumpError(f"{both} are dumps of different clusters: check them one at a time")
        if one != other and set(one.listed) & set(other.listed):
            # Merged, they would show objects that were deleted between the two.
            raise DumpError(f"{both} are two dumps of the same kinds: check them one at a time")

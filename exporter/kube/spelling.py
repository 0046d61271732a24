"""What tells a misspelt group, kind or resource from one whose CRD is not installed yet."""

# Other groups under k8s.io, such as gateway.networking.k8s.io, come with CRDs.
_BUILT_IN_GROUPS = frozenset(
    f"{name}.k8s.io"
    for name in (
        *("admissionregistration", "apiextensions", "apiregistration", "authentication"),
        *("authorization", "certificates", "coordination", "discovery", "events"),
        *("flowcontrol.apiserver", "networking", "node", "rbac.authorization", "resource"),
        *("scheduling", "storage"),
    )
)


def is_built_in(group: str) -> bool:
    """Whether no CRD can bring it, since a CRD's group has a dot and no slash."""
    return "." not in group or "/" in group or group in _BUILT_IN_GROUPS


def is_one_slip_apart(one: str, other: str) -> bool:
    """Whether one letter was added, dropped or changed, or two neighbours were swapped."""
    pairs = enumerate(zip(one, other, strict=False))
    same = next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
    one, other = one[same:], other[same:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return one != other and (is_swap or one[1:] in (other, other[1:]) or one == other[1:])

"""A field whose fault costs only the rule that reads it, and not the whole object."""

from typing import Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)


class Lenient(Generic[T_co]):
    """Holds the decoded value, or else None and the reason that it cannot be read.

    It is no dataclass, since msgspec would then decode it itself and never call our hook.
    """

    __slots__ = ("fault", "value")

    def __init__(self, value: T_co | None, fault: str = "") -> None:
        self.value = value
        self.fault = fault

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lenient) and (self.value, self.fault) == (other.value, other.fault)

    def __hash__(self) -> int:
        return hash((self.value, self.fault))

"""The flags that systems declare, and the values that they were given."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

T = TypeVar("T")
KeyT = TypeVar("KeyT", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    """A command-line flag that a system declares. A tuple as default makes it repeatable."""

    flag: str
    default: T
    help: str
    syntax: Literal["switch", "namespace", "selector", "text", "file"]
    # How `check -f` takes the value that a dump recorded: not at all, unless it was given one
    # itself, or beside its own.
    from_dump: Literal["never", "as default", "added"] = "as default"
    # Whether it only makes sense with a cluster, and so not with saved files.
    live_only: bool = False


NAMESPACES = Option[tuple[str, ...]](
    "--namespace",
    (),
    "Read namespaced objects here alone; repeatable. Cluster-wide systems ignore it.",
    "namespace",
    from_dump="never",
)
SKIP = Option[tuple[str, ...]](
    "--skip",
    (),
    "Waive a check: probe, controllers, params, or a plural that checks read; repeatable.",
    "text",
    from_dump="added",
)
EXCLUDED = Option[tuple[str, ...]](
    "--exclude-kind",
    (),
    "Do not read or judge this kind, or '*.GROUP'; repeatable.",
    "text",
    from_dump="added",
)
KINDS = Option[tuple[str, ...]](
    "--kind",
    (),
    "Judge this kind too, as PLURAL.GROUP, or '*.GROUP' for all under a group; repeatable.",
    "text",
    from_dump="added",
)


class Declared(NamedTuple):
    """An object that a manifest declares."""

    group: str
    kind: str
    # "" for any of --namespace. It does not apply to a kind that is cluster-scoped.
    namespace: str
    name: str


# The rest are set by the program, and are no flags.
# The systems that --system names.
CHOSEN_SYSTEMS = Option[tuple[str, ...]]("systems", (), "", "text")
# The kinds that `check` was given, each with an object's name or "".
NAMED = Option[tuple[tuple[str, str], ...]]("named", (), "", "text")
# The objects of the manifests that `check` was given.
DECLARED = Option[tuple[Declared, ...]]("declared", (), "", "text")
# Whether `check` was asked about some objects, by name, kind or manifest, and not about a cluster.
IS_GATE = Option("gate", False, "", "switch")
# Whether `rules explain` is running, for which all that a rule read is kept.
EXPLAINS_RULES = Option("explains rules", False, "", "switch")
# The values of --kubeconfig and --context, for the commands that are suggested.
KUBECONFIG = Option("kubeconfig", "", "", "file")
CONTEXT = Option("context", "", "", "text")
# The rules that a dump recorded, each as JSON.
SAVED_RULES = Option[tuple[str, ...]]("saved rules", (), "", "text")


class SettingsError(Exception):
    """A flag's value, or the file that it names, cannot be used."""


class Settings:
    def __init__(self, given: Mapping[Option[Any], object] | None = None) -> None:
        self._given: Mapping[Option[Any], Any] = given or {}
        self._loaded: dict[Hashable, Any] = {}

    def __getitem__(self, option: Option[T]) -> T:
        value: T = self._given.get(option, option.default)
        return value

    def is_default(self, option: Option[Any]) -> bool:
        return bool(self[option] == option.default)

    def adding(self, option: Option[T], value: T) -> "Settings":
        more = Settings({**self._given, option: value})
        more._loaded = self._loaded
        return more

    def loaded(self, option: Option[KeyT], load: Callable[[KeyT], T]) -> T:
        """`load` of the option's value, once for all stores, since a pipe can be read only once."""
        key = (load, self[option])
        if key not in self._loaded:
            self._loaded[key] = load(self[option])
        result: T = self._loaded[key]
        return result

"""What is read of Kanister."""

from typing import Any

from exporter.model import NAMESPACES, Object, Option, Resource, Scope, Shape
from exporter.util.secrecy import digest

IGNORED_OPTIONS = Option[tuple[str, ...]](
    "--kanister.ignore-option",
    (),
    "An action's option that does not make a run different work; repeatable.",
    "text",
)


class Subject(Shape, frozen=True):
    kind: str = ""
    namespace: str = ""
    name: str = ""


class Profile(Shape, frozen=True):
    namespace: str = ""
    name: str = ""


class ActionSpec(Shape, frozen=True):
    name: str = ""
    blueprint: str = ""
    object: Subject = Subject()
    # Blueprints use these three to choose the destination, the database and the backup.
    profile: Profile = Profile()
    options: Any = None
    artifacts: Any = None

    def __post_init__(self) -> None:
        self.share("profile")
        self.keep_digest("artifacts")
        if isinstance(self.options, dict):  # One by one, so that a flag can leave some out.
            self.keep_only("options", {k: digest(v) for k, v in self.options.items()} or None)
        else:
            self.keep_digest("options")


class ActionSetSpec(Shape, frozen=True):
    actions: tuple[ActionSpec, ...] = ()

    def __post_init__(self) -> None:
        if not any(action.options for action in self.actions):  # A dict cannot be hashed.
            self.share("actions")


class Phase(Shape, frozen=True):
    name: str = ""
    state: str = ""


class Artifact(Shape, frozen=True):
    key_value: dict[str, str] | None = None
    kopia_snapshot: str = ""

    def __post_init__(self) -> None:
        # The values are a run's outputs, which may be secret. All that matters is one mark.
        values = (self.kopia_snapshot, *(self.key_value or {}).values())
        is_template = any("}}" in value.partition("{{")[2] for value in values)
        self.keep_only("key_value", None)
        self.keep_only("kopia_snapshot", "{{}}" if is_template else "")

    @property
    def is_template(self) -> bool:
        return bool(self.kopia_snapshot)


class Action(Shape, frozen=True):
    name: str = ""
    phases: tuple[Phase, ...] = ()
    defer_phase: Phase = Phase()
    artifacts: dict[str, Artifact] | None = None

    def __post_init__(self) -> None:
        self.share("phases")

    @property
    def deferred(self) -> tuple[Phase, ...]:
        """Kanister writes an empty deferPhase where the Blueprint has none."""
        return (self.defer_phase,) if self.defer_phase.name else ()


class Error(Shape, frozen=True):
    message: str = ""


class Progress(Shape, frozen=True):
    percent_completed: str = ""


class ActionSetStatus(Shape, frozen=True):
    state: str = ""
    actions: tuple[Action, ...] = ()
    error: Error = Error()
    progress: Progress = Progress()


class ActionSet(Object, frozen=True):
    # A run whose status cannot be read can still be superseded.
    judged_when_unreadable = True

    spec: ActionSetSpec = ActionSetSpec()
    status: ActionSetStatus | None = None


ACTION_SETS = Resource(
    "cr.kanister.io",
    {"ActionSet": "actionsets"},
    ActionSet,
    Scope(NAMESPACES),
)

"""What is read of Kanister."""

import re
from typing import Any

import msgspec

from exporter.kube.managed_fields import TimedMetadata
from exporter.model import NAMESPACES, Object, Option, Resource, Scope, Shape
from exporter.model.shapes import parse_time
from exporter.systems.kanister.error_text import readable_error
from exporter.util.secrecy import digest

IGNORED_OPTIONS = Option[tuple[str, ...]](
    "--kanister.ignore-option",
    (),
    "An action's option that does not make a run different work; repeatable.",
    "text",
)

# The kinds that Kanister knows by name, by their resources.
KNOWN_KINDS = {
    "statefulsets.apps": "statefulset",
    "deployments.apps": "deployment",
    "deploymentconfigs.apps.openshift.io": "deploymentconfig",
    "persistentvolumeclaims": "pvc",
    "namespaces": "namespace",
}
# A rendered value may hold braces on purpose, so only Kanister's own parameters count.
_PARAMETER = re.compile(
    r"(?<![\w)])\.(Phases|DeferPhase|Object|Options|Profile|Time|ArtifactsIn|ConfigMaps|Secrets"
    r"|RepositoryServer|Deployment|DeploymentConfig|StatefulSet|PVC|Namespace)\b"
)
_TEMPLATE, _USABLE = "{{ .Phases }}", "usable"


class Reference(Shape, frozen=True):
    namespace: str = ""
    name: str = ""


class Subject(Reference, frozen=True):
    kind: str = ""
    api_version: str = ""
    group: str = ""
    resource: str = ""

    @property
    def identity(self) -> tuple[str, str, str]:
        """Its kind, namespace and name, the same however a person or kanctl spelled them."""
        kind = self.kind.lower()
        if self.resource and kind not in KNOWN_KINDS.values():
            resource = f"{self.resource}.{self.group.removesuffix('/')}".removesuffix(".").lower()
            kind = KNOWN_KINDS.get(resource, resource)
        is_its_own = kind == "namespace" and self.namespace == self.name
        return kind, "" if is_its_own else self.namespace, self.name


class ActionSpec(Shape, frozen=True):
    name: str = ""
    blueprint: str = ""
    object: Subject = Subject()
    # Blueprints use these to choose the destination, the database and the backup. Secrets are left
    # out, so that a run with a corrected Secret's name clears a failure.
    profile: Reference = Reference()
    repository_server: Reference = Reference()
    config_maps: dict[str, Reference] | None = None
    options: Any = None
    artifacts: Any = None

    def __post_init__(self) -> None:
        self.share("profile")
        self.share("repository_server")
        self.keep_only("config_maps", self.config_maps or None)
        self.keep_digest("artifacts")
        if isinstance(self.options, dict):  # One by one, so that a flag can leave some out.
            self.keep_only("options", {k: digest(v) for k, v in self.options.items()} or None)
        else:
            self.keep_digest("options")


class ActionSetSpec(Shape, frozen=True):
    actions: tuple[ActionSpec, ...] = ()

    def __post_init__(self) -> None:
        if not any(
            each.options or each.config_maps for each in self.actions
        ):  # Dicts have no hash.
            self.share("actions")


class _Present(Shape, frozen=True):
    pass


class Phase(Shape, frozen=True):
    name: str = ""
    state: str = ""
    # Releases that write this also say which phase is running.
    progress: _Present | None = None


class Artifact(Shape, frozen=True):
    key_value: dict[str, str] | None = None
    kopia_snapshot: str = ""

    def __post_init__(self) -> None:
        # The values are a run's outputs, which may be secret. All that matters is one mark.
        values = (self.kopia_snapshot, *(self.key_value or {}).values())
        actions = (part.partition("}}") for each in values for part in each.split("{{")[1:])
        mark = _USABLE if any(each not in ("", "<no value>") for each in values) else ""
        if any(end and _PARAMETER.search(inside) for inside, end, _ in actions):
            mark = _TEMPLATE
        self.keep_only("key_value", None)
        self.keep_only("kopia_snapshot", mark)


class Action(Shape, frozen=True):
    name: str = ""
    phases: tuple[Phase, ...] = ()
    defer_phase: Phase = Phase()
    artifacts: dict[str, Artifact] | None = None
    # These two are dropped once the ActionSet has compared them with its spec.
    blueprint: str = ""
    object: Subject | None = None
    is_edited: bool = msgspec.field(default=False, name="<edited>")

    def __post_init__(self) -> None:
        self.share("phases")
        self.share("defer_phase")

    @property
    def deferred(self) -> tuple[Phase, ...]:
        """Kanister writes an empty deferPhase where the Blueprint has none."""
        return (self.defer_phase,) if self.defer_phase.name else ()

    @property
    def templates(self) -> list[str]:
        """The names of the artifacts that were never rendered."""
        return [
            name
            for name, each in (self.artifacts or {}).items()
            if each.kopia_snapshot == _TEMPLATE
        ]

    @property
    def has_only_empty_artifacts(self) -> bool:
        return bool(self.artifacts) and not any(
            a.kopia_snapshot for a in (self.artifacts or {}).values()
        )

    def compare_with(self, declared: ActionSpec) -> None:
        is_edited = (
            self.name not in ("", declared.name)
            or (declared.blueprint and self.blueprint not in ("", declared.blueprint))
            or (
                self.object
                and self.object != declared.object
                and self.object.identity != declared.object.identity
            )
        )
        self.keep_only("is_edited", self.is_edited or bool(is_edited))
        self.keep_only("blueprint", "")
        self.keep_only("object", None)


class Error(Shape, frozen=True):
    message: str = ""

    def __post_init__(self) -> None:
        if self.message:
            self.keep_only("message", readable_error(self.message))


class Progress(Shape, frozen=True):
    percent_completed: str = ""
    running_phase: str = ""
    # Kept only where it is earlier than the set's creation.
    last_transition_time: str = ""


class ActionSetStatus(Shape, frozen=True):
    state: str = ""
    actions: tuple[Action, ...] = ()
    error: Error = Error()
    progress: Progress = Progress()


class ActionSet(Object, frozen=True):
    # A run whose status cannot be read can still be superseded.
    judged_when_unreadable = True

    metadata: TimedMetadata = TimedMetadata()
    spec: ActionSetSpec | None = None
    status: ActionSetStatus | None = None

    def __post_init__(self) -> None:
        if self.status is None:
            return
        for action, declared in zip(self.status.actions, self.actions, strict=False):
            if action.object or action.blueprint or action.name != declared.name:
                action.compare_with(declared)
        progress = self.status.progress
        if progress.last_transition_time and self.began == self.metadata.created:
            progress.keep_only("last_transition_time", "")
        self.status.share("progress")

    @property
    def actions(self) -> tuple[ActionSpec, ...]:
        return self.spec.actions if self.spec else ()

    @property
    def began(self) -> int | None:
        """A set that is restored with its status is created anew, long after it ran."""
        created = self.metadata.created
        written = self.status.progress.last_transition_time if self.status else ""
        return min(created, parse_time(written) or created) if written and created else created


ACTION_SETS = Resource("cr.kanister.io", {"ActionSet": "actionsets"}, ActionSet, Scope(NAMESPACES))

"""Which of the served kinds the flags, the rules and the names given to `check` ask for."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from exporter.kube.controllers import Workload
from exporter.model import NAMESPACES, Resource, Settings
from exporter.model.discovery import ApiResource, ServedResources, nearest
from exporter.model.system import DECLARED, NAMED, Judge, SettingsError
from exporter.systems.custom import conventions
from exporter.systems.custom.objects import CustomObject, judge, reduce

if TYPE_CHECKING:
    from exporter.systems.custom.rules import Rule

_DOMAIN = r"[a-z0-9][-a-z0-9]*(?:\.[a-z0-9][-a-z0-9]*)*"
_SECRETS = ApiResource.assumed("", "Secret", "secrets")


class KindSelection:
    def __init__(
        self, patterns: Sequence[str], rules: "Sequence[Rule]", settings: Settings
    ) -> None:
        """Raises SettingsError."""
        self.judged: dict[Resource[Any], Judge] = {}
        self._rules = {(rule.group, rule.kind): rule for rule in rules}
        self._named = settings[NAMED]
        self._declared = [each for each in settings[DECLARED] if each.shape is not Workload]
        self._adopted: set[tuple[str, str]] = set()
        self._wildcards: list[str] = []
        # Each has a dot, so that a bare word means the core group and no other.
        self._spelled = [f"{kind}.{group}" for group, kind in self._rules]
        for pattern in patterns:
            if not re.fullmatch(rf"(?:\*\.)?{_DOMAIN}", pattern.lower()):
                example = "certificates.cert-manager.io or '*.toolkit.fluxcd.io'"
                raise SettingsError(f"--kind {pattern!r} is not a kind such as {example}")
            if pattern.startswith("*."):
                self._wildcards.append(pattern[2:].lower())
            else:
                self._spelled.append(pattern if "." in pattern else f"{pattern}.")
        asked = (*self._spelled, *(kind for kind, _ in self._named))
        if any(_SECRETS.is_called(text.removesuffix(".v1")) for text in asked):
            raise SettingsError("Secrets are refused as a kind: the exporter never reads them")

    def reads_group(self, group: str) -> bool:
        return bool(self._named) or self.needs_group(group)

    def needs_group(self, group: str) -> bool:
        return any(_is_under(group, each) for each in self._wildcards) or any(
            ApiResource.assumed(group, text.partition(".")[0]).is_called(text)
            for text in self._spelled
        )

    def awaits(self, kind: ApiResource) -> bool:
        is_wild = any(_is_under(kind.group, each) for each in self._wildcards)
        return is_wild or any(map(kind.is_called, self._spelled))

    def adopt(self, served: ServedResources, wanted: Callable[[ApiResource], bool]) -> list[str]:
        kinds = [each for key, each in served.listable.items() if key != ("", "Secret")]
        taken = list(filter(self._is_taken, kinds))
        # A word that means a kind of one of the systems means no other.
        named = [pair for pair in self._named if not any(k.is_called(pair[0]) for k in taken)]
        chosen = []
        for kind in kinds:
            if self._is_taken(kind):
                continue
            if any(map(kind.is_called, self._spelled)) or (
                self.awaits(kind) and served.has_status(kind)
            ):
                chosen.append(kind)
                self._add(kind, (), wanted)
            elif names := [name for text, name in named if kind.is_called(text)]:
                self._add(kind, () if "" in names else tuple(dict.fromkeys(names)), wanted)
        return list(self._warnings(kinds, chosen))

    def _is_taken(self, kind: ApiResource) -> bool:
        return any(each.covers(kind.group, kind.kind) for each in self._declared)

    def _add(
        self, kind: ApiResource, names: tuple[str, ...], wanted: Callable[[ApiResource], bool]
    ) -> None:
        key = (kind.group, kind.kind)
        if key in self._adopted or not wanted(kind):
            return
        self._adopted.add(key)
        decide = self._rules[key].decide if key in self._rules else conventions.decide
        resource = Resource(
            kind.group,
            {kind.kind: kind.name},
            CustomObject,
            within=NAMESPACES,
            names=names,
            reduce=partial(reduce, kind.group, decide),
        )
        self.judged[resource] = judge

    def _warnings(self, kinds: list[ApiResource], chosen: list[ApiResource]) -> Iterator[str]:
        for text in dict.fromkeys(self._spelled):
            if any(kind.is_called(text) for kind in chosen):
                continue
            spelled = text.removesuffix(".")
            if any(kind.is_called(text) for kind in kinds):
                yield f"{spelled} stays with the system that judges it"
            else:
                yield f"the cluster serves no kind {spelled}{nearest(spelled, kinds)}"
        for group in dict.fromkeys(self._wildcards):
            if not any(_is_under(kind.group, group) for kind in chosen):
                others = {kind.group for kind in kinds} - {group}
                close = difflib.get_close_matches(group, others, 1)
                hint = f"; did you mean '*.{close[0]}'?" if close else ""
                yield f"the cluster serves no other kind with a status under {group}{hint}"


def _is_under(group: str, domain: str) -> bool:
    return f".{group}".endswith(f".{domain}")

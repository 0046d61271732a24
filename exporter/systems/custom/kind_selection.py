"""Which of the served kinds the flags, the rules and the names given to `check` ask for."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from exporter.kube import workloads
from exporter.model import (
    NAMESPACES,
    Judgement,
    Problem,
    Resource,
    Scope,
    Summary,
    View,
    qualified,
)
from exporter.model.discovery import ApiResource, ServedResources, nearest
from exporter.model.settings import SettingsError
from exporter.model.system import KIND_NOT_SERVED, Judge, UnmetKinds
from exporter.systems.custom import conventions
from exporter.systems.custom.objects import CustomObject, CustomReducer, judge
from exporter.systems.custom.rules import Rule

_DOMAIN = r"[a-z0-9][-a-z0-9]*(?:\.[a-z0-9][-a-z0-9]*)*"
_SECRETS = ApiResource.assumed("", "Secret", "secrets")


class KindSelection:
    def __init__(
        self,
        patterns: Sequence[str],
        rules: Sequence[Rule],
        named: Sequence[tuple[str, str]],
        declared: Sequence[Resource[Any]],
    ) -> None:
        """Of two rules for a kind, the first counts. Raises SettingsError."""
        self.judged: dict[Resource[Any], Judge] = {}
        self._rules = rules
        self._named = named
        self._declared = [r for r in declared if not issubclass(r.shape, workloads.Workload)]
        self._selected: set[tuple[str, str]] = set()
        # Those that only a wildcard covers, and that may have no status by design.
        self._doubtful: list[Resource[CustomObject]] = []
        self._wildcards: list[str] = []
        # Each has a dot, so that a bare word means the core group and no other.
        self._flagged: list[str] = []
        for pattern in patterns:
            if not re.fullmatch(rf"(?:\*\.)?{_DOMAIN}", pattern.lower()):
                example = "certificates.cert-manager.io or '*.toolkit.fluxcd.io'"
                raise SettingsError(f"--kind {pattern!r} is not a kind such as {example}")
            if pattern.startswith("*."):
                self._wildcards.append(pattern[2:].lower())
            else:
                self._flagged.append(pattern if "." in pattern else f"{pattern}.")
        self._spelled = [*self._flagged, *(f"{rule.kind}.{rule.group}" for rule in rules)]
        asked = (*self._spelled, *(kind for kind, _ in named))
        if any(_SECRETS.is_called(text.removesuffix(".v1")) for text in asked):
            raise SettingsError("Secrets are refused as a kind: the exporter never reads them")

    @property
    def rules(self) -> list[dict[str, Any]]:
        return [rule.entry for rule in self._rules]

    def reads_group(self, group: str) -> bool:
        return bool(self._named) or self.needs_group(group)

    def needs_group(self, group: str) -> bool:
        return self._is_wild(group) or any(_is_of_group(text, group) for text in self._spelled)

    def awaits(self, kind: ApiResource) -> bool:
        return self._is_wild(kind.group) or any(map(kind.is_called, self._spelled))

    def select(self, served: ServedResources, wanted: Callable[[ApiResource], bool]) -> UnmetKinds:
        kinds = [each for key, each in served.listable.items() if key != ("", "Secret")]
        taken = list(filter(self._is_taken, kinds))
        # A word that means a kind of one of the systems means no other.
        named = [pair for pair in self._named if not any(k.is_called(pair[0]) for k in taken)]
        chosen = []
        for kind in (each for each in kinds if not self._is_taken(each)):
            names = [name for text, name in named if kind.is_called(text)]
            is_spelled = self._rule_for(kind) or any(map(kind.is_called, self._flagged))
            if is_spelled or (self._is_wild(kind.group) and "watch" in kind.verbs):
                chosen.append(kind)
                is_doubtful = not (is_spelled or names or served.has_status(kind))
                self._add(kind, (), wanted, is_doubtful=is_doubtful)
            elif names:
                self._add(kind, () if "" in names else tuple(dict.fromkeys(names)), wanted)
        return self._unmet(served, kinds, chosen)

    def summarize(self, view: View) -> Summary:
        names = (
            qualified(plural, resource.group)
            for resource in list(self._doubtful)
            for plural in resource.kinds.values()
            if view.shared(_statuses, resource) == {False}
        )
        said = "has a status, so none is judged; name the kind with --kind if they should have one"
        return Summary(warnings=[f"none of the {name} {said}" for name in names])

    def _is_wild(self, group: str) -> bool:
        return any(_is_under(group, each) for each in self._wildcards)

    def _is_taken(self, kind: ApiResource) -> bool:
        return any(each.covers(kind.group, kind.kind) for each in self._declared)

    def _rule_for(self, kind: ApiResource) -> Rule | None:
        return next((rule for rule in self._rules if rule.is_for(kind)), None)

    def _add(
        self,
        kind: ApiResource,
        names: tuple[str, ...],
        wanted: Callable[[ApiResource], bool],
        *,
        is_doubtful: bool = False,
    ) -> None:
        key = (kind.group, kind.kind)
        if key in self._selected or not wanted(kind):
            return
        self._selected.add(key)
        scope, reducer = Scope(NAMESPACES, names=names), self._reducer(kind)
        resource = Resource(
            kind.group, {kind.kind: kind.name}, CustomObject, scope, reducer=reducer
        )

        def judge_if_any_has_status(subject: CustomObject, view: View) -> Judgement | None:
            return judge(subject, view) if True in view.shared(_statuses, resource) else None

        self.judged[resource] = judge_if_any_has_status if is_doubtful else judge
        self._doubtful += [resource] if is_doubtful else []

    def _reducer(self, kind: ApiResource) -> CustomReducer:
        if rule := self._rule_for(kind):
            return CustomReducer(kind.group, rule.decide, rule.fields)
        if kind.group == workloads.GROUP and kind.kind in workloads.KINDS:
            return CustomReducer(
                kind.group, conventions.decide_as_workload, conventions.WORKLOAD_FIELDS
            )
        return CustomReducer(kind.group, conventions.decide, conventions.FIELDS)

    def _unmet(
        self, served: ServedResources, kinds: list[ApiResource], chosen: list[ApiResource]
    ) -> UnmetKinds:
        problems, warnings = [], []
        source = "the cluster serves" if served.is_complete else "the saved files hold"
        for text, is_rule, is_met in self._requests(chosen):
            spelled = text.removesuffix(".")
            if is_met or any(_is_of_group(text, group) for group in served.failed_groups):
                continue
            if any(kind.is_called(text) for kind in kinds if self._is_taken(kind)):
                rule = ", and its rule is not used" if is_rule else ""
                warnings.append(f"{spelled} stays with the system that judges it{rule}")
                continue
            hint = nearest(spelled, kinds)
            missing = f"{source} no kind {spelled}{', which has a rule' * is_rule}{hint}"
            # A file from kubectl shows no kind that has no object, and rules are often shared.
            if is_rule and not (served.is_complete or hint):
                warnings.append(missing)
            else:
                problems.append(_not_served(spelled, missing))
        for domain in dict.fromkeys(self._wildcards):
            groups = {kind.group for kind in kinds} | served.failed_groups
            if not any(_is_under(group, domain) for group in groups):
                close = difflib.get_close_matches(domain, groups, 1)
                hint = f"; did you mean '*.{close[0]}'?" if close else ""
                problems.append(
                    _not_served(f"*.{domain}", f"{source} no kind under {domain}{hint}")
                )
        return UnmetKinds(problems, warnings)

    def _requests(self, chosen: list[ApiResource]) -> Iterator[tuple[str, bool, bool]]:
        """Each kind that was spelled out, whether by a rule, and whether it is judged as asked."""
        for text in dict.fromkeys(self._flagged):
            yield text, False, any(kind.is_called(text) for kind in chosen)
        for rule in self._rules:
            yield f"{rule.kind}.{rule.group}", True, any(map(rule.is_for, chosen))


def _not_served(kind: str, detail: str) -> Problem:
    return Problem(KIND_NOT_SERVED, detail, subject=kind, system="custom")


def _by_having_status(subject: CustomObject) -> tuple[bool]:
    return (subject.has_status,)


def _statuses(view: View, resource: Resource[CustomObject]) -> frozenset[bool]:
    """Velero's kinds have a status and no subresource for it, so only their objects can tell."""
    return frozenset(view.keys(resource, _by_having_status))


def _is_of_group(text: str, group: str) -> bool:
    return ApiResource.assumed(group, text.partition(".")[0]).is_called(text)


def _is_under(group: str, domain: str) -> bool:
    return f".{group}".endswith(f".{domain}")

"""Which served kinds are judged: the catalog's, and those that flags, rules and `check` name."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from exporter.kube import webhooks, workloads
from exporter.model import NAMESPACES, Problem, Resource, Scope, Settings
from exporter.model.discovery import ApiResource, ServedResources, nearest
from exporter.model.resources import scopes_of
from exporter.model.settings import (
    CHOSEN_SYSTEMS,
    DECLARED,
    EXCLUDED,
    EXPLAINS_RULES,
    NAMED,
    SettingsError,
)
from exporter.model.system import KIND_NOT_SERVED, UnmetKinds
from exporter.systems.custom import catalog, core
from exporter.systems.custom.core import related
from exporter.systems.custom.resources import SelectedResources
from exporter.systems.custom.rule_choice import RuleChoice
from exporter.systems.custom.rules import hook_coverage
from exporter.systems.custom.rules.entries import ANY_GROUP
from exporter.systems.custom.rules.rule import Rule

_DOMAIN = r"[a-z0-9][-a-z0-9]*(?:\.[a-z0-9][-a-z0-9]*)*"
SECRETS = ApiResource.assumed("", "Secret", "secrets")


class KindSelection:
    def __init__(
        self,
        patterns: Sequence[str],
        rules: Sequence[Rule],
        settings: Settings,
        taken: Sequence[Resource[Any]],
    ) -> None:
        """`taken` are the other systems'. Of two rules for a kind, the first counts.

        Raises SettingsError.
        """
        self.resources = SelectedResources(settings)
        self._rules = rules
        self._choice = RuleChoice(rules, keeps_every_body=settings[EXPLAINS_RULES])
        chosen = settings[CHOSEN_SYSTEMS]
        self._has_catalog = not chosen or "custom" in chosen
        # Beside --kind or --rules, `--system custom` is about those.
        self._asks_for_catalog = "custom" in chosen and not (patterns or rules)
        self._settings = settings
        self._named = named = settings[NAMED]
        self._declared = scopes_of(settings[DECLARED], settings)
        self._taken = [r for r in taken if not issubclass(r.shape, workloads.Workload)]
        self._may_read: dict[tuple[str, str], bool] = {}
        self._wildcards: list[str] = []
        # Each has a dot, so that a bare word means the core group and no other.
        self._flagged: list[str] = []
        self._categories: list[str] = []
        for pattern in patterns:
            if not re.fullmatch(rf"(?:\*\.)?{_DOMAIN}", pattern.lower()):
                example = "certificates.cert-manager.io or '*.toolkit.fluxcd.io'"
                raise SettingsError(f"--kind {pattern!r} is not a kind such as {example}")
            if pattern.startswith("*."):
                self._wildcards.append(pattern[2:].lower())
            elif "." not in pattern and self._choice.is_category(pattern):
                self._categories.append(pattern)
            else:
                self._flagged.append(pattern if "." in pattern else f"{pattern}.")
        self._spelled = [*self._flagged, *(text for text, _ in self._ruled())]
        asked = (*self._spelled, *(kind for kind, _ in named))
        if any(SECRETS.is_called(text.removesuffix(".v1")) for text in asked):
            raise SettingsError("Secrets are refused as a kind: the exporter never reads them")

    @property
    def rules(self) -> list[dict[str, Any]]:
        return [rule.as_saved for rule in self._rules]

    def reads_group(self, group: str) -> bool:
        is_related = any(group == each.group for each in related.ALL) or catalog.has_group(group)
        return bool(self._named or self._categories) or is_related or self.needs_group(group)

    def known_kinds(self, group: str) -> list[ApiResource]:
        hooks = (each for each in hook_coverage.CONFIGURATIONS.values() if each.group == group)
        return [
            *(kind for rule in catalog.rules_of_group(group) for kind in catalog.kinds_of(rule)),
            *(kind for each in hooks for kind in each.assumed_kinds()),
        ]

    def needs_group(self, group: str) -> bool:
        return (
            self._is_wild(group)
            or any(_is_of_group(text, group) for text in self._spelled)
            or any(group == its_group for its_group, _ in self._declared)
        )

    def may_read(self, kind: ApiResource) -> bool:
        key = (kind.group, kind.kind)
        if key not in self._may_read:
            needing = (k for k, t in core.TABLES.items() if any(r.covers(*key) for r in t.needs))
            kinds = (kind, *(ApiResource.assumed(*each) for each in needing))
            is_asked_for = any(map(self._is_asked_for, map(_with_short_names, kinds)))
            # Its neighbours tell a misspelt kind from one of which the files hold no object.
            is_near = kind.group and any(_is_of_group(text, kind.group) for text in self._spelled)
            is_for_rules = catalog.has_group(kind.group) or _may_be_looked_up(kind)
            self._may_read[key] = bool(is_asked_for or is_near or is_for_rules)
        return self._may_read[key]

    def select(self, served: ServedResources, wanted: Callable[[ApiResource], bool]) -> UnmetKinds:
        kinds = [_with_short_names(k) for k in served.listable.values() if not _is_secret(k)]
        names = self._names(served, kinds)
        chosen = []
        for kind in kinds:
            key, rule = (kind.group, kind.kind), self._choice.own_rule(kind)
            is_spelled = bool(rule and rule.kinds) or any(map(kind.is_called, self._flagged))
            is_covered = (
                rule or self._is_wild(kind.group) or {*kind.categories} & {*self._categories}
            )
            is_flagged = is_spelled or bool(is_covered and "watch" in kind.verbs)
            is_named = key in names or key in self._declared
            is_asked_for = is_flagged or is_named
            reducer = self._choice.reducer(kind, is_asked_for=is_asked_for)
            self.resources.offer(kind, reducer)
            if self._is_taken(kind):
                continue
            chosen += [kind] if is_flagged else []
            is_judged = is_asked_for or (self._has_catalog and reducer.rule)
            if is_judged and wanted(kind) and not kind.is_among(self._settings[EXCLUDED]):
                is_sure = is_spelled or is_named or reducer.rule or served.has_status(kind)
                is_beyond_roles = self._settings[NAMESPACES] and not kind.namespaced
                is_required = is_asked_for or (self._asks_for_catalog and not is_beyond_roles)
                self.resources.add(
                    kind,
                    self._scope(key, names.get(key, [])),
                    is_doubtful=not is_sure,
                    is_optional=not is_required,
                    helpers=self._choice.helpers(kind),
                )
        return self._unmet(served, kinds, chosen)

    def _names(
        self, served: ServedResources, kinds: list[ApiResource]
    ) -> dict[tuple[str, str], list[str]]:
        """The names that `check` was given for each kind, with "" for all its objects."""
        names: dict[tuple[str, str], list[str]] = {}
        for text, name in self._named:
            # The kinds that files hold are in no order, so a word there means all that it fits.
            fitting = (each for each in kinds if each.is_called(text))
            for kind in served.called(text) if served.is_complete else fitting:
                names.setdefault((kind.group, kind.kind), []).append(name)
        return names

    def _scope(self, key: tuple[str, str], names: list[str]) -> Scope:
        declared, flagged = self._declared.get(key), self._settings[NAMESPACES]
        if declared and names:
            return Scope(fixed=(*flagged, *declared.fixed) if flagged else ())
        return declared or Scope(NAMESPACES, names=() if "" in names else (*dict.fromkeys(names),))

    def _is_asked_for(self, kind: ApiResource) -> bool:
        texts = (*self._spelled, *(text for text, _ in self._named))
        is_declared = (kind.group, kind.kind) in self._declared
        return is_declared or self._is_wild(kind.group) or any(map(kind.is_called, texts))

    def _is_wild(self, group: str) -> bool:
        return any(_is_under(group, each) for each in self._wildcards)

    def _is_taken(self, kind: ApiResource) -> bool:
        return any(each.covers(kind.group, kind.kind) for each in self._taken)

    def _ruled(self) -> Iterator[tuple[str, Rule]]:
        """Each kind that a user's rule asks for, with `*` for those of its whole group."""
        for rule in self._rules:
            if rule.group != ANY_GROUP:
                yield from ((f"{kind}.{rule.group}", rule) for kind in rule.kinds or ["*"])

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
        for word in dict.fromkeys(self._categories):
            yield word, False, any(word in kind.categories for kind in chosen)
        for text, rule in self._ruled():
            yield text, True, any(rule.is_for(k) and k.is_among([text]) for k in chosen)


def _not_served(kind: str, detail: str) -> Problem:
    return Problem(KIND_NOT_SERVED, detail, subject=kind, system="custom")


def _may_be_looked_up(kind: ApiResource) -> bool:
    is_of_hooks = any(each.covers(kind.group, kind.kind) for each in hook_coverage.RESOURCES)
    return is_of_hooks or kind.group in (workloads.GROUP, webhooks.GROUP)


def _is_secret(kind: ApiResource) -> bool:
    return (kind.group, kind.kind) == (SECRETS.group, SECRETS.kind)


def _with_short_names(kind: ApiResource) -> ApiResource:
    return kind._replace(short_names=kind.short_names or core.short_names(kind))


def _is_of_group(text: str, group: str) -> bool:
    return ApiResource.assumed(group, text.partition(".")[0]).is_called(text)


def _is_under(group: str, domain: str) -> bool:
    return f".{group}".endswith(f".{domain}")

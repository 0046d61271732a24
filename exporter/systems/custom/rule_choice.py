"""Which rule judges a kind: the user's, or else the catalog's, or else none."""

from collections.abc import Sequence

from exporter.model.discovery import ApiResource
from exporter.systems.custom import catalog
from exporter.systems.custom.operators import runs_on
from exporter.systems.custom.reducers import CustomReducer
from exporter.systems.custom.rules.entries import ANY_GROUP
from exporter.systems.custom.rules.rule import Rule


class RuleChoice:
    def __init__(self, rules: Sequence[Rule], *, keeps_every_body: bool) -> None:
        """Of two rules for a kind the first counts, but one for its whole group comes last."""
        self.own = sorted(rules, key=lambda rule: (rule.group == ANY_GROUP, not rule.kinds))
        self._keeps_every_body = keeps_every_body

    def own_rule(self, kind: ApiResource) -> Rule | None:
        """The user's rule that asks for the kind. One for any group asks for none."""
        return next((r for r in self.own if r.group != ANY_GROUP and r.is_for(kind)), None)

    def reducer(self, kind: ApiResource, *, is_asked_for: bool) -> CustomReducer:
        own, shipped = self.own_rule(kind), catalog.rule_for(kind)
        rule = own.in_place_of(shipped) if own and shipped else own or shipped
        candidates: Sequence[Rule] = ()
        if (
            not rule
            and is_asked_for
            and "." in kind.group
            and (kind.categories or not kind.version)
        ):
            for_any = self._for_any_group()
            rule = next((each for each in for_any if each.is_for(kind)), None)
            candidates = () if kind.version else for_any
        return CustomReducer(kind.group, rule, candidates, self._keeps_every_body)

    def is_category(self, word: str) -> bool:
        return any(word in rule.entry.categories for rule in self._for_any_group())

    def helpers(self, kind: ApiResource) -> list[str]:
        """The workloads of the kind's operator that none of its rules says it is run by."""
        own, shipped = self.own_rule(kind), catalog.rule_for(kind)
        rule, rules = (own, self.own) if own and own.entry.operator else (shipped, None)
        if not (rule and (operator := rule.entry.operator)):
            return []
        running = {
            name
            for each in rules or catalog.siblings(rule)
            if each.entry.operator == operator
            for name in runs_on(each.entry)
        }
        return [each.name for each in operator.workloads if each.name not in running]

    def _for_any_group(self) -> list[Rule]:
        return [*(r for r in self.own if r.group == ANY_GROUP), *catalog.rules_for_any_group()]

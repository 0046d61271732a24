"""What a template's Rego shows: that it needs DELETE, is for plain OPA, or reads synced data."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from exporter.systems.gatekeeper.policy_shapes import Template
from exporter.systems.gatekeeper.rego import (
    Rule,
    Tokens,
    UnreadableRegoError,
    read_rules,
    tokenize,
    top_level,
)

_OPERATION = "input . review . operation"
_STEP = r"(?:\. \w+|\[ [^][]* \])"
_INVENTORY_KIND = re.compile(
    rf"\bdata \. inventory \. (?:cluster {_STEP}|namespace {_STEP} {_STEP}) \. ([A-Z]\w*)"
)
_PROVIDER_CALL = re.compile(r'\bexternal_data \( \{[^{}]*? "provider" : "([^"\\]+)" [,}]')
_INPUT = re.compile(r"(?<!\. )\binput\b(?: \. (\w+))?")
_DEEPEST_CALL = 20


class Findings(NamedTuple):
    needs_delete: bool = False
    is_for_plain_opa: bool = False
    # Whether any `violation` body reaches `data.inventory`, and whether some other does not.
    reads_data: bool = False
    partly_needs_data: bool = False
    # The kinds that it looks up there by a literal name.
    kinds: tuple[str, ...] = ()
    providers: tuple[str, ...] = ()


def read_findings(template: Template) -> Findings:
    targets = template.spec.targets.value or ()
    codes = [code for target in targets for code in target.code]
    sources = [*targets, *(code.source for code in codes)]
    modules = [tokenize(text) for each in sources for text in (each.rego, *each.libs) if text]
    # Gatekeeper prefers CEL where a template has both.
    has_cel = any(not code.source.rego for code in codes)
    whole = _text(token for module in modules for token in module)
    providers = tuple(dict.fromkeys(_PROVIDER_CALL.findall(whole)))
    try:
        rules = _Rules(read_rules(modules))
    except UnreadableRegoError:
        return Findings(providers=providers)
    violations = [(rule, body) for rule in rules.named("violation") for body in rule.bodies]
    reached = [rules.reached(rule._replace(bodies=(body,))) for rule, body in violations]
    is_aliased = "import data . inventory" in whole
    reading = [
        re.search(r"\binventory\b" if is_aliased else r"\bdata \. inventory\b", _unquoted(text))
        for text in reached
    ]
    fields = set(_INPUT.findall(_unquoted(whole)))
    return Findings(
        needs_delete=bool(violations)
        and not has_cel
        and all(rules.needs_delete(body) for _, body in violations),
        is_for_plain_opa=not has_cel
        and "request" in fields
        and fields <= {"request", "parameters"},
        reads_data=any(reading),
        partly_needs_data=any(reading) and not all(reading),
        kinds=tuple(dict.fromkeys(_INVENTORY_KIND.findall(" ; ".join(reached)))),
        providers=providers,
    )


def _text(tokens: Iterable[str]) -> str:
    return " ".join(token for token in tokens if token != "\n")


def _unquoted(text: str) -> str:
    return re.sub(r'"(?:[^"\\]|\\.)*+"|`[^`]*+`', '""', text)


class _Rules:
    """By name alone, whatever package each is in."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_name: dict[str, list[Rule]] = {}
        for rule in rules:
            self._by_name.setdefault(rule.name, []).append(rule)
        self._helpers: dict[str, bool] = {}

    def named(self, name: str) -> list[Rule]:
        return self._by_name.get(name, [])

    def reached(self, start: Rule) -> str:
        """The text of the rule, and of every rule that it names, however indirectly."""
        texts, waiting, seen = [], [start], {start.name}
        while waiting:
            tokens = waiting.pop().tokens
            texts.append(_text(tokens))
            for name in self._by_name.keys() & set(tokens) - seen:
                seen.add(name)
                waiting += self._by_name[name]
        return " ; ".join(sorted(texts))

    def needs_delete(self, body: tuple[Tokens, ...], depth: int = 0) -> bool:
        """In a helper, "" counts too: it is the operation of an audit, and of no request."""
        values = '"DELETE"|""' if depth else '"DELETE"'
        texts = [_text(each) for each in body]
        holders = [m[1] for text in texts if (m := re.fullmatch(rf"(\w+) :?= {_OPERATION}", text))]

        def is_operation(term: str) -> bool:
            return term == _OPERATION or term in holders or self._holds_operation(term)

        for statement, text in zip(body, texts, strict=True):
            found = (
                re.fullmatch(rf"([\w .]+) ==? (?:{values})", text)
                or re.fullmatch(rf"(?:{values}) ==? ([\w .]+)", text)
                or re.fullmatch(r'\{ "DELETE" \} \[ ([\w .]+) \]', text)
                or re.fullmatch(r'([\w .]+) in [{[] "DELETE" []}]', text)
            )
            if (found and is_operation(found[1])) or self._is_delete_helper(statement, depth):
                return True
        return False

    def _holds_operation(self, term: str) -> bool:
        """Whether it is a rule, of this package or another, that is only ever the operation."""
        rules = self.named(term.rpartition(" ")[2]) if not term.startswith("input") else []
        return bool(rules) and all(re.fullmatch(f":?= {_OPERATION}", _text(r.head)) for r in rules)

    def _is_delete_helper(self, statement: Tokens, depth: int) -> bool:
        words = _text(statement[start] for start, _ in top_level(statement))
        call = re.fullmatch(r"(?!input\b)(?:\w+ \. )*(\w+)(?: \()?", words)
        if not call or depth > _DEEPEST_CALL:
            return False
        name = call[1]
        if name not in self._helpers:
            self._helpers[name] = False  # Gatekeeper refuses recursion.
            rules = [
                r for r in self.named(name) if not (r.is_default and r.head[-1:] == ("false",))
            ]
            self._helpers[name] = bool(rules) and all(
                self.needs_delete(body, depth + 1) for rule in rules for body in rule.bodies
            )
        return self._helpers[name]

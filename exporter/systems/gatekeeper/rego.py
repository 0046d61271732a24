"""Reads Rego only as far as three rules need. Of what it cannot read, it says nothing."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

Tokens: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(
    r"""(?P<comment>\#.*)|"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|\w+|[:!=<>]=|\n|[^\s]""", re.ASCII
)
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
# A statement goes on in the next line after these, and before those.
_GOES_ON = frozenset({":=", "=", "==", "!=", ",", "if", "contains", "in", "|", "&", "+", "not"})
_GOES_BACK = frozenset({"else", "{", "if"})


class UnreadableRegoError(Exception):
    pass


class Rule(NamedTuple):
    name: str
    # The head, and whatever it gives as its value.
    head: Tokens
    # One for each way in which it can hold, as a list of statements.
    bodies: tuple[tuple[Tokens, ...], ...]
    is_default: bool

    @property
    def tokens(self) -> Tokens:
        return (*self.head, *(t for body in self.bodies for each in body for t in (*each, ";")))


def tokenize(text: str) -> Tokens:
    """With `a["b"]` as `a.b`, so that a path has one spelling."""
    tokens: list[str] = []
    for found in _TOKEN.finditer(text):
        if found["comment"] is None:
            tokens.append(found[0])
        is_lookup = tokens[-1:] == ["]"] and tokens[-3:-2] == ["["] and len(tokens) > 3
        if is_lookup and re.fullmatch(r'"\w+"', tokens[-2]) and _ends_a_term(tokens[-4]):
            tokens[-3:] = [".", tokens[-2].strip('"')]
    return tuple(tokens)


def _ends_a_term(token: str) -> bool:
    return token == "]" or (token.isidentifier() and token not in _GOES_ON)


def read_rules(modules: Sequence[Tokens]) -> list[Rule]:
    """Those of all modules. Raises UnreadableRegoError."""
    rules = []
    for tokens in modules:
        for each in _statements(tokens, _GOES_BACK):
            if each[0] not in ("package", "import"):
                rules.append(_rule(each))
    return rules


def top_level(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The start and end of each token, where a bracket with all that is in it counts as one."""
    open_brackets: list[str] = []
    start = 0
    for place, token in enumerate(tokens):
        start = start if open_brackets else place
        if token in _CLOSERS:
            open_brackets.append(_CLOSERS[token])
        elif token in ("}", "]", ")") and (not open_brackets or open_brackets.pop() != token):
            raise UnreadableRegoError
        if not open_brackets:
            yield start, place + 1
    if open_brackets:
        raise UnreadableRegoError


def _statements(tokens: Tokens, going_back: frozenset[str] = frozenset()) -> list[Tokens]:
    statements: list[list[str]] = []
    is_ended = True
    for start, end in top_level(tokens):
        token = tokens[start]
        if token in ("\n", ";"):
            is_ended = is_ended or statements[-1][-1] not in _GOES_ON
            continue
        if is_ended and not (statements and token in going_back):
            statements.append([])
        statements[-1] += tokens[start:end]
        is_ended = False
    return [tuple(each) for each in statements]


def _rule(tokens: Tokens) -> Rule:
    is_default = tokens[0] == "default"
    tokens = tokens[is_default:]
    if not (tokens and tokens[0].isidentifier()):
        raise UnreadableRegoError
    head, bodies, previous = list[str](), list[tuple[Tokens, ...]](), ""
    for start, end in top_level(tokens):
        token = tokens[start]
        if token == "{" and previous not in (":=", "=", "contains"):
            bodies.append(tuple(_statements(tokens[start + 1 : end - 1])))
        elif previous == "if":
            bodies.append((tokens[start:],))
            break
        else:
            head += tokens[start:end]
        previous = token
    # An `else` may hold with no body at all.
    always = [()] if not bodies or "else" in head else []
    return Rule(tokens[0], tuple(head[1:]), (*bodies, *always), is_default)

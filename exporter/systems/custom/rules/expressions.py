"""Compiles and evaluates CEL. No other module imports the library."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from typing import Any

import msgspec

from exporter.model import limits
from exporter.systems.custom.rules.entries import Source
from exporter.systems.custom.rules.functions import FUNCTIONS
from exporter.systems.custom.rules.syntax import Node, tree_of

_TYPE_NAMES = {bool: "a boolean", float: "a number", str: "a string", list: "a list of strings"}
_IS_OPTIONAL = "it gives an optional value: end it with orValue()"


class EvaluationError(Exception):
    pass


class Expression:
    def __init__(self, name: str, source: Source, variables: Mapping[str, "Expression"]) -> None:
        """`variables` are in the order of their definitions. Raises ValueError."""
        self.name = name
        self.text = source if isinstance(source, str) else msgspec.json.encode(source).decode()
        named = {each.name for each in self.tree.walk() if each.form == "name"} & variables.keys()
        self.variables: set[str] = named.union(*(variables[each].variables for each in named))
        optional = {each for each in named if variables[each].is_optional}
        self.is_optional: bool = self.tree.is_optional(optional)
        # The library crashes when it hands such a map to Python.
        maps = (each for each in self.tree.walk() if each.form == "map")
        if any(part.is_optional(optional) for each in maps for part in each.parts):
            raise ValueError(f"{name}: a map holds an optional value: put ? before its key")
        self._bound = [(n, each.text) for n, each in variables.items() if n in self.variables]
        self._program: Any = None

    @property
    def tree(self) -> Node:
        try:
            return _parse(self.text)
        except RuntimeError as error:
            raise ValueError(f"{self.name}: {_cause(str(error))}") from None

    def check_functions(self) -> None:
        """Raises ValueError. Types are not checked, since an object's fields may have any."""
        nodes = list(self.tree.walk())
        try:
            _environment(frozenset(n.name for n in nodes if n.form == "name")).compile(self.text)
        except RuntimeError as error:
            called = {each.name for each in nodes if each.form == "call"}
            pattern = r"(\d+:\d+): undeclared reference to '(\w+)'"
            for position, name in re.findall(pattern, str(error)):
                if name in called:
                    raise ValueError(f"{self.name}: {position}: no function {name}") from None

    def value(self, activation: Any, *types: type) -> Any:
        """With no `types`, any value. Raises EvaluationError."""
        try:
            if self._program is None:
                self._program = self._compile()
            result = self._program.eval(activation)
            value = result.value()
            # The library gives most errors as text.
            found = "" if type(value) is bool and bool in types else result.type().name()
            if found.startswith(("LIST", "MAP")):
                value = result.plain_value()
        except (RuntimeError, SystemError, ValueError) as error:
            found, value = "ERROR", str(error.__cause__ or error)
        if found == "ERROR":
            raise EvaluationError(f"its rule's {self.name} failed: {_cause(value)}")
        is_mixed = type(value) is list and not all(type(each) is str for each in value)
        if types and (type(value) not in types or is_mixed):
            wanted = _TYPE_NAMES[types[0]]
            raise EvaluationError(f"its rule's {self.name} gave {found.lower()}, and not {wanted}")
        return value

    def _compile(self) -> Any:
        """A variable is evaluated only if it is reached."""
        bindings = "".join(f"cel.bind({name}, {text}\n, " for name, text in self._bound)
        text = f"{bindings}{self.text}\n{')' * len(self._bound)}"
        return _environment().compile(text, disable_check=True)


def activation_of(plain: Mapping[str, Any]) -> Any:
    return _environment().Activation(plain)


@lru_cache(maxsize=32)
def _parse(text: str) -> Node:
    return tree_of(_environment().compile(text, disable_check=True).serialize())


@cache
def _environment(names: frozenset[str] = frozenset()) -> Any:
    # Imported late, since CEL takes 13 MiB.
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_bindings, ext_encoders, ext_optional, ext_strings

    types = {str: cel.Type.STRING, int: cel.Type.INT, float: cel.Type.DOUBLE, list: cel.Type.LIST}
    declarations = [
        cel.FunctionDecl(
            name,
            [
                cel.Overload(f"{name}{each}", cel.Type.DYN, [types[t] for t in each], impl=function)
                for signature in signatures
                for each in product(*((int, float) if t is float else (t,) for t in signature))
            ],
        )
        for name, (function, *signatures) in FUNCTIONS.items()
    ]
    extensions = [
        ext_bindings.ExtBindings(),
        ext_encoders.ExtEncoders(),
        ext_optional.ExtOptional(),
        ext_strings.ExtStrings(),
        cel.CelExtension("convergence", declarations),
    ]
    return cel.NewEnv(variables=dict.fromkeys(names, cel.Type.DYN), extensions=extensions)


def _cause(message: str) -> str:
    """The first line, without the words that the library puts before it."""
    if "Unimplemented type" in message:
        return _IS_OPTIONAL
    if "teration budget" in message:
        return f"it takes more than the limit of {limits.RULE_STEPS:,} steps"
    return re.sub(r"^(?:[A-Z_]+: )*(?:ValueError: |<input>:)?", "", message.partition("\n")[0])

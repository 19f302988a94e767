"""The state of writing one program, and the choice among the rules that can write the next part."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import NamedTuple, TypeVar

from fuzz.generator.literals import constructed
from fuzz.generator.types import INT, UNIT, Type

_T = TypeVar("_T")
_Rule = TypeVar("_Rule", bound="StatementRule")
_ATOM = re.compile(r"[\w.]+")

ExpressionRule = Callable[["Writer", Type], str | None]
StatementRule = Callable[["Writer"], str | None]
"""A rule gives None where it does not apply."""

_EXPRESSIONS: list[tuple[str, str, int, ExpressionRule]] = []
_STATEMENTS: list[tuple[str, int, StatementRule]] = []


def gives(kinds: str, feature: str = "", weight: int = 1) -> Callable[[ExpressionRule], ExpressionRule]:
    """The rule's text has just the wanted type, with no hint. `kinds` are those it serves, or empty for all."""

    def register(rule: ExpressionRule) -> ExpressionRule:
        _EXPRESSIONS.append((kinds, feature, weight, rule))
        return rule

    return register


def states(feature: str = "", weight: int = 1) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _STATEMENTS.append((feature, weight, rule))
        return rule

    return register


class Variable(NamedTuple):
    name: str
    type: Type
    is_mutable: bool = False


class Parameter(NamedTuple):
    name: str
    type: Type
    has_default: bool = False


class Function(NamedTuple):
    name: str
    parameters: list[Parameter]
    variadic: Type | None
    result: Type
    receiver: Type | None = None


class Loop(NamedTuple):
    """`takes_jumps` is False for a comprehension or a `for` that gives a value. Only a `loop` has a label."""

    takes_jumps: bool
    label: str = ""
    result: Type = UNIT


class Writer:
    def __init__(self, random: Random, features: set[str]) -> None:
        self.random = random
        self.features = features | {""}
        self.types: list[Type] = [INT]
        self.variables: list[Variable] = []
        self.functions: list[Function] = []
        self.loops: list[Loop] = []
        self.result: Type | None = None
        """What `return` gives here; None where there is no leaving."""
        self.helpers: dict[str, str] = {}
        """The declarations that the program has asked for, by name."""
        self.room = 0
        """Each rule takes one. When it runs out, only the smallest forms are written."""
        self._depth = 0
        self._count = 0
        self._rules_by_kind: dict[str, list[ExpressionRule]] = {}
        self._statement_rules = [
            rule for feature, weight, rule in _STATEMENTS if feature in self.features for _ in range(weight)
        ]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, options: Sequence[_T]) -> _T:
        return self.random.choice(options)

    def fresh(self, prefix: str = "v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def any_type(self, *kinds: str) -> Type:
        """One of the program's types, and of these kinds if it has such a type."""
        return self.pick([found for found in self.types if found.kind in kinds] or self.types)

    def helper(self, name: str, declaration: str) -> str:
        self.helpers[name] = declaration
        return name

    def declare(self, type_: Type, is_mutable: bool = False, name: str = "") -> str:
        name = name or self.fresh()
        self.variables = [*(v for v in self.variables if v.name != name), Variable(name, type_, is_mutable)]
        return name

    @contextmanager
    def scope(self, loop: Loop | None = None) -> Iterator[None]:
        saved = self.variables, self.functions, self.loops, self.result
        self.loops = [*self.loops, loop] if loop else self.loops
        yield
        self.variables, self.functions, self.loops, self.result = saved

    @contextmanager
    def body(self, result: Type | None) -> Iterator[None]:
        with self.scope():
            self.loops, self.result = [], result
            yield

    def paths(self, mutable_only: bool = False) -> list[Variable]:
        """The variables, and the fields of those that are records."""
        found = [variable for variable in self.variables if variable.is_mutable or not mutable_only]
        for path in found:
            if path.type.kind in ("structural", "record", "Box"):
                found += [Variable(f"{path.name}.{name}", part, path.is_mutable) for name, part in path.type.fields]
        return found

    def exact(self, wanted: Type) -> str:
        """An expression that has the type with no hint."""
        self._depth += 1
        text = None
        if self.room > 0 and self.chance(1.1 - self._depth * 0.17):
            self.room -= 1
            rules = self._rules_for(wanted.kind)
            text = next(filter(None, (self.pick(rules)(self, wanted) for _ in range(4))), None)
        if text is None:
            names = [path.name for path in self.paths() if path.type == wanted]
            text = self.pick(names) if names and self.chance(0.75) else constructed(self, wanted, has_hint=False)
        self._depth -= 1
        return text

    def hinted(self, wanted: Type) -> str:
        """An expression for a place that tells the checker the type."""
        if wanted.parts and self.chance(0.4):
            return constructed(self, wanted, has_hint=True)
        return self.exact(wanted)

    def operand(self, wanted: Type) -> str:
        text = self.exact(wanted)
        return text if _ATOM.fullmatch(text) and not text[0].isdigit() else f"({text})"

    def ascribed(self, wanted: Type, text: str) -> str:
        """Gives a hint to an expression that needs one."""
        if self.chance(0.5):
            name = self.fresh()
            return f"{{ let {name}: {wanted} = {text}; {name} }}"
        name = self.fresh("as")
        return f"{self.helper(name, f'function {name}(x: {wanted}) -> {wanted} {{ x }}')}({text})"

    def statement(self) -> str:
        self._depth += 1
        self.room -= 1
        text = None
        while text is None:
            text = self.pick(self._statement_rules)(self)
        self._depth -= 1
        return text

    def statements(self, most: int = 3) -> str:
        """Each ends with `;`."""
        count = self.random.randint(1, most)
        return "".join(f"{self.statement()}; " for _ in range(count) if self.room > 0 and self._depth < 7)

    def block(self, wanted: Type | None = None, loop: Loop | None = None) -> str:
        with self.scope(loop):
            statements = self.statements() if wanted is None or self.chance(0.4) else ""
            return f"{{ {statements}{self.exact(wanted) if wanted else ''} }}"

    def _rules_for(self, kind: str) -> list[ExpressionRule]:
        if kind not in self._rules_by_kind:
            self._rules_by_kind[kind] = [
                rule
                for kinds, feature, weight, rule in _EXPRESSIONS
                if feature in self.features and (not kinds or kind in kinds.split())
                for _ in range(weight)
            ]
        return self._rules_by_kind[kind]

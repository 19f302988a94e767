"""The state of writing one program, and the choice among the rules that can write the next part."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import NamedTuple, TypeVar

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


# Around each bound that the generated code or its analysis of ranges treats specially.
_EDGES = [2**power + offset for power in (10, 30, 31, 32, 48, 60, 61, 62) for offset in (-1, 0, 1)]
_EDGES += [2**63 - 1, 2**63 - 1, 2**63 - 2, 2**63 - 5, 2**63 - 1025, 3037000499, 3037000500]
_FLOATS = ("0.0", "-0.0", "1.0", "2.5", "-1.5", "0.1", "1000000000000000.0", "0.0 / 0.0", "1.0 / 0.0")
_STRINGS = ('""', '"a"', '"b"', '"ab"', '"a,b, c"', '" é🙂 "', '"12"')


def integer(w: Writer) -> str:
    if "edges" in w.features and w.chance(0.2):
        return w.pick(("{}", "{}", "-{}", "-{} - 1") if "negatives" in w.features else ("{}",)).format(w.pick(_EDGES))
    return str(w.random.randint(-4 if "negatives" in w.features else 0, 7))


def lambda_of(w: Writer, type_: Type, has_hint: bool) -> str:
    *parameters, result = type_.parts
    with w.body(result):
        names = [w.declare(part) + ("" if has_hint else f": {part}") for part in parameters]
        return f"({', '.join(names)}) => {w.block(result) if w.chance(0.4) else w.operand(result)}"


def constructed(w: Writer, wanted: Type, has_hint: bool) -> str:
    kind, parts = wanted.kind, wanted.parts
    part = w.hinted if has_hint else w.exact
    match kind:
        case "int":
            return integer(w)
        case "float" | "string" | "bool":
            return w.pick({"float": _FLOATS, "string": _STRINGS, "bool": ("true", "false")}[kind])
        case "()" | "null":
            return kind
        case "Array" | "Set" | "Map":
            return _collection(w, wanted, has_hint)
        case "structural":
            return "{ " + ", ".join(f"{name}: {part(field)}" for name, field in _shuffled(w, wanted.fields)) + " }"
        case "record":
            given = [(name, field) for name, field in wanted.fields if not name.startswith("opt") or w.chance(0.4)]
            return f"{wanted} {{ {', '.join(f'{name}: {w.hinted(field)}' for name, field in _shuffled(w, given))} }}"
        case "enum":
            name, payloads = w.pick(wanted.fields)
            return f"{wanted}.{name}" + (f"({', '.join(map(w.hinted, payloads.parts))})" if payloads.parts else "")
        case "newtype":
            return f"{wanted}({w.hinted(parts[0])})"
        case "function" if has_hint or not w.chance(0.7):
            text = lambda_of(w, wanted, has_hint=True)
        case "function":
            text = lambda_of(w, wanted, has_hint=False)
        case "Option" if w.chance(0.7):
            return f"Some({part(parts[0])})"
        case "Option":
            text = "None"
        case "Result":
            text = f"Ok({w.hinted(parts[0])})" if w.chance(0.75) else f"Err({w.hinted(parts[1])})"
        case "Box":
            text = f"Box {{ item: {w.hinted(parts[0])} }}"
        case _:
            # The union's hint must not reach a generic call, which would take it for its type argument.
            member = w.pick(parts)
            text = w.exact(member)
            text = w.ascribed(member, text) if "=>" in text or "generics" in w.features else text
    return text if has_hint else w.ascribed(wanted, text)


def _shuffled(w: Writer, fields: list[tuple[str, Type]]) -> list[tuple[str, Type]]:
    return w.random.sample(fields, len(fields))


def _collection(w: Writer, wanted: Type, has_hint: bool) -> str:
    count = w.pick((0, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4)) if w.room > -10 else 1
    if wanted.kind == "Array":
        elements = [(w.hinted if has_hint else w.exact)(wanted.parts[0]) for _ in range(count)]
        text = f"[{', '.join(f'({element})' if element.startswith('for ') else element for element in elements)}]"
    elif wanted.kind == "Set":
        text = f"set {{ {', '.join(w.operand(wanted.parts[0]) for _ in range(count))} }}"
    else:
        keys = dict.fromkeys(w.operand(wanted.parts[0]) for _ in range(min(count, w.pick((1, 1, 2)))))
        text = f"map {{ {', '.join(f'{key}: {w.exact(wanted.parts[1])}' for key in keys)} }}"
    return text if count or has_hint else w.ascribed(wanted, text)

"""The one walk over a module, and what its rules share."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.checker.flow import Flow
from topaz.compiler.checker.problems import Problem
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import UNKNOWN, Type, primitive_of
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label

_Rule = TypeVar("_Rule", bound=Callable[..., None])
_NODE_RULES: dict[type, list[Callable[[Walk, Any], None]]] = {}
_LONGEST_QUOTED = 40


def reads(*kinds: type[tree.Node]) -> Callable[[_Rule], _Rule]:
    """A rule for `Program` runs last, so it sees what the others have gathered."""

    def register(rule: _Rule) -> _Rule:
        for kind in kinds:
            _NODE_RULES.setdefault(kind, []).append(rule)
        return rule

    return register


def edit(title: str, lo: int, hi: int, text: str) -> Fix:
    return Fix(title, (Edit(lo, hi, text),))


class Walk:
    def __init__(self, module: Module, facts: Facts, is_entry: bool, has_errors: bool) -> None:
        self.module = module
        self.facts = facts
        self.is_entry = is_entry
        self.has_errors = has_errors
        self.text = module.source.text
        self.flow = Flow()
        self.item = 0
        """The position of the top-level statement in hand."""
        self.delayed_until = 0
        """The end of the innermost code that does not run where it is written, such as a lambda."""
        self.mentions: dict[int, list[tree.Name]] = {}
        """For each top-level statement, the top-level names that it uses when it runs or is called."""
        self.counters: dict[Binding, tree.Range | tree.Binary] = {}
        """Loop variables that reach an array's length, and the range or condition that lets them."""
        self.overruns: dict[Binding, tree.Expr] = {}
        self.tested: set[Binding] = set()
        self.doubtful_dollars: list[tree.Interpolation] = []
        """Strings whose every `${...}` may be money."""
        self.has_template_habit = False
        self.constants: dict[tree.Expr, int | None] = {}
        self.undeclared: set[str] = set()
        self._warnings: dict[tuple[int, int], Diagnostic] = {}
        self._referred: list[Problem] = []

    def run(self) -> list[Diagnostic]:
        for position, statement in enumerate(self.module.program.items):
            self.item = position
            pending: list[tree.Node] = [statement]
            while pending:
                node = pending.pop()
                for rule in _NODE_RULES.get(type(node), ()):
                    rule(self, node)
                if type(node) is not tree.Name and type(node) is not tree.Ident:
                    pending += children(node)[::-1]
        for rule in _NODE_RULES[tree.Program]:
            rule(self, self.module.program)
        if self._referred:
            from topaz.compiler.advice import advise

            self._warnings |= {(found.lo, found.hi): found for found in advise(self._referred, self.facts)}
        return [self._warnings[span] for span in sorted(self._warnings)]

    def warn(
        self,
        code: Code,
        node: tree.Node,
        message: str,
        advice: str,
        section: str = "",
        fix: Fix | None = None,
        label: tuple[tree.Node, str] | None = None,
    ) -> None:
        source = self.module.source
        labels = (Label(source, label[0].lo, label[0].hi, label[1]),) if label else ()
        fixes = (fix,) if fix else ()
        warning = Diagnostic(
            code, message, source, node.lo, node.hi, secondary=labels, help=advice, fixes=fixes, section=section
        )
        self._warnings.setdefault((node.lo, node.hi), warning)

    def refer(
        self, code: Code, node: tree.Node, message: str, topic: Topic | None = None, found: Type | None = None
    ) -> None:
        """A warning about something that is an error elsewhere, and gets the same advice."""
        scope = self.facts.scopes[self.module.program]
        self._referred.append(Problem(code, message, self.module, node, scope, topic, found=found))

    def source_of(self, node: tree.Node) -> str:
        return self.text[node.lo : node.hi]

    def quote(self, node: tree.Node, otherwise: str) -> str:
        is_short = node.hi - node.lo <= _LONGEST_QUOTED and "\n" not in self.source_of(node)
        return self.source_of(node) if is_short else otherwise

    def type(self, node: tree.Node) -> Type:
        return self.facts.types.get(node, UNKNOWN)

    def kind(self, node: tree.Node) -> str:
        return primitive_of(self.type(node)).kind

    def library_call(self, node: tree.Node) -> LibraryCall | None:
        plan = self.facts.calls.get(node) if isinstance(node, tree.Call) else None
        return plan if isinstance(plan, LibraryCall) else None

    def initial_value(self, node: tree.Expr) -> tree.Expr:
        """What an immutable name was bound to, or else the node itself."""
        binding = self.facts.names.get(node)
        let = binding.declaration if binding and binding.kind != "mut" and binding.module is self.module else None
        is_plain = isinstance(let, tree.Const) or (
            isinstance(let, tree.Let) and isinstance(let.pattern, tree.NamePattern)
        )
        return let.value if is_plain and isinstance(let, tree.Let | tree.Const) else node

    def variables_named(self, name: str, node: tree.Node) -> list[Binding]:
        """Those in scope, near enough: declared above, at the top level or in the statement in hand."""
        start = self.module.program.items[self.item].lo
        above = [found for found in self._bindings.get(name, [])[:32] if found.declaration.hi <= node.lo]
        return [
            found for found in above if found.kind != "function" and (found.item is not None or found.name.lo > start)
        ]

    @cached_property
    def _bindings(self) -> dict[str, list[Binding]]:
        return self.facts.bindings_by_name(self.module)

    @cached_property
    def used(self) -> set[Binding]:
        return set(self.facts.names.values())


def negative_literal(node: tree.Node) -> int | None:
    """The `3` of `-3`."""
    is_negated = isinstance(node, tree.Unary) and node.operator == "-"
    operand = node.operand if is_negated and isinstance(node, tree.Unary) else None
    return operand.value if isinstance(operand, tree.IntLiteral) and operand.value else None

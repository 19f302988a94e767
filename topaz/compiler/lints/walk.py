"""The one walk over a module, and what its rules share."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.checker.flow import Flow
from topaz.compiler.checker.problems import Problem, quote
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import UNKNOWN, Kind, Type, primitive_of
from topaz.compiler.registry import RuleLists
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label

_State = TypeVar("_State")

_NODE_RULES: RuleLists[type[tree.Node], Callable[[Walk, Any], None]] = RuleLists()
CALL_RULES: RuleLists[str, Callable[[Walk, tree.Expr, LibraryCall, list[tree.Expr]], None]] = RuleLists()

reads = _NODE_RULES.register
"""Parents come before their children. A rule for `Program` runs last, so it sees what the others have gathered."""
reads_call = CALL_RULES.register
"""By qualified name, as in `Array.join`. The rule gets the call, its plan, and the arguments in parameter order."""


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
        self.parents: dict[tree.Node, tree.Node] = {}
        """Of every node below a top-level statement."""
        self.uses: dict[Binding, list[tree.Name]] = {}
        """Where this module names each binding, in source order."""
        self._nodes = [self._survey(statement) for statement in module.program.items]
        self._states: dict[Callable[[Walk], Any], Any] = {}
        self._warnings: dict[tuple[int, int], Diagnostic] = {}
        self._referred: list[Problem] = []

    def _survey(self, statement: tree.Statement) -> list[tree.Node]:
        nodes: list[tree.Node] = []
        pending: list[tree.Node] = [statement]
        parents, names = self.parents, self.facts.names
        while pending:
            node = pending.pop()
            nodes.append(node)
            if node.child_fields:
                for child in children(node)[::-1]:
                    parents[child] = node
                    if type(child) is not tree.Ident:
                        pending.append(child)
            elif type(node) is tree.Name and (binding := names.get(node)):
                self.uses.setdefault(binding, []).append(node)
        return nodes

    def run(self) -> list[Diagnostic]:
        rules_for = _NODE_RULES.get
        for position, nodes in enumerate(self._nodes):
            self.item = position
            for node in nodes:
                for rule in rules_for(type(node), ()):
                    rule(self, node)
        for rule in _NODE_RULES[tree.Program]:
            rule(self, self.module.program)
        if self._referred:
            from topaz.compiler.advice import advise

            self._warnings |= {(found.lo, found.hi): found for found in advise(self._referred, self.facts)}
        return [self._warnings[span] for span in sorted(self._warnings)]

    def all_nodes(self) -> list[tree.Node]:
        return [node for nodes in self._nodes for node in nodes]

    def state(self, make: Callable[[Walk], _State]) -> _State:
        """What a rule keeps for the length of this walk. It is made when it is first asked for."""
        if make not in self._states:
            self._states[make] = make(self)
        kept: _State = self._states[make]
        return kept

    def warn(
        self,
        code: Code,
        node: tree.Node,
        message: str,
        advice: str,
        section: str = "",
        *,
        fix: Fix | None = None,
        suggestion: Fix | None = None,
        label: tuple[tree.Node, str] | None = None,
    ) -> None:
        """Only the first warning on a span is kept. A `fix` takes the place of the `suggestion`."""
        source = self.module.source
        warning = Diagnostic(
            code,
            message,
            source,
            node.lo,
            node.hi,
            secondary=(Label(source, label[0].lo, label[0].hi, label[1]),) if label else (),
            help=advice,
            fixes=(fix,) if fix else (),
            suggestions=(suggestion,) if suggestion and not fix else (),
            section=section,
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
        return quote(self.module, node, otherwise)

    def type(self, node: tree.Node) -> Type:
        return self.facts.types.get(node, UNKNOWN)

    def kind(self, node: tree.Node) -> Kind:
        return primitive_of(self.type(node)).kind

    def library_call(self, node: tree.Node | None) -> LibraryCall | None:
        plan = self.facts.calls.get(node) if isinstance(node, tree.Call) else None
        return plan if isinstance(plan, LibraryCall) else None

    def member_called(self, node: tree.Node | None) -> str:
        """The qualified name of the library member that the node calls, if it does."""
        plan = self.library_call(node)
        return plan.member.qualified_name if plan else ""

    def initial_value(self, node: tree.Expr) -> tree.Expr:
        """What an immutable name was bound to, or else the node itself."""
        binding = self.facts.names.get(node)
        value = self.bound_value(binding) if binding and binding.kind != "mut" else None
        return value or node

    def bound_value(self, binding: Binding) -> tree.Expr | None:
        """The initialiser of a `const`, or of a `let` of one name."""
        declared = binding.declaration if binding.module is self.module else None
        if isinstance(declared, tree.Let) and isinstance(declared.pattern, tree.NamePattern):
            return declared.value
        return declared.value if isinstance(declared, tree.Const) else None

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


@reads(tree.Call, tree.Pipe)
def _library_call(walk: Walk, node: tree.Call | tree.Pipe) -> None:
    expansion = walk.facts.expansions.get(node)  # of a pipeline or a `?.`
    plan = walk.library_call(expansion.body if expansion else node)
    rules = CALL_RULES.get(plan.member.qualified_name) if plan else None
    if plan and rules and len(plan.arguments) == len(plan.member.signature.types):
        arguments = [value for value, _ in sorted(plan.arguments, key=lambda argument: argument[1])]
        for rule in rules:
            rule(walk, node, plan, arguments)

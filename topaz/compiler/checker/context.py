"""The state of checking one module, and the steps that every kind of node shares: infer, check, report.

Each node's rule registers itself here with `@infers` or `@checks`, so the rule modules need not import each other.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

from topaz.compiler.checker import types
from topaz.compiler.checker.capabilities import KEYABLE, is_guarded_by_the_language, obstacle
from topaz.compiler.checker.facts import Construction, Facts, Place
from topaz.compiler.checker.flow import Flow
from topaz.compiler.checker.problems import Problem
from topaz.compiler.checker.relations import is_subtype, surely_conforms
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, Binding, Namespace, Scope
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import UNIT, UNKNOWN, Nominal, Protocol, Type
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code


class Site(Enum):
    """What becomes of a type that is left with a hole, as `None` and `[]` are."""

    ORDINARY = "it decays to Unknown"
    BARE = "it is an error: this initialises a `let` with no annotation"
    JOINED = "it stays, for another branch to solve"


ORDINARY, BARE, JOINED = Site.ORDINARY, Site.BARE, Site.JOINED

_Rule = TypeVar("_Rule", bound=Callable[..., Any])
_EXPRESSION_RULES: dict[type, Callable[[Context, Any, Type | None, Site], Type]] = {}
_STATEMENT_RULES: dict[type, Callable[[Context, Any], None]] = {}


def _registrar(rules: dict[type, Any], kinds: tuple[type, ...]) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        rules.update(dict.fromkeys(kinds, rule))
        return rule

    return register


def infers(*kinds: type[tree.Expr]) -> Callable[[_Rule], _Rule]:
    return _registrar(_EXPRESSION_RULES, kinds)


def checks(*kinds: type[tree.Statement]) -> Callable[[_Rule], _Rule]:
    return _registrar(_STATEMENT_RULES, kinds)


class Session:
    """One pass over a unit.

    A `lenient` pass accepts some programs that the language's rules reject although they run correctly. That changes
    inferred types, so it is tried only after a strict pass has failed and has noted that `leniency_could_help`.
    """

    def __init__(self, lenient: bool) -> None:
        self.lenient = lenient
        self.leniency_could_help = False
        self.facts = Facts()
        self.problems: list[Problem] = []
        self.flow = Flow()


class Exits:
    """What the innermost function or lambda has met so far."""

    def __init__(self, declared: Type | None) -> None:
        self.declared = declared
        self.returned: list[Type] = []
        self.propagated: list[Type] = []
        self.called_pending = False


class Enclosure:
    """A loop, or something that stands between a jump and its loop.

    `kind` is `loop`, `statement` (`while`, or `for` as a statement), `value` (any other `for`, or a comprehension)
    or `sealed` (a deferred action or `concurrent` arm).
    """

    def __init__(self, kind: str, node: tree.Node, hint: Type | None = None) -> None:
        self.kind = kind
        self.node = node
        self.hint = hint
        self.values: list[Type] = []


class Context:
    def __init__(self, session: Session, module: Module, is_entry: bool) -> None:
        self.session = session
        self.facts = session.facts
        self.flow = session.flow
        self.module = module
        self.is_entry = is_entry
        self.namespace = self.facts.namespaces[module] = Namespace(module)
        self.top = self.scope = self.facts.scopes[module.program] = Scope(None)
        self.nominals: dict[str, Nominal] = {}
        self.protocols: dict[str, Protocol] = dict(BUILT_IN_PROTOCOLS)
        self.misplaced: set[str] = set()
        """Types that were declared in a block. That is reported once, and their uses are not."""
        self.later_lets: dict[str, Binding] = {}
        self.item = 0
        """The position of the top-level statement in hand."""
        self.immediate = False
        """Whether that statement is sure to evaluate the node in hand, as far as the language looks."""
        self.reported_early_use = False
        self.in_field_default = False
        self.exits: Exits | None = None
        self.enclosures: list[Enclosure] = []
        self.unreached_here: set[Binding] = set()
        """Local functions that the code in hand runs before, with no closure in between."""
        self.late_assignments: list[tuple[tree.Node, Type, tree.Expr]] = []
        """What is stored, its type, and the target, for each assignment to a top-level `let` further down."""
        self.optional_receivers: dict[tree.Expr, tree.Expr] = {}
        """The `a` of `a?.m`, under the placeholder that stands for its payload."""
        self.piped_values: set[tree.Node] = set()
        """The placeholders that a pipeline inserted as first arguments."""
        self.ungated_keys: list[tuple[tree.Node, Type]] | None = []
        """Key types written while nominal types are still being declared."""

    def take_latitude(self) -> bool:
        self.session.leniency_could_help = True
        return self.session.lenient

    def report(self, code: Code, node: tree.Node, message: str, topic: Topic | None = None, **details: Any) -> Type:
        """`details` are further fields of `Problem`. The result is the type of whatever was wrong."""
        self.session.problems.append(Problem(code, message, self.module, node, self.scope, topic, **details))
        return UNKNOWN

    def may_be_an_echo(self, type_: Type) -> bool:
        """Whether an Unknown in the type may come from a mistake that is already reported."""
        return bool(type_.flags & types.HAS_UNKNOWN and self.session.problems)

    def mention(self, node: tree.Node, module: Module | None, declared: tree.Ident) -> None:
        if module:
            self.facts.mentions[node] = Place(module, declared)

    def open_scope(self, node: tree.Node) -> Scope:
        """Returns the scope to go back to."""
        outer = self.scope
        self.scope = self.facts.scopes[node] = Scope(outer)
        return outer

    def declare(self, name: tree.Ident, kind: str, type_: Type, declaration: tree.Node) -> Binding:
        binding = self.later_lets.pop(name.text, None) if self.scope is self.top else None
        if binding:
            binding.type, binding.reached = type_, True
        else:
            binding = Binding(name, kind, type_, self.module, declaration)
        first = self.scope.values.get(name.text)
        if isinstance(first, Binding) and kind != "parameter":
            message = f"`{name.text}` is already declared in this scope"
            self.report(Code.REDECLARATION, name, message, Topic.REDECLARED_VALUE, binding=first)
        self.scope.values[name.text] = self.facts.definitions[name] = binding
        if self.scope is self.top:
            binding.item = self.item
            self.namespace.values[name.text] = binding
        return binding

    def temporary(self, node: tree.Node, type_: Type) -> Binding:
        return Binding(tree.Ident(node.lo, node.hi, "_"), "temporary", type_, self.module, node)

    def statement(self, node: tree.Statement) -> None:
        _STATEMENT_RULES[type(node)](self, node)

    def infer(self, node: tree.Expr, hint: Type | None = None, site: Site = ORDINARY) -> Type:
        found = self.facts.types[node] = _EXPRESSION_RULES[type(node)](self, node, hint, site)
        return found

    def infer_later(self, node: tree.Expr, hint: Type | None = None, site: Site = ORDINARY) -> Type:
        """For a node that its statement may not evaluate. A hint is also required of it."""
        immediate, self.immediate = self.immediate, False
        found = self.fit(node, hint, site) if hint else self.infer(node, None, site)
        self.immediate = immediate
        return found

    def fit(self, node: tree.Expr, wanted: Type, site: Site = ORDINARY) -> Type:
        """Infers with a hint and compares the two. The result is the node's own type, or Unknown if it did not fit."""
        found = self.infer(node, None if wanted.kind == "hole" else wanted, site)
        # These two hand the comparison to what is inside them, and a block with no tail is not compared at all.
        return found if type(node) in (tree.Paren, tree.Block) else self.compare(node, found, wanted)

    def compare(self, node: tree.Node, found: Type, wanted: Type, topic: Topic = Topic.MISMATCH) -> Type:
        if found is wanted or found.loose or wanted.loose or is_subtype(found, wanted):
            return found
        literal_wanted = any(member.kind == "literal" for member in wanted.members)
        shown = found if literal_wanted else types.widen(found)
        message = f"expected `{wanted}`, found `{shown}`"
        if str(shown) == str(wanted):
            message += ": they are different types with the same name"
        return self.report(Code.TYPE_MISMATCH, node, message, topic, found=found, wanted=wanted)

    def check(self, node: tree.Expr, wanted: Type) -> Type:
        """`fit` where the value comes to rest, so a doubtful one is guarded."""
        found = self.fit(node, wanted)
        self.guard(node, found, wanted)
        return found

    def require(self, node: tree.Expr, wanted: Type, topic: Topic) -> None:
        """`check` for the places that give no hint."""
        self.guard(node, self.compare(node, self.infer(node), wanted, topic), wanted)

    def guard(self, node: tree.Node, found: Type, wanted: Type, *, compared: bool = True) -> None:
        """Unless the types were `compared`, even two that are fully known may differ."""
        if found is UNKNOWN and wanted.kind == "variable":
            # No run-time test knows what the type parameter stands for, yet the caller will rely on it.
            self.facts.types_hold &= not self.flow.completes(node)
        if compared and not (found.loose or wanted.loose or found is UNIT):
            return
        # No test could refuse a `()` for a type parameter, yet the caller will take it for its type argument.
        runs_off_its_end = found is UNIT and any(member.is_rigid for member in wanted.members)
        if not runs_off_its_end and surely_conforms(found, wanted):
            return
        if isinstance(node, tree.Expr) and not self.flow.completes(node):
            return
        if found is UNIT and not wanted.loose and not is_guarded_by_the_language(wanted):
            self.facts.types_hold = False
        else:
            self.facts.guards[node] = wanted

    def is_construction(self, node: tree.Expr) -> bool:
        plan = self.facts.calls.get(node) if isinstance(node, tree.Call) else None
        return node in self.facts.nominals or isinstance(plan, Construction)

    def gate_key(self, node: tree.Node, key: Type) -> None:
        if self.ungated_keys is not None:
            self.ungated_keys.append((node, key))
        elif offender := obstacle(key, KEYABLE):
            within = "" if offender is key else f": it holds `{offender}`"
            message = f"`{key}` cannot be a Map key or Set element{within}"
            self.report(Code.NOT_COMPARABLE, node, message, Topic.NOT_A_KEY, found=offender)

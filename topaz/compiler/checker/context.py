"""The state of checking one module, and the steps that every kind of node shares: infer, check, guard, report.

Each node's rule registers itself here with `@infers` or `@checks`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from typing import Any, Literal

from topaz.compiler.checker import types
from topaz.compiler.checker.capabilities import KEYABLE, is_guarded_by_the_language, obstacle
from topaz.compiler.checker.facts import Construction, Facts, Place
from topaz.compiler.checker.flow import Flow
from topaz.compiler.checker.latitude import Item, Latitude, LatitudeUse
from topaz.compiler.checker.problems import Problem, quote
from topaz.compiler.checker.relations import is_subtype, surely_conforms
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, Binding, BindingKind, Namespace, Scope
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import ERROR, HAS_UNKNOWN, UNIT, Nominal, Protocol, Type
from topaz.compiler.registry import RuleTable
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code


class HolePolicy(Enum):
    """What becomes of a type that is left with a hole, as those of `None` and `[]` are."""

    FORGET = "the hole turns into Unknown"
    REPORT = "it is an error: this initialises a `let` with no annotation"
    KEEP = "the hole stays, for another branch to fill"


FORGET, REPORT, KEEP = HolePolicy.FORGET, HolePolicy.REPORT, HolePolicy.KEEP

_EXPRESSION_RULES: RuleTable[type[tree.Expr], Callable[[Context, Any, Type | None, HolePolicy], Type]] = RuleTable()
_STATEMENT_RULES: RuleTable[type[tree.Statement], Callable[[Context, Any], None]] = RuleTable()
infers = _EXPRESSION_RULES.register
checks = _STATEMENT_RULES.register


class Session:
    """One pass over a unit. The `lenient` items are granted the latitude that they ask for."""

    def __init__(self, lenient: frozenset[Item], assumed: Mapping[tree.Ident, Type]) -> None:
        self.assumed = assumed
        self.lenient = lenient
        self.requests: dict[Item, list[LatitudeUse]] = {}
        self.facts = Facts()
        self.problems: list[Problem] = []
        self.failures: dict[Item, list[Problem]] = {}
        """The same problems, by the item that was in hand."""
        self.flow = Flow()


class Exits:
    """What the innermost function or lambda has met so far."""

    def __init__(self, declared: Type | None) -> None:
        self.declared = declared
        self.returned: list[Type] = []
        self.propagated: list[Type] = []
        self.called_pending = False


EnclosureKind = Literal["loop", "statement", "value", "sealed"]
"""A `loop`; a `while`, or a `for` that is a statement; any other `for`, or a comprehension; a deferred action or a
`concurrent` arm."""


class Enclosure:
    """A loop, or something that stands between a jump and its loop."""

    def __init__(self, kind: EnclosureKind, node: tree.Node, hint: Type | None = None) -> None:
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
        """Whether the node in hand is outside every function, branch and loop body of that statement. There a name
        that is declared further down is an error; anywhere else it is accepted, and may fault."""
        self.errors_met = 0
        """Counts the mistakes reported, and the expressions whose type comes from one."""
        self.reported_early_use = False
        self.is_rehearsing = False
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

    def begin_item(self, position: int) -> None:
        self.item, self.immediate, self.reported_early_use = position, True, False

    def ask_latitude(self, form: Latitude, node: tree.Node) -> bool:
        """For a form that changes types. The answer is no, unless the item in hand has failed without it."""
        item = (self.module, self.item)
        self.session.requests.setdefault(item, []).append(LatitudeUse(form, self.module, node))
        return item in self.session.lenient

    def take_latitude(self, form: Latitude, node: tree.Node, type_arguments: tuple[Type, ...] = ()) -> None:
        """Notes that the original toolchain would not have taken this node as it is taken here."""
        self.facts.latitude.append(LatitudeUse(form, self.module, node, type_arguments))

    def report(self, code: Code, node: tree.Node, message: str, topic: Topic | None = None, **details: Any) -> Type:
        """`details` are further fields of `Problem`. The result is the type of whatever was wrong."""
        problem = Problem(code, message, self.module, node, self.scope, topic, **details)
        self.session.problems.append(problem)
        self.session.failures.setdefault((self.module, self.item), []).append(problem)
        self.errors_met += 1
        return ERROR

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """What is checked inside is reported, but leaves no facts."""
        facts, self.facts, self.is_rehearsing = self.facts, self.facts.overlay(), True
        try:
            yield
        finally:
            self.facts, self.is_rehearsing = facts, False

    def quote(self, node: tree.Node, otherwise: str) -> str:
        return quote(self.module, node, otherwise)

    def mention(self, node: tree.Node, module: Module | None, declared: tree.Ident) -> None:
        if module:
            self.facts.mentions[node] = Place(module, declared)

    def open_scope(self, node: tree.Node) -> Scope:
        """Returns the scope to go back to."""
        outer = self.scope
        self.scope = self.facts.scopes[node] = Scope(outer)
        return outer

    def declare(self, name: tree.Ident, kind: BindingKind, type_: Type, declaration: tree.Node) -> Binding:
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

    def infer(self, node: tree.Expr, hint: Type | None = None, policy: HolePolicy = FORGET) -> Type:
        errors_before = self.errors_met
        found = _EXPRESSION_RULES[type(node)](self, node, hint, policy)
        if found.flags & HAS_UNKNOWN:
            # Rules give a plain Unknown for an unknown operand. If an error was met on the way, that is the cause.
            if self.errors_met > errors_before:
                found = types.blamed_on_an_error(found)
            self.errors_met += found.has_error
        self.facts.types[node] = found
        return found

    def infer_later(self, node: tree.Expr, hint: Type | None = None, policy: HolePolicy = FORGET) -> Type:
        """For a node that its statement may not evaluate. A hint is also required of it."""
        immediate, self.immediate = self.immediate, False
        found = self.fit(node, hint, policy) if hint else self.infer(node, None, policy)
        self.immediate = immediate
        return found

    def fit(self, node: tree.Expr, wanted: Type, policy: HolePolicy = FORGET) -> Type:
        """Infers with a hint and compares the two. The result is the node's own type, or Unknown if it did not fit."""
        found = self.infer(node, None if wanted.kind == "hole" else wanted, policy)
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
        """Has the engines test the node's value against `wanted`, unless the checker can vouch for it.

        It cannot in three cases: a type is partly unknown; the value is the `()` of a block with no tail, which the
        language never compares; or the two types were not `compared`. In `let n: int = (x => x)("a")` the value is
        Unknown, so it is tested for `int`, and faults.
        """
        if found.kind == "function" and found.loose:
            self.facts.taken_as[node] = wanted
        if found.kind == "unknown" and wanted.kind == "variable" and self.flow.completes(node):
            # No run-time test knows what the type parameter stands for, yet the caller will rely on it.
            self.distrust(node, f"a value of unknown type stands for the type parameter `{wanted}`")
        is_doubtful = found.loose or wanted.loose or found is UNIT or not compared
        if not is_doubtful:
            return
        # No test could refuse a `()` for a type parameter, yet the caller will take it for its type argument.
        runs_off_its_end = found is UNIT and any(member.is_rigid for member in wanted.members)
        if not runs_off_its_end and surely_conforms(found, wanted):
            return
        if isinstance(node, tree.Expr) and not self.flow.completes(node):
            return  # it gives no value at all
        if found is UNIT and not wanted.loose and not is_guarded_by_the_language(wanted):
            # The language lets this `()` through, so a test would fault a program that must run.
            self.distrust(node, f"this can give `()` where `{wanted}` is expected")
        else:
            self.facts.guards[node] = wanted

    def distrust(self, node: tree.Node, why: str) -> None:
        """The node's value may not be of its type, and no guard may stop it. See `checker.distrust`."""
        self.facts.distrusted[node] = why

    def assumed_type(self, name: tree.Ident) -> Type | None:
        """What `sharpening` takes the type of a name to be, where the language has it Unknown."""
        assumed = self.session.assumed.get(name)
        return assumed and self.facts.own_version_of(assumed)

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
